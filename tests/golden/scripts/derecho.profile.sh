#!/bin/bash
#PBS -N profile
#PBS -A p
#PBS -q main
#PBS -l select=1:ncpus=64:mpiprocs=1:ngpus=4
#PBS -l walltime=01:00:00
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 1

module load ncarenv/24.12 || exit
module load cuda/12.3.2 || exit

command=(./prog)
profile="profile-${PBS_JOBID%%.*}"

# First, where the time goes: kernels, copies and calls. nsys-ui opens the file as a timeline.
if nsys --version &>/dev/null; then
    nsys profile --stats=true --output="$profile" "${command[@]}" || exit
else
    echo "No timeline: nsys is not installed here, so this run is only timed" >&2
    time "${command[@]}" || exit
fi

# Then, in a second run, why the first ten kernels take that long. ncu-ui opens the file.
if ncu --launch-count 10 --export "$profile" "${command[@]}"; then
    ncu --import "$profile.ncu-rep"
else
    echo "No kernel profile: ncu is missing, or the site's staff must first allow performance counters" >&2
fi
