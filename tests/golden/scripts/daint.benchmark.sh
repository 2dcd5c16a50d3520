#!/bin/bash
#SBATCH --job-name=bench
#SBATCH --account=p
#SBATCH --partition=normal
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=288
#SBATCH --gpus-per-task=4
#SBATCH --time=00:07:00
#SBATCH --uenv=prgenv-gnu/25.6:v2
#SBATCH --view=default

bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 4 \
    --expect-gpu GH200 --expect-cuda 12.9.0 \
    -- -arch=sm_90
