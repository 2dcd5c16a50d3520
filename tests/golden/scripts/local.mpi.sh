#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
# FILL IN, if MPI is not there by default: module load YOUR_MPI_MODULE

mpirun -np 1 ./prog
