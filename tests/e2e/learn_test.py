"""The lessons, typed in a terminal by a user without root, on the practice cluster."""

import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support.harness import BUILT_IN_SITES, GPUJOB, GpujobTest, wait_until
from support.template_jobs import LMOD, NVCC, PYTHON_ENV, commands_in, needs_pytorch

BASICS, PYTHON_TRACK = range(1, 9), range(9, 15)
NOBODY = 65534
PROMPT = re.compile(r"^(?:\(practice\) )?<(\d+)>\$ ?", re.MULTILINE)
# The lessons say that these fail.
MEANT_TO_FAIL = ("./vector_add", "gpujob why broken.log", "gpujob check broken.sh")
# It also spares a requeued job its two minutes.
WAIT_FOR_JOBS = ('while [ -n "$(squeue -h)" ]; do sleep 1; for job in $(squeue -h -t PD -o %i); do '
                 "sleep 2; scontrol update job=$job starttime=now; done; done")


def processes_of(cluster):
    found = []
    for environ in Path("/proc").glob("[0-9]*/environ"):
        try:
            if f"SLURM_CONF={cluster}/".encode() in environ.read_bytes():
                found.append(int(environ.parent.name))
        except OSError:
            continue
    return found


class NewUserTest(GpujobTest):
    """Root hands its home, with a copy of the program, to an ordinary user."""

    def setUp(self):
        super().setUp()
        (self.home / "bin").mkdir()
        shutil.copy(GPUJOB, self.home / "bin/gpujob")
        (self.home / ".bashrc").write_text("PS1='<$?>$ '\n")
        (self.home / ".tmux.conf").write_text("set -g history-limit 50000\n")
        self.env = {"HOME": str(self.home), "PATH": f"{self.home}/bin:/usr/bin:/bin", "LANG": "C.UTF-8",
                    "SHELL": "/bin/bash", "SLURM_CONF": "/dev/null"}
        self.become = []
        if os.geteuid() == 0:
            subprocess.run(["chown", "-R", str(NOBODY), self.home], check=True)
            self.become = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        self.addCleanup(self.as_user, "gpujob", "learn", "--stop")

    def as_user(self, *words, **options):
        return self.command(*self.become, *words, **options)

    def cluster(self):
        return (self.home / ".local/state/gpujob/practice/cluster").resolve(strict=True)


class InATerminal(NewUserTest):
    def setUp(self):
        super().setUp()
        self.tmux("new-session", "-d", "-x", "200", "-y", "50", "bash -i")
        self.addCleanup(self.tmux, "kill-server", expect=None)
        wait_until(lambda: PROMPT.search(self.screen()))

    def tmux(self, *words, **options):
        return self.as_user("tmux", "-S", self.home / "tmux.socket", *words, **options).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-")

    def type(self, line, status=0):
        """Types a line, waits for the next prompt, and gives what came between."""
        before = len(PROMPT.findall(self.screen()))
        self.tmux("send-keys", "-l", line + "\n")
        try:
            wait_until(lambda: len(PROMPT.findall(self.screen())) > before, seconds=300)
        except AssertionError:
            self.fail(f"no prompt came back:\n{self.screen()[-2000:]}")
        *_, output, last_status, _ = PROMPT.split(self.screen())
        if status is not None:
            self.assertEqual(int(last_status), status, output)
        if os.environ.get("SHOW_TERMINAL"):
            print("$", output, end="")
        return output.partition("\n")[2]

    def take(self, number):
        *steps, check = commands_in(self.type(f"gpujob learn {number}"))
        self.assertIn("is not done yet", self.type(check, status=1))
        for step in steps:
            self.type(step, status=None if step in MEANT_TO_FAIL else 0)
            if step.startswith("sbatch"):
                self.type(WAIT_FOR_JOBS)
        passed = self.type(check)
        self.assertIn(f"Lesson {number} is done", passed)
        return passed

    @needs_pytorch
    def test_the_python_track(self):
        self.type(f"export PATH={PYTHON_ENV}/bin:$PATH VIRTUAL_ENV_DISABLE_PROMPT=1")
        self.type("gpujob learn --practice")
        self.assertIn("Lesson 9 of 14", self.type("gpujob learn python"))
        for number in PYTHON_TRACK:
            self.assertIn(f"gpujob learn {number + 1 if number < 14 else 1}", self.take(number))
        progress = json.loads(self.type("gpujob learn --json"))
        self.assertEqual([lesson["number"] for lesson in progress["lessons"] if lesson["done"]], list(PYTHON_TRACK))

    @unittest.skipUnless(NVCC, "there is no nvcc")
    def test_the_basics(self):
        self.assertIn("The practice cluster is up", self.type("gpujob learn --practice"))
        cluster = self.cluster()
        for number in BASICS:
            self.assertEqual(commands_in(self.type("gpujob learn")), [f"gpujob learn {number}"])
            passed = self.take(number)
        self.assertIn("and with it the track", passed)
        self.assertIn("has stopped", self.type("exit"))
        self.assertEqual(processes_of(cluster), [])
        self.assertFalse(cluster.exists())

    def test_closing_the_terminal_stops_the_cluster_and_its_jobs(self):
        self.type("gpujob learn --practice")
        cluster = self.cluster()
        self.type("sbatch --wrap 'touch started; sleep 600'")
        wait_until((self.work / "started").exists)
        self.tmux("kill-server")
        wait_until(lambda: not cluster.exists() and not processes_of(cluster))


