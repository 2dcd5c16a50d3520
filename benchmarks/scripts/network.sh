# Finds NCCL, and runs the tests that need it. docs/network.md describes them.
# shellcheck shell=bash disable=SC2034,SC2154 # the parts of run.sh share their variables

network_is_measured='' nccl_library='' nccl_version='' nccl_fault=''

# The copies of NCCL under a prefix: its own, a conda package's, or one that pip has installed.
nccl_under() {
  local file
  for file in "$1"/{.,lib,lib64,lib*/python*/*-packages/nvidia/nccl/lib}/libnccl.so.2; do
    [[ -n $1 && -f $file ]] && echo "${file/\/.\///}"
  done
}

# What a module has set comes first, then a Python environment, then the system's.
nccl_candidates() {
  local place places python
  if [[ -n $nccl_place ]]; then
    [[ -f $nccl_place ]] && echo "$nccl_place"
    nccl_under "$nccl_place"
    return
  fi
  IFS=: read -r -a places <<<"$LD_LIBRARY_PATH"
  python=$(first_command python3 python)
  for place in "${places[@]}" "$NCCL_HOME" "$NCCL_ROOT" "$NCCL_DIR" "$EBROOTNCCL" \
    "$VIRTUAL_ENV" "$CONDA_PREFIX" "${python%/*/*}" "$HOME/.local" "$toolkit_dir" "$CUDA_HOME"; do
    nccl_under "$place"
  done
  PATH=$PATH:/sbin ldconfig -p 2>/dev/null | while read -r place; do
    [[ $place == 'libnccl.so.2 '* ]] && echo "${place#* => }"
  done
}

# Takes the first that loads.
find_nccl() {
  local file answer
  for file; do
    [[ $file == /* ]] || file=$PWD/$file
    if answer=$("$program" "--version-of=$file"); then
      nccl_library=$file nccl_version=$answer
      return
    fi
    : "${nccl_fault:=${answer:-$file crashed or hung}}"
  done
  return 1
}

# sit_out skipped|error REASON: the other nodes are told, so that they do not wait for this one.
sit_out() {
  local test
  for test in "${network_tests[@]}"; do record_outcome "$test" null "$1" "$2"; done
  mkdir -p -- "$meeting_dir/arrivals" && : >"$meeting_dir/arrivals/$node"
  return 1
}

prepare_network() {
  local files advice="load its module, activate a Python environment that has PyTorch or"
  advice+=" nvidia-nccl-cu12, or set software.nccl or nccl in the site file"
  mapfile -t files < <(nccl_candidates)
  if ((${#gpu_names[@]} == 0)); then
    sit_out "$no_gpu_outcome" "$no_gpu_reason"
  elif ((${#mig_slices[@]} > 0)) || [[ $CUDA_VISIBLE_DEVICES == *MIG-* ]]; then
    sit_out skipped "NCCL does not run on MIG slices"
  elif ((${#files[@]} == 0)) && [[ -n $nccl_place ]]; then
    sit_out error "$nccl_place is no file, and holds no libnccl.so.2; correct nccl in the site file"
  elif ((${#files[@]} == 0)); then
    sit_out skipped "NCCL was not found; $advice"
  elif ! build_host_program network network/main.cpp -std=c++11; then
    sit_out error "$build_fault"
  elif ! find_nccl "${files[@]}"; then
    sit_out error "NCCL cannot be loaded: $nccl_fault"
  fi
}

# Once only, and before the tests of the cards, whose times would set the nodes apart.
measure_network() {
  [[ ${#network_tests[@]} -gt 0 && -z $network_is_measured ]] || return 0
  network_is_measured=yes
  local test fields cards options=("${network_options[@]}")
  ((${#gpu_tests[@]} > 0)) || find_gpus
  write_record node "\"network_tests\":\"${network_tests[*]}\",\"gpus_found\":$gpus_found"
  mkdir -p -- "${meeting_dir:=$scratch/meeting}"
  prepare_network || return 0

  show nccl "$nccl_version, $nccl_library"
  fields="\"nccl\":$(json_string "$nccl_version"),\"nccl_library\":$(json_string "$nccl_library")"
  write_record node "$fields,\"network_gpus\":$(json_string "${#gpu_names[@]} x ${gpu_names[0]}")"
  printf -v cards '%s,' "${gpu_addresses[@]}"
  options+=("--nccl=$nccl_library" "--gpus=${#gpu_names[@]}" "--cards=${cards%,}" "--sysfs=$sysfs"
    "--architecture=${gpu_architectures[0]}" "--nodes=$job_nodes" "--meet=$meeting_dir" "--scratch=$scratch")
  # The nodes leave `pairs` together, and `allreduce` each in its own time.
  for test in pairs allreduce; do
    if [[ " ${network_tests[*]} " == *" $test "* ]]; then run_test "$test" null "$program" "${options[@]}"; fi
  done
}
