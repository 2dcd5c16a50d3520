"""`study` on a real Slurm behind the real sshd, on this machine, and on the Torque stand-in."""

import json
import re
import shutil
import signal
import statistics
import subprocess
import unittest

from servers.pbs_cluster import site_file, start_pbs
from servers.ssh_site import DIRECT, start_ssh
from support.harness import GPUJOB, SLURM_SITE, GpujobTest, wait_until
from support.studies import SPEED, rows, write_program

# The test cluster's nodes claim more cores than the machine may have.
OPEN_MPI = ("setup: export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader"
            " OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_oob_tcp_if_include=lo"
            " OMPI_MCA_mpi_yield_when_idle=1\n")
MELT = """\
units lj
lattice fcc 0.8442
region box block 0 8 0 8 0 8
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 87287
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
fix 1 all nve
run 50
"""


class StudyOnClusters(GpujobTest):
    @classmethod
    def setUpClass(cls):
        start_pbs(cls, "torque")
        cls.start_slurm()
        start_ssh(cls, cls.slurm.env)

    def setUp(self):
        super().setUp()
        self.env["SLURM_CONF"] = "/dev/null"  # the only way to Slurm is through ssh
        self.write("far.yaml", SLURM_SITE.replace("name: test", "name: far") + DIRECT + OPEN_MPI)
        self.write("near.yaml", site_file("torque", "near"))
        write_program(self)

    @unittest.skipUnless(shutil.which("lmp"), "LAMMPS is not installed")
    def test_lammps_on_two_sites_has_the_figures_that_it_printed(self):
        self.write("desk.yaml", "format: 1\nname: desk\nscheduler: local\n" + OPEN_MPI)
        self.write("in.melt", MELT)
        report = self.gpujob_json("study", "--json", "--site", "far.yaml:cpu,desk.yaml", "--gpus", "0", "--ntasks", "1,2",
                                  "--time", "10m", "--template", "mpi", "--input", "in.melt", "--repeat", "3",
                                  "--figure", "speed=Performance: {value} {unit}", "--", "lmp", "-in", "in.melt")
        self.assertEqual(rows(report, "site", "ntasks", "status", "unit"),
                         [(site, tasks, "ok", "tau/day") for site in ("far", "desk") for tasks in (1, 2)])
        for point in (point for point in report["points"] if point["figure"] == "speed"):
            log = self.gpujob("logs", point["run"]).stdout
            self.assertEqual(re.findall(r"Loop time of \S+ on (\d) procs", log), [str(point["ntasks"])] * 3)
            printed = [float(number) for number in re.findall(r"Performance: (\S+) tau/day", log)]
            self.assertEqual((point["values"], point["value"]), (printed, statistics.median(printed)))

    def test_an_interrupted_study_of_two_clusters_resumes_with_wait(self):
        gate = self.work / "gate"
        write_program(self, "held.sh", f"""#!/bin/bash
touch {self.work}/started; until [[ -e {gate} ]]; do sleep 0.1; done
[[ -z $SLURM_JOB_ID || $SLURM_GPUS_ON_NODE == "$1" ]] && ./amdahl.sh "$@"
""")
        command = [GPUJOB, "study", "--site", "far.yaml:titanxp,near.yaml", "--gpus", "1,3", "--time", "10m", *SPEED,
                   "--vary", "base=10,20", "--input", "amdahl.sh", "--", "./held.sh", "{gpus}", "{base}"]
        with subprocess.Popen(command, cwd=self.work, env=self.env, stdin=subprocess.DEVNULL,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as launcher:
            wait_until(lambda: (self.work / "started").exists() or launcher.poll() is not None)
            launcher.send_signal(signal.SIGINT)
            self.assertIn("To come back: gpujob wait", launcher.communicate()[1])
        early = self.gpujob_json("report", "last", "--json")
        self.assertEqual({status for status, in rows(early, "status")}, {"pending", "skipped"})
        gate.touch()
        report = self.gpujob_json("wait", "last", "--json")
        self.assertEqual(len(report["runs"]), 3)
        self.assertEqual(rows(report, "site", "base", "gpus", "status", "value", "efficiency"), [
            ("far", "10", 1, "ok", 10, 1), ("far", "10", 3, "ok", 21.429, 0.714),
            ("far", "20", 1, "ok", 20, 1), ("far", "20", 3, "ok", 42.857, 0.714),
            ("near", "10", 1, "ok", 10, None), ("near", "10", 3, "skipped", None, None),
            ("near", "20", 1, "ok", 20, None), ("near", "20", 3, "skipped", None, None)])
        for point in (point for point in report["points"] if point["figure"] == "seconds" and point["value"]):
            self.assertAlmostEqual(point["gpu_hours"], point["gpus"] * point["value"] / 3600)
            self.assertGreaterEqual(point["queue_seconds"], 0)
        sites = json.loads(self.gpujob("compare", "last", "--json").stdout)
        self.assertEqual([column["name"] for column in sites["columns"]], ["far:titanxp", "near"])

    def test_a_job_that_is_cancelled_keeps_the_points_that_it_finished(self):
        body = "[[ $1 == 1 ]] || sleep 600"
        self.gpujob("study", "--detach", "--site", "far.yaml:cpu", "--time", "10m", "--vary", "n=1,2,3",
                    "--", "bash", "-c", body, "bash", "{n}")
        wait_until(lambda: "point 2 repeat 1" in self.gpujob("logs", "last").stdout, pause=0.5)
        self.gpujob("cancel", "last")
        report = self.gpujob_json("wait", "last", "--json", expect=1)
        first, *others = [reason for reason, in rows(report, "reason", figure="seconds")]
        self.assertEqual((first, len(others)), (None, 2))
        for reason in others:
            self.assertRegex(reason, "^it was (cut short|not run): the job was cancelled")