class WithoutATerminal(NewUserTest):
    def test_it_listens_on_loopback_only_and_keeps_progress_across_a_restart(self):
        started = self.as_user("bash", "-ec", 'eval "$(gpujob learn --practice)"; gpujob learn 1; '
                               "sinfo >~/gpujob-lessons/practice/1-nodes/queues.txt; gpujob learn --check")
        if not shutil.which("nvidia-smi"):
            self.assertIn("its GPUs are stand-ins", started.stderr)
        daemons = processes_of(self.cluster())
        sockets = [line.split()[3] for line in self.as_user("ss", "-Hltnp").stdout.splitlines()
                   if any(f"pid={pid}," in line for pid in daemons)]
        self.assertGreaterEqual(len(sockets), 3)
        self.assertEqual([address for address in sockets if not address.startswith("127.")], [])

        self.assertIn("has stopped", self.as_user("gpujob", "learn", "--stop").stderr)
        self.assertEqual([pid for pid in daemons if Path(f"/proc/{pid}/fd/1").exists()], [])
        self.assertIn("Lesson 2 of 8", self.as_user("gpujob", "learn", "next", "--practice").stdout)
        self.assertNotIn("done", self.as_user("gpujob", "learn", "--reset", "--practice").stdout)

    @unittest.skipUnless(NVCC and LMOD.exists() and os.geteuid() == 0, "needs nvcc, Lmod and root")
    def test_it_takes_the_module_system_that_works_and_not_one_that_was_removed(self):
        self.write("profile.d/lmod.sh", ". /gone/lmod/init/profile\n")
        self.write("profile.d/modules.sh", f". {LMOD}/init/bash\n")
        if self.command("unshare", "--mount", "true", expect=None).returncode != 0:
            self.skipTest("may not mount")
        done = self.command(
            "unshare", "--mount", "sh", "-c", 'mount --bind profile.d /etc/profile.d && cd && exec "$@"', "sh",
            *self.become, "bash", "-c", 'eval "$(gpujob learn --practice)"; gpujob script -o job.sh -- nvcc --version '
            "&& sbatch --wait -o log job.sh; cat job.sh log")
        self.assertRegex(done.stdout, r"(?s)module load cuda/\S+ \|\| exit.*Cuda compilation tools")

    def test_missing_packages_are_named(self):
        tools = self.home / "tools"
        tools.mkdir()
        for name in ("bash", "dirname", "readlink"):
            (tools / name).symlink_to(shutil.which(name))
        done = self.as_user("env", f"PATH={tools}", self.home / "bin/gpujob", "learn", "--practice", expect=2)
        self.assertIn("slurm-wlm and munge", done.stderr)


