# Runs each test in a process of its own, so that a crash or a hang ends only that test.
# shellcheck shell=bash disable=SC2034,SC2154 # the parts of run.sh share their variables

legacy_tests=' device stream transfer '
whole_node_tests=' montecarlo topology ' # one process for all the GPUs

uses_all_gpus() { [[ $whole_node_tests == *" $1 "* ]] && ((${#mig_slices[@]} == 0)); }

# transfer's processes take turns at the host's memory by themselves, but not in the legacy program.
runs_side_by_side() {
  ((${#gpu_names[@]} > 1)) && [[ -n ${test_side_by_side[$1]} || ($1 == transfer && -z $legacy) ]]
}

time_limit() {
  local seconds=$((2 * ${test_seconds[$1]}))
  uses_all_gpus "$1" && seconds=$((seconds * ${#gpu_names[@]}))
  [[ " ${nvcc_flags[*]} " == *" -G "* ]] && seconds=$((seconds * 10))
  [[ $1 == *burn ]] && seconds=$((seconds + burn_seconds))
  echo "${timeout_seconds:-$seconds}"
}

# run_test TEST GPU|null PROGRAM OPTION...
run_test() {
  local limit status killed_by_alarm=142
  limit=$(time_limit "$1")
  "${@:3}" "--test=$1" "--node=$node" "--output=$results_file" "--timeout=$limit" "${test_options[@]}"
  status=$?
  if ((status == 1)); then
    exit_status=1
  elif ((status == killed_by_alarm)); then
    record_outcome "$1" "$2" timeout "the test did not finish within $limit s"
  elif ((status > 128)); then
    record_outcome "$1" "$2" error "the test was killed by signal $(kill -l "$status")"
  elif ((status != 0)); then
    record_outcome "$1" "$2" error "the test ended with status $status"
  fi
}

measure_host() {
  if build_host_program "$1" "suites/$1.cpp"; then
    run_test "$1" null "$program" "--cores=$cores"
  else
    record_outcome "$1" null error "$build_fault"
  fi
}

# measure_gpu TEST GPU OPTION...
measure_gpu() {
  local name=$1 blamed=$2 options=("--gpu=$2" "--toolkit=$toolkit_dir" "--burn-seconds=$burn_seconds")
  options+=("--peaks=$sources/tensor-peaks.csv" "${@:3}")
  [[ -z $legacy ]] || name=legacy
  # These use one stream, and a context with one queue is made in half the time.
  [[ -z ${test_side_by_side[$1]} ]] || local -x CUDA_DEVICE_MAX_CONNECTIONS=1
  # Nothing tells which of the cards made such a test hang or crash.
  uses_all_gpus "$1" && ((${#gpu_names[@]} > 1)) && blamed=null
  if ((${#mig_slices[@]} > 0)); then
    local -x CUDA_VISIBLE_DEVICES=${mig_slices[$2]}
    options=(--gpu=0 "${options[@]:1}" "--first-gpu=$2")
  fi
  if [[ -n $legacy && $legacy_tests != *" $1 "* ]]; then
    record_outcome "$1" "$blamed" skipped "needs CUDA 7.0 or newer"
  elif [[ -z ${gpu_program[$name]} ]]; then
    record_outcome "$1" "$blamed" error "${toolkit_fault:-${gpu_build_fault[$name]}}"
  else
    run_test "$1" "$blamed" "${gpu_program[$name]}" "${options[@]}"
  fi
}

# A process for each GPU, all at once. They meet in a folder, as harness/team.h describes.
measure_side_by_side() {
  local gpu process processes=() team=$scratch/team-$1
  mkdir -- "$team"
  for gpu in "${!gpu_names[@]}"; do
    {
      measure_gpu "$1" "$gpu" "--team=$team" "--team-size=${#gpu_names[@]}"
      : >"$team/gone-$gpu"
      exit "$exit_status"
    } &
    processes+=($!)
  done
  for process in "${processes[@]}"; do wait "$process" || exit_status=1; done
}

measure_in_turn() {
  local gpu
  for gpu in "${!gpu_names[@]}"; do
    measure_gpu "$1" "$gpu"
    uses_all_gpus "$1" && break
  done
}

measure_gpus() {
  local test programs=("${gpu_tests[@]}")
  # By itself, this suite is one program with the main figures of its tests.
  if [[ $tests_named == triage && -z $legacy ]]; then
    programs=(triage) test_seconds[triage]=15 test_side_by_side[triage]=yes
  fi
  if [[ -n $no_gpu_reason ]]; then
    for test in "${gpu_tests[@]}"; do
      record_outcome "$test" null "$no_gpu_outcome" "$no_gpu_reason"
    done
  fi
  ((${#gpu_names[@]} > 0)) || return

  if [[ -n $toolkit_fault ]]; then
    echo "error: $toolkit_fault" >&2
  elif [[ -n $legacy ]]; then
    build_gpu_programs legacy
  else
    build_gpu_programs "${programs[@]}"
  fi
  record_iommu
  start_watching_cards
  measure_network
  for test in "${programs[@]}"; do
    if runs_side_by_side "$test"; then measure_side_by_side "$test"; else measure_in_turn "$test"; fi
  done
  stop_watching_cards
}
