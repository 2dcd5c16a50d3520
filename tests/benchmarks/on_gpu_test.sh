#!/bin/bash
# The benchmark on a real GPU: right answers pass, damaged ones fail, old code paths work, and
# compute-sanitizer is clean. Exits 77 where there is no GPU. Runs no managed-memory code.
#   on_gpu_test.sh [CHECK...]
# shellcheck source-path=SCRIPTDIR disable=SC2317 # run_checks calls the functions
source "$(dirname "$0")/../support/benchmark_checks.sh"

if ! nvidia-smi -L >/dev/null 2>&1; then
  echo "skipped: there is no GPU"
  exit 77
fi

# Facts that the driver reports and nothing computes: they have no answer to damage.
no_answer='"metric":"(pcie_.*|numa_node|.*native_atomics|peer_access|peer_link_rank|(sm_clock|temperature|power|throttle)_over_time)"'

check_every_test_passes_in_little_memory() {
  bench 0 --tests all --memory-mib 300 --burn-seconds 1 --workers 2 --eigen-size 3001
  expect_no_record '"status":"failed"'
  expect_no_record '"metric":"all"'
  expect_record '"metric":"triad","params":\{"bytes":67108864\}.*"status":"ok"'
  expect_record '"gpu":null,"test":"montecarlo","metric":"together".*"status":"ok"'
}

check_the_smallest_eigenproblems() {
  local n
  for n in 1 2 17; do bench 0 --tests eigen --brief --eigen-size "$n"; done
}

check_every_damaged_answer_is_caught() {
  bench 1 --tests all --brief --corrupt --workers 2
  grep '"status":"ok"' "$records" | grep -Ev "$no_answer" && fail "these passed though damaged"
  expect_no_record '"failure":"(error|timeout)"'
  expect_no_record '"metric":"all"'
  if grep -q '"kernel":"wgmma' "$records"; then expect_record 'products were wrong, and .* of memory were wrong'; fi
  bench 1 --tests triage --brief --corrupt
  expect_no_record '"status":"ok"|"failure":"(error|timeout)"'
}

