# Asks a site's module system what it has. launcher/discover/toolkits.cpp reads the answers.
# shellcheck shell=bash

for init in "${MODULESHOME:-}/init/bash" /etc/profile.d/*{lmod,modules}.sh /etc/profile; do
  # shellcheck source=/dev/null
  if ! type module &>/dev/null && [[ -r $init ]]; then source "$init" &>/dev/null; fi
done

list_modules() {
  module -t avail 2>&1
  # Lmod hides a module from `avail` until those that it builds on are loaded.
  if [[ -n ${LMOD_CMD:-} ]]; then module -t spider 2>&1; fi
}

# try_modules NAME...: loads them in a subshell, and tells which compilers are there then.
try_modules() (
  before=$(type -P nvcc)
  for name; do
    stem=${name%/*}
    # Old versions of `module` return 0 whatever happens.
    if ! module load "$name" &>/dev/null || [[ ${LOADEDMODULES,,} != *"${stem,,}"* ]]; then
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

try_toolkit() {
  local report needed
  if ! report=$(try_modules "$1") && [[ -n ${LMOD_CMD:-} ]]; then
    read -r -a needed <<<"$(prerequisites "$1")"
    report=$(try_modules "${needed[@]}" "$1")
  fi
  echo "$report"
}
