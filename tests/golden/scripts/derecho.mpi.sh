#!/bin/bash
#PBS -N mpi
#PBS -A p
#PBS -q main
#PBS -l select=1:ncpus=64:mpiprocs=4:ngpus=4
#PBS -l walltime=01:00:00
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 1

module load ncarenv/24.12 || exit
module load cuda/12.3.2 || exit

mpiexec -n 4 -ppn 4 set_gpu_rank ./prog
