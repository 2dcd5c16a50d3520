#!/usr/bin/env bash
# A throw-away real Slurm cluster, for `gpujob learn --practice` and for the tests.
# Runs as any user and listens on loopback only; all state is in DIR.
#
#   eval "$(slurm-up.sh DIR)"    start, and point sbatch/squeue/... at it
#   slurm-up.sh DIR down         cancel its jobs and stop its daemons
#
# Partition cpu (default, 30 min): node c1.
# Partition gpu (1 h): g1 with gpu:titanxp:3, g2 with gpu:a100:2. The GPUs are
# stand-ins: jobs get CUDA_VISIBLE_DEVICES, which names the machine's own GPUs if it has any.
#
# SLURM_UP_PORT   first of six TCP ports (default 16817); g3 and later nodes take one more each
# SLURM_UP_ACCT   1 = also start MariaDB and slurmdbd, so that sacct works
# SLURM_UP_GPUS   other GPU nodes: a word TYPE:COUNT[:FEATURE] for each of g1, g2, ...
# SLURM_UP_EXTRA  extra slurm.conf lines, e.g. EnforcePartLimits=ALL
#
# Debian packages: slurm-wlm munge (for accounting: slurmdbd mariadb-server).
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

# What a failure prints makes the caller's eval fail, and keeps sbatch from looking for another cluster.
die() {
    echo "slurm-up: $*" >&2
    echo "export SLURM_CONF=/dev/null; false"
    exit 1
}

