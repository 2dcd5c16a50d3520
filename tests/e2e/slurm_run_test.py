"""Submitting and tracking on a real Slurm, with accounting off and on."""

import shutil

from support.harness import SLURM_SITE, wait_until
from support.template_jobs import LMOD
from support.tracking import Terminal, TrackingTest, job_script

LOST_REPLY = """"$real" "$@" >/dev/null
echo 'sbatch: error: Batch job submission failed: Socket timed out on send/recv operation' >&2
exit 1"""
# What squeue says once MinJobAge has passed.
FORGETFUL_QUEUE = "exit 0"


class Outcomes:
    """Each way for a job to end."""

    def test_bench_succeeds(self):
        run = self.gpujob_json("bench", "--site", self.site, "--suite", "host", "--name", "mine",
                               "--json")["runs"][0]
        self.assertEqual((run["state"], run["results"][0]["node"]), ("completed", "g2"))
        self.assertGreater(run["results"][0]["value"], 0)
        self.assertEqual(self.jobs_named("mine-gj"), [run["job_id"]])

    def test_a_rejection_has_the_schedulers_words(self):
        done = self.gpujob("bench", "--site", self.site, "--constraint", "nosuch", expect=1)
        self.assertIn("Invalid feature specification", done.stdout)
        self.assertEqual(self.status()["state"], "failed")

    def test_a_failure_has_its_status(self):
        run = self.submit("exit 3", expect=1)
        self.assertEqual((run["state"], run["exit_code"]), ("failed", 3))

    def test_a_time_limit_is_no_success_even_if_the_script_says_so(self):
        job = self.submit("trap 'exit 0' TERM\n" + self.holding(), "--detach")["job_id"]
        self.wait_for_log("holding")
        self.slurm.run("scontrol", "update", f"JobId={job}", "EndTime=now+1")
        self.assertEqual(self.outcome(expect=1)["state"], "timeout")

    def test_cancel_of_a_running_job(self):
        self.submit(self.holding(), "--detach")
        self.wait_for_log("holding")
        self.gpujob("cancel", "last")
        self.assertEqual(self.outcome(expect=1)["state"], "cancelled")

    def test_a_waiting_job_shows_the_reason_and_leaves_no_marker_when_cancelled(self):
        run = self.submit("true", "--detach", directives=["--hold"])
        self.assertRegex(self.gpujob("status").stdout, r"queued .* JobHeldUser")
        self.slurm.run("scancel", run["job_id"])
        self.assertEqual(self.outcome(expect=1)["state"], "cancelled")

    def test_a_job_killed_outright_has_failed(self):
        self.assertEqual(self.submit("kill -KILL $PPID; sleep 1", expect=1)["state"], "failed")

    def test_a_lost_reply_makes_one_job(self):
        self.shadow("sbatch", LOST_REPLY)
        run = self.submit("true", "--name", "lost", "--detach", expect=3)
        self.assertEqual(run["state"], "uncertain")
        run = self.outcome(expect=0)
        self.assertEqual(self.jobs_named("lost"), [run["job_id"]])


class WithAccountingTest(Outcomes, TrackingTest):
    @classmethod
    def setUpClass(cls):
        cls.start_slurm(accounting=True)

    def test_accounting_knows_a_job_that_the_queue_forgot(self):
        self.submit(self.holding(), "--detach", directives=["--exclusive"])
        self.wait_for_log("holding")
        with_id = self.submit("true", "--name", "past", "--detach")
        self.shadow("sbatch", LOST_REPLY)
        by_name = self.submit("true", "--name", "past", "--detach", expect=3)
        jobs = sorted(self.jobs_named("past"), key=int)
        self.slurm.run("scancel", *jobs)
        self.shadow("squeue", FORGETFUL_QUEUE)
        runs = self.gpujob_json("wait", with_id["id"], by_name["id"], "--json", expect=1)["runs"]
        self.assertEqual([(run["job_id"], run["state"]) for run in runs], [(job, "cancelled") for job in jobs])


