"""`study` on a real GPU: a CUDA source over a size, and a PyTorch script over batch sizes.

With GPUJOB_KEEP=FOLDER, it leaves their reports there.
"""

import importlib.util
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from support.harness import ROOT, GpujobTest
from support.studies import rows

HAS_GPU = shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"], capture_output=True).returncode == 0


@unittest.skipUnless(HAS_GPU, "needs a GPU")
class GpuStudyTest(GpujobTest):
    def study(self, program, *arguments, expect=0):
        shutil.copy(ROOT / "tests/support" / program, self.work)
        done = self.gpujob("study", "--repeat", "2", *arguments, expect=expect, env={"CUDA_VISIBLE_DEVICES": "0"})
        print(done.stdout)
        if "GPUJOB_KEEP" in os.environ:
            self.gpujob("report", "last", "-o", Path(os.environ["GPUJOB_KEEP"], program + ".json"))
        return self.gpujob_json("report", "last", "--json")

    def test_bandwidth_grows_with_the_size_until_the_memory_is_full(self):
        report = self.study("triad.cu", "--vary", "n=1e4,1e5,1e6,1e7,1e8,1e12", "--figure", "bandwidth=bandwidth: {value} {unit}",
                            "--", "triad.cu", "--", "{n}", expect=1)
        *fitting, too_large = rows(report, "value", "reason", figure="bandwidth")
        self.assertGreater(fitting[-1][0], 3 * fitting[0][0])
        self.assertRegex(too_large[1], "^exit status 1: .*memory")

    @unittest.skipUnless(importlib.util.find_spec("torch"), "needs PyTorch")
    def test_larger_batches_train_faster(self):
        report = self.study("torch_batches.py", "--vary", "batch=16,128,1024,8192", "--figure", "speed=trained {value} {unit}",
                            "--", "torch_batches.py", "{batch}")
        points = rows(report, "value", "unit", "gpu_hours")
        self.assertGreater(points[-1][0], 2 * points[0][0])
        self.assertEqual({(unit, hours is not None) for _, unit, hours in points}, {("samples/s", True)})
