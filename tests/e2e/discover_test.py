"""`sites discover` and `sites check --live`, on a real Slurm and Lmod, and on Torque and PBS Pro."""

from pathlib import Path

from servers.pbs_cluster import stand_in_only, start_pbs
from servers.ssh_site import start_ssh, write_program
from support.template_jobs import LMOD
from support.harness import SLURM_SITE, GpujobTest

# What a node's driver would say. Slurm's g1 has a card that the catalogue lacks, and g2's first card is another job's.
NVIDIA_SMI = """#!/bin/bash
[[ $SLURMD_NODENAME == g1 ]] && card='NVIDIA Z9' || card='NVIDIA A100-SXM4-80GB'
[[ $SLURMD_NODENAME == g2 && $1 != -L && $* != *--id=$CUDA_VISIBLE_DEVICES* ]] && card='Not the job'
case $1 in
  -L) echo "GPU 0: $card" ;;
  *=name) echo "$card" ;;
  *=driver_version) echo 535.104.05 ;;
  *=compute_mode) echo Exclusive_Process ;;
  *=compute_cap) echo 8.9 ;;
esac
"""


class DiscoverTest(GpujobTest):
    def discover(self, *options):
        text = self.gpujob("sites", "discover", *options).stdout
        self.write("s.yaml", text)
        return text

    def script(self, *options):
        return self.gpujob("script", "--site", "s.yaml", *options, "--", "true").stdout

    def check_live(self, *options, expect=0):
        return self.gpujob("sites", "check", "--live", *options, "s.yaml", expect=expect).stdout

    def assert_bench_works(self):
        [run] = self.gpujob_json("bench", "--site", "s.yaml", "--suite", "host", "--json")["runs"]
        self.assertEqual((run["state"], run["results"][0]["status"]), ("completed", "ok"))