class OnOtherSites(GpujobTest):
    def test_each_lesson_reads_for_each_site_and_its_gpujob_lines_work(self):
        for site in BUILT_IN_SITES:
            self.write(f"../.config/gpujob/sites/{site}.yaml", f"extends: {site}\naccount: p\n")
            for number in (*BASICS, *PYTHON_TRACK):
                with self.subTest(site=site, lesson=number):
                    steps = commands_in(self.gpujob("learn", number, "--site", site).stdout)
                    self.assertRegex(steps[-1], f"^gpujob learn {number} --check")
                    # Only those that submit nothing and reach no other machine.
                    safe = [step for step in steps if re.match(
                        r"cd |sed |gpujob (script|flags|sites show|check mended)", step)]
                    self.command("bash", "-ec", "\n".join([f'gpujob() {{ {GPUJOB} "$@"; }}', *safe]))
                    if number == 7:
                        broken = self.home / f"gpujob-lessons/{site}/7-mend/broken.sh"
                        self.assertIn("arch=sm_", self.gpujob("check", broken, "--site", site, expect=1).stdout)

    def test_a_lesson_speaks_the_sites_language(self):
        self.assertIn("$ module add library/cuda/10.2", self.gpujob("learn", "modules", "--site", "lumc").stdout)
        self.assertIn("$ qsub job.sh", self.gpujob("learn", "3", "--site", "thorny").stdout)
        self.assertIn("account: YOUR_PROJECT", self.gpujob("learn", "1", "--site", "polaris").stdout)

    def test_a_wrong_outcome_does_not_pass_and_the_users_edits_stay(self):
        folder = self.home / "gpujob-lessons/lumc/5-compile"
        self.gpujob("learn", "5", "--site", "lumc")
        (folder / "vector_add.cu").write_text("mine")
        (folder / "slurm-7.out").write_text("GPU: TITAN Xp, compute capability 6.1\nCUDA error\n")
        self.gpujob("learn", "5", "--site", "lumc")
        self.assertEqual((folder / "vector_add.cu").read_text(), "mine")
        self.assertIn('slurm-7.out does not say "PASSED"',
                      self.gpujob("learn", "5", "--site", "lumc", "--check", expect=1).stderr)

    def test_a_job_that_was_given_the_second_gpu_passes_and_one_with_none_does_not(self):
        site = self.write("../.config/gpujob/sites/practice.yaml", "extends: lumc\nname: practice\n").stem
        self.gpujob("learn", "see-gpu", "--site", site)
        folder = self.home / "gpujob-lessons/practice/4-see-gpu"
        (folder / "recorded.txt").write_text("ref:h100")
        for given, status in (("(unset)", 1), ("1", 0)):
            (folder / "slurm-7.out").write_text(f"Running on g1 with CUDA_VISIBLE_DEVICES={given}\n")
            self.gpujob("learn", "see-gpu", "--site", site, "--check", expect=status)

    def test_staff_add_lessons_as_files_however_they_were_saved(self):
        self.env["GPUJOB_SITES"] = str(self.work / "staff")
        text = ("---\ntitle: Our disks\nfiles: [quota.sh]\nchecks: [{files: out.txt, has: [GB]}]\n---\n"
                "Scratch on {{site}} is not backed up.\n\n{{> check}}\n")
        self.write("staff/lessons/quota.sh", "echo 5 GB\n")
        self.write("staff/lessons/1-Disks.md", b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        self.write("staff/lessons/2-broken.md", "---\ntitel: x\n---\ntext\n")
        self.write("staff/lessons/modules.md", text.replace("Our disks", "Our modules"))
        done = self.gpujob("learn", "disks", "--site", "lumc")
        self.assertRegex(done.stdout, "(?s)Lesson 15 of 15: Our disks.*Scratch on lumc")
        self.assertRegex(done.stderr, r"2-broken.md:2: .*\n.*did you mean title")
        self.gpujob("learn", "disks", "--site", "lumc", "--check", expect=1)
        self.command("bash", "-c", "cd ~/gpujob-lessons/lumc/1-disks && bash quota.sh >out.txt")
        progress = self.gpujob_json("learn", "disks", "--site", "lumc", "--check", "--json")
        self.assertEqual((progress["format"], progress["site"], progress["next"]), (1, "lumc", 1))
        self.assertEqual(progress["lessons"][1]["title"], "Our modules")
        self.assertEqual([lesson for lesson in progress["lessons"] if lesson["done"]],
                         [{"number": 15, "name": "disks", "title": "Our disks", "track": "site", "done": True}])

    def test_bad_requests_get_the_fix(self):
        self.assertIn("did you mean modules?", self.gpujob("learn", "module", expect=2).stderr)
        self.assertIn("learn --practice", self.gpujob("learn", "--site", "practice", expect=2).stderr)
