#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
# FILL IN, if Apptainer comes from a module: module load YOUR_APPTAINER_MODULE

# FILL IN: your image. Where nodes have no internet, fetch it first with `apptainer pull`
image=docker://ubuntu:22.04
# Apptainer used to be called Singularity.
if command -v apptainer >/dev/null; then apptainer=apptainer; else apptainer=singularity; fi
export PYTHONUNBUFFERED=1

$apptainer exec --nv --bind "$PWD" "$image" python3 train.py
