#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest, such as -R unit.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/need-packages.sh build test
tools/build.sh -DGPUJOB_TESTS=ON
ctest --test-dir build --parallel 3 --output-on-failure "$@"
