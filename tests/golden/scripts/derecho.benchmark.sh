#!/bin/bash
#PBS -N bench
#PBS -A p
#PBS -q main
#PBS -l select=1:ncpus=64:mpiprocs=1:ngpus=4
#PBS -l walltime=00:07:00
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 1

module load ncarenv/24.12 || exit
module load cuda/12.3.2 || exit

read -r node <"$PBS_NODEFILE" && export GPUJOB_NODE=${node%%.*}
bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 4 \
    --expect-gpu A100 --expect-cuda 12.3.2 \
    -- -arch=sm_80
