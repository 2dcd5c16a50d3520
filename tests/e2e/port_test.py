"""`gpujob port`: what it writes, what it leaves, and that the new job does what the old one did."""

import itertools
import random
import re

from servers.pbs_cluster import site_file, start_pbs
from support.harness import GPUJOB, ROOT, SLURM_SITE, GpujobTest, wait_until

MARK = "# NOT PORTED: "
PREFIX = {"slurm": "#SBATCH", "torque": "#PBS", "pbspro": "#PBS"}
ONE_GPU = {"slurm": "--gres=gpu:1", "torque": "-l nodes=1:gpus=1", "pbspro": "-l select=1:ngpus=1"}


class PortTest(GpujobTest):
    def setUp(self):
        super().setUp()
        for scheduler in PREFIX:
            self.write(f".sites/{scheduler}.yaml", site_file(scheduler, scheduler))
        self.env["GPUJOB_SITES"] = str(self.work / ".sites")

    def port(self, text, old, new, expect=0):
        self.write("old.sh", text)
        return self.gpujob_json("port", "old.sh", *(["--from", old] if old else []), "--site", new,
                                "--json", expect=expect)

    def job(self, old, new, *directives, body="cd /tmp", expect=0, prefix=None):
        lines = ["#!/bin/bash", *(f"{prefix or PREFIX[old]} {text}" for text in directives), body, ""]
        return self.port("\n".join(lines), old, new, expect)

    def assert_has(self, ported, *lines):
        have = [re.sub(r"^#(SBATCH|PBS) ", "", line) for line in ported["script"].splitlines()]
        self.assertEqual([line for line in lines if line not in have], [], ported["script"])

    def assert_told(self, ported, pattern):
        self.assertRegex("\n".join(note["message"] for note in ported["fixed"]), pattern)

    def assert_marked(self, ported, pattern):
        [finding] = ported["findings"]
        self.assertRegex(finding["message"], pattern)
        self.assertIn(MARK + finding["message"] + "\n", ported["script"])


