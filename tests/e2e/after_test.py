"""`submit` and `run` with --after and --directive, on a real Slurm and on Torque and PBS Pro."""

import signal

from servers.pbs_cluster import WithPbs, stand_in_only
from support.harness import wait_until
from support.tracking import RemoteSlurmTest, TrackingTest, job_script


class OnAnyScheduler:
    array = index = hold = submit_program = name_directive = own_dependency = has_ended = None

    def start(self, body, *options, expect=0):
        """The run of a script with this body."""
        self.write("job.sh", f'#!/bin/bash\n# gpujob: ignore no-queue\ncd "{self.work}"\n{body}\n')
        runs = self.gpujob_json("submit", "job.sh", "--detach", "--json", "--no-usage", *options,
                                expect=expect)["runs"]
        return runs[0]

    def refused(self, *options, expect=1):
        before = set(self.runs.glob("*"))
        self.write("job.sh", "#!/bin/bash\ntrue\n")
        said = self.gpujob("submit", "job.sh", *options, expect=expect).stderr
        self.assertEqual(set(self.runs.glob("*")), before)
        return said

    def test_a_job_waits_for_a_run_and_for_a_job(self):
        first = self.start(self.holding() + "touch first")
        second = self.start(self.holding() + "touch second")
        child = self.start("ls first second", "--after", first["id"], "--after", second["job_id"])
        wait_until(lambda: self.status(child["id"])["reason"] in ("Dependency", "waiting for another job"))
        self.release()
        self.assertEqual(self.outcome(0, child["id"])["state"], "completed")

    def test_a_failure_ends_the_whole_chain(self):
        parent = self.start(self.holding() + "exit 3")
        self.start("touch ran", "--after", "last")
        last = self.start("touch ran", "--after", "last")
        self.release()
        ended = self.outcome(1, last["id"])
        self.assertEqual(ended["state"], "cancelled")
        self.assertRegex(ended["reason"], "that it waited for did not complete|result of dependency")
        self.assertFalse((self.work / "ran").exists())
        self.assertIn("exit status 3), so nothing was submitted", self.refused("--after", parent["id"]))
        self.assertIn("has not completed and will not", self.refused("--after", parent["job_id"]))

    def test_a_parent_that_is_cancelled_before_its_start_lets_nothing_run(self):
        parent = self.start("true", "--directive", self.hold)
        child = self.start("touch ran", "--after", "last")
        self.gpujob("cancel", parent["id"])
        self.assertEqual(self.outcome(1, child["id"])["state"], "cancelled")
        self.assertFalse((self.work / "ran").exists())

    def test_a_parent_that_has_completed_is_no_obstacle(self):
        parent = self.start("true")
        self.outcome(0, parent["id"])
        child = self.start("true", "--after", parent["id"], "--after", parent["job_id"])
        self.assertEqual(self.outcome(0, child["id"])["state"], "completed")

    def test_a_job_waits_for_all_members_of_an_array(self):
        self.start(self.holding() + f"touch member${self.index}", "--directive", self.array)
        child = self.start("ls member1 member2", "--after", "last")
        self.release()
        self.assertEqual(self.outcome(0, child["id"])["state"], "completed")

    def test_one_failed_member_keeps_the_job_from_running(self):
        self.start(self.holding() + f"exit $(({self.index} - 1))", "--directive", self.array)
        child = self.start("true", "--after", "last")
        self.release()
        self.assertEqual(self.outcome(1, child["id"])["state"], "cancelled")

    def test_a_job_waits_for_one_member_where_the_scheduler_can(self):
        array = self.start(self.holding() + f"exit $((2 - {self.index}))", "--directive", self.array)["job_id"]
        member = array.replace("[]", "[2]") if "[]" in array else array + "_2"
        if self.array.startswith("-J"):
            self.assertIn("wait for the whole array", self.refused("--after", member, expect=2))
            return
        child = self.start("true", "--after", member)
        self.release()
        self.assertEqual(self.outcome(0, child["id"])["state"], "completed")

    def test_the_jobs_own_dependency_still_holds(self):
        own = self.start(self.holding() + "exit 1")
        parent = self.start(self.holding())
        child = self.start("true", "--after", parent["id"], "--directive", self.own_dependency + own["job_id"])
        self.release()
        self.assertEqual(self.outcome(1, child["id"])["state"], "cancelled")

    def test_a_job_that_the_scheduler_does_not_know_is_not_taken_for_completed(self):
        self.assertIn("if you know that it has completed", self.refused("--after", "987654", expect=2))

    def end_parent_during_next_submission(self, status):
        parent = self.start(self.holding() + f"exit {status}")
        self.shadow(self.submit_program, f'touch "{self.work}/release"\n'
                    f'until {self.has_ended.format(parent["job_id"])}; do sleep 0.1; done\n'
                    f'PATH=${{PATH#*:}}\nexec {self.submit_program} "$@"')

    def test_a_parent_may_complete_while_the_job_is_on_its_way(self):
        self.end_parent_during_next_submission(0)
        child = self.start("true", "--after", "last")
        self.assertEqual(self.outcome(0, child["id"])["state"], "completed")

    def test_a_parent_that_fails_while_the_job_is_on_its_way_leaves_no_job_waiting(self):
        self.end_parent_during_next_submission(1)
        self.assertIn("does not start", self.gpujob("submit", "job.sh", "--after", "last", expect=1).stderr)
        self.assertIn(self.status()["state"], ("cancelled", "failed"))

    def test_a_directive_outranks_the_scripts_own_and_moves_no_line(self):
        prefix, option, variable = self.name_directive
        self.write("job.sh", f'#!/bin/bash\n{prefix} {option}old\n\necho "${variable} at $LINENO"\n')
        self.gpujob("submit", "job.sh", "--directive", f"{prefix} {option}new")
        self.assertIn("new at 4", self.gpujob("logs", "last").stdout)


