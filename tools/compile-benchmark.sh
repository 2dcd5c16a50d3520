#!/bin/bash
# Compiles the whole GPU benchmark with warnings as errors. Needs no GPU.
#   tools/compile-benchmark.sh NVCC ARCH... [NVCC_FLAG...]      ARCH as in sm_61
set -euo pipefail

if (($# < 2)); then
  echo "usage: $0 NVCC ARCH... [NVCC_FLAG...]" >&2
  exit 2
fi
nvcc=$(type -P -- "$1") || {
  echo "error: $1 was not found" >&2
  exit 2
}
[[ $nvcc == /* ]] || nvcc=$PWD/$nvcc
flags=(-I. -Werror all-warnings -Xcompiler '-Wall,-Wextra,-Werror')
for word in "${@:2}"; do
  case $word in
    sm_*) flags+=(-gencode "arch=compute_${word#sm_},code=$word") ;;
    *) flags+=("$word") ;;
  esac
done

out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
cd "$(dirname "$0")/../benchmarks"

for source in suites/*.cu triage/*.cu harness/*.cu main.cpp; do
  printf '%s\0' -std=c++11 "$source" -o "$out/${source##*/}.o"
done >"$out/jobs"
printf '%s\0' -std=c++03 legacy/legacy.cu -o "$out/legacy.o" -std=c++03 watch.cpp -o "$out/watch.o" >>"$out/jobs"
xargs -0 -n 4 -P "${JOBS:-$(nproc)}" "$nvcc" "${flags[@]}" -c <"$out/jobs"

for source in suites/*.cu triage/*.cu; do
  "$nvcc" "${flags[@]}" "$out/${source##*/}.o" "$out"/{session.cu,main.cpp}.o -ldl -o "$out/program"
done
# Only this architecture has wgmma.
if [[ $("$nvcc" --help) == *sm_90a* ]]; then
  "$nvcc" "${flags[@]}" -gencode arch=compute_90a,code=sm_90a -std=c++11 -c suites/tensor.cu -o "$out/wgmma.o"
fi
"$nvcc" "${flags[@]}" "$out/legacy.o" -ldl -o "$out/program"
echo "compiled for ${*:2}"
