"""`allreduce` and `pairs` as run.sh runs them on each node, with a stand-in for NCCL, and their reports."""

import json
import shutil
import subprocess
import tempfile
import unittest
from itertools import combinations
from pathlib import Path

from support.browser import CHROMIUM, Browser
from support.harness import ROOT, GpujobTest
from support.stand_in_nccl import WithStandInNccl, fit_adapters
from support.synthetic_results import json_lines

RUN_SH = ROOT / "benchmarks/run.sh"


def node_names(count):
    return [f"g{number}" for number in range(1, count + 1)]


class OnNodes(WithStandInNccl, GpujobTest):
    is_built = False

    def job(self, nodes, *options, env=None, count=None):
        """Runs run.sh once for each node, all at once. Gives the results."""
        for folder in ("results", "meeting"):
            shutil.rmtree(self.work / folder, ignore_errors=True)
        command = ["bash", RUN_SH, "--results", "results", "--nodes", str(count or len(nodes)), "--meet", "meeting", *options]
        if len(nodes) > 1 and not OnNodes.is_built:  # so that they do not all build it
            OnNodes.is_built = self.command("bash", RUN_SH, "--tests", "pairs", "--results", "first")
        processes = [subprocess.Popen(command, cwd=self.work, stdout=subprocess.DEVNULL,
                                      env=self.env | {"GPUJOB_NODE": node} | (env or {}).get(node, {}))
                     for node in nodes]
        self.statuses = [process.wait() for process in processes]
        return self.results()

    def results(self):
        return self.gpujob_json("report", "results", "--format", "json")["runs"][0]["results"]

    def figures(self, nodes, *options, **more):
        return {result["metric"]: result for result in self.job(nodes, "--tests", "allreduce", *options, **more)}

    def report(self, *options):
        return " ".join(self.gpujob("report", "results", *options).stdout.split())


class FindingNccl(OnNodes):
    def setUp(self):
        super().setUp()
        # Nor may this machine's own NCCL be found.
        self.write("driver/python3", "").chmod(0o755)
        self.write("driver/ldconfig", "").chmod(0o755)
        (self.work / "driver/libcuda.so.1").symlink_to(self.libraries / "libcuda.so.1")
        self.env = {name: value for name, value in self.env.items()
                    if "NCCL" not in name.replace("FAKE_NCCL", "") and name not in ("VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME")}
        self.env |= {"LD_LIBRARY_PATH": str(self.work / "driver"), "PATH": f"{self.work}/driver:{self.env['PATH']}",
                     "FAKE_GPUS": "90:H200,90:H200"}

    def install(self, folder):
        path = self.work / folder / "libnccl.so.2"
        path.parent.mkdir(parents=True)
        path.symlink_to(self.libraries / "libnccl.so.2")
        return path

    def library_used(self, *options, **variables):
        self.assertEqual(self.figures(["g1"], *options, env={"g1": variables})["within_node"]["status"], "ok")
        [node] = self.gpujob_json("report", "results", "--format", "json")["runs"][0]["nodes"]
        self.assertEqual(node["nccl"], "2.27.3")
        return node["nccl_library"]

    def test_without_it_the_tests_are_skipped_with_advice(self):
        self.assertEqual([result["status"] for result in self.job(["g1"], "--tests", "allreduce,pairs")], ["skipped"] * 2)
        self.assertEqual((self.statuses, self.named_nodes("results")), ([0], {"g1": "not judged"}))
        self.assertRegex(self.report(), "Warning signs coverage .* NCCL was not found; load its module, .* site file")

    def test_it_comes_from_a_module_an_environment_or_the_site(self):
        module = self.install("a module/lib")
        wheel = self.install("a venv/lib/python3.12/site-packages/nvidia/nccl/lib")
        venv = str(self.work / "a venv")
        self.assertEqual(self.library_used(LD_LIBRARY_PATH=f"{self.work}/driver:{module.parent}", VIRTUAL_ENV=venv), str(module))
        self.assertEqual(self.library_used(NCCL_HOME=str(module.parents[1])), str(module))
        self.assertEqual(self.library_used(VIRTUAL_ENV=venv), str(wheel))
        self.assertEqual(self.library_used("--nccl", "~/work/a venv", NCCL_HOME=str(module.parents[1])), str(wheel))
        self.assertEqual(self.library_used("--nccl", module), str(module))

    def test_a_copy_that_does_not_load_is_passed_over_or_named(self):
        broken = self.write("broken/libnccl.so.2", "no library")
        failure = self.figures(["g1"], env={"g1": {"NCCL_HOME": str(broken.parent)}})["all"]
        self.assertIn(f"NCCL cannot be loaded: {broken}", failure["reason"])
        sound = self.install("conda/lib")
        self.assertEqual(self.library_used(NCCL_HOME=str(broken.parent), CONDA_PREFIX=str(sound.parents[1])), str(sound))

    def test_a_wrong_path_in_the_site_file_is_an_error(self):
        self.assertIn("correct nccl in the site file", self.figures(["g1"], "--nccl", "nowhere")["all"]["reason"])
        self.assertEqual(self.statuses, [1])


