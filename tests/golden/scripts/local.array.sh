#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

set -e
for TASK_ID in {0..3}; do
    export TASK_ID
    ./prog in-"$TASK_ID".dat
done
