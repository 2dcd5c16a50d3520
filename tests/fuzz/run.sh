#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer. A fault is saved among the seeds, where the tests replay it.
#
#   tests/fuzz/run.sh [SECONDS [NAME...]]    by default every target, for 600 s each
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
names=("${@:2}")
if ((${#names[@]} == 0)); then
    names=(tests/fuzz/seeds/*)
    names=("${names[@]##*/}")
fi

tools/need-packages.sh build fuzz
cmake --preset fuzz >/dev/null
cmake --build --preset fuzz --target "${names[@]/%/_fuzz}" >/dev/null

status=0
for name in "${names[@]}"; do
    mkdir -p "build/fuzz/corpus/$name"
    "build/fuzz/tests/${name}_fuzz" -max_total_time="$seconds" -timeout=10 -max_len=4096 \
        -artifact_prefix="tests/fuzz/seeds/$name/" "build/fuzz/corpus/$name" "tests/fuzz/seeds/$name" \
        &>"build/fuzz/$name.log" || status=1
    echo "$name: $(tail -n 1 "build/fuzz/$name.log")"
done
exit $status
