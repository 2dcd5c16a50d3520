# The records that run.sh writes itself; the test programs append theirs to the same file.
# shellcheck shell=bash disable=SC2034,SC2154 # the parts of run.sh share their variables

exit_status=0
host_name=$(uname -n)
node=${GPUJOB_NODE:-${SLURMD_NODENAME:-${host_name%%.*}}}

open_results() {
  results_file=$results_dir/$node.jsonl
  # A job that is requeued starts its file again.
  if ! mkdir -p -- "$results_dir" || ! : >"$results_file"; then
    usage_error "cannot write $results_file" "name a writable folder with --results"
  fi
}

json_string() {
  local text=${1//\\/\\\\}
  text=${text//\"/\\\"}
  printf '"%s"' "${text//[[:cntrl:]]/ }"
}

json_string_or_null() {
  if [[ -n $1 ]]; then json_string "$1"; else printf null; fi
}

json_strings() {
  local text list=''
  for text in "$@"; do list+=${list:+,}$(json_string "$text"); done
  printf '[%s]' "$list"
}

# write_record TYPE FIELDS
write_record() {
  printf '{"type":"%s","node":%s,%s}\n' "$1" "$(json_string "$node")" "$2" >>"$results_file" ||
    exit_status=1
}

# record_outcome TEST GPU|null skipped|error|timeout REASON
record_outcome() {
  local status='"status":"skipped"' word=skipped place=$node
  if [[ $3 != skipped ]]; then
    status="\"status\":\"failed\",\"failure\":\"$3\"" word=FAILED exit_status=1
  fi
  [[ $2 == null ]] || place+=" gpu$2"
  write_record result \
    "\"gpu\":$2,\"test\":\"$1\",\"metric\":\"all\",\"params\":{},$status,\"reason\":$(json_string "$4")"
  printf '%s  %-12s %s: %s\n' "$place" "$1" "$word" "$4"
}
