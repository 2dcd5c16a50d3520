#!/bin/bash
#SBATCH --job-name=bench
#SBATCH --account=p
#SBATCH --partition=gpu-shared
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=10
#SBATCH --gpus=1
#SBATCH --mem=96G
#SBATCH --time=00:06:00

module purge
module load slurm || exit
module load gpu/0.15.4 || exit
module load cuda/11.0.2 || exit

bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 1 \
    --expect-gpu V100 --expect-cuda 11.0.2 \
    -- -arch=sm_70
