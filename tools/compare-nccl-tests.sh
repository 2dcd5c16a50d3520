#!/bin/bash
# Runs `allreduce` and nccl-tests in turn, each with two ranks on GPU 0 that talk over loopback, and
# prints their bus bandwidths at 256 MiB as Markdown.
#   tools/compare-nccl-tests.sh ALL_REDUCE_PERF [REPEATS]      that program built with MPI
set -euo pipefail
export LC_ALL=C

if (($# < 1)) || [[ ! -x $1 ]]; then
  echo "usage: $0 PATH_OF_ALL_REDUCE_PERF [REPEATS]" >&2
  exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
logs=$(mktemp -d)
visible=${CUDA_VISIBLE_DEVICES-0}
export CUDA_VISIBLE_DEVICES=${visible%%,*} GPUJOB_NODE=ours GPUJOB_SYSFS=$logs
export NCCL_SOCKET_IFNAME=lo NCCL_IB_DISABLE=1 NCCL_TESTS_DEVICE=0
bytes=$((256 << 20))
peer=("$1" -b "$bytes" -e "$bytes" -n 10)
echo "The logs are in $logs." >&2

printf '%s\n' '| run | gpujob, GB/s | nccl-tests, GB/s | ratio |' '| --- | --- | --- | --- |'
for run in $(seq "${2:-5}"); do
  # Both use the NCCL that the peer is linked with.
  bash "$root/benchmarks/run.sh" --gpus 1 --tests allreduce --workers 2 --memory-mib 1024 \
    --nccl "$(ldd "$1" | awk '/libnccl\.so/ { print $3 }')" --results "$logs/$run" >"$logs/ours-$run.log" 2>&1
  ours=$(sed -n "/\"within_node\".*\"bytes\":$bytes,/s/.*\"value\":\([.0-9]*\).*/\1/p" "$logs/$run/ours.jsonl")
  mpirun --bind-to none -n 1 env NCCL_HOSTID=a "${peer[@]}" : -n 1 env NCCL_HOSTID=b "${peer[@]}" >"$logs/theirs-$run.log" 2>&1
  # The eighth column is the bus bandwidth out of place.
  awk -v run="$run" -v ours="${ours:?has no figure at 256 MiB}" -v bytes="$bytes" \
    '$1 == bytes { printf "| %d | %.2f | %.2f | %.2f |\n", run, ours, $8, ours / $8 }' "$logs/theirs-$run.log"
done
