"""Runs what `script` writes under plain sbatch, on a real Slurm."""

import os
import re
import shutil
import unittest
from pathlib import Path

from support.harness import GpujobTest

NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
LMOD = Path("/usr/share/lmod/lmod")
# A conda environment with PyTorch, JupyterLab and conda; .ci/run makes one.
PYTHON_ENV = os.environ.get("GPUJOB_TEST_PYTHON")
needs_pytorch = unittest.skipUnless(PYTHON_ENV, "GPUJOB_TEST_PYTHON names no environment with PyTorch")


def commands_in(lesson):
    return re.findall(r"^    \$ (.*)$", lesson, re.MULTILINE)


class TemplateJobTest(GpujobTest):
    site_text = ""

    def sbatch(self, *request, succeeds=True, env=None):
        """Writes the script, submits it, waits for its end and gives its output."""
        site = self.write("site.yaml", self.site_text)
        self.gpujob("script", "--site", site, "--time", "10m", "-o", "job.sh", *request)
        path = {"PATH": f"{self.env['PATH']}:/usr/local/cuda/bin"}
        done = self.command("sbatch", "--wait", "--parsable", "job.sh", expect=None,
                            env=path | (env or {}), timeout=600)
        logs = sorted(self.work.glob(f"slurm-{done.stdout.strip()}[._]*"))
        output = "".join(log.read_text(errors="replace") for log in logs)
        self.assertTrue(logs, done.stderr)
        self.assertEqual(done.returncode == 0, succeeds, output)
        return output
