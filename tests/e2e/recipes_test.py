"""The scripts of docs/recipes.md, on a real Slurm with stand-in GPUs. Only their paths are changed."""

import getpass
import re
import shlex
import subprocess

from servers.ssh_site import write_program
from support.harness import GPUJOB, ROOT, wait_until
from support.stand_in_gpus import SITE, StandInGpuTest
from support.stand_in_nccl import WithStandInNccl

BLOCKS = re.findall(r"^```bash\n(.*?)^```", (ROOT / "docs/recipes.md").read_text(), re.M | re.S)


class RecipesTest(StandInGpuTest):
    @classmethod
    def install(cls):
        cls.opt = cls.fakes / "opt"
        cls.opt.mkdir()
        (cls.opt / "gpujob").symlink_to(GPUJOB)
        paths = {"/opt/gpujob": cls.opt, "/usr/local/cuda/bin": cls.fakes, "/var/cache": cls.opt / "cache",
                 "/var/log": cls.opt}
        for block in BLOCKS:
            name = re.search(r"^# (?:In )?(?:\S*/)?(\S+)", block, re.M)[1]
            write_program(cls.opt / name, re.sub("|".join(paths), lambda path: str(paths[path[0]]), block))

    @classmethod
    def slurm_settings(cls):
        cls.install()
        return ""

    def setUp(self):
        super().setUp()
        self.write(self.home / ".config/gpujob/sites/mine.yaml", SITE)
        self.env |= {"PATH": f"{self.opt}:{self.env['PATH']}", "USER": getpass.getuser()}
        self.await_idle_nodes()


class SweepRecipesTest(WithStandInNccl, RecipesTest):
    def test_the_scripts_pass_shellcheck(self):
        self.assertEqual(len(BLOCKS), 5)
        for block in BLOCKS:
            # NHC's own checks use $FUNCNAME so.
            self.command("shellcheck", "--shell=bash", "--exclude=SC2128", "-", stdin=block)

    def test_the_weekly_check_is_silent_until_a_node_is_bad(self):
        done = self.command(self.opt / "gpu-weekly", "checks")
        self.assertEqual(done.stdout + done.stderr, "")
        metrics = self.work / "checks/gpujob.prom"
        self.assertIn('gpujob_node_verdict{site="mine",node="g2"} 0', metrics.read_text())

        self.plant("g2", 1, 0.85)
        self.await_idle_nodes()
        mail = self.command(self.opt / "gpu-weekly", "checks", expect=1).stdout
        self.assertRegex(mail, r"\Ag2\tdegraded\tGPU 1: stream .*UUID GPU-g2-1, serial number serial-1, PCI address 0000:01:00.0")
        self.assertNotIn("g1", mail)
        self.assertIn('gpujob_node_verdict{site="mine",node="g2"} 2', metrics.read_text())
        self.assertIn("g2 GPU 1: stream", (self.work / "checks/history.html").read_text())

        repeat = shlex.split(re.search("to repeat: (.*)", mail)[1])
        (run,) = self.gpujob_json(*repeat[1:], "--json")["runs"]
        self.assertEqual([(gpu["node"], gpu["verdict"]) for gpu in run["gpus"]],
                         [("g2", "healthy"), ("g2", "degraded"), ("g2", "healthy")])

    def test_the_weekly_check_speaks_up_when_it_cannot_sweep(self):
        self.shadow("sinfo", "echo 'sinfo: error: no controller' >&2; exit 1")
        self.assertIn("no controller", self.command(self.opt / "gpu-weekly", "checks", expect=3).stdout)

    def test_new_nodes_are_accepted_within_their_reservation(self):
        for share, status in ((1, 0), (0.1, 1)):
            self.plant("g2", 2, share, "burn")
            try:
                done = self.command("bash", self.opt / "accept-nodes", "g2", expect=status)
                self.assertIn("skipped g2", self.gpujob("sweep", "--site", "mine", "--dry-run").stderr)
            finally:
                wait_until(lambda: not self.slurm.run("squeue", "--noheader"))
                self.slurm.try_to_run("scontrol", "delete", "ReservationName=accept")
            self.assertNotRegex(done.stdout, r"\bg1\b")
        self.assertIn("UUID GPU-g2-2", (self.work / "acceptance.html").read_text())


class NodeRecipesTest(RecipesTest):
    @classmethod
    def slurm_settings(cls):
        cls.install()
        subprocess.run([GPUJOB, "script", "-t", "benchmark", "-o", "benchmark.sh"], cwd=cls.opt, check=True,
                       env={"HOME": str(cls.opt), "SLURM_CONF": "/dev/null"}, capture_output=True)
        # A prolog inherits nothing, so this hands it the stand-ins.
        exports = shlex.join(f"{name}={value}" for name, value in cls.gpu_env.items())
        write_program(cls.fakes / "prolog", f"#!/bin/bash\nexec /usr/bin/env {exports} {cls.opt}/prolog\n")
        return f"Prolog={cls.fakes}/prolog"

    def test_the_prolog_lets_slurm_drain_only_a_node_with_a_faulty_card(self):
        self.plant("g2", 1, 0.5)
        jobs = {node: self.slurm.run("sbatch", "--parsable", "--partition=gpu", f"--nodelist={node}", "--gres=gpu:2",
                                     "--output=/dev/null", f"--wrap=touch {self.work}/{node}").strip()
                for node in ("g1", "g2")}
        self.addCleanup(self.slurm.run, "scontrol", "update", "NodeName=g2", "State=resume")
        self.addCleanup(self.slurm.run, "scancel", *jobs.values())
        wait_until((self.work / "g1").exists)
        self.assertRegex(wait_until(lambda: self.slurm.run("sinfo", "--noheader", "--list-reasons")), r"Prolog error.* g2\n\Z")
        self.assertFalse((self.work / "g2").exists())
        self.assertRegex((self.opt / "gpu-check.log").read_text(), r"(?m)^g2\tfaulty\tGPU 1: stream")
        self.assertNotIn("g1", (self.opt / "gpu-check.log").read_text())

    def test_the_nhc_check_dies_for_a_lost_gpu(self):
        def check(gpus, status):
            script = f'die() {{ echo "$2"; }}; source {self.opt}/gpujob.nhc; check_gpujob {gpus}'
            return self.command("bash", "-c", script, env={"GPUJOB_NODE": "g1"}, expect=status).stdout

        self.assertEqual(check(3, 0), "")
        self.assertIn("faulty\tthe job was granted 4 GPU(s) and CUDA finds 3", check(4, 1))
