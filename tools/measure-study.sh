#!/bin/bash
# Measures what `study` adds to each repeat, beside hyperfine, and how fast 1,000 points are reported.
# Run it on an idle machine.
#
#   tools/measure-study.sh [GPUJOB]      default: build/gpujob
#
# Needs hyperfine and python3, and takes about two minutes.
set -euo pipefail

gpujob=$(realpath -- "${1:-$(dirname -- "$0")/../build/gpujob}")
GPUJOB_HOME=$(mktemp -d)
export GPUJOB_HOME
trap 'rm -rf -- "$GPUJOB_HOME"' EXIT
cd "$GPUJOB_HOME"
repeats=20

# whole FILE COMMAND...: saves the command's output, and prints how many nanoseconds it took.
whole() {
  local start
  start=$(date +%s%N)
  "${@:2}" >"$1" 2>/dev/null
  echo $(($(date +%s%N) - start))
}

ours=$(whole study.json "$gpujob" study --site local --json --repeat $repeats -- sleep 1)
theirs=$(whole /dev/null hyperfine --shell=none --runs $repeats --export-json peer.json 'sleep 1')
python3 - $repeats "$ours" "$theirs" <<'PYTHON'
import json, sys
repeats, ours, theirs = map(int, sys.argv[1:])
medians = json.load(open("study.json"))["points"][0]["value"], json.load(open("peer.json"))["results"][0]["median"]
for name, median, whole in zip(("gpujob study", "hyperfine"), medians, (ours, theirs)):
    print(f"{name:12}  sleep 1 is measured as {median:.4f} s; the whole command adds {whole / repeats / 1e6 - 1000:.1f} ms a repeat")
PYTHON

# Each repeat prints 50 lines. In the second study, each point fails with a message of its own.
for ending in 'echo "Performance: {a}.{b} ns/day"' 'echo "CUDA error: out of memory in {a}.{b}"; exit 1'; do
  "$gpujob" study --site local --vary "a=$(seq -s , 40)" --vary "b=$(seq -s , 25)" --repeat 3 \
    --figure 'speed=Performance: {value} {unit}' \
    -- bash -c "printf 'step %d: the energy is -1234.5678, and the pressure 1.0132\n' {1..49}; $ending" &>/dev/null || true
  echo "1,000 points that end in: $ending"
  hyperfine --shell=none --runs 5 --style none --export-csv times.csv \
    --parameter-list format text,json,csv,html "$gpujob report last --format {format}"
  awk -F , 'NR > 1 { printf "  report --format %-5s %4.0f ms\n", $NF, 1000 * $4 }' times.csv
done
