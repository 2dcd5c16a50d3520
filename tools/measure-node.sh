#!/bin/bash
# Times the real run.sh on `health` with 1 and with 8 stand-in GPUs. Needs no GPU.
#   tools/measure-node.sh ["device=SECONDS stream=..."]
# The stand-ins meet and take turns as the tests do, and sleep for the times measured on one card.
# Those below are of an H200 on a slow host.
set -euo pipefail
cd "$(dirname "$0")/.."

export STAND_IN_SECONDS=${1:-device=0.37 stream=1.41 transfer=0.65 turn=2.49 together=1.20 fma=0.87 burn=1.14 load=10}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
c++ -shared -fPIC tests/support/fake_driver.cpp -o "$work/libcuda.so.1"
c++ -Ibenchmarks tests/benchmarks/stand_in_program.cpp -o "$work/stand-in"
cp "$work/libcuda.so.1" "$work/libnvidia-ml.so.1"
install tests/support/fake_nvcc.sh "$work/nvcc"
export PATH=$work:$PATH LD_LIBRARY_PATH=$work NVCC_LOG=/dev/null FAKE_PROGRAM=$work/stand-in
export FAKE_GPUS=75:A,75:B,75:C,75:D,75:E,75:F,75:G,75:H

health() {
  CUDA_VISIBLE_DEVICES=$1 bash benchmarks/run.sh --tests health --results "$work/results" \
    --cache "$work/cache" >"$work/log" 2>&1
}

STAND_IN_SECONDS='' health 0 # fills the cache
TIMEFORMAT='1 GPU:  %1R s'
time health 0
TIMEFORMAT='8 GPUs: %1R s'
time health 0,1,2,3,4,5,6,7
