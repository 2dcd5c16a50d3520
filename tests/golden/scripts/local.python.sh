#!/bin/bash

PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin
# FILL IN, if Python or conda comes from a module: module load YOUR_PYTHON_MODULE

# FILL IN, to use one: a virtual environment's folder, or a conda environment's name
environment=""
if [[ -f $environment/pyvenv.cfg || -f $environment/bin/activate_this.py ]]; then
    # shellcheck source=/dev/null
    source "$environment/bin/activate"
elif [[ -n $environment ]]; then
    eval "$("${CONDA_EXE:-conda}" shell.bash hook)"
    conda activate "$environment" || { echo "error: $environment is neither a virtual nor a conda environment" >&2; exit 1; }
fi
export PYTHONUNBUFFERED=1

python3 train.py
