#!/usr/bin/env bash
# Installs what is missing, builds build/gpujob and benchmarks this machine.
set -euo pipefail
cd "$(dirname "$0")"
tools/need-packages.sh build
tools/build.sh -DGPUJOB_TESTS=OFF
build/gpujob bench --site local
echo "build/gpujob is the whole program: copy it to a folder on your PATH, here or on a login node."
