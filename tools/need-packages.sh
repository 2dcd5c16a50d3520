#!/usr/bin/env bash
# Installs those of a group's Debian or Ubuntu packages that are missing; without root, names them.
# No service that comes with them is started or enabled: the tests run daemons of their own.
#
#   tools/need-packages.sh GROUP...    build, test, lint or fuzz
set -euo pipefail

declare -A groups=(
    [build]="g++ cmake ninja-build libboost-dev libboost-program-options-dev libboost-filesystem-dev
        libyaml-cpp-dev libfmt-dev nlohmann-json3-dev libkainjow-mustache-dev
        libcmark-gfm-dev libcmark-gfm-extensions-dev"
    [test]="libgtest-dev libgmock-dev python3 python3-jsonschema python3-yaml make git shellcheck
        slurm-wlm munge slurmdbd mariadb-server-core mariadb-client lmod openssh-server openssh-client
        tcsh zsh busybox-static openmpi-bin libopenmpi-dev man-db procps tmux iproute2 python3-venv
        prometheus lammps"
    [lint]="clang-format clang-tidy shellcheck mypy"
    [fuzz]="clang libclang-rt-dev libgtest-dev libgmock-dev python3"
)
# On Ubuntu, Chromium is a snap, which apt cannot be relied on to install.
if grep -qx ID=debian /etc/os-release; then groups[test]+=" chromium"; fi

wanted=()
for group; do
    read -rd '' -a packages <<<"${groups[$group]}" || true
    wanted+=("${packages[@]}")
done

if ! command -v dpkg-query >/dev/null; then
    echo "note: this is not Debian or Ubuntu; going on as if it had: ${wanted[*]}" >&2
    exit
fi

missing=()
for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
        missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
if ((EUID != 0)); then
    as_root=(sudo)
    if ! sudo -n true 2>/dev/null && ! { [[ -t 0 ]] && sudo -v 2>/dev/null; }; then
        echo "error: these packages are missing, and installing them needs root: ${missing[*]}" >&2
        echo "  fix: ask an administrator for them, or build with conda (docs/install.md)" >&2
        exit 1
    fi
fi
services_off=$(realpath -- "$(dirname -- "$0")/services-off")
if ! "${as_root[@]}" test -x "$services_off/invoke-rc.d"; then
    echo "error: root cannot run $services_off/invoke-rc.d, which keeps new services off" >&2
    echo "  fix: move the project to a local disk, or install these yourself: ${missing[*]}" >&2
    exit 1
fi

echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
install=(install -y -qq --no-install-recommends "${missing[@]}")
# "Inst NAME (VERSION ...)" is a new package; an upgrade has "[OLD VERSION]" after the name.
new=$("${as_root[@]}" apt-get --simulate "${install[@]}" | sed -nE 's/^Inst ([^ :]+)[^ ]* \(.*/\1/p' | xargs)
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive NEW_PACKAGES="$new" \
    apt-get -o "DPkg::Path=$services_off:/usr/sbin:/usr/bin:/sbin:/bin" "${install[@]}" >/dev/null
