# Which cores and GPUs of this node belong to the job.
# shellcheck shell=bash disable=SC2034,SC2154 # the parts of run.sh share their variables

gpu_names=() gpu_architectures=() driver=''
no_gpu_reason='' # why gpu_names is empty or short
no_gpu_outcome=error

find_cores() {
  # nproc obeys OpenMP's variables, which say nothing about the allocation.
  cores=$(OMP_NUM_THREADS='' OMP_THREAD_LIMIT='' nproc)
  # Not every site confines a job to its cores.
  local granted=${SLURM_CPUS_ON_NODE:-${PBS_NUM_PPN:-${PBS_JOBID:+$NCPUS}}}
  if [[ $granted =~ ^[1-9][0-9]*$ ]] && ((granted < cores)); then cores=$granted; fi
}

# Torque lists the job's GPUs of all nodes as HOST-gpuN, numbered in PCI order.
apply_torque_gpu_file() {
  local line host indices=''
  while read -r line || [[ -n $line ]]; do
    [[ $line =~ ^(.+)-gpu([0-9]+)$ ]] || continue
    host=${BASH_REMATCH[1]%%.*}
    if [[ $host == "${host_name%%.*}" || $host == "${node%%.*}" ]]; then
      indices+=${indices:+,}${BASH_REMATCH[2]}
    fi
  done <"$PBS_GPUFILE"
  export CUDA_DEVICE_ORDER=PCI_BUS_ID CUDA_VISIBLE_DEVICES=$indices
  [[ -n $indices ]] || no_gpu_reason="$PBS_GPUFILE lists no GPU of $node"
}

probe_gpus() {
  local kind rest listing
  if ! build_host_program probe probe.cpp; then
    no_gpu_reason="cannot look for a GPU: $build_fault"
    return
  fi
  listing=$("$program") || no_gpu_reason="the CUDA driver crashed or hung while listing the GPUs"
  while read -r kind rest; do
    case $kind in
      driver) driver=$rest ;;
      error) no_gpu_reason=$rest ;;
      gpu) gpu_architectures+=("${rest%% *}") gpu_names+=("${rest#* }") ;;
    esac
  done <<<"$listing"

  # Drivers older than NVML name their version only here.
  local version_file=/proc/driver/nvidia/version pattern=' ([0-9]+\.[0-9.]+) '
  if [[ -z $driver && -r $version_file && $(<"$version_file") =~ $pattern ]]; then
    driver=${BASH_REMATCH[1]}
  fi
}

find_gpus() {
  if [[ $gpus_wanted == 0 ]]; then
    no_gpu_outcome=skipped no_gpu_reason="the job asked for no GPU"
    return
  fi
  if [[ -z ${CUDA_VISIBLE_DEVICES+set} && -r $PBS_GPUFILE ]]; then apply_torque_gpu_file; fi
  case ${CUDA_VISIBLE_DEVICES-unset} in
    '' | NoDevFiles) : "${no_gpu_reason:="CUDA_VISIBLE_DEVICES is '$CUDA_VISIBLE_DEVICES'"}" ;;
    *) probe_gpus ;;
  esac

  local found=${#gpu_names[@]} cause=${no_gpu_reason:+: $no_gpu_reason}
  if [[ $gpus_wanted == auto ]]; then
    no_gpu_outcome=skipped no_gpu_reason=''
    ((found > 0)) || no_gpu_reason="no GPU found$cause"
  elif ((found < gpus_wanted)); then
    no_gpu_reason="the job was granted $gpus_wanted GPU(s) and CUDA finds $found$cause"
  elif ((found > gpus_wanted)) && [[ -z ${CUDA_VISIBLE_DEVICES+set} ]]; then
    no_gpu_reason="the job was granted $gpus_wanted of the node's $found GPUs, but neither"
    no_gpu_reason+=" CUDA_VISIBLE_DEVICES nor PBS_GPUFILE says which; ask for all $found"
    gpu_names=() gpu_architectures=()
  fi
}
