#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
# FILL IN, if Python or conda comes from a module: module load YOUR_PYTHON_MODULE
export PYTHONUNBUFFERED=1
export OMP_NUM_THREADS=1

torchrun --nproc_per_node=1 --rdzv_backend=c10d --rdzv_endpoint=localhost:0 \
    -- train.py
