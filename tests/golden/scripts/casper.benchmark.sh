#!/bin/bash
#PBS -N bench
#PBS -A p
#PBS -q casper
#PBS -l select=1:ncpus=4:mpiprocs=1:ngpus=1:gpu_type=v100:mem=4gb
#PBS -l walltime=00:06:00
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 1

module load ncarenv/24.12 || exit
module load cuda/12.3.2 || exit

read -r node <"$PBS_NODEFILE" && export GPUJOB_NODE=${node%%.*}
bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 1 \
    --expect-gpu V100 --expect-cuda 12.3.2 \
    -- -arch=sm_70
