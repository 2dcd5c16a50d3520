#!/usr/bin/env bash
# Builds the static binary build/gpujob. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DGPUJOB_STATIC=ON --log-level=WARNING "$@"
cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
