"""GPUs for a machine that has none: a driver and an nvcc whose programs replay the recorded H200."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

from support.harness import ROOT, wait_until
from support.synthetic_results import json_lines
from support.tracking import TrackingTest


def recorded(name):
    return [json.loads(line) for line in (ROOT / "tests/benchmarks/recorded" / name).read_text().splitlines()]


RECORDS = recorded("h200.jsonl") + [
    record for record in recorded("h200-tensor.jsonl") if record.get("test", "").startswith("tensor")]
NODES, GPUS = ("g1", "g2"), 3
SITE = f"""\
format: 1
name: mine
scheduler: slurm
queues: [{{name: gpu, gpu: H200, gpu_type: h200, gpus_per_node: {GPUS}, cores_per_node: 4, max_time: 1h}}]
"""


class StandInGpuTest(TrackingTest):
    """A real Slurm whose nodes g1 and g2 have three sound cards each, until `plant` spoils one."""

    site_text = SITE
    nodes = NODES

    @classmethod
    def slurm_settings(cls):
        return ""

    @classmethod
    def setUpClass(cls):
        cls.fakes = Path(tempfile.mkdtemp(prefix="stand-ins-"))
        cls.addClassCleanup(shutil.rmtree, cls.fakes)
        subprocess.run(["c++", "-shared", "-fPIC", ROOT / "tests/support/fake_driver.cpp", "-o",
                        cls.fakes / "libcuda.so.1"], check=True)
        shutil.copy(cls.fakes / "libcuda.so.1", cls.fakes / "libnvidia-ml.so.1")
        (cls.fakes / "nvcc").symlink_to(ROOT / "tests/support/fake_nvcc.sh")
        cls.gpu_env = {"LD_LIBRARY_PATH": str(cls.fakes), "NVCC_LOG": "/dev/null", "FAKE_RECORDS": str(cls.fakes),
                       "FAKE_GPUS": ",".join(["75:NVIDIA H200"] * GPUS), "GPUJOB_SYSFS": str(cls.fakes)}
        with mock.patch.dict(os.environ, SLURM_UP_GPUS=f"h200:{GPUS} " * len(cls.nodes)):
            cls.start_slurm(extra=cls.slurm_settings())

    def setUp(self):
        super().setUp()
        self.env |= self.gpu_env | {"PATH": f"{self.fakes}:{self.env['PATH']}"}
        for node in self.nodes:
            for gpu in range(GPUS):
                self.plant(node, gpu, 1)

    def plant(self, node, gpu, share, slow_test="stream"):
        """From now on, the card reaches this share of its speed in that test."""
        described = next(record for record in RECORDS if "uuid" in record) | {"uuid": f"GPU-{node}-{gpu}"}
        del described["pci_bus_id"]
        for test in {record["test"] for record in RECORDS if "test" in record} - {"host"}:
            records = [described] + [dict(record) for record in RECORDS if record.get("test") == test]
            for record in records[1:] if test == slow_test else ():
                record.update({key: share * record[key] for key in ("value", "peak_share") if key in record})
            path = self.fakes / f"{node}-{gpu}-{test}"
            path.unlink(missing_ok=True)
            # One process runs these on all the GPUs.
            gpus = range(GPUS) if test in ("topology", "montecarlo") else [gpu]
            if len(gpus) > 1:
                records = [record for record in records[1:] if record["metric"] != "peer_copy"]
            path.write_text(json_lines(record | {"node": node, "gpu": each} for each in gpus for record in records))
        parts = [(self.fakes / f"{node}-{gpu}-{test}").read_text() for test in ("fma", "stream", "transfer")]
        (self.fakes / f"{node}-{gpu}-triage").write_text("".join(parts))

    def await_idle_nodes(self):
        wait_until(lambda: set(self.slurm.run("sinfo", "--noheader", "--format=%T").split()) == {"idle"})
