#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

nvcc -arch=native -o prog prog.cu -lcublas || exit
./prog 100
