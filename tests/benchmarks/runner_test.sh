#!/bin/bash
# run.sh with the real host test, and with a fake driver and nvcc for the GPU side.
#   runner_test.sh [CHECK...]
# shellcheck source-path=SCRIPTDIR disable=SC2317,SC2030,SC2031 # run_checks calls each in a subshell
source "$(dirname "$0")/../support/benchmark_checks.sh"

unset CUDA_VISIBLE_DEVICES CUDA_HOME PBS_GPUFILE PBS_JOBID PBS_NUM_PPN SLURM_CPUS_ON_NODE
mkdir "$work/fakes"
"${CXX:-c++}" -shared -fPIC "$support/fake_driver.cpp" -o "$work/fakes/libcuda.so.1" || exit 1
cp "$work/fakes/libcuda.so.1" "$work/fakes/libnvidia-ml.so.1"
"${CXX:-c++}" -I"${run_sh%/*}" "$support/../benchmarks/stand_in_program.cpp" -o "$work/stand-in" || exit 1
install "$support/fake_nvcc.sh" "$work/fakes/nvcc"
export PATH=$work/fakes:$PATH LD_LIBRARY_PATH=$work/fakes NVCC_LOG=$work/nvcc.log
export FAKE_GPUS='61:TITAN Xp,61:TITAN Xp,61:TITAN Xp'

# Makes a check start with no GPU program built.
forget_builds() {
  : >"$NVCC_LOG"
  find "$work/cache" -type f ! -name host ! -name probe ! -name watch -delete 2>/dev/null
}
expect_compiled() { grep -Eq -- "$1" "$NVCC_LOG" || fail "no nvcc call matches $1"; }
expect_not_compiled() { ! grep -E -- "$1" "$NVCC_LOG" || fail "an nvcc call matches $1"; }

check_without_a_gpu_the_host_is_measured_and_the_rest_skipped() {
  forget_builds
  FAKE_GPUS='' bench 0
  expect_record '"gpu":null,"test":"host","metric":"triad".*"value":[0-9.]+,"unit":"GB/s".*"status":"ok"'
  expect_record '"test":"stream".*"status":"skipped","reason":"no GPU found'
  expect_not_compiled .
}

check_the_host_test_keeps_to_its_cores_and_needs_no_gpu() {
  SLURM_CPUS_ON_NODE=1 FAKE_GPUS='' bench 0 --tests host --gpus 2
  expect_record '"threads":1\}'
}

check_a_damaged_host_answer_fails() {
  bench 1 --tests host --corrupt
  expect_record '"status":"failed","failure":"wrong_answer"'
  expect_no_record '"value"'
}

check_a_job_that_asked_for_no_gpu_touches_none() {
  bench 0 --tests fma --gpus 0
  expect_record '"status":"skipped","reason":"the job asked for no GPU"'
  expect_no_output ^ran
}

check_a_granted_gpu_that_is_missing_fails() {
  local visible
  for visible in '' NoDevFiles 7; do
    CUDA_VISIBLE_DEVICES=$visible bench 1 --tests fma --gpus 1
    expect_record '"failure":"error","reason":"the job was granted 1 GPU\(s\) and CUDA finds 0: .'
  done
  CUDA_VISIBLE_DEVICES=2 bench 1 --tests fma --gpus 2
  expect_output 'ran --gpu=0 --test=fma on 2$'
}

