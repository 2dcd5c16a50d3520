#!/bin/bash
#PBS -N jupyter
#PBS -A p
#PBS -q comm_gpu_week
#PBS -l nodes=1:ppn=8:gpus=1
#PBS -l mem=28gb
#PBS -l walltime=04:00:00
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

node=$(hostname)
port=$((20000 + RANDOM % 10000))
while (: <"/dev/tcp/$node/$port") 2>/dev/null; do port=$((port + 1)); done
# Others can reach the port, so only the token keeps them out. It is in no command line and no log.
JUPYTER_TOKEN=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
export JUPYTER_TOKEN
access=$(mktemp "$PWD/jupyter-${PBS_JOBID%%.*}.XXXX.txt") && trap 'rm -f "$access"' EXIT || exit
echo "On your own computer, run:" ssh -N -L "$port:$node:$port" -J "$USER"@ssh.wvu.edu "$USER"@tf.hpc.wvu.edu | tee "$access"
echo "Then open http://localhost:$port/lab?token=$JUPYTER_TOKEN" >>"$access"
echo "The address to open is in $access"
unset XDG_RUNTIME_DIR

jupyter lab --no-browser --ip="$node" --port="$port" --ServerApp.port_retries=0 \
    --MappingKernelManager.cull_idle_timeout=1800 --MappingKernelManager.cull_connected=True \
    --TerminalManager.cull_inactive_timeout=1800 --ServerApp.shutdown_no_activity_timeout=1800
