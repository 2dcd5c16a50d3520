#!/bin/bash
#SBATCH --job-name=torchrun
#SBATCH --account=p
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --gres=gpu:1
#SBATCH --time=01:00:00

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

module purge
module add library/cuda/10.2/gcc.8.3.1; check_module library/cuda/10.2/gcc.8.3.1
# FILL IN, if Python or conda comes from a module: module add YOUR_PYTHON_MODULE
export PYTHONUNBUFFERED=1
export OMP_NUM_THREADS=4

torchrun --nproc_per_node=1 --rdzv_backend=c10d --rdzv_endpoint=localhost:0 \
    -- train.py
