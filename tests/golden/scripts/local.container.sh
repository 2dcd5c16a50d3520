#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
# FILL IN, if Apptainer comes from a module: module load YOUR_APPTAINER_MODULE

# FILL IN: your image. Where nodes have no internet, fetch it first with `apptainer pull`
image=docker://ubuntu:22.04
if ! command -v apptainer >/dev/null && command -v singularity >/dev/null; then apptainer() { singularity "$@"; }; fi
apptainer exec --nv --bind "$PWD" "$image" python3 train.py
