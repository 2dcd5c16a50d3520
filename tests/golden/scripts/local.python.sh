#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
# FILL IN, if Python or conda comes from a module: module load YOUR_PYTHON_MODULE
export PYTHONUNBUFFERED=1

python3 train.py
