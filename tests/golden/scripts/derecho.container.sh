#!/bin/bash
#PBS -N container
#PBS -A p
#PBS -q main
#PBS -l select=1:ncpus=64:mpiprocs=1:ngpus=4
#PBS -l walltime=01:00:00
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 1

module load ncarenv/24.12 || exit
module load cuda/12.3.2 || exit
module load apptainer || exit

# FILL IN: your image. Where nodes have no internet, fetch it first with `apptainer pull`
image=docker://ubuntu:22.04
export PYTHONUNBUFFERED=1

apptainer exec --nv --bind "$PWD" "$image" python3 train.py