class Directives(PortTest):
    def test_the_same_wishes_in_every_direction(self):
        forms = {
            "slurm": ["--job-name=fit", "--account=lab", "--time=02:00:00", "--array=1-9%2", "--hold",
                      "--mail-user=a@b.org", "--mail-type=END,FAIL", "--requeue", "--begin=16:30",
                      "--dependency=afterok:12", "--export=ALL,N=4", "--output=log-%a", "--exclusive"],
            "torque": ["-N fit", "-A lab", "-l walltime=02:00:00", "-t 1-9%2", "-h", "-M a@b.org",
                       "-m ea", "-r y", "-a 1630", "-W depend=afterok:12", "-V", "-v N=4", "-o log",
                       "-j oe", "-n"],
            "pbspro": ["-N fit", "-A lab", "-l walltime=02:00:00", "-J 1-9%2", "-h", "-M a@b.org",
                       "-m ea", "-r y", "-a 1630", "-W depend=afterok:12", "-V", "-v N=4",
                       "-o log-^array_index^", "-j oe", "-l place=scatter:excl"]}
        for old, new in itertools.product(forms, forms):
            with self.subTest(old=old, new=new):
                self.assert_has(self.job(old, new, ONE_GPU[old], *forms[old]), *forms[new])

    def test_resources_that_many_sites_define_are_translated_where_the_new_site_meets_them(self):
        ported = self.job("pbspro", "slurm", "-W group_list=lab",
                          "-l select=1:ngpus=1:scratch_local=10gb:gpu_cap=cuda75:cl_adan=True",
                          body="cd $SCRATCHDIR")
        self.assert_has(ported, "--account=lab", "--tmp=10G", "cd $JOB_DISK", "JOB_DISK=$(mktemp -d) && export JOB_DISK")
        self.assert_told(self.job("pbspro", "grace", "-l select=1:ngpus=1:gpu_mem=20gb"), "has at least that")
        for demand in ("gpu_cap=cuda90", "gpu_cap=^cuda80", "gpu_mem=200gb"):
            self.assert_marked(self.job("pbspro", "grace", f"-l select=1:ngpus=1:{demand}", expect=1), re.escape(demand))
        self.assert_marked(self.job("pbspro", "slurm", "-A lab", "-W group_list=other", expect=1), "group_list")
        self.assert_has(self.job("pbspro", "slurm", ONE_GPU["pbspro"], body="cd $SCRATCH"), "cd $SCRATCH")

    def test_the_same_size_in_every_direction(self):
        forms = {"slurm": ["--nodes=2", "--ntasks-per-node=4", "--cpus-per-task=1", "--gres=gpu:2", "--mem=8G"],
                 "torque": ["-l nodes=2:ppn=4:gpus=2", "-l mem=16gb"],
                 "pbspro": ["-l select=2:ncpus=4:mpiprocs=4:ngpus=2:mem=8gb", "-l place=scatter"]}
        for old, new in itertools.product(forms, forms):
            with self.subTest(old=old, new=new):
                self.assert_has(self.job(old, new, *forms[old]), *forms[new])

    def test_totals_and_shares_become_amounts_on_each_node(self):
        for old, directives, chunk in [
                ("slurm", ["--gpus=4", "--gpus-per-node=2"], "2:ncpus=1:mpiprocs=1:ngpus=2"),
                ("slurm", ["-n 4", "--gpus=4", "-c 2", "--mem-per-cpu=1G"], "2:ncpus=4:mpiprocs=2:ngpus=2:mem=4gb"),
                ("slurm", ["-G 2", "--cpus-per-gpu=3", "--mem-per-gpu=2G"], "1:ncpus=6:mpiprocs=1:ngpus=2:mem=4gb"),
                ("torque", ["-l nodes=1:ppn=4:gpus=1,pmem=1gb"], "1:ncpus=4:mpiprocs=4:ngpus=1:mem=4gb"),
                ("pbspro", ["-l ncpus=16,ngpus=4,mem=8gb"], "2:ncpus=8:mpiprocs=8:ngpus=2:mem=4gb"),
                ("pbspro", ["-l select=2:ncpus=2:ngpus=1:mem=1gb,place=pack"], "1:ncpus=4:mpiprocs=2:ngpus=2:mem=2gb")]:
            with self.subTest(directives):
                self.assert_has(self.job(old, "pbspro", *directives), "-l select=" + chunk)

    def test_cores_are_tasks_only_where_mpi_counts_them(self):
        request = "-l nodes=1:ppn=8:gpus=1"
        self.assert_has(self.job("torque", "slurm", request, body="python train.py"),
                        "--ntasks-per-node=1", "--cpus-per-task=8")
        self.assert_has(self.job("torque", "slurm", request, body="mpirun ./a"),
                        "--ntasks-per-node=8", "--cpus-per-task=1")

    def test_what_has_no_translation_is_marked_in_its_place(self):
        for old, new, directive, message in [
                ("torque", "slurm", "-l feature=intel16", "feature=intel16: nothing like it is known of slurm"),
                ("torque", "slurm", "-W depend=beforeok:4", "no translation for Slurm"),
                ("torque", "slurm", "-o $HOME/log", "write the path in full"),
                ("torque", "slurm", "-l walltime=soon", "invalid value for walltime"),
                ("torque", "pbspro", "-t 1,5,9", "one range"),
                ("pbspro", "slurm", "-l select=1:ngpus=1+1:ngpus=2", "its parts differ"),
                ("slurm", "torque", "--signal=B:USR1@60", "no translation for Torque"),
                ("slurm", "torque", "--dependency=singleton", "no translation for Torque"),
                ("slurm", "pbspro", "--mem=0", "give a figure"),
                ("slurm", "pbspro", "--nodes=1-4", "the least of these"),
                ("slurm", "pbspro", "-n 2 --gpus-per-task=1", "each task had GPUs of its own"),
                ("slurm", "psmn", "--reservation=course", "nothing like it is known of psmn")]:
            with self.subTest(directive):
                ported = self.job(old, new, directive, body="# the end of the header", expect=1)
                self.assert_marked(ported, message)
                self.assertEqual(ported["findings"][0]["line"], 2)
                self.assertLess(ported["script"].index(MARK), ported["script"].index("# the end"))

    def test_a_job_over_the_limits_keeps_its_size_and_is_marked(self):
        ported = self.job("torque", "slurm", "-l nodes=1:gpus=1,walltime=99:00:00", expect=1)
        self.assert_marked(ported, "allows at most")
        self.assert_has(ported, "--time=99:00:00")

    def test_a_time_limit_is_not_invented(self):
        ported = self.job("torque", "slurm", ONE_GPU["torque"])
        self.assertNotIn("--time", ported["script"])
        self.assert_told(ported, "default applies")

    def test_a_comment_does_not_become_a_directive(self):
        ported = self.job("torque", "slurm", "-N a", body="#SBATCH --time=1\ncd /tmp\n#PBS -q late", expect=1)
        self.assert_marked(ported, "it was a comment")
        self.assert_has(ported, "--ignore-pbs", "-q late")
        self.assertNotIn("\n#SBATCH --time", ported["script"])

    def test_directives_stay_above_a_line_that_ends_them_for_sbatch(self):
        ported = self.port(": no command\n#PBS -l nodes=1:gpus=1 \\\n -N a # why\ncd /tmp\n", None, "slurm")
        header = ported["script"].partition(": no command")[0]
        self.assertRegex(header, r"(?s)^#!/bin/bash\n.*--job-name=a # why.*--gres=gpu:1")