class OnSlurm(OnAnyScheduler, TrackingTest):
    array, index, hold = "--array=1-2", "SLURM_ARRAY_TASK_ID", "--hold"
    submit_program, own_dependency = "sbatch", "--dependency=afterok:"
    name_directive = "#SBATCH", "--job-name=", "SLURM_JOB_NAME"
    has_ended = "squeue -h -t CD,F -j {} | grep -q ."

    @classmethod
    def setUpClass(cls):
        cls.start_slurm()

    def setUp(self):
        super().setUp()
        self.env["GPUJOB_SITE"] = str(self.site)

    def test_run_waits_too(self):
        self.fake_nvcc(f'ls "{self.work}/first"')
        self.start(self.holding() + "touch first")
        self.gpujob("run", "prog.cu", "--after", "last", "--detach", "--directive=--comment=two")
        shown = self.slurm.run("scontrol", "show", "job", self.status()["job_id"])
        self.assertRegex(shown, r"(?s)Dependency=afterok:\d+.*Comment=two")
        self.release()
        self.assertEqual(self.outcome(0)["state"], "completed")

    def test_gpujob_itself_waits_for_a_run_on_another_site(self):
        for here, there in (("local", self.site), (self.site, "local"), ("local", "local")):
            with self.subTest(parent=there, child=here):
                for name in ("release", "first"):
                    (self.work / name).unlink(missing_ok=True)
                self.start(self.holding() + "touch first", "--site", there)
                self.assertIn("leave out --detach", self.refused("--site", here, "--after", "last", "--detach", expect=2))
                self.write("job.sh", "#!/bin/bash\nls first\n")
                child = self.spawn("submit", "job.sh", "--site", here, "--after", "last")
                wait_until(lambda: "so gpujob waits" in child.stderr.readline())
                self.release()
                self.assertEqual(child.wait(), 0)

    def test_nothing_is_submitted_if_the_wait_is_interrupted_or_the_parent_fails(self):
        parent = self.start(self.holding() + "exit 1", "--site", "local")
        for stop, status in ((lambda child: child.send_signal(signal.SIGINT), (130, -signal.SIGINT)),
                             (lambda child: self.release(), (1,))):
            child = self.spawn("submit", "job.sh", "--after", "last")
            wait_until(lambda: "so gpujob waits" in child.stderr.readline())
            stop(child)
            self.assertIn(child.wait(), status)
            self.assertEqual(self.status()["id"], parent["id"])

    def test_a_directive_is_checked_and_shown(self):
        self.assertIn("from --directive, `#SBATCH --time=9:00:00`",
                      self.refused("--directive=-p gpu", "--directive=--time=9:00:00", expect=2))
        self.assertIn("cannot be", self.refused("--directive", "--hold\ntouch x", expect=2))
        self.assertIn("no scheduler", self.refused("--directive=--hold", "--site", "local", expect=2))
        self.assertEqual(self.gpujob("submit", "job.sh", "--directive=--hold", "--dry-run").stdout,
                         "#!/bin/bash\n#SBATCH --hold\ntrue\n")


class OnPbs(OnAnyScheduler, WithPbs):
    hold, submit_program, own_dependency = "-h", "qsub", "-W depend=afterok:"
    name_directive = "#PBS", "-N ", "PBS_JOBNAME"

    @stand_in_only
    def test_a_run_that_the_scheduler_has_forgotten_counts_by_its_record(self):
        self.start("true")
        self.outcome(0)
        self.configure(keep_seconds=0)
        self.start("true", "--after", "last")
        self.assertEqual(self.outcome(0)["state"], "completed")


class OnTorque(OnPbs, TrackingTest):
    scheduler, array, index = "torque", "-t 1-2", "PBS_ARRAYID"
    has_ended = "qstat -f {} | grep -q 'job_state = C'"


class OnPbsPro(OnPbs, TrackingTest):
    scheduler, array, index = "pbspro", "-J 1-2", "PBS_ARRAY_INDEX"
    has_ended = "qstat -x -f {} | grep -q 'job_state = F'"


class ThroughSsh(RemoteSlurmTest):
    def test_a_chain_at_the_site_feeds_a_job_on_this_machine(self):
        self.submit(self.holding(), "--detach")
        self.submit("echo made >made.txt", "--detach", "--after", "last", "--output", "made.txt")
        self.assertIn("afterok", self.slurm.run("squeue", "--noheader", "--format=%E"))
        self.write("job.sh", job_script("grep made made.txt"))
        child = self.spawn("submit", "job.sh", "--site", "local", "--after", "last")
        wait_until(lambda: "so gpujob waits" in child.stderr.readline())
        self.release()
        self.assertEqual(child.wait(), 0)