check_each_allocated_gpu_is_measured_and_no_other() {
  CUDA_VISIBLE_DEVICES=2,0 bench 0 --tests fma,montecarlo --gpus 2
  [[ $(grep ^ran "$work/output" | sort) == "ran --gpu=0 --test=fma on 2,0
ran --gpu=0 --test=montecarlo on 2,0
ran --gpu=1 --test=fma on 2,0" ]] || fail "other programs ran"
}

check_torque_names_the_gpus_in_a_file() {
  printf '%s\n' n10-gpu0 n1.cluster-gpu2 n1-gpu1 >"$work/gpufile"
  PBS_GPUFILE=$work/gpufile bench 0 --tests fma --gpus 2
  expect_output 'ran --gpu=1 --test=fma on 2,1$'
}

check_it_does_not_guess_which_gpu_is_the_jobs() {
  bench 1 --tests fma --gpus 1
  expect_record "granted 1 of the node's 3 GPUs"
  expect_no_output ^ran
  bench 0 --tests fma --gpus 3
}

check_differences_from_the_site_file_are_named() {
  FAKE_GPUS='86:NVIDIA A100-PCIE-40GB' bench 0 --tests fma --expect-gpu A10 --expect-cuda 11.40
  expect_record '"differences":\["GPU 0 is NVIDIA A100-PCIE-40GB, [^"]*A10","CUDA is 11.4.152, '
  FAKE_GPUS='75:NVIDIA GeForce RTX 2080 Ti' \
    bench 0 --tests fma --expect-gpu L4 --expect-gpu 'RTX 2080 Ti' --expect-cuda 11.4
  expect_record '"differences":\[\]'
  FAKE_GPUS='35:Tesla K40m,35:Tesla K20c' bench 0 --tests fma --expect-gpu K40 --expect-gpu K20m
  expect_record '"differences":\[\]'
}

check_the_architecture_follows_the_gpu_and_the_toolkit() {
  forget_builds
  FAKE_GPUS='89:NVIDIA L4' bench 0 --tests fma
  expect_compiled 'code=sm_86 -gencode arch=compute_86,code=compute_86 '
  FAKE_GPUS='20:Tesla M2070' bench 1 --tests fma
  expect_record 'too new to build for this sm_20'
  bench 0 --tests fma -- -arch=sm_35
  expect_record '"flags":"-arch=sm_35"'
}

check_only_what_is_missing_is_compiled() {
  forget_builds
  bench 0 --tests fma
  expect_not_compiled stream
  : >"$NVCC_LOG"
  bench 0 --tests fma,stream
  expect_compiled suites/stream.cu
  expect_not_compiled fma
  bench 0 --tests fma -- -G
  expect_compiled '-G.*suites/fma.cu'
  : >"$NVCC_LOG"
  FAKE_RELEASE='11.5, V11.5.50' bench 0 --tests fma
  expect_compiled suites/fma.cu
}

check_jobs_that_race_both_succeed() {
  local job jobs=()
  forget_builds
  for job in 1 2 3; do
    GPUJOB_NODE=racer$job bench 0 --tests fma,stream &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do wait "$job" || fail "a racing job failed"; done
  [[ -z $(find "$work/cache" -name '*.partial') ]] || fail "a partial file was left"
}

check_one_test_going_wrong_does_not_stop_the_others() {
  forget_builds
  BROKEN_SOURCE=suites/eigen.cu CRASHING_TEST=fma HANGING_TEST=clock \
    bench 1 --tests eigen,fma,clock,stream
  expect_record '"test":"eigen".*"failure":"error","reason":"the build failed: .*\\"this\\" is broken"'
  expect_record '"test":"fma".*"reason":"the test was killed by signal KILL"'
  expect_record '"test":"clock".*"failure":"timeout"'
  expect_output 'ran --gpu=2 --test=stream'
}

check_a_test_of_all_gpus_that_hangs_blames_none_of_them() {
  HANGING_TEST=topology bench 1 --tests topology
  expect_record '"gpu":null,"test":"topology".*"failure":"timeout"'
  HANGING_TEST=topology FAKE_GPUS='61:TITAN Xp' bench 1 --tests topology
  expect_record '"gpu":0,"test":"topology".*"failure":"timeout"'
}

# The stand-in's steps in the order of their records, as in "0:start_turn 0:end_turn ".
steps() { sed -n 's/.*"gpu":\([0-9]\).*"metric":"\([a-z]*_'"$1"'\)".*/\1:\2/p' "$records" | tr '\n' ' '; }

check_the_burn_starts_on_all_gpus_together() {
  FAKE_PROGRAM=$work/stand-in bench 0 --tests burn
  (($(grep -c '"metric":"end_load".*"value":3,' "$records") == 3)) || fail "the GPUs did not all meet"
}

check_host_copies_take_turns_and_then_run_together() {
  FAKE_PROGRAM=$work/stand-in STAND_IN_SECONDS=turn=0.1 bench 0 --tests transfer
  [[ $(steps '[a-z]*') == '0:start_turn 0:end_turn 1:start_turn 1:end_turn 2:start_turn 2:end_turn '?:start_together* ]] ||
    fail "the order was $(steps '[a-z]*')"
  (($(grep -c '"metric":"end_together".*"value":3,' "$records") == 3)) || fail "the GPUs did not all meet"
  FAKE_PROGRAM=$work/stand-in CUDA_VISIBLE_DEVICES=1 bench 0 --tests transfer
  expect_no_record together
}

check_a_card_that_hangs_or_crashes_beside_others_is_alone_to_blame() {
  local test
  for test in burn transfer; do
    FAKE_PROGRAM=$work/stand-in HANGING_GPU=0 CRASHING_GPU=1 bench 1 --tests "$test" --timeout 4
    expect_record '"gpu":0,.*"failure":"timeout"'
    expect_record '"gpu":1,.*"reason":"the test was killed by signal KILL"'
    expect_no_record '"gpu":(2|null),.*"status":"failed"'
    expect_record '"gpu":2,.*"metric":"end_(load|together)"'
  done
  expect_record '"metric":"end_together".*"value":1,'
}

check_the_lines_of_several_writers_stay_whole() {
  FAKE_PROGRAM=$work/stand-in STAND_IN_LINES=300 bench 0 --tests burn
  (($(grep -Ec '^\{"type":"gpu","node":"n1","gpu":(0,"long":"0+|1,"long":"1+|2,"long":"2+)"\}$' "$records") == 900)) ||
    fail "lines were torn or lost"
}

check_tests_that_the_host_times_run_one_card_at_a_time() {
  printf '#!/bin/bash\necho "started with $*"\n' >"$work/telling"
  chmod +x "$work/telling"
  FAKE_PROGRAM=$work/telling bench 0 --tests stream,latency
  expect_output 'team-size=3 --test=stream'
  expect_no_output 'team.*--test=latency'
  FAKE_PROGRAM=$work/telling bench 0 --tests transfer --legacy
  expect_no_output team
}

check_triage_by_itself_is_one_program() {
  bench 0 --tests triage
  expect_record '"gpu_tests":"stream transfer fma"'
  expect_output 'ran --gpu=2 --test=triage'
  expect_no_output 'test=stream'
  bench 0 --tests triage,burn
  expect_output 'ran --gpu=2 --test=stream'
  bench 0 --tests triage --legacy
  expect_output 'ran --gpu=2 --test=stream'
}

check_only_the_tensor_tests_are_built_for_hoppers_own_instructions() {
  forget_builds
  FAKE_GPUS='90:NVIDIA H100' FAKE_RELEASE='12.0, V12.0.76' bench 0 --tests tensor,fma -- -arch=sm_90
  expect_compiled 'code=sm_90a suites/tensor.cu'
  expect_not_compiled '90a.*fma'
  forget_builds
  FAKE_GPUS='90:NVIDIA H100' FAKE_RELEASE='11.8, V11.8.89' bench 0 --tests tensor -- -arch=sm_90
  FAKE_RELEASE='12.0, V12.0.76' bench 0 --tests tensor
  expect_not_compiled 90a
}

check_it_records_what_it_set_out_to_do_and_its_end() {
  CUDA_VISIBLE_DEVICES=2 bench 1 --tests fma,stream --gpus 2
  expect_record '"host_tests":"","gpu_tests":"fma stream","gpus_granted":2,"gpus_found":1'
  [[ $(tail -n 1 "$records") == *'"finished":true}' ]] || fail "the last record is no end"
}

check_the_drivers_readings_go_to_the_right_card() {
  CUDA_VISIBLE_DEVICES=2,1 FAKE_FAILING_GPU=1 CRASHING_TEST=fma bench 1 --tests fma --gpus 2
  expect_record '"gpu":0,"serial":"serial-2".*"pcie_replays_before":1'
  expect_record '"gpu":0,.*"pcie_replays":2,"row_remap_pending":false.*"xids":""'
  expect_record '"gpu":1,.*"rows_remapped_uncorrectable":1.*"row_remap_pending":true.*"xids":"48"'
  expect_no_record 'retired_pages|nvlink|ecc_|throttled'
}

check_infiniband_and_the_iommu_are_read_from_sysfs() {
  local ports=$work/sys/class/infiniband/mlx5_0/ports group=$work/sys/bus/pci/devices/0000:00:00.0/iommu_group
  mkdir -p "$ports"/{1,2}/counters "$group"
  echo '4: ACTIVE' >"$ports/1/state"
  echo '200 Gb/sec (4X HDR)' >"$ports/1/rate"
  echo 3 >"$ports/1/counters/symbol_error"
  echo 4 >"$ports/1/counters/port_rcv_errors"
  echo '1: DOWN' >"$ports/2/state"
  echo '10 Gb/sec (4X SDR)' >"$ports/2/rate"
  echo 'N/A (no PMA)' >"$ports/2/counters/link_downed"
  echo DMA-FQ >"$group/type"
  GPUJOB_SYSFS=$work/sys bench 0 --tests fma
  expect_record '"ib_ports":"mlx5_0/1 ACTIVE 200 Gb/s, mlx5_0/2 DOWN","ib_active_ports":1,"ib_rate_gbit":200,"ib_errors_before":7\}'
  expect_record '"ib_errors":7\}'
  expect_record '"iommu":"translating"'
  GPUJOB_SYSFS=$work/absent bench 0 --tests fma
  expect_no_record '"ib_|iommu'
}

check_each_mig_slice_gets_a_process_of_its_own() {
  CUDA_VISIBLE_DEVICES=MIG-2,MIG-0 bench 0 --tests fma,montecarlo --gpus 2
  [[ $(grep ^ran "$work/output" | sort) == "ran --gpu=0 --test=fma on MIG-0
ran --gpu=0 --test=fma on MIG-2
ran --gpu=0 --test=montecarlo on MIG-0
ran --gpu=0 --test=montecarlo on MIG-2" ]] || fail "other programs ran"
}

check_a_job_numbers_the_cards_as_its_scheduler_does() {
  mkdir -p "$work/noting"
  # shellcheck disable=SC2016 # the stand-in expands it
  printf '#!/bin/bash\necho "order $CUDA_DEVICE_ORDER" >>"$NVCC_LOG"\nexec "%s" "$@"\n' \
    "$work/fakes/nvcc" >"$work/noting/nvcc"
  chmod +x "$work/noting/nvcc"
  PATH=$work/noting:$PATH SLURM_JOB_ID=7 bench 0 --tests fma
  expect_compiled '^order PCI_BUS_ID$'
}

check_old_toolkits_get_the_legacy_program() {
  forget_builds
  FAKE_RELEASE='3.2, V0.2.1221' bench 0 --tests stream,fma -- -arch=sm_20
  expect_record '"nvcc":"3.2"'
  expect_compiled legacy/legacy.cu
  expect_not_compiled -std=
  expect_record '"test":"fma".*"status":"skipped","reason":"needs CUDA 7.0'
}

check_coreutils_are_enough_and_paths_may_have_spaces() {
  local tool folder="$work/my jobs"
  mkdir -p "$folder/bin"
  for tool in cat chmod cp date dirname mkdir mktemp mv nproc readlink rm sha256sum uname g++ as ld; do
    ln -s "$(type -P "$tool")" "$folder/bin/"
  done
  cp -r "${run_sh%/*}" "$folder/gpujob-bench"
  (cd "$folder" && PATH=$folder/bin XDG_CACHE_HOME="$folder/my cache" SLURM_JOB_ID=42 \
    "$BASH" gpujob-bench/run.sh --tests fma --gpus 3 >"$work/output" 2>&1)
  (($? == 1)) || fail "a job without nvcc did not fail"
  expect_no_output 'command not found'
  records=$folder/gpujob-results/42/n1.jsonl
  expect_record '"gpu":2,"test":"fma".*"reason":"nvcc was not found'
}

check_bad_usage_is_refused() {
  bench 2 --tests strem
  expect_output 'no test named strem'
  bench 2 --gpus two
  bench 2 --burn-seconds 0
  bench 2 --cache
}

check_every_test_in_the_catalogue_has_its_source() {
  local name
  while read -r name; do
    compgen -G "${run_sh%/*}/suites/${name//-/_}.c*" >/dev/null || fail "$name has no source"
    grep -Eq "^  all: .*[[ ]${name}[],]" "${run_sh%/*}/tests.yaml" || fail "$name is not in all"
  done < <(sed -n '/network: true/!s/.*{name: \([a-z-]*\),.*/\1/p' "${run_sh%/*}/tests.yaml")
  bench 0 --tests all --gpus 0
  (($(grep -c '"type":"result"' "$records") == $(find "${run_sh%/*}/suites" -type f | wc -l))) ||
    fail "a source is not in the catalogue"
}

run_checks "$@"