class Sites(PortTest):
    def test_a_sites_own_ways_are_left_behind_and_the_new_ones_added(self):
        ported = self.job("polaris", "gadi", "-l select=2:system=polaris", "-l filesystems=home:eagle",
                          "-q debug", "-A ab12", "-l walltime=0:30:00", prefix="#PBS")
        self.assert_has(ported, "-P ab12", "-l ngpus=8", "-l storage=gdata/ab12+scratch/ab12")
        self.assertNotRegex(ported["script"], "polaris|filesystems")
        self.assert_told(ported, "filesystems=home:eagle is what polaris asks")

    def test_under_one_scheduler_only_what_belongs_to_the_site_changes(self):
        kept = ["-N 1", "-c 2   # cores", "-t 900", "-J 'a b'", "--signal=B:USR1@60", "-o %x.%N", "--mem 4000"]
        ported = self.job("slurm", "thorny-slurm", "-p batch", "--gres=gpu:2", *kept,
                          body="srun -l ./a $SLURM_PROCID")
        self.assert_has(ported, "--partition=comm_gpu_week", "--gpus=2", "srun -l ./a $SLURM_PROCID", *kept)

    def test_the_card_is_kept_where_the_site_has_it(self):
        for card, site, line in [("a100", "grace", "--gres=gpu:a100:1"), ("t4", "grace", "--gres=gpu:t4:1"),
                                 ("k80", "grace:t4", "--gres=gpu:t4:1")]:
            ported = self.job("torque", site, f"-l nodes=1:gpus=1:{card},walltime=1:00:00")
            self.assert_has(ported, line)
        self.assert_told(ported, "asked for the .*K80, and gets the .*T4")

    def test_an_account_that_is_needed_is_asked_for(self):
        self.assert_marked(self.job("slurm", "casper", "--gres=gpu:1", expect=1), "needs an account")

    def test_the_toolkit_and_the_architecture_follow_the_card(self):
        ported = self.job("slurm", "casper:h100", "-A p", "--gres=gpu:1", body=(
            "module load cuda/11.8 fftw # cuda/11.8\n"
            "nvcc -gencode arch=compute_60,code=sm_60 -O3 -gencode=arch=compute_70,code=sm_70 a.cu\n"
            "nvcc -arch=native b.cu"))
        self.assert_has(ported, "module load ncarenv/23.10 cuda/11.8.0 fftw # cuda/11.8",
                        "nvcc -arch=sm_90 -O3 a.cu", "nvcc -arch=native b.cu")

    def test_a_toolkit_or_an_architecture_that_is_out_of_reach_is_marked(self):
        for body, message in [("A=sm_60\nnvcc -arch=$A a.cu", "needs -arch=sm_90"),
                              ("V=11.2\nmodule load cuda/$V", "in the place of cuda/11.2"),
                              ("export TORCH_CUDA_ARCH_LIST=6.0", "cannot run on the H100")]:
            with self.subTest(body):
                self.assert_marked(self.job("slurm", "casper:h100", "-A p", "-G 1", body=body, expect=1), message)