class AllReduce(OnNodes):
    def setUp(self):
        super().setUp()
        self.env["FAKE_GPUS"] = ",".join(["90:H200"] * 3)

    def test_each_way_has_its_bus_bandwidth_path_and_expected_figure(self):
        fit_adapters(self.home / "sys", [200, 0, 100, 200, 200])
        figures = self.figures(["g1", "g2"])
        for metric, ranks, path, expected in (("within_node", 3, "P2P", None), ("through_adapters", 3, "NET/IB", 22.5),
                                              ("across_nodes", 6, "NET/IB + P2P", 67.5)):
            figure = figures[metric]
            self.assertEqual((figure["params"]["ranks"], figure["params"]["path"], figure.get("expected_gbs")), (ranks, path, expected))
            self.assertAlmostEqual(figure["value"], 20, places=2)
            self.assertEqual(figures[metric + "_by_size"]["params"], {"bytes": figure["params"]["bytes"]})
        self.assertRegex(self.report(), r"Warning signs .* across_nodes is 20\S* GB/s, and 3 x 200 Gb/s InfiniBand should give about 67.50 GB/s")
        self.assertEqual(self.named_nodes("results"), {})

    def test_within_a_node_nvlink_or_else_pcie_sets_the_expected_figure(self):
        for nvlinks, links, expected in (("18", "18 x NVLink", 351), ("0", "PCIe 4 x16", 12)):
            figure = self.figures(["g1"], env={"g1": {"FAKE_NVLINKS": nvlinks}})["within_node"]
            self.assertEqual((figure["params"]["links"], round(figure["expected_gbs"])), (links, expected))

    def test_tcp_is_warned_of_only_where_infiniband_is_up(self):
        self.env["FAKE_NCCL_NET"] = "Socket"
        self.figures(["g1", "g2"])
        self.assertIn("NCCL used TCP, although 1 x 200 Gb/s InfiniBand is up", self.report())
        fit_adapters(self.home / "sys", [0])
        self.assertEqual(self.figures(["g1", "g2"])["through_adapters"]["status"], "skipped")
        self.assertNotIn("Warning signs", self.report())

    def test_one_gpu_loops_through_the_adapter_with_two_ranks(self):
        self.env["FAKE_GPUS"] = "90:H200"
        figures = self.figures(["g1"])
        self.assertEqual((figures["within_node"]["reason"], figures["through_adapters"]["params"]["path"]), ("needs two GPUs", "NET/IB"))
        self.assertNotIn("expected_gbs", figures["through_adapters"])

    def test_every_damaged_answer_is_caught(self):
        results = self.job(["g1", "g2"], "--tests", "allreduce,pairs", "--corrupt")
        self.assertEqual([result.get("failure") for result in results], ["wrong_answer"] * 8)
        self.assertEqual(self.named_nodes("results"), {"g1": "faulty", "g2": "faulty"})

    def test_a_hang_is_ended_and_the_next_step_still_runs(self):
        self.spoil(g1="hang")
        figures = self.figures(["g1"], "--timeout", "2")
        self.assertEqual({metric: figure["failure"] for metric, figure in figures.items()},
                         {"within_node": "timeout", "through_adapters": "timeout"})
        self.assertEqual(self.named_nodes("results"), {"g1": "degraded"})

    def test_nodes_that_never_come_or_cannot_take_part_hold_up_no_other(self):
        self.assertIn("no other node came within 5 s", self.figures(["g1"], "--only-across", "--timeout", "2", count=2)["across_nodes"]["reason"])
        results = self.job(node_names(3), "--tests", "pairs", env={"g2": {"FAKE_GPUS": ""}})
        self.assertEqual([(result["node"], result["params"].get("partner"), result["status"]) for result in results if result["metric"] != "best"],
                         [("g1", "g3", "ok"), ("g2", None, "skipped"), ("g3", "g1", "ok")])