class WithoutAccountingTest(Outcomes, TrackingTest):
    @classmethod
    def setUpClass(cls):
        cls.start_slurm()

    def test_a_gpu_that_is_granted_but_missing_fails_the_run(self):
        if shutil.which("nvidia-smi"):
            self.skipTest("this machine has a GPU")
        run = self.gpujob_json("bench", "--site", self.site, "--suite", "fma", "--json", expect=1)["runs"][0]
        self.assertEqual(run["state"], "failed")
        self.assertIn("granted 1 GPU", run["results"][0]["reason"])

    def test_two_entries_of_one_site_end_in_one_table(self):
        runs = self.gpujob_json("bench", "--site", f"{self.site}:a100,{self.site}:cpu", "--suite", "host",
                                "--json")["runs"]
        self.assertEqual([run["results"][0]["node"] for run in runs], ["g2", "c1"])
        self.assertEqual(runs[0]["group"], runs[1]["group"])

    def test_lmod_loads_the_toolchain_and_a_missing_module_is_named(self):
        if not LMOD.exists():
            self.skipTest("needs Lmod")
        self.write("modules/cuda/12.2.lua", 'setenv("CUDA_HOME", "/nowhere")\n')
        site = SLURM_SITE + f"module_system: {{use: [{self.work}/modules]}}\n"
        self.write("site.yaml", site + "toolchains: [{cuda: 12.2, modules: [cuda/12.2]}]\n")
        self.write("prog.cu", "")
        self.shadow("nvcc", 'echo "home=$CUDA_HOME"; exit 1')
        self.assertIn("home=/nowhere", self.gpujob("run", "--site", self.site, "prog.cu", expect=1).stderr)
        self.write("site.yaml", site + "toolchains: [{cuda: 12.4, modules: [cuda/12.4]}]\n")
        errors = self.gpujob("bench", "--site", self.site, expect=1).stderr
        self.assertIn("cuda/12.4 did not load", errors)
        self.assertIn("cuda/12.2", errors)

    def test_a_job_with_no_trace_is_lost_until_it_turns_up(self):
        run = self.submit("true", "--detach", directives=["--hold"])
        blind = self.shadow("squeue", FORGETFUL_QUEUE)
        self.assertEqual(self.outcome(expect=1, env={"GPUJOB_GRACE": "1"})["state"], "lost")
        blind.unlink()
        self.slurm.run("scontrol", "release", run["job_id"])
        wait_until(lambda: self.status()["state"] == "completed")

    def test_a_controller_that_was_never_reached_is_tried_again(self):
        down = self.shadow("sbatch", "echo 'sbatch: error: Batch job submission failed: Unable to "
                                     "contact slurm controller (connect failure)' >&2; exit 1")
        self.submit("true", "--name", "later", "--detach", expect=3)
        down.unlink()
        self.assertEqual([self.outcome(expect=0)["job_id"]], self.jobs_named("later"))

    def test_a_silent_scheduler_changes_no_state(self):
        self.submit("true", "--detach", directives=["--hold"])
        self.shadow("squeue", "echo 'slurm_load_jobs error: Unable to contact slurm controller' >&2; exit 1")
        done = self.gpujob("status", env={"GPUJOB_GRACE": "0"})
        self.assertIn("queued", done.stdout)
        self.assertIn("Unable to contact", done.stderr)
        self.gpujob("cancel", "last", expect=3)

    def test_the_users_squeue_defaults_hide_no_job(self):
        self.submit("true", "--detach", directives=["--hold"])
        done = self.gpujob("status", env={"GPUJOB_GRACE": "0", "SQUEUE_PARTITION": "gpu"})
        self.assertIn("JobHeldUser", done.stdout)

    def test_a_loop_around_status_spares_the_scheduler(self):
        self.write("site.yaml", SLURM_SITE + "min_poll_time: 10m\n")
        self.submit("true", "--detach", directives=["--hold"])
        self.shadow("squeue", f'echo >>{self.work}/calls; exec "$real" "$@"')
        for _ in range(5):
            self.gpujob("status")
        self.assertEqual((self.work / "calls").read_text(), "\n")

    def test_submit_keeps_the_scripts_name_folder_and_output_files(self):
        run = self.submit("pwd; echo oops >&2",
                          directives=["--job-name=train", "--output=o-%j.txt", "--error=e-%j.txt"])
        self.assertEqual(self.jobs_named("train"), [run["job_id"]])
        self.assertEqual((self.work / f"o-{run['job_id']}.txt").read_text(), f"{self.work}\n")
        self.assertEqual((self.work / f"e-{run['job_id']}.txt").read_text(), "oops\n")
        self.assertCountEqual(self.gpujob("logs", "last").stdout.splitlines(), [str(self.work), "oops"])

    def test_submit_stops_at_an_error_unless_forced(self):
        script = self.write("job.sh", job_script("echo fine", "--job-name=dos").replace("\n", "\r\n"))
        self.assertIn("--force", self.gpujob("submit", script, "--site", self.site, expect=2).stderr)
        self.assertEqual(self.jobs_named("dos"), [])
        self.gpujob("submit", script, "--site", self.site, "--force")
        self.assertEqual(self.gpujob("logs", "last").stdout, "fine\n")

    def test_a_signal_for_the_batch_shell_reaches_the_script(self):
        job = self.submit("trap 'echo saved; exit 0' USR1\n" + self.holding(), "--detach")["job_id"]
        self.wait_for_log("holding")
        self.slurm.run("scancel", "--batch", "--signal=USR1", job)
        self.assertEqual(self.outcome(expect=0)["state"], "completed")
        self.assertIn("saved", self.gpujob("logs", "last").stdout)

    def test_an_array_succeeds_only_if_every_member_does(self):
        self.submit('echo "member $SLURM_ARRAY_TASK_ID"', directives=["--array=0-2%1"])
        log = self.gpujob("logs", "last").stdout.splitlines()
        self.assertEqual([line for line in log if "==>" not in line], [f"member {n}" for n in range(3)])
        run = self.submit('exit $((SLURM_ARRAY_TASK_ID == 1 ? 4 : 0))', directives=["--array=0-2"], expect=1)
        self.assertEqual((run["state"], run["exit_code"]), ("failed", 4))

    def test_shell_starts_a_job_on_the_terminal(self):
        self.assertIn("terminal", self.gpujob("shell", "--site", self.site, expect=2).stderr)
        terminal = Terminal(self, "shell", "--site", self.site, "--gpu", "titanxp", "--gpus", "2")
        terminal.type('echo "on $SLURMD_NODENAME with $CUDA_VISIBLE_DEVICES"; exit\n')
        terminal.expect("on g1 with 0,1")
        self.assertEqual(terminal.wait(), 0)