class Commands(PortTest):
    def test_the_old_schedulers_programs_are_marked_where_they_run(self):
        ported = self.job("torque", "slurm", "-N a", body='cd /\necho "see qstat"\nx=$(qsub next.sh)', expect=1)
        self.assert_marked(ported, "qsub is Torque's command")
        self.assert_has(self.job("slurm", "torque", "-n 1", body="srun ./a"), "./a")
        self.assert_marked(self.job("slurm", "torque", "-n 2", body="srun ./a", expect=1), "srun is Slurm's")

    def test_a_launcher_that_would_start_more_ranks_is_marked(self):
        self.assert_marked(self.job("slurm", "torque", "-n 2", "-c 4", body="mpirun ./a", expect=1),
                           "8 ranks on each node, and not 2")

    def test_a_mark_never_stands_inside_a_command(self):
        body = "cd /\ncat <<E \\\n  >out\n$PBS_MOMPORT\nE"
        ported = self.job("torque", "slurm", "-N a", body=body, expect=1)
        self.assertIn(f"under Slurm\n{body[5:]}\n", ported["script"])

    def test_a_variable_that_the_script_sets_is_its_own(self):
        body = "cd /\nPBS_NP=3\nPBS_MINE=1\necho PBS_JOBID $PBS_NP $PBS_MINE"
        self.assertIn(f"--cpus-per-task=1\n{body}\n", self.job("torque", "slurm", "-N a", body=body)["script"])

    def test_another_language_gets_new_names_and_no_line_of_bash(self):
        ported = self.port("#!/usr/bin/env python3\n#PBS -t 1-2\nimport os\nos.environ['PBS_ARRAYID']\n", None, "slurm", 1)
        self.assert_has(ported, "os.environ['SLURM_ARRAY_TASK_ID']")
        self.assert_marked(ported, "do in python3 what this does: cd")


class Files(PortTest):
    SCRIPT = "#!/bin/bash\n#PBS -N a # é\n#PBS -l nodes=1:gpus=1\ncd $PBS_O_WORKDIR\n"

    def test_a_script_saved_on_windows_gives_the_same(self):
        clean = self.port(self.SCRIPT, None, "slurm")["script"]
        for encoding in ("utf-8-sig", "utf-16"):
            saved = self.SCRIPT.replace("\n", "\r\n").encode(encoding)
            self.assertEqual(self.port(saved, None, "slurm")["script"], clean)

    def test_it_reads_stdin_and_writes_over_the_script_itself(self):
        printed = self.gpujob("port", "-", "--site", "slurm", stdin=self.SCRIPT).stdout
        path = self.write("job.sh", self.SCRIPT)
        self.assertEqual(self.gpujob("port", path, "--site", "slurm", "-o", path).stdout, "")
        self.assertEqual(path.read_text(), printed)

    def test_bad_input_is_refused_with_its_fix_and_writes_nothing(self):
        for text, options, message in [(self.SCRIPT, ["--site", "local"], "name a cluster with --site"),
                                       (self.SCRIPT, ["--site", "torque", "--from", "slurm"], "no #SBATCH line"),
                                       ("ls\n#PBS -N a\n", ["--site", "slurm"], "job.sh: .*no directives"),
                                       ("", ["--site", "slurm"], "no directives"),
                                       ("#PBS -N a\n\0", ["--site", "slurm"], "NUL|binary")]:
            self.write("job.sh", text)
            self.assertRegex(self.gpujob("port", "job.sh", "-o", "new.sh", *options, expect=2).stderr, message)
            self.assertFalse((self.work / "new.sh").exists())

    def test_the_manual_shows_what_it_prints(self):
        block = (ROOT / "docs/port.md").read_text().split("```")[1]
        (_, old), (command, said), (_, new) = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
        self.write("heat.pbs", old)
        self.assertEqual(self.command(GPUJOB, *command.split()[1:]).stderr, said)
        self.assertEqual((self.work / "heat.sh").read_text(), new)
        self.gpujob("check", "heat.sh", "--site", "thorny-slurm")

    def test_all_else_stays_byte_for_byte(self):
        """Each piece is written for both schedulers, so the expected body is known without the product."""
        names = {"slurm": "SLURM_SUBMIT_DIR", "torque": "PBS_O_WORKDIR", "pbspro": "PBS_O_WORKDIR"}
        pieces = ["", " \t", "# $@ and ${@}", "ls $%  # $@", "a=${%:-x}/b\t", "echo '#' \"$%\" \\\n  \"a # $%\"",
                  "cat <<E\n  # $%\n\t\nE", "x=$(pwd # $@\n)", "echo a#$% ${#%}", "MY_@=$MY_@", "echo \udcff\x1b é",
                  "f() { : \"$%\"; }", "case $% in\n*) ;;\nesac", "echo @ is $%", "s='one\n\ntwo'"]
        for seed in range(60):
            draw = random.Random(seed)
            old, new = draw.choice(list(PREFIX)), draw.choice(list(PREFIX))
            comments = [f"#{draw.choice(['', ' ', '#'])}{word} $@ " for word in draw.sample(["é", "note", "-q x"], 2)]
            body = "\n".join(["cd /", *draw.choices(pieces, k=12), "true"]) + draw.choice(["", "\n"])
            header = "\n".join(["#!/bin/bash -e ", comments[0], f"{PREFIX[old]} {ONE_GPU[old]}", comments[1], ""])
            before, expected = ((header + body).replace("@", names[old]).replace("%", names[each]) for each in (old, new))
            self.write("old.sh", before.encode(errors="surrogateescape"))
            self.gpujob("port", "old.sh", "--from", old, "--site", new, "-o", "new.sh")
            written = (self.work / "new.sh").read_bytes().decode(errors="surrogateescape")
            with self.subTest(seed=seed):
                self.assertEqual(*(re.sub(r"(?m)^#(PBS|SBATCH) .*\n", "", text) for text in (written, expected)))