# Two processes of a team, on the one card.
check_copies_in_turn_and_together() {
  local damage outcome member program
  bench 0 --tests transfer --brief --cache "$work/team cache"
  program=$(echo "$work/team cache"/*/transfer)
  for damage in '' --corrupt; do
    mkdir "$work/team$damage"
    : >"$records"
    for member in 0 1; do
      "$program" --gpu=0 "--first-gpu=$member" "--team=$work/team$damage" --team-size=2 --timeout=60 \
        --brief "--output=$records" "$damage" >"$work/output" &
    done
    wait
    outcome=${damage:+wrong_answer}
    (($(grep -c "_together\".*\"gpus\":2.*\"${outcome:-ok}\"" "$records") == 4)) || fail "no four copies together"
  done
}

check_the_portable_tensor_code() {
  local version
  for version in 11080 10020; do
    bench 0 --tests tensor,tensor-burn --burn-seconds 1 -- "-DGPUJOB_CUDA_VERSION=$version"
    grep -q 'has no tensor cores' "$records" && return
    expect_record '"metric":"fp16","params":\{"kernel":"wmma"\}.*"status":"ok"'
    bench 1 --tests tensor,tensor-burn --brief --corrupt -- "-DGPUJOB_CUDA_VERSION=$version"
    grep '"status":"ok"' "$records" | grep -Ev "$no_answer" && fail "these passed though damaged"
  done
  expect_record '"metric":"bf16".*"status":"skipped"'
}

check_the_device_agrees_with_nvidia_smi() {
  local uuid name clock memory_clock capability ecc
  bench 0 --tests device
  uuid=$(sed -n '/"gpu":0/s/.*"uuid":"\([^"]*\)".*/\1/p' "$records")
  [[ $uuid == MIG-* ]] && return
  IFS=, read -r name clock memory_clock capability ecc < <(nvidia-smi -i "$uuid" --format=csv,noheader,nounits \
    --query-gpu=name,clocks.max.sm,clocks.max.mem,compute_cap,ecc.mode.current)
  expect_record "\"name\":\"$name\".*\"compute_capability\":\"${capability# }\""
  expect_record "\"memory_clock_mhz\":${memory_clock# },\"sm_clock_max_mhz\":${clock# },"
  expect_record "\"ecc\":$([[ $ecc == *Enabled ]] && echo true || echo false)"
  CUDA_VISIBLE_DEVICES=$uuid bench 0 --tests device --gpus 1
  expect_record "\"uuid\":\"$uuid\""
}

# Where nvidia-smi has no value, the record must have none either.
check_the_drivers_readings_agree_with_nvidia_smi() {
  local uuid pair key theirs ours
  bench 0 --tests device
  uuid=$(sed -n '/"gpu":0/s/.*"uuid":"\([^"]*\)".*/\1/p' "$records")
  [[ $uuid == MIG-* ]] && return
  for pair in serial:serial vbios:vbios_version ecc_corrected:ecc.errors.corrected.volatile.total \
    ecc_uncorrected:ecc.errors.uncorrected.volatile.total rows_remapped_correctable:remapped_rows.correctable \
    rows_remapped_uncorrectable:remapped_rows.uncorrectable row_remap_pending:remapped_rows.pending \
    row_remap_failed:remapped_rows.failure retired_pages_pending:retired_pages.pending; do
    key=${pair%:*}
    theirs=$(nvidia-smi -i "$uuid" --format=csv,noheader "--query-gpu=${pair#*:}") || continue
    case $theirs in
      \[*\] | N/A) theirs='' ;;
      Yes) theirs=true ;;
      No) theirs=false ;;
    esac
    ours=$(sed -En "/\"gpu\":0,/s/.*\"$key\":\"?([^\",}]*).*/\1/p" "$records" | tail -n 1)
    [[ $ours == "$theirs" ]] || fail "$key is '$ours', and nvidia-smi says '$theirs'"
  done
  theirs=$(nvidia-smi -i "$uuid" -q | sed -n 's/.*Replays Since Reset *: *\([0-9][0-9]*\)$/\1/p')
  [[ -z $theirs ]] || expect_record "\"pcie_replays\":${theirs}[,}]"
  expect_record '"watched_seconds":'
}

check_a_test_out_of_time_does_not_stop_the_next() {
  bench 1 --tests burn,device --burn-seconds 60 --timeout 3
  expect_record '"test":"burn".*"failure":"timeout"'
  expect_record '"test":"device".*"status":"ok"'
}

check_the_code_for_old_toolkits() {
  bench 0 --tests all --brief -- -DGPUJOB_CUDA_VERSION=7000
  expect_record '"test":"graph-memory","metric":"all".*"status":"skipped"'
  bench 0 --tests matmul,graph-memory --brief -- -DGPUJOB_CUDA_VERSION=10020
  expect_record '"metric":"launch_in_graph".*"status":"ok"'
  expect_record '"metric":"cublas_bf16".*"status":"skipped"'
}

check_the_legacy_program() {
  bench 0 --tests device,stream,transfer,fma --legacy --memory-mib 300
  expect_record '"metric":"dot".*"status":"ok"'
  expect_record '"test":"fma".*"status":"skipped"'
  bench 1 --tests device,stream,transfer --legacy --corrupt --memory-mib 300
  expect_no_record '"status":"ok"'
}

check_compute_sanitizer_is_clean() {
  local program tool
  if ! command -v compute-sanitizer >/dev/null; then
    echo "note: there is no compute-sanitizer"
    return
  fi
  bench 0 --tests all --brief --cache "$work/with lines" -- -lineinfo
  bench 0 --tests triage --brief --cache "$work/with lines" -- -lineinfo
  for program in "$work/with lines"/*/*; do
    [[ $program == */host || $program == */probe || $program == */watch ]] && continue
    for tool in memcheck racecheck; do
      compute-sanitizer --tool "$tool" --error-exitcode 9 "$program" --brief --workers=2 \
        "--test=${program##*/}" >"$work/output" 2>&1 || fail "$tool on ${program##*/}"
    done
  done
}

run_checks "$@"
