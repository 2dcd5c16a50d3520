"""`allreduce` and `pairs` with the real NCCL. Four nodes of a real Slurm share GPU 0 and talk over loopback,
which tests the code and says nothing of a network. Skipped where there is no GPU or no NCCL."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from support.harness import ROOT, GpujobTest
from support.stand_in_nccl import fit_adapters

HAS_GPU = shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False).returncode == 0


@unittest.skipUnless(HAS_GPU, "there is no GPU")
class WithRealNccl(GpujobTest):
    def setUp(self):
        super().setUp()
        fit_adapters(self.home / "sys", [200])
        self.env |= {"NCCL_SOCKET_IFNAME": "lo", "NCCL_IB_DISABLE": "1", "GPUJOB_SYSFS": str(self.home / "sys"),
                     "CUDA_VISIBLE_DEVICES": "0"}
        if "NCCL was not found" in self.run_sh("--tests", "pairs").stdout:
            self.skipTest("there is no NCCL")

    def run_sh(self, *options, under=(), expect=0):
        return self.command(*under, "bash", ROOT / "benchmarks/run.sh", "--results", "results", *options, expect=expect)

    def report(self, results):
        print(self.gpujob("report", results).stdout)
        return self.gpujob_json("report", results, "--format", "json")["runs"]


class OnOneNode(WithRealNccl):
    def test_a_damaged_answer_is_caught(self):
        self.run_sh("--tests", "allreduce", "--workers", "2", "--brief", "--corrupt", expect=1)
        [run] = self.report("results")
        self.assertEqual([result.get("failure") for result in run["results"]], ["wrong_answer"] * 2)

    @unittest.skipUnless(shutil.which("compute-sanitizer"), "there is no compute-sanitizer")
    def test_memcheck_is_clean(self):
        shutil.rmtree(self.home / "sys")
        # NCCL finds out what the driver offers by making calls that fail.
        sanitizer = ("compute-sanitizer", "--target-processes", "all", "--report-api-errors", "no", "--error-exitcode", "9")
        done = self.run_sh("--tests", "allreduce", "--workers", "2", "--brief", under=sanitizer)
        self.assertRegex(done.stdout, r"(?s)within_node +[\d.]+ GB/s.*ERROR SUMMARY: 0 errors")


class ThroughSlurm(WithRealNccl):
    @classmethod
    def setUpClass(cls):
        folder = Path(tempfile.mkdtemp(prefix="prolog-"))
        cls.addClassCleanup(shutil.rmtree, folder)
        prolog = folder / "prolog"
        prolog.write_text('#!/bin/sh\n[ "$SLURMD_NODENAME" != "$CUT_OFF" ] || echo export NCCL_SOCKET_IFNAME==none\n')
        prolog.chmod(0o755)
        with mock.patch.dict(os.environ, SLURM_UP_GPUS="card:1 " * 4):
            cls.start_slurm(extra=f"TaskProlog={prolog}")

    def setUp(self):
        super().setUp()
        self.env["GPUJOB_SITE"] = str(self.write("site.yaml", "format: 1\nname: real\nscheduler: slurm\n"
                                                 "queues: [{name: gpu, gpus_per_node: 1, cores_per_node: 4, max_time: 1h}]\n"))

    def test_all_reduce_across_nodes_and_through_the_adapter(self):
        self.gpujob("bench", "--suite", "allreduce", "--nodes", "2")
        [run] = self.report("last")
        self.assertEqual({(result["metric"], result["params"]["path"]) for result in run["results"] if "path" in result["params"]},
                         {("across_nodes", "NET/Socket"), ("through_adapters", "NET/Socket")})
        self.assertTrue(all("tcp" in [item["rule"] for item in node["evidence"]] for node in run["nodes"]))

    def test_four_nodes_meet_in_two_rounds_of_pairs(self):
        self.gpujob("bench", "--suite", "pairs", "--nodes", "4")
        [run] = self.report("last")
        self.assertEqual([result["status"] for result in run["results"] if result["metric"] == "pair"], ["ok"] * 8)

    def test_a_sweep_names_the_node_that_has_no_network(self):
        self.gpujob("sweep", "--suite", "pairs", env={"CUT_OFF": "g3"}, expect=1)
        [run] = self.report("last")
        # Others may seem slow, since all share the card.
        self.assertEqual([node["node"] for node in run["nodes"] for item in node["evidence"] if "no socket interface" in item["message"]
                          and item["verdict"] == "degraded"], ["g3"])
