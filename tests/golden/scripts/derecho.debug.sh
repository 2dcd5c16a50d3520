#!/bin/bash
#PBS -N debug
#PBS -A p
#PBS -q main
#PBS -l select=1:ncpus=64:mpiprocs=1:ngpus=4
#PBS -l walltime=01:00:00
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 1

module load ncarenv/24.12 || exit
module load cuda/12.3.2 || exit

# -g and -G keep the source lines of CPU and GPU code. They make kernels slow: never time this build.
nvcc -arch=sm_80 -g -G -o prog prog.cu || exit

# To step through the program instead, start an interactive job:
#     qsub -I -A p -q main -l select=1:ncpus=64:mpiprocs=1:ngpus=4 -l walltime=01:00:00
# and there, with the same modules loaded:
#     cuda-gdb --args ./prog
# or, where DDT is installed: ddt ./prog

compute-sanitizer --error-exitcode 1 ./prog
