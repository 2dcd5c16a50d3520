#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
# FILL IN, if Python or conda comes from a module: module load YOUR_PYTHON_MODULE
export PYTHONUNBUFFERED=1

node=127.0.0.1
port=$((20000 + RANDOM % 10000))
while (: <"/dev/tcp/$node/$port") 2>/dev/null; do port=$((port + 1)); done
# Others can reach the port, so only the token keeps them out. It is in no command line and no log.
JUPYTER_TOKEN=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
export JUPYTER_TOKEN
access=$(mktemp "$PWD/jupyter-$$.XXXX.txt") && trap 'rm -f "$access"' EXIT || exit
echo "Open http://localhost:$port/lab?token=$JUPYTER_TOKEN" >>"$access"
echo "The address to open is in $access"
unset XDG_RUNTIME_DIR

jupyter lab --no-browser --ip="$node" --port="$port" --ServerApp.port_retries=0 \
    --MappingKernelManager.cull_idle_timeout=1800 --MappingKernelManager.cull_connected=True \
    --TerminalManager.cull_inactive_timeout=1800 --ServerApp.shutdown_no_activity_timeout=1800
