#!/bin/bash
#SBATCH --job-name=bench
#SBATCH --account=p
#SBATCH --partition=gpu-a100
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=128
#SBATCH --time=00:07:00

module load cuda/12.8 || exit

bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 3 \
    --expect-gpu A100 --expect-cuda 12.8 \
    -- -arch=sm_80
