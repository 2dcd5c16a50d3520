#!/bin/bash
#PBS -N torchrun
#PBS -A p
#PBS -q comm_gpu_week
#PBS -l nodes=1:ppn=8:gpus=1
#PBS -l mem=28gb
#PBS -l walltime=01:00:00
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 1

# A batch shell may not have defined `module`, and old versions of it hide a failure.
for init in "${MODULESHOME:-}/init/bash" /etc/profile.d/*{lmod,modules}.sh /etc/profile; do
    # shellcheck source=/dev/null
    if ! type module &>/dev/null && [[ -r $init ]]; then source "$init"; fi
done
check_module() {
    local status=$? name=${1%/*} line
    [[ $status == 0 && ${LOADEDMODULES,,} == *"${name,,}"* ]] && return
    [[ $status == 0 && -n ${LMOD_CMD:-}${MODULES_CMD:-} ]] && return
    echo "error: module $1 did not load. The CUDA modules here are:" >&2
    module -t avail 2>&1 | while read -r line; do [[ ${line,,} == *cuda* ]] && echo "  $line"; done >&2
    exit 1
}

module load lang/gcc/7.5.0; check_module lang/gcc/7.5.0
module load parallel/cuda/10.0.130; check_module parallel/cuda/10.0.130
# FILL IN, if Python or conda comes from a module: module load YOUR_PYTHON_MODULE
export PYTHONUNBUFFERED=1
export OMP_NUM_THREADS=8

torchrun --nproc_per_node=1 --rdzv_backend=c10d --rdzv_endpoint=localhost:0 \
    -- train.py
