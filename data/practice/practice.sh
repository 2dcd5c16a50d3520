#!/usr/bin/env bash
# The practice cluster of `gpujob learn`. GPUJOB is the path of the program.
#
#   practice.sh shell GPUJOB         start it, open a shell on it, and stop it when that ends
#   practice.sh start GPUJOB         start it, and print the line that points a shell at it
#   practice.sh run GPUJOB WORD...   start it, and run gpujob on it
#   practice.sh stop GPUJOB
set -u
here=$(dirname "$0")
action=$1 gpujob=$2
shift 2

# The cluster's folder holds Unix sockets, so it needs a short path on a local disk. This link
# remembers it.
link=$here/cluster
cluster=$(readlink "$link")
[[ -d $cluster && -O $cluster ]] || cluster=

say() { printf '%s\n' "$@" >&2; }

need_slurm() {
    local program missing=()
    for program in slurmctld slurmd sbatch munged munge; do
        PATH=$PATH:/usr/sbin:/sbin command -v $program >/dev/null || missing+=("$program")
    done
    ((${#missing[@]} == 0)) && return
    say "error: the practice cluster needs Slurm's programs, and this machine lacks ${missing[*]}" \
        "  fix: on Debian or Ubuntu, install the packages slurm-wlm and munge;" \
        "       on Fedora or RHEL, slurm, slurm-slurmctld, slurm-slurmd and munge"
    exit 2
}

is_running() {
    [[ -n $cluster ]] && grep -qzxF "SLURM_CONF=$cluster/slurm.conf" \
        "/proc/$(cat "$cluster/run/slurmctld.pid" 2>/dev/null)/environ" 2>/dev/null
}

stop() {
    if [[ -n $cluster ]]; then
        bash "$here/slurm-up.sh" "$cluster" down
        rm -rf "$cluster"
    fi
    rm -f "$link"
}

# Offers the machine's nvcc as a module, if it has a module system, and prints the site's toolchain.
# Jobs inherit the module's folder, so that their scripts still work on the next cluster.
offer_toolkit() {
    local nvcc version init
    nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc) &&
        [[ $("$nvcc" --version) =~ release\ ([0-9]+\.[0-9]+) ]] || return 0
    version=${BASH_REMATCH[1]}
    for init in /etc/profile.d/{lmod,modules}.sh; do
        # A package that was removed leaves its file behind.
        # shellcheck disable=SC2016 # the new shell expands it
        env -i PATH="$PATH" HOME="$HOME" bash -c 'source "$0" && module --version' "$init" &>/dev/null || continue
        mkdir -p "$cluster/modules/cuda"
        printf '#%%Module\nprepend-path PATH {%s}\n' "${nvcc%/*}" >"$cluster/modules/cuda/$version"
        echo "module --version >/dev/null 2>&1 || . $init; module use $cluster/modules" >>"$cluster/env.sh"
        # Environment Modules before version 4 hide a failure.
        env -i PATH="$PATH" HOME="$HOME" bash -c "source $init; ! module load no-such-module" &>/dev/null &&
            echo "module_system: {kind: $(basename "$init" .sh)}"
        echo "toolchains: [{cuda: '$version', modules: [cuda/$version]}]"
        return
    done
    # shellcheck disable=SC2016
    printf 'export PATH=$PATH:%q\n' "${nvcc%/*}" >>"$cluster/env.sh"
    echo "toolchains: [{cuda: '$version'}]"
}

# write_site GPU COUNT NODES TOOLCHAIN
write_site() {
    cat >"$cluster/sites/practice.yaml" <<SITE
format: 1
name: practice
title: the practice cluster
scheduler: slurm
$4
queues:
  - {name: gpu, ${1:+gpu: \"$1\", }gpus_per_node: $2, node_count: $3, cores_per_node: 4, memory_per_node: 16000M, max_time: 1h}
  - {name: cpu, gpus_per_node: 0, node_count: 1, cores_per_node: 4, memory_per_node: 16000M, max_time: 30m}
SITE
}

# Others in a class may share the machine, so the ports are drawn at random.
start_slurm() {
    for _ in 1 2 3; do
        SLURM_UP_PORT=$((12000 + RANDOM % 20000)) SLURM_UP_ACCT=0 SLURM_UP_GPUS=$1 \
            bash "$here/slurm-up.sh" "$cluster" >"$cluster/exports" 2>"$cluster/errors" && return
        grep -q 'is in use' "$cluster/errors" || break
    done
    say "error: the practice cluster did not start" "$(<"$cluster/errors")" \
        "$(grep -hE 'fatal|error' "$cluster"/log/* 2>/dev/null | sort -u | tail -n 5)"
    exit 1
}

start() {
    local cards=() card=H100 count=2 nodes=2 slurm_gpus='h100:2 h100:2' toolchain names
    need_slurm
    stop # whatever a crash has left
    cluster=$(mktemp -d /tmp/gpujob-practice.XXXXXX) || exit 1
    trap stop EXIT
    ln -s "$cluster" "$link" && mkdir "$cluster"/{bin,sites} && ln -s "$gpujob" "$cluster/bin/gpujob" || exit 1

    names=$(nvidia-smi --query-gpu=name --format=csv,noheader 2>/dev/null) && mapfile -t cards <<<"$names"
    if [[ -n ${cards[0]:-} ]]; then
        card=${cards[0]} count=${#cards[@]} nodes=1 slurm_gpus=card:${#cards[@]}
    fi
    start_slurm "$slurm_gpus"
    cat "$cluster/exports" - >"$cluster/env.sh" <<ENV
export GPUJOB_PRACTICE=$cluster GPUJOB_SITE=practice PATH=$cluster/bin:\$PATH
export GPUJOB_SITES=$cluster/sites\${GPUJOB_SITES:+:\$GPUJOB_SITES}
export GPUJOB_PRACTICE_GPUS=${cards[0]:+real}
ENV
    toolchain=$(offer_toolkit)
    write_site "$card" "$count" "$nodes" "$toolchain"
    # For a card that the catalogue lacks, nvcc finds the architecture itself.
    "$gpujob" sites check "$cluster/sites/practice.yaml" &>/dev/null || write_site "" "$count" "$nodes" "$toolchain"
    trap - EXIT

    say "The practice cluster is up: a real Slurm, for you alone, on this machine."
    if [[ -n ${cards[0]:-} ]]; then
        say "Its node g1 has this machine's $count x $card."
    else
        say "This machine has no NVIDIA GPU, so its GPUs are stand-ins: jobs are given them, but cannot" \
            "compute on them. Lessons that need a real one compile, then read a recorded run."
    fi
    [[ -n $toolchain ]] || say "There is no nvcc here. Lessons 2, 5, 7 and 8 need it (Debian and Ubuntu: nvidia-cuda-toolkit)."
}

open_shell() {
    cat >"$cluster/bashrc" <<RC
[[ -r ~/.bashrc ]] && source ~/.bashrc
source $cluster/env.sh
PS1="(practice) \$PS1"
RC
    bash --rcfile "$cluster/bashrc" -i
}

case $action in
shell)
    if is_running && [[ ${GPUJOB_PRACTICE:-} == "$cluster" ]]; then
        say "This shell is on the practice cluster already. Go on with \`gpujob learn\`."
        exit 0
    elif is_running; then
        say "The practice cluster is running already; \`exit\` leaves it so, and \`gpujob learn --stop\` stops it."
    else
        start
        # Also when the terminal is closed, and there is nowhere to say so.
        trap 'trap "" HUP; stop; say "The practice cluster has stopped. Your files and progress are kept."' EXIT
        say "" "You are now on its login node. Begin with \`gpujob learn\`; \`exit\` stops the cluster."
    fi
    open_shell
    exit 0
    ;;
start | run)
    is_running || start
    # shellcheck disable=SC2016
    [[ ${GPUJOB_PRACTICE:-} == "$cluster" ]] ||
        say 'To point this shell at it: eval "$(gpujob learn --practice)"' "To stop it: gpujob learn --stop"
    if [[ $action == start ]]; then
        echo "source $cluster/env.sh"
    else
        set +u
        # shellcheck source=/dev/null
        source "$cluster/env.sh"
        exec "$gpujob" "$@"
    fi
    ;;
stop)
    if is_running; then message="has stopped"; else message="was not running"; fi
    stop
    say "The practice cluster $message."
    ;;
esac
