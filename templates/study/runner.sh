# The functions that a study's job script calls. Their variables start with gj_, so that they hide
# none that the program is to inherit. They need bash 4.1.
# shellcheck shell=bash

# study_enter RUN FOLDER: a study's jobs start in one folder, and their programs write the same names.
study_enter() {
  gj_run=$1
  mkdir -p -- "$2" && cp -Rf inputs/. "$2" && cd -- "$2" || exit
}

# Sets gj_now to the seconds since 1970, with a point in any locale.
study_clock() {
  gj_now=${EPOCHREALTIME:-$(date +%s.%N)}
  gj_now=${gj_now/[!0-9]/.}
}

# study_begin REPEATS
study_begin() {
  gj_repeats=$1 gj_point=0 gj_failures=0
  # Through a pipe, for a program that opens /dev/stderr would empty a file of all earlier points.
  exec > >(exec cat) 2>&1 </dev/null
  gj_copier=$!
}

# study_point WORD...: gpujob finds each repeat's output between the two lines that this prints.
study_point() {
  local gj_repeat gj_start gj_status=0 gj_words="$*"
  gj_point=$((gj_point + 1))
  for ((gj_repeat = 1; gj_repeat <= gj_repeats && gj_status == 0; gj_repeat++)); do
    printf '\n== %s point %d repeat %d: %s\n' "$gj_run" "$gj_point" "$gj_repeat" "${gj_words//[$'\n\r']/ }"
    study_clock
    gj_start=$gj_now
    launch "$@" || gj_status=$?
    study_clock
    printf '\n== %s exit %d from %s to %s\n' "$gj_run" "$gj_status" "$gj_start" "$gj_now"
  done
  ((gj_status == 0)) || gj_failures=$((gj_failures + 1))
}

# The job must not end before its log is written, nor wait for a daemon that has kept the pipe.
study_end() {
  local gj_try
  exec >/dev/null 2>&1
  for ((gj_try = 0; gj_try < 500; gj_try++)); do
    kill -0 "$gj_copier" || break
    sleep 0.02
  done
  ((gj_failures == 0))
}
