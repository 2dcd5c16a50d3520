# Builds one program per test and caches it. Programs are built in a private folder and enter the
# cache by a rename, so jobs that race or are killed need no lock, which NFS may not offer.
# shellcheck shell=bash disable=SC2034,SC2154 # the parts of run.sh share their variables

declare -A gpu_program gpu_build_fault
program='' build_fault='' # set by build_host_program

open_scratch() {
  # nvcc cannot work in a temporary folder whose name its shell commands would split.
  [[ -w $TMPDIR && $TMPDIR == /* && $TMPDIR != *[^A-Za-z0-9_./-]* ]] || export TMPDIR=/tmp
  scratch=$(mktemp -d "$TMPDIR/gpujob.XXXXXX") || exit 2
  trap 'rm -rf -- "$scratch"' EXIT
  if ! mkdir -p -- "$cache_dir" 2>/dev/null || [[ ! -w $cache_dir ]]; then
    echo "note: cannot write to $cache_dir, so this build is not kept" >&2
    cache_dir=$scratch/cache
  fi
}

# The cache folder for these sources, this kind of node, and the arguments.
cache_folder() {
  local digest
  digest=$({
    printf '%s\n' "$@"
    uname -m
    cat /etc/*-release 2>/dev/null
    cd "$sources" && sha256sum -- *.cpp ./*/*.{h,cpp,cu,cuh} scripts/build.sh
  } | sha256sum)
  echo "$cache_dir/${digest:0:20}"
}

# publish BUILT CACHED: prints the path to run, which is BUILT when the cache is full.
publish() {
  local partial=$2.$node.$$.partial
  if { mkdir -p -- "${2%/*}" && cp -- "$1" "$partial" && mv -f -- "$partial" "$2"; } 2>/dev/null; then
    echo "$2"
  else
    rm -f -- "$partial"
    echo "$1"
  fi
}

first_error() {
  local line first=''
  while IFS= read -r line; do
    : "${first:=$line}"
    if [[ ${line,,} =~ error|fatal|no\ such\ file ]]; then
      first=$line
      break
    fi
  done <"$1"
  echo "the build failed: ${first:-the compiler gave no message}"
}

# compile OUTPUT COMMAND...: leaves OUTPUT in the scratch folder, or else OUTPUT.log says why not.
compile() {
  local output=$scratch/$1
  (cd "$sources" && "${@:2}" -I. -o "$output") >"$output.log" 2>&1 && [[ -f $output ]] && return
  rm -f -- "$output"
  return 1
}

# build_host_program NAME SOURCE FLAG...
build_host_program() {
  if [[ -z $host_compiler ]]; then
    build_fault="no C++ compiler was found; load a compiler module or set CXX"
    return 1
  fi
  program=$(cache_folder "$host_compiler" "$host_compiler_version")/$1
  [[ -x $program ]] && return
  if ! compile "$1" "$host_compiler" -O3 -pthread "${@:2}" -ldl -lrt; then
    cat -- "$scratch/$1.log" >&2
    build_fault=$(first_error "$scratch/$1.log")
    return 1
  fi
  program=$(publish "$scratch/$1" "$program")
}

# Runs the command in the background, with at most one per core at a time.
running=()
in_parallel() {
  if ((${#running[@]} >= cores)); then
    wait "${running[0]}"
    running=("${running[@]:1}")
  fi
  "$@" &
  running+=($!)
}

finish_parallel() {
  wait
  running=()
}

source_of() {
  case $1 in
    legacy | triage) echo "$1/$1.cu" ;;
    *) echo "suites/${1//-/_}.cu" ;;
  esac
}

# link_program NAME OBJECT...: on a failure, NAME.log is the log of the step that failed.
link_program() {
  local object
  for object in "${@:2}"; do
    [[ -f $object ]] || cp -- "$object.log" "$scratch/$1.log"
    [[ -f $object ]] || return
  done
  compile "$1" "$nvcc" "${nvcc_flags[@]}" "${@:2}" -ldl -lrt -lpthread
}

compile_gpu_programs() {
  local name source own_flags objects=() command=("$nvcc" "${nvcc_flags[@]}" -O3 -c)
  [[ -n $legacy ]] || command+=(-std=c++11)
  for name in "$@"; do
    own_flags=()
    [[ $name == tensor* ]] && own_flags=("${tensor_flags[@]}")
    in_parallel compile "$name.o" "${command[@]}" "${own_flags[@]}" "$(source_of "$name")"
  done
  if [[ -z $legacy ]]; then
    for source in "$sources"/main.cpp "$sources"/harness/*.cu; do
      name=shared-${source##*/}.o
      objects+=("$scratch/$name")
      in_parallel compile "$name" "${command[@]}" "${source#"$sources"/}"
    done
  fi
  finish_parallel
  for name in "$@"; do in_parallel link_program "$name" "$scratch/$name.o" "${objects[@]}"; done
  finish_parallel
}

# Sets gpu_program[NAME] or gpu_build_fault[NAME] for each NAME.
build_gpu_programs() {
  local name folder missing=() shown='' start=$SECONDS
  folder=$(cache_folder "$nvcc" "$nvcc_version" "$(version_line "$(nvcc_host_compiler)")" \
    "$NVCC_PREPEND_FLAGS" "$NVCC_APPEND_FLAGS" "${nvcc_flags[@]}" "${tensor_flags[@]}")
  for name in "$@"; do
    if [[ -x $folder/$name ]]; then gpu_program[$name]=$folder/$name; else missing+=("$name"); fi
  done
  ((${#missing[@]} > 0)) || return 0

  echo "building ${missing[*]}" >&2
  compile_gpu_programs "${missing[@]}"
  for name in "${missing[@]}"; do
    if [[ -f $scratch/$name ]]; then
      gpu_program[$name]=$(publish "$scratch/$name" "$folder/$name")
    else
      gpu_build_fault[$name]=$(first_error "$scratch/$name.log")
      [[ ${gpu_build_fault[$name]} == "$shown" ]] || cat -- "$scratch/$name.log" >&2
      shown=${gpu_build_fault[$name]}
    fi
  done
  echo "the build took $((SECONDS - start)) s" >&2
}
