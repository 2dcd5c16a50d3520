"""A network for a machine that has none: fake_nccl.cpp as NCCL, and a folder as /sys."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from support.harness import ROOT


@cache
def libraries():
    """A folder with the stand-in under the names of the driver, NVML and NCCL. It lasts as long as the process."""
    folder = tempfile.TemporaryDirectory(prefix="stand-in-nccl-")
    library = Path(folder.name) / "libcuda.so.1"
    sources = [ROOT / "tests/support" / name for name in ("fake_driver.cpp", "fake_nccl.cpp")]
    subprocess.run(["c++", "-std=c++17", "-shared", "-fPIC", *sources, "-o", library], check=True)
    for name in ("libnvidia-ml.so.1", "libnccl.so.2"):
        library.with_name(name).symlink_to(library)
    return folder


def fit_adapters(sysfs, rates):
    """A port for each rate in Gb/s; that of 0 is down."""
    shutil.rmtree(sysfs, ignore_errors=True)
    for number, rate in enumerate(rates):
        port = sysfs / f"class/infiniband/mlx5_{number}/ports/1"
        port.mkdir(parents=True)
        (port / "state").write_text("4: ACTIVE\n" if rate else "1: DOWN\n")
        (port / "rate").write_text(f"{rate or 10} Gb/sec (4X HDR)\n")
        (port / "link_layer").write_text("InfiniBand\n")


class WithStandInNccl:
    """Every node of a GpujobTest has an adapter of 200 Gb/s and reaches 20 GB/s, until `spoil` changes that."""

    def setUp(self):
        super().setUp()
        self.libraries = Path(libraries().name)
        self.faults = self.home / "faults"
        self.faults.mkdir()
        fit_adapters(self.home / "sys", [200])
        self.env |= {"LD_LIBRARY_PATH": str(self.libraries), "FAKE_NCCL_FOLDER": str(self.faults),
                     "GPUJOB_SYSFS": str(self.home / "sys")}
        self.env.setdefault("FAKE_GPUS", "90:NVIDIA H200")

    def spoil(self, **faults):
        """By node, as fake_nccl.cpp lists them. Those of before are mended."""
        for path in self.faults.iterdir():
            path.unlink()
        for node, fault in faults.items():
            (self.faults / node).write_text(str(fault))

    def named_nodes(self, results="last"):
        """The verdict of each node that is not healthy."""
        lines = self.gpujob("report", results, "--format", "nodes").stdout.splitlines()
        return dict(line.split("\t")[:2] for line in lines)
