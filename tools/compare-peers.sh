#!/bin/bash
# Runs each test and then its peer on GPU 0, and prints their figures side by side as Markdown.
#   tools/compare-peers.sh PEERS [TEST...]
# PEERS is a folder of built programs, which docs/performance.md lists. A missing one is left out.
# shellcheck disable=SC2317 # the comparisons are called by name
set -uo pipefail
export LC_ALL=C

if (($# < 1)) || [[ ! -d $1 ]]; then
  echo "usage: $0 FOLDER_OF_BUILT_PEERS [TEST...]" >&2
  exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
peers=$(cd "$1" && pwd)
tests=("${@:2}")
(($# > 1)) || tests=(stream transfer matmul eigen montecarlo latency burn tensor-burn)
logs=$(mktemp -d) || exit 2
visible=${CUDA_VISIBLE_DEVICES-0}
export CUDA_VISIBLE_DEVICES=${visible%%,*} GPUJOB_NODE=ours
burn_seconds=10
status=0

ours() {
  bash "$root/benchmarks/run.sh" --gpus 1 --tests "$1" --burn-seconds "$burn_seconds" \
    --results "$logs/$1" >"$logs/$1.log" 2>&1 || status=1
  results=$logs/$1/ours.jsonl
}

# figure METRIC [FIELD] of the last test
figure() {
  sed -n "/\"metric\":\"$1\"/s/.*\"${2:-value}\":\([-+.e0-9]*\).*/\1/p" "$results"
}

# peer PROGRAM ARGUMENT...
peer() {
  output=$logs/${1##*/}.log
  (cd "$peers" && type -P "$1" >/dev/null) || {
    echo "note: there is no $1 to compare with" >&2
    return 1
  }
  (cd "$peers" && "$@") >"$output" 2>&1 && return
  echo "error: $1 failed; see $output" >&2
  status=1
  return 1
}

# row WHAT UNIT OURS PEER THEIRS: the ratio is of speeds, so above one is faster.
row() {
  [[ -n $3 && -n $5 ]] || status=1
  awk -v what="$1" -v unit="$2" -v ours="$3" -v peer="$4" -v theirs="$5" 'BEGIN {
    ratio = ours * theirs == 0 ? "none" : sprintf("%.3f", unit ~ /\/s$/ ? ours / theirs : theirs / ours)
    printf "| %s | %s | %.6g | %s | %.6g | %s |\n", what, unit, ours, peer, theirs, ratio
  }'
}

# BabelStream's versions differ in speed: each kernel is held against the fastest build there is.
compare_stream() {
  local pair build outputs=()
  ours stream
  for build in "$peers"/cuda-stream*; do
    peer "$build" --arraysize $(($(figure triad bytes) / 8)) || return
    outputs+=("$output")
  done
  for pair in copy:Copy scale:Mul add:Add triad:Triad dot:Dot; do
    row "stream ${pair%:*}" GB/s "$(figure "${pair%:*}" fastest_call)" BabelStream \
      "$(awk -v name="${pair#*:}" '$1 == name && $2 > best {best = $2} END {print best / 1000}' "${outputs[@]}")"
  done
}

median() { sort -g "$1" | awk '{value[NR] = $1} END {print value[int((NR + 1) / 2)]}'; }

# Other users of the host's memory move these figures, so the two take five turns each.
compare_transfer() {
  local way
  local -A name=([h2d]=host_to_device_memcpy_ce [d2h]=device_to_host_memcpy_ce)
  for _ in 1 2 3 4 5; do
    ours transfer
    peer ./nvbandwidth -t "${name[@]}" || return
    for way in h2d d2h; do
      figure "${way}_pinned" >>"$logs/$way.ours"
      sed -n "s/^SUM ${name[$way]} //p" "$output" >>"$logs/$way.peer"
    done
  done
  for way in h2d d2h; do
    row "transfer ${way}_pinned" GB/s "$(median "$logs/$way.ours")" nvbandwidth "$(median "$logs/$way.peer")"
  done
}

build_plain_cublas() {
  [[ -x $logs/plain_cublas ]] || nvcc -O2 "$root/tools/plain_cublas.cu" -lcublas -o "$logs/plain_cublas"
}

compare_matmul() {
  local format gflops n
  build_plain_cublas
  ours matmul
  if peer "$logs/plain_cublas"; then
    while read -r format gflops; do
      [[ $format == fp32 ]] &&
        row "matmul register_blocked" GFLOP/s "$(figure register_blocked)" "cuBLAS loop" "$gflops"
      row "matmul cublas_$format" GFLOP/s "$(figure "cublas_$format")" "cuBLAS loop" "$gflops"
    done <"$output"
  fi
  n=$(figure tiled n)
  peer ./matrixMul -wA="$n" -hA="$n" -wB="$n" -hB="$n" || return
  row "matmul register_blocked" GFLOP/s "$(figure register_blocked)" matrixMul \
    "$(sed -n 's/^Performance= \([.0-9]*\).*/\1/p' "$output")"
}

compare_eigen() {
  ours eigen
  peer ./eigenvalues || return
  row "eigen random" ms "$(figure random)" eigenvalues "$(awk '/TOTAL/ {print $4}' "$output")"
}

compare_montecarlo() {
  ours montecarlo
  peer ./MonteCarloMultiGPU || return
  row "montecarlo alone" options/s "$(figure alone)" MonteCarloMultiGPU \
    "$(sed -n 's/^Options per sec.: //p' "$output")"
}

# The peer prints a row per size: the third column is KiB and the fifth cycles.
compare_latency() {
  local level
  local -A kib
  ours latency
  for level in l1 l2 dram; do kib[$level]=$(($(figure "$level" bytes) / 1024)); done
  peer ./cuda-latency "${kib[l1]}" "${kib[l2]}" "${kib[dram]}" || return
  for level in l1 l2 dram; do
    row "latency $level" cycles "$(figure "$level")" gpu-benches \
      "$(awk -v kib="${kib[$level]}" 'NF == 5 && $1 + 0 > 0 && (!found || ($3 - kib) ^ 2 < gap) {
        found = $5; gap = ($3 - kib) ^ 2 } END {print found}' "$output")"
  done
}

# beside_gpu_burn WHAT OPTION...
# The peer reports once per pass over its memory. Its first report includes its start-up.
beside_gpu_burn() {
  peer ./gpu_burn -m 20% -stts 1 "${@:2}" "$burn_seconds" || return
  row "$1" GFLOP/s "$(figure rate)" "gpu-burn${2:+ $2}" \
    "$(grep -o '[0-9]* ([1-9][0-9]* Gflop/s)' "$output" | uniq | tr -d '(' |
      awk 'NR > 1 {sum += $2; count++} END {if (count) print sum / count}')"
}

compare_burn() {
  ours burn
  beside_gpu_burn "burn rate"
}

# The first reading of the power is left out, as the driver averages it over a second.
compare_tensor_burn() {
  build_plain_cublas
  ours tensor-burn
  awk -v limit="$(sed -n 's/.*"power_limit_w":\([.0-9]*\).*/\1/p' "$results")" 'NR > 1 {sum += $1} END {
    if (NR > 1) printf "| tensor-burn power | W | %.1f | the limit | %s | %.3f |\n", sum / (NR - 1), limit, sum / (NR - 1) / limit
  }' < <(figure power_over_time)
  peer "$logs/plain_cublas" "$burn_seconds" &&
    row "tensor-burn rate" GFLOP/s "$(figure rate)" "cuBLAS loop" "$(sed -n 's/^bf16 //p' "$output")"
  beside_gpu_burn "tensor-burn rate" -tc
}

for test in "${tests[@]}"; do
  declare -F "compare_${test//-/_}" >/dev/null || {
    echo "error: $test has no peer" >&2
    exit 2
  }
done
echo "| figure | unit | gpujob | peer | peer's | ratio |"
echo "| --- | --- | ---: | --- | ---: | ---: |"
for test in "${tests[@]}"; do "compare_${test//-/_}"; done
echo "logs are in $logs" >&2
exit "$status"
