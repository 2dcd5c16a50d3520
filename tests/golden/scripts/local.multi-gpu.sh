#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

./prog
