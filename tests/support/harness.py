"""What the end-to-end tests share: a private home for the binary, and a real Slurm."""

import contextlib
import json
import os
import random
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GPUJOB = str(Path(os.environ.get("GPUJOB", ROOT / "build/dev/gpujob")).resolve())
BUILT_IN_SITES = sorted(path.stem for path in (ROOT / "site-configs").glob("*.yaml"))
# Debian and Ubuntu always have it. Slurm 26.05 lets `nobody` have no account.
ORDINARY_USER = "games"

# The cluster that data/practice/slurm-up.sh starts.
SLURM_SITE = """\
format: 1
name: test
scheduler: slurm
queues:
  - name: gpu
    max_time: "1:00:00"
    node_types:
      - {gpu: A100, gpu_type: a100, gpus_per_node: 2, cores_per_node: 4}
      - {gpu: TITAN Xp, gpu_type: titanxp, gpus_per_node: 3, cores_per_node: 4}
  - {name: cpu, gpus_per_node: 0, cores_per_node: 4, max_time: 30m}
"""


def free_ports(count):
    """The first of `count` unused loopback ports, below the range that clients draw from."""
    while True:
        first = random.SystemRandom().randrange(12000, 32000)
        try:
            for port in range(first, first + count):
                with socket.socket() as probe:
                    probe.bind(("127.0.0.1", port))
            return first
        except OSError:
            continue


def wait_until(condition, seconds=120, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"still false after {seconds} s")
        time.sleep(pause)
    return value


def mount_tmpfs(folder, options="size=1m"):
    """False where this user may not mount."""
    folder.mkdir(parents=True, exist_ok=True)
    return subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder],
                          capture_output=True, check=False).returncode == 0


def unmount(folder):
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder):
    """Takes all the room that is left, and gives the file that holds it."""
    filler = folder / "filler"
    with contextlib.suppress(OSError), open(filler, "ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))
    return filler


class Slurm:
    """A real Slurm on loopback. `env` points its commands at it."""

    SCRIPT = ROOT / "data/practice/slurm-up.sh"

    def __init__(self, accounting=False, extra=""):
        self.folder = Path(tempfile.mkdtemp(prefix="slurm-", dir="/tmp"))
        self.stopping, self.hastener = threading.Event(), None
        settings = {
            "SLURM_UP_PORT": str(free_ports(8)),
            "SLURM_UP_ACCT": str(int(accounting)),
            "SLURM_UP_EXTRA": os.environ.get("SLURM_UP_EXTRA", "") + "\n" + extra,
        }
        export = subprocess.run([self.SCRIPT, self.folder], env=os.environ | settings, check=True,
                                stdout=subprocess.PIPE, text=True).stdout
        self.env = {"SLURM_CONF": export.strip().partition("=")[2]}

    def run(self, *command):
        return subprocess.run(command, env=os.environ | self.env, check=True, text=True,
                              errors="replace", stdout=subprocess.PIPE).stdout

    def hasten_requeued_jobs(self):
        """Slurm holds a requeued job back for two minutes; from now on, for two or three seconds."""
        def hasten():
            due = set()
            while not self.stopping.wait(1.5):
                for job in due:
                    self.try_to_run("scontrol", "update", f"JobId={job}", "StartTime=now")
                waiting = self.try_to_run("squeue", "--noheader", "--array", "--states=PD",
                                          "--Format=JobArrayID,RestartCnt,Reason")
                due = {words[0] for words in map(str.split, waiting.splitlines())
                       if words[1] != "0" and words[2] == "BeginTime"} - due

        self.hastener = threading.Thread(target=hasten, daemon=True)
        self.hastener.start()

    def try_to_run(self, *command):
        return subprocess.run(command, env=os.environ | self.env, check=False, text=True,
                              capture_output=True).stdout

    def stop(self):
        self.stopping.set()
        if self.hastener:
            self.hastener.join()
        subprocess.run([self.SCRIPT, self.folder, "down"], check=True)
        shutil.rmtree(self.folder, ignore_errors=True)


class GpujobTest(unittest.TestCase):
    """Each test has a home and a working folder of its own, and reaches no scheduler by accident."""

    cluster_env = {}

    @classmethod
    def start_slurm(cls, **options):
        cls.slurm = Slurm(**options)
        cls.addClassCleanup(cls.slurm.stop)
        cls.cluster_env = cls.cluster_env | cls.slurm.env

    def setUp(self):
        self.home = Path(tempfile.mkdtemp(prefix="gpujob-test-"))
        self.addCleanup(shutil.rmtree, self.home, ignore_errors=True)
        self.work = self.home / "work"
        self.work.mkdir()
        inherited = {name: value for name, value in os.environ.items()
                     if name == "SLURM_UP_EXTRA"  # where a packed Slurm has its plugins
                     or not name.startswith(("GPUJOB_", "XDG_", "SLURM_", "SBATCH_", "PBS_", "BASH_FUNC_"))}
        self.env = inherited | {
            "HOME": str(self.home),
            # Shared, so that the benchmark is compiled once.
            "XDG_CACHE_HOME": str(ROOT / "build/test-cache"),
            "SLURM_CONF": "/dev/null",
        } | self.cluster_env

    def small_disk(self, name, options="size=1m"):
        folder = self.home / name
        if not mount_tmpfs(folder, options):
            self.skipTest("may not mount a tmpfs")
        self.addCleanup(unmount, folder)
        return folder

    def write(self, name, content):
        path = self.work / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def command(self, *words, expect=0, env=None, stdin="", timeout=300):
        """Runs a program in the working folder and checks its exit status, unless that is None."""
        done = subprocess.run([str(word) for word in words], cwd=self.work, input=stdin,
                              env=self.env | (env or {}), capture_output=True, text=True,
                              errors="replace", timeout=timeout, check=False)
        if expect is not None:
            self.assertEqual(done.returncode, expect, f"{words}\n{done.stdout}\n{done.stderr}")
        return done

    def gpujob(self, *arguments, **options):
        return self.command(GPUJOB, *arguments, **options)

    def gpujob_json(self, *arguments, **options):
        return json.loads(self.gpujob(*arguments, **options).stdout)
