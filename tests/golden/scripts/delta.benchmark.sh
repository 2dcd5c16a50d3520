#!/bin/bash
#SBATCH --job-name=bench
#SBATCH --account=p
#SBATCH --partition=gpuA100x4
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --gpus-per-node=1
#SBATCH --mem=4G
#SBATCH --time=00:06:00

module load cudatoolkit/25.3_12.8 || exit

bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 1 \
    --expect-gpu A100 --expect-cuda 12.8 \
    -- -arch=sm_80
