# The catalogue of tests and the command line.
# shellcheck shell=bash disable=SC2034,SC2154 # the parts of run.sh share their variables

declare -A test_seconds test_needs_gpu test_is_of_network test_side_by_side suite_tests
host_tests=() gpu_tests=() expected_gpus=() nvcc_flags=() test_options=()
tests_named='' gpus_wanted=auto burn_seconds=10 legacy='' timeout_seconds='' expected_driver='' expected_cuda=''
network_tests=() network_options=() job_nodes=1 meeting_dir='' nccl_place=''
job_id=${SLURM_JOB_ID:-${PBS_JOBID:-$(date +%Y%m%d-%H%M%S)}}
results_dir=gpujob-results/$job_id
cache_dir=${XDG_CACHE_HOME:-$HOME/.cache}/gpujob

usage_error() {
  echo "error: $1" >&2
  echo "  fix: $2" >&2
  exit 2
}

read_catalogue() {
  local line
  local test_line='name: ([a-z-]+), gpu: (true|false), seconds: ([0-9]+),'
  local suite_line='^  ([a-z-]+): \[(.*)\]'
  while IFS= read -r line; do
    if [[ $line =~ $test_line ]]; then
      test_needs_gpu[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
      test_seconds[${BASH_REMATCH[1]}]=${BASH_REMATCH[3]}
      [[ $line != *' network: true,'* ]] || test_is_of_network[${BASH_REMATCH[1]}]=yes
      [[ $line != *' side_by_side: true,'* ]] || test_side_by_side[${BASH_REMATCH[1]}]=yes
    elif [[ $line =~ $suite_line ]]; then
      suite_tests[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
    fi
  done <"$sources/tests.yaml"
}

choose_tests() {
  local name names
  IFS=', ' read -r -a names <<<"$1"
  for name in "${names[@]}"; do
    if [[ -z $name || " ${host_tests[*]} ${gpu_tests[*]} ${network_tests[*]} " == *" $name "* ]]; then
      continue
    elif [[ -n ${suite_tests[$name]} ]]; then
      choose_tests "${suite_tests[$name]}"
    elif [[ -n ${test_is_of_network[$name]} ]]; then
      network_tests+=("$name")
    elif [[ ${test_needs_gpu[$name]} == true ]]; then
      gpu_tests+=("$name")
    elif [[ ${test_needs_gpu[$name]} == false ]]; then
      host_tests+=("$name")
    else
      usage_error "there is no test named $name" "choose from ${!test_seconds[*]}"
    fi
  done
}

set_option() {
  case $1 in
    --burn-seconds | --timeout | --workers | --eigen-size | --memory-mib | --nodes)
      [[ $2 =~ ^[1-9][0-9]{0,6}$ ]] || usage_error "$1 cannot be '$2'" "give a whole number above 0"
      ;;
    --gpus)
      [[ $2 =~ ^(auto|0|[1-9][0-9]{0,3})$ ]] || usage_error "$1 cannot be '$2'" "give a count or auto"
      ;;
  esac
  case $1 in
    --tests) choose_tests "$2" && tests_named+=$2 ;;
    --gpus) gpus_wanted=$2 ;;
    --results) results_dir=$2 ;;
    --cache) cache_dir=$2 ;;
    --nodes) job_nodes=$2 ;;
    --meet) meeting_dir=$2 ;;
    --nccl) nccl_place=${2/#\~\//$HOME/} ;;
    --expect-gpu) expected_gpus+=("$2") ;;
    --expect-driver) expected_driver=$2 ;;
    --expect-cuda) expected_cuda=$2 ;;
    --burn-seconds) burn_seconds=$2 ;;
    --timeout) timeout_seconds=$2 ;;
    --workers | --eigen-size | --memory-mib) test_options+=("$1=$2") ;;
    *) usage_error "unknown option $1" "see docs/results-format.md for the options" ;;
  esac
}

parse_options() {
  while (($# > 0)); do
    case $1 in
      --)
        nvcc_flags=("${@:2}")
        break
        ;;
      --legacy) legacy=yes ;;
      --managed | --corrupt | --brief) test_options+=("$1") ;;
      --all-pairs | --only-across) network_options+=("$1") ;;
      --*=*) set_option "${1%%=*}" "${1#*=}" ;;
      *)
        (($# > 1)) || usage_error "$1 is unknown or lacks its value" "write --option VALUE"
        set_option "$1" "$2"
        shift
        ;;
    esac
    shift
  done
  ((${#host_tests[@]} + ${#gpu_tests[@]} + ${#network_tests[@]} > 0)) || choose_tests quick
  [[ $job_nodes == 1 || -n $meeting_dir ]] ||
    usage_error "--nodes needs --meet" "name a new folder that all the nodes share"
  [[ $cache_dir == /* ]] || cache_dir=$PWD/$cache_dir
}
