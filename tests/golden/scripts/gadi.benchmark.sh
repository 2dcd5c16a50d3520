#!/bin/bash
#PBS -N bench
#PBS -P p
#PBS -q gpuvolta
#PBS -l ngpus=1
#PBS -l ncpus=12
#PBS -l mem=95gb
#PBS -l walltime=00:06:00
#PBS -j oe
#PBS -l storage=gdata/p+scratch/p
#PBS -l wd

cd "$PBS_O_WORKDIR" || exit 1

module load cuda/12.6.2 || exit

read -r node <"$PBS_NODEFILE" && export GPUJOB_NODE=${node%%.*}
bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 1 \
    --expect-gpu V100 --expect-cuda 12.6.2 \
    -- -arch=sm_70
