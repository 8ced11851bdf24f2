#!/usr/bin/env bash
# Runs a sweep on a real one-node Slurm cluster, requeues a trial in mid-run, and compares it with an unbroken sweep.
# Needs root, a built Cairn, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# In namespaces of its own the cluster can be reached from nowhere else, and dies with this script.
[[ ${1:-} == inside ]] || exec unshare --net --uts --pid --fork --mount-proc bash "$0" inside
hostname localhost
ip link set lo up
# The C library resolves no IPv4 name while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
cd "$scratch"
export SLURM_CONF=$scratch/slurm.conf
cat >slurm.conf <<END
ClusterName=cairn
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=localhost Default=YES
END
mkdir state spool
mungekey --create --keyfile munge.key
munged --force --key-file munge.key --socket "$scratch/munge.socket" --pid-file munge.pid --log-file munge.log --seed-file munge.seed
slurmctld -L "$scratch/slurmctld.log"
slurmd -N localhost -L "$scratch/slurmd.log"

wait_until() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.3
    done
    tail slurmctld.log slurmd.log >&2
    echo "timed out waiting for: $*" >&2
    exit 1
}
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

cairn=$root/build/bin/cairn-cli
sweep=(sweep "$root/data/listings.toml" --set train.epochs=30000 --vary 'train.optimizer=SGD(lr=0.01, momentum=0.5)' --seeds 3)
out="it's a \$weep"
job=$("$cairn" "${sweep[@]}" --slurm --out "$out" | sed 's/Submitted job \([0-9]*\).*/\1/')
wait_until test -e "$out/000/latest.pt"
scontrol requeue "${job}_0"
wait_until queue_is_empty
grep -q REQUEUE "$out/.slurm/0.out"

"$cairn" "${sweep[@]}" --out whole >/dev/null
for trial in 000 001 002; do
    cmp <(cut -d, -f1-4 "$out/$trial/metrics.csv") <(cut -d, -f1-4 "whole/$trial/metrics.csv")
    cmp "$out/$trial/best.pt" "whole/$trial/best.pt"
    cmp "$out/$trial/latest.pt" "whole/$trial/latest.pt"
done
echo "The requeued sweep equals the unbroken one."