class OnSlurm(DiscoverTest):
    @classmethod
    def setUpClass(cls):
        cls.start_slurm()
        cls.ssh = start_ssh(cls, cls.slurm.env)

    def add_modules(self):
        """One toolkit needs an older gcc, one is hidden behind a gcc, and one has no nvcc here."""
        if not LMOD.exists():
            self.skipTest("needs Lmod")
        self.env |= {"MODULESHOME": str(LMOD), "MODULEPATH": str(self.work / "core")}
        for version in (10, 11, 12):
            write_program(self.work / f"gcc-{version}/gcc", f"#!/bin/sh\necho {version}.3.0")
            self.write(f"core/gcc/{version}.lua", f'prepend_path("PATH", "{self.work}/gcc-{version}")\n'
                                                  f'prepend_path("MODULEPATH", "{self.work}/gcc{version}")')
        self.env["PATH"] = f"{self.work}/gcc-12:{self.env['PATH']}"
        self.write("core/cuda/12.9.lua", "")
        self.write("core/cudnn/8.9-cuda12.lua", "")
        self.write("core/openmpi/4.1.5.lua", "")
        for module, release in [("core/cuda/11.8.0", "11.8"), ("gcc12/CUDA/12.4.1", "12.4")]:
            write_program(self.work / release / "nvcc",
                          f"#!/bin/sh\necho 'Cuda compilation tools, release {release}, V{release}.1'")
            self.write(f"{module}.lua", f'prepend_path("PATH", "{self.work / release}")')

    def test_the_file_works_with_no_edit(self):
        text = self.discover()
        self.assertIn("# driver: not learnt", text)
        self.assert_bench_works()
        self.assertIn("agrees with the cluster", self.check_live())

    def test_the_file_has_the_clusters_cards_and_limits(self):
        self.discover()
        self.assertIn("--gres=gpu:a100:2\n", self.script("--gpu", "a100", "--gpus", "2"))
        for request, message in [(["--gpus", "4"], "3 GPUs per node"), (["--time", "2h"], "1 hour")]:
            refusal = self.gpujob("script", "--site", "s.yaml", "--suite", "host", *request, expect=2)
            self.assertIn(message, refusal.stderr)

    def test_the_queues_are_complete_until_one_is_hidden(self):
        text = self.discover()
        self.assertIn("queues_complete: true", text)
        release = self.slurm.run("sinfo", "--version").split()[1].rsplit(".", 1)[0]
        self.assertIn(f"scheduler_version: '{release}'", text)
        self.slurm.run("scontrol", "create", "PartitionName=staff", "Hidden=YES")
        self.addCleanup(self.slurm.run, "scontrol", "delete", "PartitionName=staff")
        self.assertNotIn("queues_complete", self.discover())

    def test_finds_and_tries_the_cuda_modules(self):
        self.add_modules()
        text = self.discover()
        self.assertRegex(text, r"modules: \[cuda/12.9\]\n.*\n +unconfirmed: true")
        self.assertIn("perhaps openmpi/4.1.5", text)
        self.assertNotIn("cudnn", text)
        self.assertRegex(self.script(), "module load gcc/12;.*\nmodule load CUDA/12.4.1;")
        self.assertRegex(self.script("--cuda", "11.8"), "module load gcc/11;.*\nmodule load cuda/11.8.0;")

    def test_scripts_are_short_where_a_job_inherits_the_module_command(self):
        self.add_modules()
        self.assertNotIn("kind: lmod", self.discover())
        self.env["BASH_ENV"] = str(LMOD / "init/bash")
        self.assertIn("module_system: {kind: lmod}", self.discover())
        self.assertIn("\nmodule load gcc/12 || exit\nmodule load CUDA/12.4.1 || exit\n", self.script())

    def test_finds_a_toolkit_with_a_prerequisite_and_one_in_an_sdk(self):
        self.add_modules()
        self.write("core/cuda/12.6.lua", 'prereq("gcc")')
        self.write("core/cuda/12.7.lua", 'LmodError("withdrawn")')
        write_program(self.work / "sdk/nvcc", "#!/bin/sh\necho 'Cuda compilation tools, release 12.5, V12.5.1'")
        self.write("core/nvhpc/24.7.lua", f'prepend_path("PATH", "{self.work}/sdk")')
        done = self.gpujob("sites", "discover")
        self.assertIn("modules: [gcc, cuda/12.6]", done.stdout)
        self.assertIn("cuda: '12.5'\n    modules: [nvhpc/24.7]", done.stdout)
        self.assertIn("module cuda/12.7 is left out", done.stderr)

    def test_a_job_may_load_a_module_by_its_alias(self):
        self.add_modules()
        self.write("core/.modulerc.lua", 'module_alias("gpu-toolkit", "cuda/12.9")')
        for name, status in (("gpu-toolkit", 0), ("gpu-toolbox", 1)):
            self.write("s.yaml", SLURM_SITE + f"toolchains: [{{cuda: 12.4, modules: {name}}}]\n")
            self.command("bash", self.write("job.sh", self.script()), expect=status)
            self.assertEqual("does not load" in self.check_live(expect=status), status == 1)

    def test_a_stricter_limit_is_no_drift_and_outlasts_a_new_discovery(self):
        edit = "max_time: '00:45:00'  # the submit filter's\n    max_gpus: 2\n"
        self.write("s.yaml", self.discover().replace("max_time: '01:00:00'\n", edit))
        self.assertIn("agrees with the cluster", self.check_live())
        self.slurm.run("scontrol", "update", "PartitionName=cpu", "MaxTime=40")
        self.addCleanup(self.slurm.run, "scontrol", "update", "PartitionName=cpu", "MaxTime=30")
        messages = self.gpujob("sites", "discover", "--site", "s.yaml", "-o", "s.yaml").stderr
        self.assertIn("changed queues.cpu.max_time: '00:30:00' -> '00:40:00'", messages)
        self.assertIn("kept queues.gpu.max_gpus: 2", messages)
        self.assertIn(edit, (self.work / "s.yaml").read_text())

    def test_the_json_has_each_files_outcome(self):
        self.discover()
        self.write("bad.yaml", "format: 1\nname: bad\nscheduler: lsf\nqueues: [{name: a}]\n")
        report = self.gpujob_json("sites", "check", "--json", "s.yaml", "bad.yaml", expect=2)
        self.assertEqual(report["format"], 1)
        self.assertEqual([(site["site"], site["status"], site["differences"]) for site in report["sites"]],
                         [("test", "ok", None), (None, "faulty", None)])
        self.assertEqual(report["sites"][1]["problems"][0]["place"], "bad.yaml:3")
        for env, status, due in (({}, 0, ("ok", [])), ({"SLURM_CONF": "/dev/null"}, 3, ("unknown", None))):
            [site] = self.gpujob_json("sites", "check", "--live", "--json", "s.yaml", env=env, expect=status)["sites"]
            self.assertEqual((site["status"], site["differences"]), due)

    def test_a_queues_directive_is_in_the_guide_and_is_missed_by_check(self):
        self.write("s.yaml", SLURM_SITE.replace("- name: gpu\n", "- name: gpu\n    directives: [--qos=debug]\n"))
        self.assertIn("--gres=gpu:a100:1 --qos=debug`", self.gpujob("guide", "--site", "s.yaml").stdout)
        report = self.gpujob("check", "--site", "s.yaml", "-", stdin="#!/bin/bash\n#SBATCH -p gpu -G 1\n./a\n", expect=None)
        self.assertRegex(report.stdout, "warning: .* have --qos=debug, and it is missing")

    def test_a_queue_without_gpus_is_shown_without_nvcc_flags(self):
        self.write("s.yaml", SLURM_SITE + "toolchains: [{cuda: 12.4}]\n")
        with_gpus, without = self.gpujob("sites", "show", "s.yaml").stdout.split("queue cpu")
        self.assertIn("nvcc flags", with_gpus)
        self.assertNotIn("nvcc flags", without)

    def test_a_probe_learns_each_card_and_its_driver(self):
        write_program(self.work / "bin/nvidia-smi", NVIDIA_SMI)
        self.env["PATH"] = f"{self.work}/bin:{self.env['PATH']}"
        text = self.discover("--probe")
        self.assertIn("gpu: NVIDIA A100-SXM4-80GB  # seen on g2", text)
        self.assertIn("compute_mode: exclusive-process", text)
        self.assertIn("name: NVIDIA Z9\n    compute_capability: '8.9'", text)

        self.write("s.yaml", text.replace("535.104.05", "470.57.02"))
        self.assertIn("470.57.02 in the file, and 535.104.05", self.check_live("--probe", expect=1))

    def test_a_probe_that_sees_nothing_guesses_nothing(self):
        write_program(self.work / "bin/nvidia-smi", "#!/bin/sh\necho 'NVIDIA-SMI has failed'; exit 9")
        self.env["PATH"] = f"{self.work}/bin:{self.env['PATH']}"
        done = self.gpujob("sites", "discover", "--probe")
        self.assertIn("saw no GPU", done.stderr)
        self.assertEqual(done.stdout.count("# driver: not learnt"), 2)

    def test_reports_drift(self):
        self.add_modules()
        self.discover()
        (self.work / "core/cuda/11.8.0.lua").unlink()
        self.slurm.run("scontrol", "update", "PartitionName=gpu", "MaxTime=45")
        self.addCleanup(self.slurm.run, "scontrol", "update", "PartitionName=gpu", "MaxTime=60")
        report = self.check_live(expect=1)
        self.assertIn("max_time is 01:00:00 in the file, and 00:45:00 on the cluster", report)
        self.assertIn("module cuda/11.8.0 does not load", report)

    def test_asks_through_a_login_and_writes_it_down(self):
        self.env["SLURM_CONF"] = "/dev/null"
        before = self.ssh.logins()
        text = self.discover("--login", "login", "--jump", "gate1", "--jump", "gate2", "--name", "far")
        self.assertEqual(self.ssh.logins() - before, 1)
        self.assertIn("jump: [gate1, gate2]", text)
        self.assert_bench_works()
        self.assertEqual(self.gpujob("sites", "discover", "--site", "s.yaml").stdout, text)

    def test_writes_nothing_when_the_scheduler_does_not_answer(self):
        done = self.gpujob("sites", "discover", env={"SLURM_CONF": "/dev/null"}, expect=3)
        self.assertEqual(done.stdout, "")
        self.assertIn("Slurm did not answer", done.stderr)

    def test_refuses_bad_options_before_it_connects(self):
        before = self.ssh.round_trips()
        for options in (["--login=-oProxyCommand=true"], ["--login", "login:x"], ["--jump", "gate1"],
                        ["--name", "two words"]):
            self.assertEqual(self.gpujob("sites", "discover", *options, expect=2).stdout, "")
        self.assertEqual(self.ssh.round_trips(), before)


