"""The templates with real PyTorch, conda and Jupyter, on a real Slurm and on Torque and PBS Pro."""

import json
import re
import shlex
import shutil
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

from servers.pbs_cluster import WithPbs
from servers.ssh_site import BEHIND_TWO_JUMPS, is_listening, start_ssh, write_program
from support.harness import ROOT, SLURM_SITE, GpujobTest, wait_until
from support.template_jobs import PYTHON_ENV, TemplateJobTest, needs_pytorch

TWO_NODES = ("--template", "torchrun", "--nodes", "2", "--cpus", "1")
WEIGHTS = re.compile(r"finished \d+ steps; the weights add up to (\S+)")


class WithEnvironment:
    def setUp(self):
        super().setUp()
        self.env["CONDA_EXE"] = f"{PYTHON_ENV}/bin/conda"
        self.in_environment = ("--set", f"env={PYTHON_ENV}")
        shutil.copy(ROOT / "data/examples/train.py", self.work)


@needs_pytorch
class OnSlurm(WithEnvironment, TemplateJobTest):
    site_text = re.sub(r"gpu_type: \w+, ", "", SLURM_SITE)

    @classmethod
    def setUpClass(cls):
        cls.start_slurm()
        cls.slurm.hasten_requeued_jobs()
        cls.ssh = start_ssh(cls, cls.slurm.env)

    def test_training_on_two_nodes_goes_on_twice_and_ends_with_the_weights_of_an_unbroken_run(self):
        train = (*self.in_environment, "--", "train.py", "--st", "300")  # also the start of options of torchrun's
        unbroken = self.sbatch(*TWO_NODES, *train)
        self.assertEqual(sorted(re.findall(r"rank (\d) of 2 uses cpu with gloo", unbroken)), ["0", "1"])
        # Each job is warned after 28 seconds, and the steps take more than 60.
        broken = self.sbatch(*TWO_NODES, "--resume", "40", "--set", "warning=572s", *train, "--load-seconds", "0.2")
        self.assertGreaterEqual(broken.count("going on from step"), 2, broken)
        self.assertEqual(WEIGHTS.findall(broken)[-1:], [WEIGHTS.search(unbroken)[1]])

    def test_a_grid_runs_in_a_conda_environment(self):
        self.write("point.py", "import numpy, os, sys\nprint(os.environ['CONDA_PREFIX'] == sys.prefix, *sys.argv[1:])\n")
        output = self.sbatch(*self.in_environment, "--vary", "lr=0.1,0.01", "--vary", "batch=16,32,64",
                             "--", "point.py", "{lr}", "{batch}")
        self.assertEqual(output.splitlines(), [f"True {lr} {batch}" for lr in (0.1, 0.01) for batch in (16, 32, 64)])

    def test_jupyter_answers_through_the_printed_tunnel_keeps_its_token_secret_and_ends_when_idle(self):
        # The node gets an address of its own, so that the tunnel's end can have the same port.
        write_program(self.work / "bin/hostname", "#!/bin/sh\necho 127.0.0.2\n")
        self.ssh.halt("login")
        self.ssh.start("login", "PermitOpen 127.0.0.2:*")
        self.gpujob("script", "--site", self.write("site.yaml", SLURM_SITE + BEHIND_TWO_JUMPS), "-t", "jupyter",
                    *self.in_environment, "--set", "idle=45s", "-o", "job.sh", "--", "--allow-root")
        user = self.command("id", "-un").stdout.strip()
        job = self.command("sbatch", "--parsable", "-o", "log", "job.sh",
                           env={"PATH": f"{self.work}/bin:{self.env['PATH']}", "USER": user}).stdout.strip()
        log = self.work / "log"
        wait_until(lambda: log.exists() and "is running at" in log.read_text(), seconds=300)
        line = re.search(r"run: (ssh .*)", log.read_text())[1]
        access = Path(re.search(r"The address to open is in (.*)", log.read_text())[1])
        self.assertEqual(access.stat().st_mode & 0o077, 0)
        address, port, token = re.search(r"(http://localhost:(\d+))/lab\?token=(\w+)", access.read_text()).groups()

        tunnel = subprocess.Popen(shlex.split(line), env=self.env, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(tunnel.wait)
        self.addCleanup(tunnel.terminate)
        wait_until(lambda: is_listening(int(port)))
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        with fetch(f"{address}/api/contents?token={token}") as reply:
            self.assertIn("job.sh", [entry["name"] for entry in json.load(reply)["content"]])
        with self.assertRaisesRegex(urllib.error.HTTPError, "403"):
            fetch(f"{address}/api/contents")
        self.assertEqual([self.ssh.logins(host) > 0 for host in ("gate1", "gate2", "login")], [True] * 3)
        self.assertNotIn(token, self.command("ps", "-eww", "-o", "args").stdout)

        wait_until(lambda: not self.command("squeue", "--noheader", "--jobs", job).stdout, seconds=300, pause=1)
        self.assertIn("JobState=COMPLETED", self.command("scontrol", "show", "job", job).stdout)
        self.assertNotIn(token, log.read_text())
        self.assertFalse(access.exists())


class OnPbs(WithEnvironment, WithPbs):
    def test_training_spans_two_nodes(self):
        self.gpujob("script", *TWO_NODES, *self.in_environment, f"--directive=-v CONDA_EXE={self.env['CONDA_EXE']}",
                    "-o", "job.sh", "--", "train.py", "--steps", "50")
        self.gpujob("submit", "job.sh", timeout=600)
        output = self.gpujob("logs", "last").stdout
        self.assertEqual(sorted(re.findall(r"rank (\d) of 2 uses cpu with gloo", output)), ["0", "1"])
        self.assertRegex(output, WEIGHTS)


@needs_pytorch
class OnTorque(OnPbs, GpujobTest):
    scheduler = "torque"


@needs_pytorch
class OnPbsPro(OnPbs, GpujobTest):
    scheduler = "pbspro"
