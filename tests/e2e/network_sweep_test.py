"""Sweeps and jobs that span nodes, on a real Slurm and on the stand-in for PBS, with a stand-in for NCCL."""

import re

from servers.pbs_cluster import WithPbs, stand_in_only
from support.harness import GpujobTest
from support.stand_in_gpus import SITE, StandInGpuTest
from support.stand_in_nccl import WithStandInNccl


class OnSlurm(WithStandInNccl, StandInGpuTest):
    nodes = ("g1", "g2", "g3", "g4")

    def sweep(self, *arguments, **options):
        return self.gpujob("sweep", "--site", self.site, *arguments, **options)

    def jobs(self):
        return [run["swept_node"] for run in self.gpujob_json("report", "last", "--format", "json")["runs"]]

    def test_acceptance_finds_the_slow_node_and_its_command_finds_it_again(self):
        self.spoil(g3=8)
        done = self.sweep("--suite", "acceptance", "--fail-on", "degraded", expect=1)
        self.assertIn("Verdict: 4 nodes (1 degraded, 3 healthy), 12 GPUs (12 healthy)", done.stdout)
        self.assertRegex(done.stderr, "sweep .* of 4 nodes in 5 jobs: 5 completed")
        self.assertNotRegex(done.stdout, "g[124] is an outlier|slow +g[124]")
        self.gpujob("report", "last", "-o", "saved.json")
        report = self.gpujob_json("report", "saved.json", "--format", "json")
        nodes = {node["node"]: node for run in report["runs"] for node in run["nodes"]}
        self.assertEqual([len(run["nodes"]) for run in report["runs"]], [1, 1, 1, 1, 0])
        self.assertEqual([(item["rule"], item["message"].split()[1]) for item in nodes["g3"]["evidence"] if item["verdict"] == "degraded"],
                         [("allreduce", "through_adapters"), ("allreduce", "within_node"), ("pairs", "all-reduce")])
        self.assertIn("gpujob report " + report["runs"][0]["group"], self.gpujob("report", report["runs"][-1]["id"]).stdout)
        self.assertEqual(list(self.runs.parent.glob("work/*/meeting.*")), [])

        self.gpujob(*nodes["g3"]["repeat"].replace("acceptance", "pairs").split()[1:])
        self.assertEqual((self.jobs(), self.named_nodes()), (["g2,g3,g4"], {"g3": "degraded"}))

    def test_where_a_job_may_have_only_two_nodes_each_meets_its_neighbours(self):
        self.write("site.yaml", SITE.replace("max_time", "max_nodes: 2, max_time"))
        self.spoil(g2="alarm")
        self.sweep("--suite", "pairs", expect=1)
        self.assertEqual((self.jobs(), self.named_nodes()), (["g1,g2", "g2,g3", "g3,g4", "g4,g1"], {"g2": "degraded"}))

    def test_a_node_whose_spanning_job_left_nothing_is_not_judged(self):
        self.shadow("srun", "exit 1")
        self.sweep("--suite", "allreduce", "--nodelist", "g1,g2", expect=1)
        self.assertEqual(self.named_nodes(), {"g1": "not judged", "g2": "not judged"})
        self.sweep("--suite", "pairs", "--nodelist", "g1,g2", expect=1)
        self.assertEqual(self.named_nodes(), {"g1": "not judged", "g2": "not judged"})

    def test_the_sites_limits_and_nccl_shape_the_jobs(self):
        self.write("site.yaml", SITE + "nccl: /opt/my env\nsoftware: {nccl: [nccl/2.27]}\n")
        done = self.sweep("--suite", "acceptance", "--all-pairs", "--dry-run")
        own, spanning = done.stdout.split("#!/bin/bash")[1:]
        self.assertRegex(own, r"--tests host,\S*,allreduce --gpus 3 --nccl '/opt/my env'")
        self.assertIn("--tests allreduce,pairs --gpus 3 --nccl '/opt/my env' --all-pairs --only-across", spanning)
        self.assertIn("module load nccl/2.27", spanning)
        self.gpujob("check", "--site", self.site, self.write("job.sh", "#!/bin/bash" + spanning))
        self.assertIn("on g1,g2 and g3,g4;", self.sweep("--suite", "allreduce", "--nodes", "3", "--dry-run").stderr)
        self.assertNotIn("nccl", self.sweep("--dry-run").stdout)

        self.write("site.yaml", SITE.replace("max_time", "max_gpus: 4, max_time"))
        done = self.sweep("--suite", "acceptance", "--dry-run")
        self.assertIn("to other nodes are not tested: a job may have only one such node", done.stderr)
        self.assertEqual(re.findall(r"--nodes=\d+", done.stdout), ["--nodes=1"])


class OnPbs(WithStandInNccl, WithPbs):
    def setUp(self):
        super().setUp()
        self.env["FAKE_GPUS"] = "80:A100,80:A100"
        # Neither hands a job the environment that it was submitted from.
        exports = " ".join(f"{name}={self.env[name]}" for name in ("LD_LIBRARY_PATH", "FAKE_NCCL_FOLDER", "FAKE_GPUS", "GPUJOB_SYSFS", "XDG_CACHE_HOME"))
        with open(self.env["GPUJOB_SITE"], "a") as site:
            site.write(f"setup: export {exports}\n")

    @stand_in_only
    def test_a_sweep_names_the_slow_node(self):
        self.configure(nodes={f"gpu0{number}": {"cores": 8, "gpus": 2, "down": False, "tags": []} for number in (1, 2, 3, 4)})
        self.spoil(gpu02=5)
        self.gpujob("sweep", "--suite", "pairs")
        self.assertEqual(self.named_nodes(), {"gpu02": "degraded"})

    def test_bench_reduces_across_the_jobs_nodes(self):
        [run] = self.gpujob_json("bench", "--suite", "allreduce", "--nodes", "2", "--json")["runs"]
        self.assertEqual([(result["node"], result["params"]["ranks"]) for result in run["results"] if result["metric"] == "across_nodes"],
                         [("gpu01", 4), ("gpu02", 4)])


class OnTorque(OnPbs, GpujobTest):
    scheduler = "torque"


class OnPbsPro(OnPbs, GpujobTest):
    scheduler = "pbspro"
