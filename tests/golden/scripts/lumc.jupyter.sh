#!/bin/bash
#SBATCH --job-name=jupyter
#SBATCH --account=p
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --gres=gpu:1
#SBATCH --time=04:00:00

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

node=$(hostname)
port=$((20000 + RANDOM % 10000))
while (: <"/dev/tcp/$node/$port") 2>/dev/null; do port=$((port + 1)); done
# Others can reach the port, so only the token keeps them out. It is in no command line and no log.
JUPYTER_TOKEN=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
export JUPYTER_TOKEN
access=$(mktemp "$PWD/jupyter-$SLURM_JOB_ID.XXXX.txt") && trap 'rm -f "$access"' EXIT || exit
echo "On your own computer, run:" ssh -N -L "$port:$node:$port" "$USER@$SLURM_SUBMIT_HOST" | tee "$access"
echo "Then open http://localhost:$port/lab?token=$JUPYTER_TOKEN" >>"$access"
echo "The address to open is in $access"
unset XDG_RUNTIME_DIR

jupyter lab --no-browser --ip="$node" --port="$port" --ServerApp.port_retries=0 \
    --MappingKernelManager.cull_idle_timeout=1800 --MappingKernelManager.cull_connected=True \
    --TerminalManager.cull_inactive_timeout=1800 --ServerApp.shutdown_no_activity_timeout=1800
