# Asks a site's module system what it has. launcher/discover/toolkits.cpp reads the answers.
# shellcheck shell=bash

# A job is a new bash, which has `module` only if this shell hands it on.
if bash -c 'type module' &>/dev/null; then jobs_have_module=yes; else jobs_have_module=''; fi

for init in "${MODULESHOME:-}/init/bash" /etc/profile.d/*{lmod,modules}.sh /etc/profile; do
  # shellcheck source=/dev/null
  if ! type module &>/dev/null && [[ -r $init ]]; then source "$init" &>/dev/null; fi
done

list_modules() {
  if [[ -n $jobs_have_module && -n ${LMOD_CMD:-} ]]; then
    echo "module system: lmod"
  elif [[ -n $jobs_have_module && -n ${MODULES_CMD:-} ]]; then
    echo "module system: modules"
  fi
  module -t avail 2>&1
  # Lmod hides a module from `avail` until those that it builds on are loaded.
  if [[ -n ${LMOD_CMD:-} ]]; then module -t spider 2>&1; fi
}

# try_modules NAME...: loads them in a subshell, and tells which compilers are there then.
try_modules() (
  before=$(type -P nvcc)
  for name; do
    stem=${name%/*}
    # Tcl modules before version 4 return 0 whatever happens. An alias loads under another name.
    if ! module load "$name" &>/dev/null ||
      [[ -z ${LMOD_CMD:-}${MODULES_CMD:-} && ${LOADEDMODULES,,} != *"${stem,,}"* ]]; then
      echo "missing $name"
      exit 1
    fi
    echo "loaded $name"
  done
  [[ $(type -P nvcc) == "$before" ]] || echo "brought nvcc"
  nvcc --version
  echo "gcc $(gcc -dumpfullversion -dumpversion)"
)

# The last of Lmod's ways to make a module loadable, which has the newest of what it builds on.
prerequisites() {
  local line found='' listing=''
  while read -r line; do
    if [[ $line == *'on any one of the lines below'* ]]; then
      listing=yes
    elif [[ -n $line && -n $listing ]]; then
      found=$line
    elif [[ -n $found ]]; then
      break
    fi
  done <<<"$(LMOD_TERM_WIDTH=1000 module spider "$1" 2>&1)"
  echo "$found"
}

# What a module's own file says must be loaded first. Of alternatives, the first is taken.
declared_prerequisites() {
  local words
  module show "$1" 2>&1 | tr '(",)' ' ' | while read -r -a words; do
    case ${words[0]:-} in
      prereq_any) echo "${words[1]}" ;;
      prereq) if [[ -n ${LMOD_CMD:-} ]]; then echo "${words[@]:1}"; else echo "${words[1]}"; fi ;;
    esac
  done | tr '\n' ' '
}

try_toolkit() {
  local report needed=() declared
  report=$(try_modules "$1") && echo "$report" && return
  if [[ -n ${LMOD_CMD:-} ]]; then
    read -r -a needed <<<"$(prerequisites "$1")"
    ((${#needed[@]})) && report=$(try_modules "${needed[@]}" "$1") && echo "$report" && return
  fi
  read -r -a declared <<<"$(
    ((${#needed[@]})) && module load "${needed[@]}" &>/dev/null
    declared_prerequisites "$1"
  )"
  ((${#declared[@]})) && report=$(try_modules "${needed[@]}" "${declared[@]}" "$1")
  echo "$report"
}
