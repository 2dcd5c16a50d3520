"""What the end-to-end tests share: a private home for the binary, and a real Slurm."""

import json
import os
import random
import shutil
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GPUJOB = str(Path(os.environ.get("GPUJOB", ROOT / "build/dev/gpujob")).resolve())
BUILT_IN_SITES = sorted(path.stem for path in (ROOT / "site-configs").glob("*.yaml"))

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


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"still false after {seconds} s")
        time.sleep(0.1)
    return value


class Slurm:
    """A real Slurm on loopback. `env` points its commands at it."""

    SCRIPT = ROOT / "data/practice/slurm-up.sh"

    def __init__(self, accounting=False, extra=""):
        self.folder = Path(tempfile.mkdtemp(prefix="slurm-", dir="/tmp"))
        settings = {
            "SLURM_UP_PORT": str(free_ports(6)),
            "SLURM_UP_ACCT": str(int(accounting)),
            "SLURM_UP_EXTRA": os.environ.get("SLURM_UP_EXTRA", "") + "\n" + extra,
        }
        export = subprocess.run([self.SCRIPT, self.folder], env=os.environ | settings, check=True,
                                stdout=subprocess.PIPE, text=True).stdout
        self.env = {"SLURM_CONF": export.strip().partition("=")[2]}

    def run(self, *command):
        return subprocess.run(command, env=os.environ | self.env, check=True, text=True,
                              stdout=subprocess.PIPE).stdout

    def stop(self):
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
                     or not name.startswith(("GPUJOB_", "XDG_", "SLURM_", "PBS_", "BASH_FUNC_"))}
        self.env = inherited | {
            "HOME": str(self.home),
            # Shared, so that the benchmark is compiled once.
            "XDG_CACHE_HOME": str(ROOT / "build/test-cache"),
            "SLURM_CONF": "/dev/null",
        } | self.cluster_env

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
