#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin

bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus auto
