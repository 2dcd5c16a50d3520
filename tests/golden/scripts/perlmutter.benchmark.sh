#!/bin/bash
#SBATCH --job-name=bench
#SBATCH --account=p
#SBATCH --qos=shared
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --gpus=1
#SBATCH --mem=4G
#SBATCH --time=00:06:00
#SBATCH --constraint=gpu

module load PrgEnv-gnu || exit
module load cudatoolkit || exit

bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 1 \
    --expect-gpu A100 \
    -- -arch=sm_80