[[ $# -eq 1 || ($# -eq 2 && $2 == down) ]] || die "usage: slurm-up.sh DIR [down]"
dir=$(realpath -m -- "$1")
[[ $dir =~ ^[A-Za-z0-9_./+-]+$ && ${#dir} -le 70 ]] ||
    die "DIR must be at most 70 plain characters (it holds Unix sockets)"
port=${SLURM_UP_PORT:-16817}
acct=${SLURM_UP_ACCT:-0}
user=$(id -un)
read -ra gpu_nodes <<<"${SLURM_UP_GPUS:-titanxp:3:pascal a100:2:ampere}"
nodes=(c1)
for n in $(seq ${#gpu_nodes[@]}); do nodes+=("g$n"); done
export SLURM_CONF=$dir/slurm.conf

# wait_for SECONDS COMMAND...
wait_for() {
    local end=$((SECONDS + $1))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < end)) || return 1
        sleep 0.1
    done
}

# The DIR marker in the environment guards against a recycled pid.
alive() {
    local pid
    pid=$(cat "$dir/run/$1.pid" 2>/dev/null) &&
        grep -qzxF "SLURM_CONF=$SLURM_CONF" "/proc/$pid/environ" 2>/dev/null
}
gone() { ! alive "$1"; }
listening() { (: <"/dev/tcp/${2:-$address}/$1") 2>/dev/null; }
no_jobs() { [[ -z $(timeout 2 squeue -h -o %i) ]]; }
all_idle() { [[ $(timeout 2 sinfo -h -N -t idle -o %N,%t | sort -u | grep -c ',idle$') -eq ${#nodes[@]} ]]; }

# start NAME COMMAND...
start() {
    local name=$1
    shift
    # Bash would start it with these ignored, and newer Slurm hands that on to every job.
    (trap - INT QUIT && exec setsid ${as_localhost[@]+"${as_localhost[@]}"} "$@") \
        </dev/null >>"$dir/log/$name.out" 2>&1 &
    echo $! >"$dir/run/$name.pid"
}

stop() {
    local name
    for name; do
        if alive "$name"; then kill "$(<"$dir/run/$name.pid")" || true; fi
    done
    for name; do
        wait_for 10 gone "$name" || kill -KILL "$(<"$dir/run/$name.pid")" || true
        rm -f "$dir/run/$name.pid"
    done
}

down() {
    if alive slurmctld; then
        timeout 2 squeue -h -o %F | sort -u | xargs -r timeout 5 scancel || true
        wait_for 10 no_jobs || true
    fi
    local file running=()
    for file in "$dir"/run/g[0-9]*.pid; do running+=("$(basename "$file" .pid)"); done
    stop c1 "${running[@]}" slurmctld
    stop slurmdbd
    stop mariadb munge
}

if [[ ${2:-} == down ]]; then
    down
    exit
fi

for name in munge slurmctld; do gone $name || die "already running in $dir"; done
# Slurm cannot resolve any name when 127.0.0.1 is the only address (unshare -n).
getent ahostsv4 localhost >/dev/null ||
    die "Slurm needs a second network address: connect to a network, or run: ip addr add 127.0.0.2/8 dev lo"

# The daemons listen on the host name's address. Where other machines could reach that, they get a
# host name of their own.
as_localhost=()
read -r own_address _ < <(getent ahostsv4 "$(uname -n)") || true
address=$own_address
if [[ $address != 127.* ]]; then
    address=127.0.0.1
    as_localhost=(unshare --uts)
    ((EUID == 0)) || as_localhost+=(--map-current-user --keep-caps)
    as_localhost+=(sh -c 'hostname localhost && exec "$@"' sh)
    "${as_localhost[@]}" true 2>/dev/null ||
        die "Slurm would be reachable from other machines: give $(uname -n) the address 127.0.1.1 in /etc/hosts"
fi
for p in $(seq "$port" $((port + 3 + (${#gpu_nodes[@]} > 2 ? ${#gpu_nodes[@]} : 2)))); do
    if listening "$p" || listening "$p" 127.0.0.1; then die "port $p is in use; set SLURM_UP_PORT"; fi
done
mkdir -p "$dir"/{run,log,state,spool,dev}
cd "$dir"
trap 'down; die "start failed; see $dir/log"' EXIT

# A private munge key: nothing else can talk to this cluster.
[[ -f munge.key ]] || (umask 077 && head -c 128 /dev/urandom >munge.key)
start munge munged --foreground --force --key-file="$dir/munge.key" \
    --socket="$dir/run/munge.sock" --pid-file="$dir/run/munged.own" \
    --seed-file="$dir/run/munge.seed"

node_lines="NodeName=c1 NodeHostname=localhost NodeAddr=$address Port=$((port + 1))"
for n in $(seq ${#gpu_nodes[@]}); do
    IFS=: read -r type count feature <<<"${gpu_nodes[n - 1]}"
    node_lines+=$'\n'"NodeName=g$n NodeHostname=localhost NodeAddr=$address Port=$((port + n + (n > 2 ? 3 : 1)))"
    node_lines+=" Gres=gpu:$type:$count${feature:+ Features=$feature}"
    # With plain files here, jobs run but CUDA_VISIBLE_DEVICES stays unset.
    for i in $(seq 0 $((count - 1))); do ln -sf /dev/null "dev/nvidia$i"; done
    echo "NodeName=g$n Name=gpu Type=$type File=$dir/dev/nvidia[0-$((count - 1))] Cores=0-3"
done >gres.conf

# Before 24.05, slurmd loads a cgroup plugin even when none is used; v2 would need systemd, v1 touches nothing.
cgroups=cgroup/v1
if [[ $(slurmd -V) =~ \ ([0-9]+)\. ]] && ((BASH_REMATCH[1] >= 24)); then cgroups=disabled; fi
echo "CgroupPlugin=$cgroups" >cgroup.conf

cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost($address)
SlurmctldPort=$port
SlurmUser=$user
SlurmdUser=$user
AuthType=auth/munge
AuthInfo=socket=$dir/run/munge.sock
# Listen on the host name's address, not on every interface.
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool/%n
SlurmctldPidFile=$dir/run/slurmctld.own
SlurmdPidFile=$dir/run/%n.own
SlurmctldLogFile=$dir/log/slurmctld.log
SlurmdLogFile=$dir/log/%n.log
JobCompType=jobcomp/filetxt
JobCompLoc=$dir/log/jobcomp.txt
MailProg=/bin/true
# No cgroups, so no privileges are needed.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=500
GresTypes=gpu
# Believe the node lines below, whatever the real hardware is.
SlurmdParameters=config_overrides
ReturnToService=2
# Start jobs at once; the default batches scheduling for up to 3 s.
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
KillWait=2
NodeName=DEFAULT Sockets=2 CoresPerSocket=2 ThreadsPerCore=1 RealMemory=16000
$node_lines
PartitionName=cpu Nodes=c1 Default=YES MaxTime=30 DefaultTime=5
PartitionName=gpu Nodes=g[1-${#gpu_nodes[@]}] MaxTime=60 DefaultTime=10
${SLURM_UP_EXTRA:-}
CONF
wait_for 5 munge -n -S run/munge.sock

if [[ $acct == 1 ]]; then
    db=(--no-defaults --user="$user" --datadir="$dir/db" --innodb-log-file-size=8M
        --innodb-flush-log-at-trx-commit=0)
    if [[ ! -d db ]]; then
        mariadb-install-db "${db[@]}" --skip-test-db >log/mariadb-install.out 2>&1
        (umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' \n' >db.pass)
    fi
    (umask 077 && cat >db.sql) <<CONF
CREATE USER IF NOT EXISTS slurm@'127.0.0.1' IDENTIFIED BY '$(<db.pass)';
GRANT ALL ON slurm_acct_db.* TO slurm@'127.0.0.1';
CONF
    start mariadb mariadbd "${db[@]}" --socket="$dir/run/db.sock" --skip-name-resolve \
        --bind-address=127.0.0.1 --port=$((port + 5)) --init-file="$dir/db.sql"
    (umask 077 && cat >slurmdbd.conf) <<CONF
AuthType=auth/munge
AuthInfo=socket=$dir/run/munge.sock
CommunicationParameters=NoInAddrAny
DbdHost=localhost
DbdPort=$((port + 4))
SlurmUser=$user
PidFile=$dir/run/slurmdbd.own
LogFile=$dir/log/slurmdbd.log
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StoragePort=$((port + 5))
StorageUser=slurm
StoragePass=$(<db.pass)
CONF
    cat >>slurm.conf <<CONF
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=$address
AccountingStoragePort=$((port + 4))
AccountingStoragePass=$dir/run/munge.sock
AccountingStorageTRES=gres/gpu
JobAcctGatherType=jobacct_gather/linux
CONF
    wait_for 20 mariadb-admin --no-defaults --socket=run/db.sock ping
    start slurmdbd slurmdbd -D
    wait_for 20 listening $((port + 4))
fi

# A node answers srun at 127.0.0.1. Where the host name has another address, srun must not confine
# itself to that, so users and their jobs read a file without the setting.
users_conf=$SLURM_CONF
if [[ $own_address != 127.0.0.1 ]]; then
    users_conf=$dir/users.conf
    printf '#!/bin/sh\necho export SLURM_CONF=%s\n' "$users_conf" >task-prolog
    chmod +x task-prolog
    echo "TaskProlog=$dir/task-prolog" >>slurm.conf
    sed 's/,NoInAddrAny$//' slurm.conf >"$users_conf"
fi

start slurmctld slurmctld -D
wait_for 10 listening "$port"
for node in "${nodes[@]}"; do
    mkdir -p "spool/$node"
    start "$node" slurmd -D -N "$node"
done
wait_for 15 all_idle

trap - EXIT
echo "export SLURM_CONF=$users_conf"