class OnPbs:
    scheduler = None

    @classmethod
    def setUpClass(cls):
        cls.stand_in = start_pbs(cls, cls.scheduler)

    def test_the_file_works_with_no_edit(self):
        text = self.discover()
        for line in (f"scheduler: {self.scheduler}", "max_time: '24:00:00'", "gpus_per_node: 3",
                     "# gpu: not learnt"):
            self.assertIn(line, text)
        self.assert_bench_works()
        self.assertIn("agrees with the cluster", self.check_live())
        self.write("s.yaml", text.replace("gpus_per_node: 3", "gpus_per_node: 4"))
        self.assertIn("is 4 in the file, and 3 on the cluster", self.check_live(expect=1))

    @stand_in_only
    def test_a_label_names_and_selects_the_card(self):
        nodes = {name: node | {"tags": ["v100" if name == "gpu02" else "t4"]}
                 for name, node in self.stand_in.defaults["nodes"].items()}
        self.stand_in.configure(nodes=nodes)
        self.addCleanup(self.stand_in.configure)
        self.discover()
        [run] = self.gpujob_json("bench", "--site", "s.yaml", "--gpu", "v100", "--suite", "host",
                                 "--json")["runs"]
        self.assertEqual(run["results"][0]["node"], "gpu02")

    @stand_in_only
    def test_a_probe_learns_each_card_and_its_driver(self):
        write_program(self.stand_in.folder / "bin/nvidia-smi", NVIDIA_SMI)
        self.assertEqual(self.discover("--probe").count("driver: '535.104.05'"), 2)


class OnTorque(OnPbs, DiscoverTest):
    scheduler = "torque"


class OnPbsPro(OnPbs, DiscoverTest):
    scheduler = "pbspro"
