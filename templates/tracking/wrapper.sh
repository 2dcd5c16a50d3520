# The body of every tracked job. It runs the run's script as a child, and leaves the markers
# `started` and `exit` in the run folder. The lines above set run_folder, scheduler, streams and "$@".
# shellcheck shell=bash disable=SC2154

case $scheduler in
  slurm) job=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID} task=$SLURM_ARRAY_TASK_ID tasks=$SLURM_ARRAY_TASK_COUNT ;;
  local) job=$PPID task='' tasks='' ;;
  *) job=${PBS_JOBID/\[*\]/[]} task=${PBS_ARRAY_INDEX:-$PBS_ARRAYID} tasks='' ;;
esac
member=${task:+.$task}
log=$run_folder/log$member

mark() {
  local name=$1$member
  shift
  echo "$@" >"$run_folder/.$name" && mv -f -- "$run_folder/.$name" "$run_folder/$name"
}

# Outlives the signal that ends the job, so that the script's last words are kept.
copy_to_log() {
  trap '' HUP INT TERM USR1 USR2
  exec tee -a -- "$log"
}

# shellcheck disable=SC2317 # the traps call it
pass_on() {
  if [[ $1 == TERM ]]; then ending=signalled; fi
  woken=yes
  kill "-$1" "$child" 2>/dev/null
}

child='' ending=exited copiers=()
for signal in HUP INT TERM USR1 USR2; do
  # shellcheck disable=SC2064 # the name is meant to be filled in now
  trap "pass_on $signal" "$signal"
done

if [[ -e $run_folder/exit$member ]]; then rm -f -- "$run_folder/exit$member"; fi
mark started "$job" "$(date +%s)" "$tasks"

case $streams in
  merged) exec 3>>"$log" 4>&3 ;;
  apart) exec 3>>"$log" 4>>"$log.err" ;;
  copied)
    exec 3> >(copy_to_log)
    copiers+=("$!")
    exec 4> >(copy_to_log >&2 3>&-)
    copiers+=("$!")
    ;;
esac

# Bash delays a trap until a foreground command ends, but not during wait.
status=143
if [[ $ending == exited ]]; then
  "$run_folder/script.sh" "$@" >&3 2>&4 3>&- 4>&- &
  child=$!
  # If bash loses the child's end to a signal, its next wait lasts until the copiers have ended too.
  exec 3>&- 4>&-
  woken=yes
  while [[ -n $woken ]]; do
    woken=''
    wait "$child"
    waited=$?
    # Bash gives -1 if the child ended in the instant that a signal broke into the last wait.
    if ((waited >= 0)); then status=$waited; fi
    ((waited > 128)) || break
  done
fi

# Slurm signals the script before this shell, so one that answers with `exit 0` can be gone before the
# trap above has run. The controller changes the job's state before it signals anything.
if [[ $scheduler == slurm && $status == 0 && $ending == exited ]]; then
  case $(timeout 2 squeue --noheader --states=all --jobs="$SLURM_JOB_ID" --format='%A:%T' 2>/dev/null) in
    *"$SLURM_JOB_ID":COMPLETING* | *"$SLURM_JOB_ID":TIMEOUT* | *"$SLURM_JOB_ID":CANCELLED*) ending=signalled ;;
  esac
fi

# A second signal must not kill the commands that write the marker.
trap '' HUP INT TERM USR1 USR2

exec 3>&- 4>&-
for _ in {1..200}; do
  kill -0 "${copiers[@]}" 2>/dev/null || break
  sleep 0.01
done

mark exit "$status" "$(date +%s)" "$ending"
exit "$status"
