# The compilers, and the architecture flags when the caller gives none.
# shellcheck shell=bash disable=SC2034,SC2154 # the parts of run.sh share their variables

host_compiler='' host_compiler_version='' nvcc='' nvcc_version='' toolkit_dir='' toolkit_fault=''
tensor_flags=()

first_command() {
  local name
  for name in "$@"; do
    if [[ -n $name ]] && type -P -- "$name" >/dev/null; then
      name=$(type -P -- "$name")
      [[ $name == /* ]] || name=$PWD/$name
      echo "$name"
      return
    fi
  done
  return 1
}

version_line() {
  local text
  text=$("$1" --version 2>&1)
  echo "${text%%$'\n'*}"
}

find_host_compiler() {
  host_compiler=$(first_command "$CXX" g++ c++ clang++ icpx icpc) &&
    host_compiler_version=$(version_line "$host_compiler")
}

# The compiler that nvcc hands the host code to.
nvcc_host_compiler() {
  local flag previous='' compiler=${NVCC_CCBIN:-gcc}
  for flag in "${nvcc_flags[@]}"; do
    case $flag in -ccbin=* | --compiler-bindir=*) compiler=${flag#*=} ;; esac
    case $previous in -ccbin | --compiler-bindir) compiler=$flag ;; esac
    previous=$flag
  done
  [[ -d $compiler ]] && compiler+=/gcc
  echo "$compiler"
}

# Machine code for each GPU; for one newer than nvcc, the newest code nvcc has, with its PTX.
add_architecture_flags() {
  local help wanted known
  help=$("$nvcc" --help 2>&1)
  for wanted in "${gpu_architectures[@]}"; do
    known=$wanted
    while ((known >= 10)) && [[ $help != *"'compute_$known'"* ]]; do known=$((known - 1)); done
    if ((known < 10)); then
      toolkit_fault="CUDA $nvcc_version is too new to build for this sm_$wanted GPU"
      return
    fi
    [[ ${nvcc_flags[*]} == *"arch=compute_$known,"* ]] && continue
    nvcc_flags+=(-gencode "arch=compute_$known,code=sm_$known")
    ((known == wanted)) || nvcc_flags+=(-gencode "arch=compute_$known,code=compute_$known")
  done
}

find_toolkit() {
  [[ $gpus_wanted == 0 ]] && return
  local places=(nvcc "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}") pattern='release ([0-9]+\.[0-9]+)(, V([0-9.]+))?'
  # In a job, another toolkit than the modules' would hide a fault of the site file.
  [[ $gpus_wanted == auto ]] && places+=(/usr/local/cuda/bin/nvcc)
  if ! nvcc=$(first_command "${places[@]}"); then
    toolkit_fault="nvcc was not found on PATH or under CUDA_HOME; load a CUDA module"
    return
  fi
  if ! [[ $("$nvcc" --version 2>&1) =~ $pattern ]]; then
    toolkit_fault="$nvcc does not report its version"
    return
  fi
  # Old toolkits' V number is nvcc's own, as in "release 3.2, V0.2.1221".
  nvcc_version=${BASH_REMATCH[1]}
  [[ ${BASH_REMATCH[3]} == "$nvcc_version".* ]] && nvcc_version=${BASH_REMATCH[3]}
  toolkit_dir=$(readlink -f -- "$nvcc")
  toolkit_dir=${toolkit_dir%/*/*}
  ((${nvcc_version%%.*} < 7)) && legacy=yes
  local names_architecture=' (-arch|-gencode|--gpu-architecture|--generate-code)'
  [[ " ${nvcc_flags[*]}" =~ $names_architecture ]] || add_architecture_flags
  # wgmma exists only in this variant of Hopper's machine code, which the driver prefers.
  if [[ " ${gpu_architectures[*]} " == *" 90 "* && ${nvcc_flags[*]} != *_90a* ]] && ((${nvcc_version%%.*} >= 12)); then
    tensor_flags=(-gencode 'arch=compute_90a,code=sm_90a')
  fi
}
