#!/bin/bash
#PBS -N jupyter
#PBS -A p
#PBS -q main
#PBS -l select=1:ncpus=64:mpiprocs=1:ngpus=4
#PBS -l walltime=04:00:00
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 1

module load ncarenv/24.12 || exit
module load cuda/12.3.2 || exit
module load conda || exit
export PYTHONUNBUFFERED=1

node=$(hostname)
port=$((20000 + RANDOM % 10000))
while (: <"/dev/tcp/$node/$port") 2>/dev/null; do port=$((port + 1)); done
# Others can reach the port, so only the token keeps them out. It is in no command line and no log.
JUPYTER_TOKEN=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
export JUPYTER_TOKEN
access=$(mktemp "$PWD/jupyter-${PBS_JOBID%%.*}.XXXX.txt") && trap 'rm -f "$access"' EXIT || exit
echo "On your own computer, run:" ssh -N -L "$port:$node:$port" "$USER"@derecho.hpc.ucar.edu | tee "$access"
echo "Then open http://localhost:$port/lab?token=$JUPYTER_TOKEN" >>"$access"
echo "The address to open is in $access"
unset XDG_RUNTIME_DIR

jupyter lab --no-browser --ip="$node" --port="$port" --ServerApp.port_retries=0 \
    --MappingKernelManager.cull_idle_timeout=1800 --MappingKernelManager.cull_connected=True \
    --TerminalManager.cull_inactive_timeout=1800 --ServerApp.shutdown_no_activity_timeout=1800
