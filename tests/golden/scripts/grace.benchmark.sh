#!/bin/bash
#SBATCH --job-name=bench
#SBATCH --account=p
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --gres=gpu:a100:1
#SBATCH --mem=4G
#SBATCH --time=00:06:00

module purge
module load CUDA/12.1.1 || exit

bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 1 \
    --expect-gpu A100 --expect-cuda 12.1.1 \
    -- -arch=sm_80
