"""A seeded campaign of faults against real Slurm clusters and a real sshd.

Each trial submits one job, suffers one fault, and then runs `gpujob wait`. What gpujob says is held
against the job's own ledger and Slurm's job log. For a long campaign:

    GPUJOB_FAULTS=500 GPUJOB_SEED=1 python3 tests/e2e/campaign_test.py
"""

import collections
import json
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import GPUJOB, SLURM_SITE, GpujobTest, Slurm, wait_until
from ssh_site import DIRECT, SshSite, write_program

FAULT_COUNT = int(os.environ.get("GPUJOB_FAULTS", 16))
SEED = int(os.environ.get("GPUJOB_SEED", 1))
TRIALS_AT_ONCE = 4

# Holds a process at a stage, if the trial has a gate there, until the trial removes it.
GATE = 'gate() { [[ -e $trial/$1.gate ]] || return 0; : >"$trial/$1.reached"; ' \
       'while [[ -e $trial/$1.gate ]]; do sleep 0.05; done; }'
SBATCH = """#!/bin/bash
name=${{2#--job-name=}}; trial={trials}/${{name%-*}}
{gate}
gate before_sbatch
reply=$({sbatch} "$@"); status=$?
gate after_sbatch
if [[ -e $trial/tamper ]]; then source "$trial/tamper"; fi
echo "$reply"; exit $status
"""
JOB = """#!/bin/bash
#SBATCH --partition=cpu --job-name={name} --output=/dev/null
trial={folder}
{gate}
echo "start $SLURM_JOB_ID $PPID $$" >>"$trial/ledger"
gate running
echo "end {status}" >>"$trial/ledger"
exit {status}
"""
LOST_REPLIES = [
    "echo 'sbatch: error: Batch job submission failed: Socket timed out on send/recv operation' >&2; exit 1",
    "echo 'sbatch: error: Zero Bytes were transmitted or received' >&2; exit 1",
    "exit 0",
    "exit 1",
    "echo 'Have a nice day'; exit 0",
    "kill -KILL $$",
]
STAGES = ["at_random", "before_sbatch", "after_sbatch", "running"]


def kill(process):
    try:
        os.kill(process, signal.SIGKILL)
    except ProcessLookupError:
        pass


