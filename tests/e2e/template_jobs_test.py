"""The templates as jobs: on a real Slurm whose GPUs are stand-ins, and on Torque and PBS Pro."""

import os
import re
import unittest

from servers.pbs_cluster import site_file, start_pbs
from support.harness import ROOT, SLURM_SITE, GpujobTest, wait_until
from support.template_jobs import LMOD, NVCC, TemplateJobTest

# The test cluster's nodes claim more cores than the machine may have.
OPEN_MPI = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_hwloc_base_binding_policy": "none", "OMPI_MCA_btl": "self,tcp",
            "OMPI_MCA_btl_tcp_if_include": "lo", "OMPI_MCA_oob_tcp_if_include": "lo"}
needs_nvcc = unittest.skipUnless(NVCC, "there is no nvcc")


class TemplatesOnSlurm(TemplateJobTest):
    site_text = SLURM_SITE

    @classmethod
    def setUpClass(cls):
        cls.start_slurm()

    def test_a_command_runs_with_its_gpus_and_gives_the_job_its_status(self):
        self.assertIn("Running on g2 with CUDA_VISIBLE_DEVICES=0,1",
                      self.sbatch("--template", "command", "--gpus", "2", "--explain"))
        self.assertEqual(self.sbatch("--", "sh", "-c", "echo 'a  b'; exit 3", succeeds=False), "a  b\n")

    def test_each_task_of_an_array_gets_its_index(self):
        output = self.sbatch("--template", "array", "--array", "1-5:2", "--", "echo", "in-{index}.dat")
        self.assertEqual(output.split(), ["in-1.dat", "in-3.dat", "in-5.dat"])

    def test_mpi_gives_each_rank_its_own_gpu(self):
        output = self.sbatch("--template", "mpi", "--gpu", "titanxp", "--gpus", "3", env=OPEN_MPI)
        self.assertEqual(sorted(re.findall(r"rank (\d) of 3 on \S+ sees GPU (\S+)", output)),
                         [("0", "0"), ("1", "1"), ("2", "2")])

    def test_a_rank_takes_one_of_the_gpus_that_the_job_was_given(self):
        holder = self.slurm.run("sbatch", "--parsable", "-p", "gpu", "--gres=gpu:titanxp:1", "-o", "/dev/null",
                                "--wrap", "sleep 600").strip()
        self.addCleanup(self.slurm.run, "scancel", holder)
        wait_until(lambda: "RUNNING" in self.slurm.run("squeue", "-j", holder, "-o", "%T"))
        request = ["--template", "mpi", "--gpu", "titanxp", "--gpus", "2"]
        show = ["--", "sh", "-c", "echo rank${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}=$CUDA_VISIBLE_DEVICES"]
        for site, more, wanted in (("", [], ["1", "2"]), ("", ["--set", "bind=no"], ["1,2", "1,2"]),
                                   ("mpi: {launcher: srun, gpus_reversed: true}\n", ["--ntasks", "3"], ["2", "1", "2"])):
            self.site_text = SLURM_SITE + site
            output = self.sbatch(*request, *more, *show, env=OPEN_MPI)
            self.assertEqual([gpus for _, gpus in sorted(re.findall(r"rank(\d)=(\S+)", output))], wanted)

    def test_a_short_script_loads_its_modules_and_stops_if_one_fails(self):
        if not LMOD.exists():
            self.skipTest("needs Lmod")
        self.write("modules/cuda/12.2.lua", 'setenv("CUDA_HOME", "/nowhere")\n')
        site = SLURM_SITE + f"module_system: {{kind: lmod, use: [{self.work}/modules]}}\n"
        login = {"BASH_ENV": str(LMOD / "init/bash")}
        self.site_text = site + "toolchains: [{cuda: 12.2, modules: [cuda/12.2]}]\n"
        self.assertEqual(self.sbatch("--", "printenv", "CUDA_HOME", env=login), "/nowhere\n")
        self.site_text = site + "toolchains: [{cuda: 12.2, modules: [gone/1, cuda/12.2]}]\n"
        output = self.sbatch("--", "touch", "ran", succeeds=False, env=login)
        self.assertIn("gone/1", output)
        self.assertFalse((self.work / "ran").exists())

    def test_each_member_of_a_grid_has_its_values_and_a_log_of_its_own(self):
        self.gpujob("script", "--site", self.write("site.yaml", SLURM_SITE), "-o", "job.sh", "--log", "grid.txt",
                    "--mail", "a@example.org", "--vary", "a=1,2", "--vary", "b=x,y z", "--", "echo", "{a}:{b}")
        self.command("sbatch", "--wait", "job.sh")
        self.assertEqual([(self.work / f"grid-{index}.txt").read_text() for index in range(4)],
                         ["1:x\n", "1:y z\n", "2:x\n", "2:y z\n"])

    def test_mpi_spreads_its_ranks_over_the_nodes(self):
        self.site_text = re.sub(r"gpu_type: \w+, ", "", SLURM_SITE)
        output = self.sbatch("--template", "mpi", "--nodes", "2", "--gpus", "2", "--",
                             "printenv", "SLURMD_NODENAME", env=OPEN_MPI)
        self.assertEqual(sorted(re.findall(r"^g\d$", output, re.MULTILINE)), ["g1", "g1", "g2", "g2"])

    @needs_nvcc
    def test_cuda_builds_the_sources_for_the_card_and_runs_them(self):
        self.write("my src/main.cu", '#include <cstdio>\nint twice(int);\nint main(int, char** a) '
                                     '{ printf("%s %d %d\\n", a[1], twice(N), __CUDA_ARCH_LIST__); }\n')
        self.write("twice.cpp", "int twice(int n) { return 2 * n; }\n")
        output = self.sbatch("--template", "cuda", "--", "my src/main.cu", "twice.cpp", "-DN=21",
                             "--", "a b")
        self.assertEqual(output, "a b 42 800\n")

    @needs_nvcc
    def test_a_failed_build_does_not_run_an_old_program(self):
        self.write("bad.cu", "int main() { return x; }\n")
        self.write("bad", "#!/bin/sh\necho stale\n").chmod(0o755)
        output = self.sbatch("--", "bad.cu", succeeds=False)
        self.assertIn("bad.cu(1)", output)
        self.assertNotIn("stale", output)

    @needs_nvcc
    def test_the_examples_build_as_cpp03_and_say_so_when_there_is_no_gpu(self):
        for example in (ROOT / "data/examples").glob("*.cu"):
            self.command(NVCC, "-std=c++03", "-Werror=all-warnings", "-o", "example", example, "-lpthread")
            done = self.command("./example", expect=1, env={"CUDA_VISIBLE_DEVICES": ""})
            self.assertIn("CUDA error: ", done.stderr)

    @unittest.skipUnless(NVCC and os.path.exists("/etc/OpenCL/vendors/pocl.icd"), "there is no PoCL")
    def test_the_opencl_example_computes(self):
        self.assertIn("PASSED: 1024 of 1024", self.sbatch("--template", "opencl"))


class OnEitherPbs:
    scheduler = None

    @classmethod
    def setUpClass(cls):
        start_pbs(cls, cls.scheduler)

    def test_each_task_of_an_array_starts_in_the_folder_of_submission(self):
        self.gpujob("script", "--site", self.write("site.yaml", site_file(self.scheduler)), "--explain",
                    "--array", "1-3:2", "-o", "job.sh", "--", "touch", "done-{index}")
        self.command("qsub", "job.sh")
        wait_until(lambda: {path.name for path in self.work.glob("done-*")} == {"done-1", "done-3"})


class TemplatesOnTorque(OnEitherPbs, GpujobTest):
    scheduler = "torque"


class TemplatesOnPbsPro(OnEitherPbs, GpujobTest):
    scheduler = "pbspro"
