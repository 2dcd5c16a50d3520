#!/usr/bin/env bash
# clang-format, shellcheck and clang-tidy over the whole project, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."

echo "== clang-format"
git ls-files -z '*.[ch]pp' '*.cu' '*.cuh' '*.[ch]' | xargs -0 clang-format --dry-run -Werror

echo "== shellcheck"
# The cases of `check` are faulty on purpose, and stored runs must stay as they were written.
git ls-files -z '*.sh' .ci/run data/completion/bash ':!tests/*/cases' ':!tests/fixtures' ':!tests/fuzz/seeds' |
    xargs -0 shellcheck -x

echo "== clang-tidy"
cmake --preset dev --log-level=WARNING >/dev/null
git ls-files -z 'launcher/*.cpp' 'tests/*.cpp' |
    xargs -0 -n 4 -P "$(nproc)" clang-tidy -p build/dev --quiet 2> >(grep -v ' generated\.$' >&2)