def forbid_writes(process):
    """To the process, every disk is now full."""
    try:
        resource.prlimit(process, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    except ProcessLookupError:
        pass


class Controller:
    """The slurmctld of one of the test's own clusters."""

    def __init__(self, slurm):
        self.slurm = slurm
        self.pid_file = slurm.folder / "run/slurmctld.pid"
        self.restarted = None

    def signal(self, number):
        os.kill(int(self.pid_file.read_text()), number)

    def stop(self):
        process = int(self.pid_file.read_text())
        os.kill(process, signal.SIGTERM)
        if self.restarted:
            self.restarted.wait()
        wait_until(lambda: not subprocess.run(["cat", f"/proc/{process}/cmdline"], capture_output=True,
                                              check=False).stdout)

    def start(self):
        program = shutil.which("slurmctld", path=os.environ["PATH"] + ":/usr/sbin")
        self.restarted = subprocess.Popen([program, "-D"], env=os.environ | self.slurm.env,
                                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.pid_file.write_text(str(self.restarted.pid))


class Trial:
    """The public methods are the faults."""

    def __init__(self, campaign, number, fault):
        self.campaign, self.fault, self.name = campaign, fault, f"t{number}"
        self.dice = random.Random(f"{SEED}/{number}")
        self.folder = campaign.work / self.name
        self.folder.mkdir()
        self.slurm = campaign.steady
        self.site = SLURM_SITE
        self.status = self.dice.choice([0, 0, 3])
        self.launchers = []
        self.said = []

    def _gpujob(self, *arguments):
        env = self.campaign.env | self.slurm.env | {"GPUJOB_HOME": str(self.folder / "home")}
        # SIGXFSZ stays ignored, as in Python, so that a write past the size limit just fails.
        self.launchers.append(subprocess.Popen(
            [GPUJOB, *arguments], cwd=self.folder, env=env, text=True, restore_signals=False,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True))
        return self.launchers[-1]

    def _submit(self, *options, stage=None):
        """Returns once the submission is held at the stage."""
        (self.folder / "site.yaml").write_text(self.site)
        (self.folder / "job.sh").write_text(
            JOB.format(name=self.name, folder=self.folder, gate=GATE, status=self.status))
        if stage:
            (self.folder / f"{stage}.gate").touch()
        launcher = self._gpujob("submit", "job.sh", "--site", "site.yaml", "--json", *options)
        if stage == "at_random":
            time.sleep(self.dice.random() ** 2)
        elif stage:
            wait_until((self.folder / f"{stage}.reached").exists, 600)
        return launcher

    def _go_on(self):
        for gate in self.folder.glob("*.gate"):
            gate.unlink()

    def _ledger(self, word):
        ledger = self.folder / "ledger"
        lines = ledger.read_text().splitlines() if ledger.exists() else []
        return [[int(number) for number in line.split()[1:]] for line in lines if line.startswith(word)]

    def _hear_out(self):
        self._go_on()
        while self.launchers:
            launcher = self.launchers.pop()
            out, errors = launcher.communicate(timeout=900)
            runs = json.loads(out)["runs"] if launcher.returncode >= 0 and out else []
            self.said.append((runs[0] if runs else None, errors))

    def _resume(self):
        self._hear_out()
        self._gpujob("wait")
        self.launchers.pop().communicate(timeout=900)
        self._gpujob("status", "--json")
        self._hear_out()

    def kill_the_launcher(self):
        if self.dice.random() < 0.3:
            self.site += "workdir: " + str(self.folder / "scratch") + "\n"
        self._submit(stage=self.dice.choice(STAGES)).kill()

    def cut_the_connection(self):
        self.site += DIRECT
        with self.campaign.ssh_turn:
            self._submit(stage=self.dice.choice(STAGES))
            self.campaign.remote.cut()
            self._resume()

    def lose_the_reply(self):
        (self.folder / "tamper").write_text(self.dice.choice(LOST_REPLIES))
        self._submit(*self.dice.choice([[], ["--detach"]]))

    def stop_the_controller(self):
        self.slurm, controller = self.campaign.shaky, self.campaign.controller
        with self.campaign.controller_turn:
            self._submit(stage=self.dice.choice(STAGES[1:]))
            frozen = self.dice.random() < 0.5
            if frozen:
                controller.signal(signal.SIGSTOP)
            else:
                controller.stop()
            self._go_on()
            time.sleep(self.dice.uniform(1, 5))
            if frozen:
                controller.signal(signal.SIGCONT)
            else:
                controller.start()
            self._resume()

    def fill_the_disk(self):
        victim = self.dice.choice(["launcher", "launcher", "receipt", "markers"])
        if victim == "launcher":
            forbid_writes(self._submit(stage=self.dice.choice(STAGES)).pid)
        elif victim == "receipt":
            # The shell that saves the receipt is the third above sbatch.
            (self.folder / "tamper").write_text(
                'up=$PPID; for _ in 1 2 3; do prlimit --pid "$up" --fsize=0:; '
                'up=$(cut -d" " -f4 "/proc/$up/stat"); done')
            self._submit()
        else:
            self._submit(stage="running")
            forbid_writes(self._ledger("start")[0][1])

    def kill_the_job(self):
        self._submit(*self.dice.choice([[], ["--detach"]]), stage="running")
        _, wrapper, script = self._ledger("start")[0]
        for process in self.dice.choice([[script], [wrapper, script]]):
            kill(process)

    def let_the_scheduler_forget(self):
        self.slurm = self.campaign.forgetful
        if self.dice.random() < 0.5:
            (self.folder / "tamper").write_text(self.dice.choice(LOST_REPLIES))
        self._submit("--detach")
        self._hear_out()
        while f"{self.name}-" in self.slurm.run("squeue", "--states=all", "--format=%j"):
            time.sleep(1)

    def run_two_waits(self):
        self._submit(stage=self.dice.choice(STAGES)).kill()
        self._gpujob("wait", "--json")
        self._gpujob("wait", "--json")
        time.sleep(self.dice.random() / 2)

    def _play(self):
        try:
            getattr(self, self.fault)()
        finally:
            self._resume()

    def _verdicts(self):
        log = (self.slurm.folder / "log/jobcomp.txt").read_text()
        jobs = set(re.findall(rf"^JobId=(\d+) .* Name={self.name}-", log, re.MULTILINE))
        jobs |= {str(start[0]) for start in self._ledger("start")}
        run = self.said[-1][0]
        succeeded = self._ledger("end") == [[0]]
        is_tracked = run["state"] in ("completed", "failed") and run["job_id"] in jobs if run else not jobs
        return {
            "faults": 1,
            "jobs": len(jobs),
            "lost track of": not is_tracked,
            "submitted twice": len(jobs) > 1 or len(self._ledger("start")) > 1,
            "false successes": any(said and said["state"] == "completed" and not succeeded
                                   for said, _ in self.said),
        }


FAULTS = [name for name in vars(Trial) if not name.startswith("_")]
WRONGS = ["lost track of", "submitted twice", "false successes"]


class CampaignTest(GpujobTest):
    def cluster(self, extra=""):
        slurm = Slurm(extra=extra)
        self.addCleanup(slurm.stop)
        return slurm

    def setUp(self):
        super().setUp()
        self.steady = self.cluster()
        self.forgetful = self.cluster("MinJobAge=2")
        self.addCleanup(lambda: self.controller.restarted and self.controller.restarted.wait())
        self.shaky = self.cluster("MessageTimeout=2")
        self.controller, self.controller_turn = Controller(self.shaky), threading.Lock()
        self.remote, self.ssh_turn = SshSite(self.steady.env), threading.Lock()
        self.addCleanup(self.remote.stop)
        write_program(self.remote.bin / "sbatch",
                      SBATCH.format(trials=self.work, gate=GATE, sbatch=shutil.which("sbatch")))
        self.env["PATH"] = f"{self.remote.client_bin}:{self.remote.bin}:{self.env['PATH']}"

    def test_no_job_is_lost_doubled_or_falsely_successful(self):
        faults = [FAULTS[number % len(FAULTS)] for number in range(FAULT_COUNT)]
        random.Random(SEED).shuffle(faults)
        trials = [Trial(self, number, fault) for number, fault in enumerate(faults)]
        with ThreadPoolExecutor(TRIALS_AT_ONCE) as pool:
            list(pool.map(Trial._play, trials))
        for slurm in self.steady, self.forgetful, self.shaky:
            wait_until(lambda slurm=slurm: not slurm.run("squeue", "--noheader"))

        counts = collections.defaultdict(collections.Counter)
        wrong = []
        for trial in trials:
            verdicts = trial._verdicts()
            counts[trial.fault].update(verdicts)
            counts["all"].update(verdicts)
            if any(verdicts[name] for name in WRONGS):
                wrong.append(f"{trial.name} {trial.fault} {verdicts}\n{trial.said}")
        for fault in FAULTS + ["all"]:
            print(f"{fault:26}", ", ".join(f"{int(count)} {name}" for name, count in counts[fault].items()),
                  file=sys.stderr)
        self.assertFalse(wrong, f"seed {SEED}\n" + "\n".join(wrong))
        self.assertGreater(counts["all"]["jobs"], FAULT_COUNT // 2)


if __name__ == "__main__":
    unittest.main()