class Pairs(OnNodes):
    @classmethod
    def setUpClass(cls):
        cls.program = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "network"
        subprocess.run(["c++", "-std=c++11", "-Wall", "-Wextra", "-Werror", "-I.", "network/main.cpp", "-ldl", "-o", cls.program],
                       cwd=RUN_SH.parent, check=True)

    def pairs(self, count, *options):
        """Starts the program itself on each node, since so many run.sh would take ten times as long."""
        for folder in ("results", "meeting", "scratch"):
            shutil.rmtree(self.work / folder, ignore_errors=True)
            (self.work / folder).mkdir()
        processes = []
        for node in node_names(count):
            (self.work / "scratch" / node).mkdir()
            self.write(f"results/{node}.jsonl", json_lines([{"type": "node", "node": node, "gpu_tests": "", "finished": True}]))
            processes.append(subprocess.Popen(
                [self.program, "--test=pairs", f"--node={node}", f"--output=results/{node}.jsonl", "--timeout=200", "--brief",
                 "--nccl=libnccl.so.2", f"--nodes={count}", "--meet=meeting", f"--scratch=scratch/{node}",
                 f"--sysfs={self.home}/sys", *options], cwd=self.work, env=self.env, stdout=subprocess.DEVNULL))
        for process in processes:
            process.wait()
        return [result for result in self.results() if result["metric"] == "pair"]

    def test_names_exactly_the_planted_nodes_among_64_in_two_rounds(self):
        for planted in ({}, {"g17": 10}, {"g64": "alarm"}, {"g1": 12, "g2": 6}, {"g5": "alarm", "g40": "alarm"},
                        {"g3": 14, "g30": 1, "g63": 9}, {"g9": "alarm", "g10": "alarm", "g33": "alarm"}):
            with self.subTest(planted):
                self.spoil(**planted)
                pairs = self.pairs(64)
                self.assertEqual(sorted(pair["params"]["round"] for pair in pairs), [1] * 64 + [2] * 64)
                self.assertEqual(self.named_nodes("results"), dict.fromkeys(planted, "degraded"))

    def test_an_odd_number_of_nodes_and_each_kind_of_fault(self):
        for count, planted in ((3, {"g1": 5}), (3, {"g3": "error"}), (5, {"g5": "wrong"}), (9, {"g2": "alarm", "g9": 5})):
            with self.subTest(planted):
                self.spoil(**planted)
                self.pairs(count)
                self.assertEqual(self.named_nodes("results"),
                                 {node: "faulty" if fault == "wrong" else "degraded" for node, fault in planted.items()})

    def test_on_request_every_pair_is_tried_but_a_hanging_node_only_three_times(self):
        met = [(pair["node"], pair["params"]["partner"]) for pair in self.pairs(7, "--all-pairs")]
        self.assertEqual(sorted(pair for pair in met if pair[0] < pair[1]), list(combinations(node_names(7), 2)))
        self.spoil(g2="alarm")
        self.assertIn(sum(pair["node"] == "g2" for pair in self.pairs(8, "--all-pairs")), (3, 4))
        self.assertEqual(self.named_nodes("results"), {"g2": "degraded"})

    def test_every_format_names_the_slow_node_and_a_saved_report_keeps_it(self):
        self.spoil(g3=5)
        self.pairs(4)
        for name in ("text", "md", "html", "json", "csv", "nodes", "prometheus", "junit"):
            self.assertIn("the all-reduce with g2 and g4 reaches 5 GB/s, 25% of the usual 20 GB/s", self.report("--format", name), name)
        self.assertIn("GB/s g1 g2 g3 g4 g1 20 20 g2 20 5 g3 5 5 g4 20 5", self.report())
        self.assertIn('gpujob_node_speed{site="",node="g3",test="pairs",metric="best",unit="GB/s"} 5', self.report("--format", "prometheus"))
        self.gpujob("report", "results", "-o", "saved.json")
        self.assertEqual(self.named_nodes("saved.json"), {"g3": "degraded"})
        self.gpujob("report", "results", "--fail-on", "degraded", expect=1)

    @unittest.skipUnless(CHROMIUM, "there is no chromium")
    def test_the_page_shows_the_matrix(self):
        self.spoil(g2=5, g7="alarm")
        self.pairs(8)
        self.gpujob("report", "results", "-o", "report.html")
        browser = Browser()
        self.addCleanup(browser.close)
        self.assertEqual(browser.open(self.work / "report.html", width=400), [])
        rows = json.loads(browser.evaluate("""JSON.stringify([...document.querySelectorAll('.pairs tbody tr')].map(
            row => [row.cells[0].className, ...[...row.cells].map(cell => cell.innerText)]))"""))
        self.assertEqual([row[1] for row in rows if row[0] == "bad"], ["g2", "g7"])
        self.assertEqual([[text for text in rows[node][2:] if text] for node in (1, 6)], [["5", "5"], ["hung", "hung"]])
        self.assertEqual(browser.evaluate("document.documentElement.scrollWidth"), 400)