class SameJob(PortTest):
    """The old script and the new one both run, each by its own scheduler's plain command."""

    @classmethod
    def setUpClass(cls):
        cls.start_slurm()
        start_pbs(cls, "torque")

    def output_of(self, submit, script, *logs):
        self.command(submit, script)
        paths = [self.work / log for log in logs]
        wait_until(lambda: all(path.exists() and path.read_text().endswith("end\n") for path in paths))
        texts = [path.read_text() for path in paths]
        for path in paths:
            path.unlink()
        return texts

    def test_a_torque_job_does_the_same_under_slurm(self):
        self.write("site.yaml", SLURM_SITE)
        self.write("old.sh", """#!/bin/bash
#PBS -N fit -l nodes=1:ppn=2:gpus=2,walltime=0:05:00
#PBS -t 3-4 -j oe -o fit.log -v WORD=given
[[ $PWD -ef $HOME ]] && echo at home
cd "$PBS_O_WORKDIR" && ls old.sh
echo "$WORD $((PBS_ARRAYID * 2)) $PBS_NUM_PPN ${PBS_JOBID:+id}"
echo "$(wc -l <"$PBS_NODEFILE") slots on $(sort -u "$PBS_NODEFILE" | wc -l), $(grep -c -- -gpu "$PBS_GPUFILE") GPUs"
echo end
""")
        self.gpujob("port", "old.sh", "--site", "site.yaml", "-o", "new.sh")
        expected = [f"at home\nold.sh\ngiven {n} 2 id\n2 slots on 1, 2 GPUs\nend\n" for n in (6, 8)]
        for submit, script in (("qsub", "old.sh"), ("sbatch", "new.sh")):
            self.assertEqual(self.output_of(submit, script, "fit.log-3", "fit.log-4"), expected)

    def test_a_slurm_job_does_the_same_under_torque(self):
        self.write("old.sh", """#!/bin/bash
#SBATCH -J fit -p gpu -N 2 --ntasks-per-node=1 -c 2 --gpus-per-node=2 -t 5 -o fit.log
ls old.sh
echo "$SLURM_JOB_NAME $SLURM_NTASKS $SLURM_CPUS_PER_TASK $SLURM_GPUS_PER_NODE $((SLURM_JOB_ID * 0)) $FROM_SHELL"
scontrol show hostnames "$SLURM_JOB_NODELIST" | wc -l
echo end
""")
        self.env["FROM_SHELL"] = "inherited"
        self.gpujob("port", "old.sh", "--site", "torque", "-o", "new.sh")
        for submit, script in (("sbatch", "old.sh"), ("qsub", "new.sh")):
            self.assertEqual(self.output_of(submit, script, "fit.log"), ["old.sh\nfit 2 2 2 0 inherited\n2\nend\n"])
