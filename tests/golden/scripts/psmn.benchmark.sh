#!/bin/bash
#SBATCH --job-name=bench
#SBATCH --account=p
#SBATCH --partition=E5-GPU
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --gres=gpu:1
#SBATCH --mem=4G
#SBATCH --time=00:06:00

module purge
module use /applis/PSMN/debian11/E5/modules/all
module load foss/2021b || exit
module load CUDA/11.4.1 || exit

bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 1 \
    --expect-gpu 'RTX 2080 Ti' --expect-driver 535.183.01 --expect-cuda 11.4.1 \
    -- -arch=sm_75
