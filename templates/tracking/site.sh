# What gpujob does at a site. These functions are sent with each round trip, after the definitions
# of $tag and `part`, and nothing stays installed. They need bash 4.1 and coreutils.
# shellcheck shell=bash disable=SC2154

shopt -s nullglob

# open_root FOLDER: prints its absolute path.
open_root() {
  umask 077
  mkdir -p -- "$1/runs" "$1/work" && CDPATH='' cd -- "$1" && printf '%s' "$PWD"
}

# put FILE MODE BASE64: never replaces a file, which a job may be reading.
put() {
  [[ -e $1 ]] && return
  umask 077
  [[ -d ${1%/*} ]] || mkdir -p -- "${1%/*}" || return
  printf '%s' "$3" | base64 -d >"$1.$$" && chmod "$2" "$1.$$" && mv -f -- "$1.$$" "$1" && return
  rm -f -- "$1.$$"
  return 1
}

fail_with() {
  printf '%s\n' "$1" >&2
  return 1
}

run_in() {
  cd -- "$1" && shift || return
  type -- "$1" &>/dev/null || {
    echo "$1: command not found on $HOSTNAME; if the cluster is elsewhere, its site file needs a login" >&2
    return 127
  }
  "$@"
}

# show_claim CLAIM: says whether this attempt was ever made, and then the scheduler's reply to it.
show_claim() {
  if [[ -L $1 ]]; then
    echo withdrawn
  elif [[ -d $1 ]]; then
    echo taken
    if [[ -e $1/receipt ]]; then cat -- "$1/receipt"; fi
  else
    echo absent
  fi
}

# submit_once CLAIM NAME FOLDER COMMAND...: only the trip that makes the claim submits. The receipt
# is saved before it is sent, so a connection that is cut loses nothing.
submit_once() {
  local claim=$1 name=$2 receipt
  shift 2
  if mkdir -m 700 -- "$claim"; then
    unset SBATCH_WAIT "${!SLURM_ARRAY_@}" PBS_ARRAYID PBS_ARRAY_INDEX
    receipt=$(tag=$name part receipt run_in "$@")
    printf '%s\n' "$receipt" >"$claim/.receipt" && mv -f -- "$claim/.receipt" "$claim/receipt"
    printf 'taken\n%s\n' "$receipt"
  else
    [[ -e $claim || -L $claim ]] && show_claim "$claim"
  fi
}

# withdraw CLAIM: takes the claim's name, so that a trip still on its way cannot submit.
withdraw() {
  umask 077
  mkdir -p -- "${1%/*}" && ln -sT withdrawn "$1"
  show_claim "$1"
}

# watch_folders TICKS SECONDS MARKERS [LOG_BYTES]: succeeds as soon as "${folders[@]}" hold another
# number of markers, or more bytes of log.
watch_folders() {
  local tick folder size bytes markers
  for ((tick = 1; tick <= $1; tick++)); do
    sleep "$2"
    markers=() bytes=0
    for folder in "${folders[@]}"; do
      markers+=("$folder"/started* "$folder"/exit*)
      [[ -n $4 ]] || continue
      for size in $(stat -c %s -- "$folder"/log* 2>/dev/null); do bytes=$((bytes + size)); done
    done
    ((${#markers[@]} != $3 || bytes > ${4:-0})) && return
    # Ends this shell by SIGPIPE once nobody listens.
    ((tick % 10)) || echo
  done
  return 1
}

# Needs the functions queue_query and history_query, and job_ids, which is keyed by token.
ask_scheduler() {
  local listing word words
  listing=$(part queue queue_query)
  printf '%s\n' "$listing"
  set -f
  # shellcheck disable=SC2206 # split on purpose
  words=($listing)
  set +f
  for word in "${words[@]}"; do
    if [[ $word =~ .*(gj[0-9a-z]{10}) ]]; then unset "job_ids[${BASH_REMATCH[1]}]"; fi
  done
  ((${#job_ids[@]} > 0)) || return 0
  words=()
  for word in "${job_ids[@]}"; do words+=(${word:+"$word"}); done
  part history history_query "${words[@]}"
}

# A line for each marker in "${folders[@]}". Listing a folder also refreshes NFS's view of it.
list_markers() {
  local index file line
  for index in "${!folders[@]}"; do
    for file in "${folders[index]}"/started* "${folders[index]}"/exit*; do
      line=''
      read -r -n 500 line <"$file"
      printf '%s %s %s\n' "$index" "${file##*/}" "$line"
    done
  done
  return 0
}

read_bytes() {
  tail -c "+$(($2 + 1))" -- "$1" | head -c "$3"
}

# send_file FILE PATH: what is not at home yet, as far as this trip's budget goes.
send_file() {
  local size offset=${at_home[$2]:-0}
  [[ -f $1 && $2 != *[[:cntrl:]]* ]] && size=$(wc -c <"$1") || return 0
  if [[ -n ${at_home[$2]} ]] && ((size <= offset)); then return; fi
  size=$((size - offset))
  if ((size > budget)); then size=$budget whole=''; fi
  budget=$((budget - size))
  part "file $index $offset $2" read_bytes "$1" "$offset" "$size"
  at_home[$2]=$((offset + size))
}

# send_output WORK PATH: a file or a folder, as far as the job has written it.
send_output() {
  local file=$1/$2 child started=("${folders[index]}"/started*)
  if [[ -d $file && ! -L $file ]]; then
    for child in "${file%/}"/*; do send_output "$1" "${child#"$1"/}"; done
  elif [[ -n ${started[0]} && ! ${started[0]} -nt $file ]]; then
    send_file "$file" "outputs/$2"
  fi
}

# send_files INDEX WORK WHAT...: each WHAT is have:SIZE:PATH for a file that is at home so far, logs,
# results, output:PATTERN, or last `all`, which confirms that nothing is left.
send_files() {
  local index=$1 work=$2 what file whole=yes IFS=''
  local -A at_home=()
  shift 2
  for what; do
    case $what in
      have:*) what=${what#have:} && at_home[${what#*:}]=${what%%:*} ;;
      logs) for file in "${folders[index]}"/log*; do send_file "$file" "${file##*/}"; done ;;
      results) for file in "${folders[index]}"/results/*; do send_file "$file" "results/${file##*/}"; done ;;
      output:*) for file in "$work"/${what#output:}; do send_output "$work" "${file#"$work"/}"; done ;;
      all) if [[ -n $whole ]]; then part "sent $index" true; fi ;;
    esac
  done
  if [[ -z $whole ]]; then part more true; fi
}
