"""`study` on this machine: its points, its failures, its file, and what it refuses."""

import json
import random
import re
import shutil
import unittest

from support.harness import SLURM_SITE, GpujobTest
from support.studies import SPEED, rows, write_program
from support.template_jobs import NVCC

SCALING = ("--gpus", "1,2,4", *SPEED, "--no-usage", "--", "./amdahl.sh", "{gpus}")
FILE = """\
format: 1
gpus: [1, 2]
vary:
  Base: [100, 200]
figure:
  speed: "Performance: {value}"
unit: {speed: ns/day}
repeat: 2
input: data.txt
command: ./run.sh {gpus} {Base}
"""


class StudyTest(GpujobTest):
    def setUp(self):
        super().setUp()
        write_program(self)

    def study(self, *arguments, **options):
        return self.gpujob_json("study", "--json", "--no-usage", *arguments, **options)

    def test_the_table_names_the_fastest_point_and_the_largest_efficient_size(self):
        done = self.gpujob("study", "--repeat", "2", *SCALING)
        self.assertIn("3 points, 2 repeats each, in 3 jobs: at most 7 GPU-hours", done.stderr)
        self.assertRegex(done.stdout, r"local +2 +166.7 +±0.0% +1.67 +83.3% ")
        self.assertIn("fastest  local gpus=4: speed is 250 ns/day", done.stdout)
        self.assertIn("the largest size that is still 70% efficient is 2 GPUs, at 83%", done.stdout)
        report = self.gpujob_json("report", "last", "--json")
        self.assertEqual(rows(report, "site", "gpus", "nodes", "status", "value", "unit", "noise", "speedup", "efficiency"),
                         [("local", 1, 1, "ok", 100, "ns/day", 0, 1, 1),
                          ("local", 2, 1, "ok", 166.667, "ns/day", 0, 1.667, 0.833),
                          ("local", 4, 1, "ok", 250, "ns/day", 0, 2.5, 0.625)])
        self.assertEqual(rows(report, "queue_seconds", "gpu_hours", "energy_j", "unit", figure="seconds"),
                         [(None, None, None, "s")] * 3)

    def test_jobs_without_a_scheduler_take_turns_and_each_has_its_own_folder(self):
        self.write("data.txt", "fresh\n")
        body = f"mkdir {self.work}/busy && grep fresh data.txt && echo used >data.txt && sleep 0.2 && rmdir {self.work}/busy"
        report = self.study("--gpus", "1,2,3", "--input", "data.txt", "--", "bash", "-c", body)
        self.assertEqual(rows(report, "status", figure="seconds"), [("ok",)] * 3)
        self.assertGreaterEqual(min(point["value"] for point in report["points"]), 0.2)

    def test_a_failed_point_is_explained_and_stops_no_other(self):
        done = self.gpujob("study", "--vary", "n=1,2,4", "--repeat", "2", *SPEED, "--", "./amdahl.sh", "{n}",
                           env={"FAIL_AT": "2"}, expect=1)
        self.assertRegex(done.stdout, r"local +1 +2 +- .* failed\n")
        report = self.gpujob_json("wait", "last", "--json", expect=1)
        self.assertEqual(len(report["runs"]), 1)
        self.assertEqual(rows(report, "n", "status", "value"), [("1", "ok", 100), ("2", "failed", None), ("4", "ok", 250)])
        self.write("alone.log", "CUDA error: out of memory\n")
        cause = self.gpujob_json("why", "alone.log", "--json", expect=1)["findings"][0]
        self.assertEqual(rows(report, "reason", "fix")[1], ("exit status 3: " + cause["message"], cause["fix"]))

    def test_a_point_needs_both_its_figure_and_status_0_in_every_repeat(self):
        write_program(self, "moody.sh", """#!/bin/bash
case $1 in
  silent) ;;
  crashing) echo 'Performance: 5'; kill -SEGV $$ ;;
  once) [[ -e seen ]] || { touch seen; echo 'Performance: 5'; } ;;
  truncating) printf 'Performance: 7' >/dev/stderr; cat ;;
esac
""")
        report = self.study("--vary", "way=silent,crashing,once,truncating", "--repeat", "2",
                            "--figure", "speed=Performance: {value}", "--", "./moody.sh", "{way}", expect=1)
        self.assertEqual(rows(report, "value"), [(None,), (None,), (None,), (7,)])
        reasons = [reason for reason, in rows(report, "reason")]
        self.assertEqual(reasons[0], 'its output has no number for "Performance: {value}"')
        self.assertIn("exit status 139 (signal 11)", reasons[1])
        self.assertEqual(reasons[2], reasons[0])

    def test_varied_values_reach_the_program_as_text(self):
        pieces = ["$(touch pwned)", "`id`", "'", '"', ";", "*", "{gpus}", "{{v}}", "#?", "\n", " ", "é", "-n", "~", ",", "%s", "\\x"]
        chance = random.Random(16)
        values = sorted({"".join(chance.choices(pieces, k=4)).strip() + "." for _ in range(40)})
        report = self.study("--vary", "v=" + ",".join(value.replace(",", "\\,") for value in values), "--",
                            "bash", "-c", f'printf "%s\\0" "$1" >>{self.work}/got', "bash", "{v}")
        self.assertEqual((self.work / "got").read_text().split("\0")[:-1], values)
        self.assertEqual([value for value, in rows(report, "v", figure="seconds")], values)
        self.assertEqual(list(self.home.rglob("pwned")), [])

    def test_a_python_script_travels_and_runs_in_its_environment(self):
        self.command("/usr/bin/python3", "-m", "venv", "--without-pip", "ml")
        self.write("train.py", "import sys\nprint('rate', sys.argv[1], sys.prefix.rpartition('/')[2])\n")
        report = self.study("--set", "env=ml", "--vary", "batch=8,16", "--figure", "speed=rate {value} {unit}",
                            "--", "train.py", "{batch}")
        self.assertEqual(rows(report, "value", "unit"), [(8, "ml"), (16, "ml")])

    @unittest.skipUnless(NVCC, "there is no nvcc")
    def test_a_value_that_the_build_needs_has_its_own_job_and_a_failed_build_is_explained(self):
        self.write("scale.h", "const int scale = SCALE;\n")
        self.write("sum.cpp", '#include <stdio.h>\n#include <stdlib.h>\n#include "scale.h"\n'
                              'int main(int, char** argv) { printf("sum %d\\n", scale * atoi(argv[1])); }\n')
        done = self.gpujob("study", "--json", "--vary", "n=1,2", "--vary", "scale=10,oops", "--figure", "speed=sum {value}",
                           "--", "sum.cpp", "-DSCALE={scale}", "--", "{n}", expect=1)
        report = json.loads(done.stdout)
        self.assertEqual(len(report["runs"]), 2)
        self.assertEqual(rows(report, "scale", "n", "value"),
                         [("10", "1", 10), ("10", "2", 20), ("oops", "1", None), ("oops", "2", None)])
        self.assertRegex(rows(report, "reason")[2][0], "^it was not run: .")
        self.assertRegex(done.stderr, "error.*oops")

    def write_study(self, text):
        write_program(self, "bench/run.sh", "#!/bin/bash\ncat data.txt && " + f'{self.work}/amdahl.sh "$@"\n')
        self.write("bench/data.txt", "")
        return self.write("bench/study.yaml", text)

    def test_a_file_runs_from_its_own_folder_and_the_command_line_overrides_it(self):
        self.write_study(b"\xef\xbb\xbf" + FILE.replace("\n", "\r\n\r\n").replace("repeat", "Repeat").encode())
        self.assertEqual(rows(self.study("bench/study.yaml"), "Base", "gpus", "unit", "values"),
                         [("100", 1, "ns/day", [100, 100]), ("100", 2, "ns/day", [166.666667] * 2),
                          ("200", 1, "ns/day", [200, 200]), ("200", 2, "ns/day", [333.333333] * 2)])
        self.assertEqual(rows(self.study("bench/study.yaml", "--gpus", "4", "--vary", "Base=2"), "values"), [([5, 5],)])

    def test_each_fault_of_a_file_has_its_line_and_a_fix(self):
        for old, new, complaints in [
                ("repeat: 2\ninput", "repeat: often\ninputs", [':8: .*repeat cannot be "often"', ":9: .*\n.*did you mean input"]),
                ("{value}", "{speed}", [":5: .*figure cannot be"]),
                ("[1, 2]", "[1, two]", [':2: .*gpus cannot be "two"']),
                ("{Base}", "", [":3: .*would change nothing"]),
                ("{Base}", "{Base} | tail", [":10: .*no shell reads it"]),
                ("vary:\n  Base:", "vary:", [":3: .*needs keys and values"]),
                ("command: ./run.sh {gpus} {Base}", "", [":1: .*command is missing"])]:
            with self.subTest(new):
                self.write_study(FILE.replace(old, new))
                errors = self.gpujob("study", "bench/study.yaml", expect=2).stderr
                for complaint in complaints:
                    self.assertRegex(errors, "bench/study.yaml" + complaint)
                self.assertIn("fix: ", errors)

    def test_bad_input_submits_nothing(self):
        many = ",".join(map(str, range(101)))
        self.write("own.sh.mustache", "{{> header}}\n{{command}}\n")
        for arguments, complaint in [
                ([], "no program"),
                (["amdahl.sh"], "put -- before"),
                (["--vary", f"a={many}", "--gpus", many, "--", "echo", "{a}"], "10201 points"),
                (["--vary", "gpus=1,2", "--", "echo", "{gpus}"], "use --gpus 1,2"),
                (["--gpus", "1,2", "--cpus", "1,2", "--", "true"], "only one of"),
                (["--figure", "seconds=took {value}", "--", "true"], "always the wall time"),
                ([*SPEED, "--lower", "sped", "--", "true"], "did you mean speed"),
                (["--module", "delta:gromacs", "--", "true"], "no site of this study"),
                (["--module", "a;b", "--", "true"], "--module cannot be"),
                (["--set", "colour=red", "--", "true"], "^error: the command template has no setting"),
                (["--site", "local,local", "--", "true"], "twice"),
                (["--nodes", "2,3", "--", "true"], "nodes=3 is left out"),
                (["--template", "own.sh.mustache", "--", "true"], "cannot carry a study"),
                (["--template", "benchmark", "--", "true"], "cannot carry a study"),
                (["--", "missing.cu"], "missing.cu")]:
            with self.subTest(complaint):
                errors = self.gpujob("study", *arguments, expect=2).stderr
                self.assertRegex(errors, complaint)
                self.assertIn("fix: ", errors)
        self.assertEqual(self.gpujob_json("status", "--json")["runs"], [])

    def test_a_dry_run_shows_each_job_and_names_what_a_site_cannot_grant(self):
        self.write("md.tpr", "")
        done = self.gpujob("study", "--dry-run", "--site", "grace:a100,delta", "--account", "abcd-delta-gpu", "--gpus", "1,2,4",
                           "--time", "30m", "--module", "delta:gromacs/2024", "--module", "fftw", "--",
                           "gmx", "mdrun", "-s", "md.tpr", "-ntmpi", "{gpus}", "{steps}")
        self.assertRegex(done.stderr, r"grace:a100 gpus=4 is left out: .* 2 GPUs per node.*\n +fix: ")
        self.assertIn("5 points, 1 repeat each, in 5 jobs: at most 5 GPU-hours", done.stderr)
        self.assertIn("add --input md.tpr", done.stderr)
        self.assertIn("{steps} is not varied", done.stderr)
        scripts = done.stdout.split("#!/bin/bash")[1:]
        self.assertEqual([(re.search(r"-ntmpi (\d)", script)[1], "load gromacs/2024" in script, " fftw" in script)
                          for script in scripts],
                         [("1", False, True), ("2", False, True), ("1", True, True), ("2", True, True), ("4", True, True)])
        self.assertEqual(self.gpujob_json("status", "--json")["runs"], [])
        if shutil.which("shellcheck"):
            self.command("shellcheck", "--exclude=SC1091", self.write("job.sh", "#!/bin/bash" + scripts[-1]))

    def test_a_site_that_gives_whole_nodes_measures_no_size_that_the_program_was_not_told(self):
        self.write("whole.yaml", "format: 1\nname: whole\nscheduler: slurm\n"
                   "queues: [{name: q, gpu: A100, gpus_per_node: 4, cores_per_node: 8, whole_nodes: true}]\n")
        start = ("study", "--dry-run", "--site", "whole.yaml", "--gpus", "1,4", "--", "./amdahl.sh")
        self.assertIn("gpus=1 is left out: whole gives such a job 4 GPUs", self.gpujob(*start).stderr)
        self.assertIn("in 2 jobs: at most 8 GPU-hours", self.gpujob(*start, "{gpus}").stderr)

    def test_sizes_that_get_different_cards_are_pointed_out(self):
        start = ("study", "--dry-run", "--site", self.write("test.yaml", SLURM_SITE), "--gpus")
        self.assertIn("different cards, A100 and TITAN Xp", self.gpujob(*start, "2,3", "--", "true").stderr)
        self.assertNotIn("different cards", self.gpujob(*start, "1,2", "--", "true").stderr)
        saved = self.study(*SCALING)
        for point in saved["points"]:
            point["gpu_name"] = {1: "A100", 2: "NVIDIA A100-SXM4-40GB", 4: "L4"}[point["gpus"]]
        self.assertIn("different cards, A100 and L4,", self.gpujob("report", self.write("saved.json", json.dumps(saved))).stdout)
