#!/bin/bash -l
#PBS -N bench
#PBS -A p
#PBS -q debug
#PBS -l select=1:system=polaris
#PBS -l walltime=00:07:00
#PBS -j oe
#PBS -l filesystems=home:eagle
#PBS -l place=scatter

cd "$PBS_O_WORKDIR" || exit 1

module use /soft/modulefiles
module load cudatoolkit-standalone/12.9.1 || exit

read -r node <"$PBS_NODEFILE" && export GPUJOB_NODE=${node%%.*}
bash gpujob-bench/run.sh --tests host,device,stream,transfer,fma --gpus 4 \
    --expect-gpu A100 --expect-driver 580.65.06 --expect-cuda 12.9.1 \
    -- -arch=sm_80
