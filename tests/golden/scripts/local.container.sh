#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
# FILL IN, if Apptainer comes from a module: module load YOUR_APPTAINER_MODULE

# FILL IN: your image. Where nodes have no internet, fetch it first with `apptainer pull`
image=docker://ubuntu:22.04
# Apptainer used to be called Singularity. Where only that exists, it answers to the new name.
if ! command -v apptainer >/dev/null && older=$(command -v singularity); then hash -p "$older" apptainer; fi
apptainer exec --nv --bind "$PWD" "$image" python3 train.py
