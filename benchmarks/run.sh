#!/bin/bash
# Builds and runs the chosen tests on this node. Needs bash 4.1, coreutils and a compiler.
# The options and the records are described in docs/results-format.md.
# shellcheck source-path=SCRIPTDIR
set -o pipefail
shopt -s nullglob
export LC_ALL=C

sources=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd) || exit 2
source "$sources/scripts/options.sh"
source "$sources/scripts/records.sh"
source "$sources/scripts/allocation.sh"
source "$sources/scripts/toolchain.sh"
source "$sources/scripts/preflight.sh"
source "$sources/scripts/build.sh"
source "$sources/scripts/readings.sh"
source "$sources/scripts/measure.sh"
source "$sources/scripts/network.sh"

read_catalogue
parse_options "$@"
open_results
open_scratch

find_cores
find_host_compiler
if ((${#gpu_tests[@]} > 0)); then
  find_gpus
  find_toolkit
fi
preflight
record_infiniband _before

for test in "${host_tests[@]}"; do measure_host "$test"; done
if ((${#gpu_tests[@]} > 0)); then measure_gpus; fi
measure_network # unless it was done while the cards were watched
record_infiniband ''
write_record node '"finished":true'
exit "$exit_status"
