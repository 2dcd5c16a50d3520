#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

# -g and -G keep the source lines of CPU and GPU code. They make kernels slow: never time this build.
nvcc -arch=native -g -G -o prog prog.cu || exit

# To step through the program instead:
#     cuda-gdb --args ./prog
# or, where DDT is installed: ddt ./prog

if command -v compute-sanitizer >/dev/null; then checker=compute-sanitizer; else checker=cuda-memcheck; fi
"$checker" --error-exitcode 1 ./prog
