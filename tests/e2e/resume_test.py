"""`script --resume`: on a real Slurm, and on Torque and PBS Pro."""

import re

from servers.pbs_cluster import WithPbs
from support.harness import SLURM_SITE, GpujobTest, wait_until

# count.sh PARTS STATUS: notes each start, and finishes at start number PARTS. Before that, it waits for the
# warning and exits with STATUS. With a file `linger`, it is still saving when the job is cancelled.
PROGRAM = """#!/bin/bash
trap 'warned=yes' USR1
trap 'exit 0' TERM
echo start >>"starts$TASK_ID"
(($(wc -l <"starts$TASK_ID") < $1)) || { echo finished; exit 0; }
until [[ $warned ]]; do sleep 0.1; done
echo saving | tee "saving$TASK_ID"
while [[ -e linger ]]; do sleep 0.1; done
exit "$2"
"""


class Resuming:
    """Each job is warned five seconds after its start."""

    def start(self, *request, restarts=2):
        self.write("count.sh", PROGRAM).chmod(0o755)
        self.gpujob("script", "--time", "5m", "--set", "warning=295s", "--resume", restarts,
                    "--name", self.home.name, "-o", "job.sh", *request)
        self.gpujob("check", "job.sh")
        return self.submit()

    def outcome(self, member=""):
        """The number of starts and all output, once nothing runs or waits."""
        wait_until(self.is_quiet, seconds=300, pause=0.5)
        logs = sorted(path for path in self.work.iterdir() if re.search(r"\.out$|\.o\d", path.name))
        return (self.work / f"starts{member}").read_text().count("start"), "".join(log.read_text() for log in logs)

    def test_it_goes_on_until_the_program_finishes(self):
        self.start("--", "./count.sh", "3", "0")
        starts, output = self.outcome()
        self.assertEqual((starts, output.count("saving"), output.count("finished")), (3, 2, 1), output)

    def test_it_goes_on_at_most_as_often_as_was_asked_and_then_says_so(self):
        self.start("--set", "saved_status=3", "--", "./count.sh", "9", "3", restarts=1)
        starts, output = self.outcome()
        self.assertEqual(starts, 2)
        self.assertIn("[resume-used-up]", self.gpujob("why", self.write("log", output), expect=1).stdout)

    def test_it_does_not_go_on_after_a_failure(self):
        self.start("--", "./count.sh", "9", "3")
        starts, output = self.outcome()
        self.assertEqual(starts, 1)
        self.assertIn("ended with status 3", output)

    def test_it_does_not_go_on_after_a_cancel_even_if_the_program_then_exits_0(self):
        self.write("linger", "")
        job = self.start("--", "./count.sh", "9", "0")
        wait_until((self.work / "saving").exists)
        self.command(self.cancel, job)
        self.assertEqual(self.outcome()[0], 1)

    def test_each_member_of_an_array_goes_on_by_itself(self):
        self.start("--vary", "parts=1,2", "--", "./count.sh", "{parts}", "0")
        self.assertEqual([self.outcome(member)[0] for member in "01"], [1, 2])


class OnSlurm(Resuming, GpujobTest):
    cancel = "scancel"

    @classmethod
    def setUpClass(cls):
        cls.start_slurm()
        cls.slurm.hasten_requeued_jobs()

    def setUp(self):
        super().setUp()
        self.env["GPUJOB_SITE"] = str(self.write("site.yaml", SLURM_SITE))

    def submit(self):
        return self.command("sbatch", "--parsable", "job.sh").stdout.strip()

    def is_quiet(self):
        return not self.command("squeue", "--noheader").stdout

    def test_submit_follows_it_to_its_end(self):
        self.submit = lambda: self.gpujob_json("submit", "job.sh", "--json")
        run, = self.start("--", "./count.sh", "2", "0")["runs"]
        self.assertEqual((run["state"], len(run["attempts"])), ("completed", 2))


class OnPbs(Resuming, WithPbs):
    cancel = "qdel"

    def submit(self):
        return self.command("qsub", "job.sh").stdout.strip()

    def is_quiet(self):
        jobs = self.command("qstat", "-f").stdout.split("Job Id:")
        return not any(self.home.name in job and not re.search("job_state = [CF]", job) for job in jobs)

    def test_submit_does_not_take_the_first_part_for_the_whole(self):
        self.submit = lambda: self.gpujob("submit", "job.sh", expect=1)
        self.assertRegex(self.start("--", "./count.sh", "2", "0").stderr, r"it continues as job \d+")
        self.assertEqual(self.outcome()[0], 2)


class OnTorque(OnPbs, GpujobTest):
    scheduler = "torque"


class OnPbsPro(OnPbs, GpujobTest):
    scheduler = "pbspro"
