"""`report`, `compare` and `history` of studies, in each format, and the page in real Chromium."""

import csv
import io
import shutil
import unittest
import urllib.parse
from xml.etree import ElementTree

from support.browser import CHROMIUM, Browser
from support.harness import GpujobTest
from support.studies import SPEED, rows, write_program

MARKUP = "=<script>alert(1)</script>|\x1b[31m\""


class StudyReportsTest(GpujobTest):
    def setUp(self):
        super().setUp()
        write_program(self)

    def study(self, *more, gpus="1,2,4", expect=0, **env):
        """Gives its group's id. Its wall time varies, so only its speed can be held to anything."""
        return self.gpujob_json("study", "--json", "--no-usage", "--gpus", gpus, "--repeat", "2", *SPEED, *more,
                                "--", "./amdahl.sh", "{gpus}", *(["100", "{note}"] if more else []),
                                env=env, expect=expect)["runs"][0]["group"]

    def test_every_format_has_the_points_and_keeps_their_values_text(self):
        self.study("--vary", f"note=plain,{MARKUP}", FAIL_AT="4", expect=1)
        shown = {name: self.gpujob("report", "last", "--format", name).stdout
                 for name in ("text", "md", "html", "json", "csv", "junit", "prometheus", "nodes")}
        self.assertEqual(shown.pop("nodes"), "")
        for name, text in shown.items():
            self.assertNotIn("\x1b", text, name)
            self.assertIn("alert(1)", text, name)
        self.assertNotIn("<script", shown["html"])
        self.assertNotRegex(shown["md"], r"(?<!\\)<script")
        table = [row for row in csv.DictReader(io.StringIO(shown["csv"])) if row["figure"] == "speed"]
        self.assertEqual([(row["gpus"], row["value"], row["status"]) for row in table],
                         [("1", "100", "ok"), ("2", "166.666667", "ok"), ("4", "", "failed")] * 2)
        suites = ElementTree.fromstring(shown["junit"])
        self.assertEqual((suites.get("tests"), suites.get("failures")), ("6", "2"))
        self.assertIn('point="gpus=2 note=plain",figure="speed",unit="ns/day"} 166.666667\n', shown["prometheus"])
        if shutil.which("promtool"):
            self.command("promtool", "check", "metrics", stdin=shown["prometheus"])

        self.write("saved.json", shown["json"])
        self.gpujob("clean", "last")
        for name, text in shown.items():
            self.assertEqual(self.gpujob("report", "saved.json", "--format", name).stdout, text, name)

    def regressions(self, *runs):
        done = self.gpujob_json("compare", *runs, "--fail-below", "95", "--json", expect=None)
        return [text for text in done["regressions"] if " seconds is at " not in text]

    def test_compare_fails_for_a_point_that_is_slower_failed_or_missing(self):
        self.study()
        self.gpujob("report", "last", "-o", "base.json")
        self.gpujob("compare", "base.json", "last", "--fail-below", "95")
        self.study(SHARE="0.8", FAIL_AT="2", gpus="1,2", expect=1)
        slower, missing, failed = self.regressions("base.json", "last")
        self.assertEqual(slower, "last: gpus=1 speed is at 80.0% of the speed of base.json")
        self.assertEqual(missing, "last has no result of gpus=4, which base.json has")
        self.assertRegex(failed, "^last: gpus=2 failed: exit status 3: ")
        for name in ("text", "md", "csv", "html"):
            self.assertRegex(self.gpujob("compare", "base.json", "last", "--fail-below", "95", "--format", name, expect=1).stdout,
                             r"(?s)gpus=1.*speed.*0\.8")
        for command in ("compare", "report"):
            self.assertIn("only studies", self.gpujob(command, "ref:h100", "last", expect=2).stderr)

    def test_history_follows_each_point(self):
        self.study(gpus="1,2")
        slow = self.study(gpus="1,2", SHARE="0.5", FAIL_AT="2", expect=1)
        history = self.gpujob_json("history", "--json")
        self.assertEqual([(change["run"], change["gpus"], change["change"]) for change in history["changes"]],
                         [(slow, 1, "slower"), (slow, 2, "failed")])
        self.assertEqual([[visit["figures"].get("speed") for visit in point["visits"]] for point in history["points"]],
                         [[100, 50], [166.666667, None]])
        for name in ("text", "md", "csv", "html"):
            self.assertIn("speed is 50 ns/day and was 100 ns/day", " ".join(self.gpujob("history", "--format", name).stdout.split()))
        self.assertNotIn("points", self.gpujob_json("history", "--json", "--site", "psmn"))

    def test_wait_ends_another_run_and_a_study_with_a_table_each(self):
        other = self.gpujob("submit", self.write("job.sh", "#!/bin/bash\ntrue\n"), "--detach").stdout.strip()
        study = self.study(gpus="1")
        self.assertRegex(self.gpujob("wait", other, study).stdout, f"(?s)completed +{other}.*Study of amdahl.sh")
        report = self.gpujob_json("wait", other, study, "--json")
        self.assertEqual((len(report["runs"]), rows(report, "value")), (2, [(100,)]))

    @unittest.skipUnless(CHROMIUM, "chromium is not installed")
    def test_the_page_draws_each_curve_below_the_ideal_line_and_offers_it_as_a_file(self):
        page, browser = self.work / "study.html", Browser()
        self.addCleanup(browser.close)
        self.study("--vary", f"note=plain,{MARKUP}")
        self.gpujob("report", "last", "-o", page)
        for view in ({"width": 360}, {"width": 720, "media": "print"}, {"width": 1200}):
            self.assertEqual(browser.open(page, **view), [], view)
            self.assertLessEqual(browser.evaluate("document.documentElement.scrollWidth - innerWidth"), 0, view)
        self.assertNotRegex(page.read_text(), r"\b(nan|inf)\b|\{\{")
        charts = browser.evaluate("""[...document.querySelectorAll('.chart')].map(chart => ({
            title: chart.querySelector('figcaption').firstChild.data.trim(), file: chart.querySelector('.save').href,
            lines: [...chart.querySelectorAll('polyline')].map(line => [...line.points].map(point => 222 - point.y)),
            ideals: [...chart.querySelectorAll('.ideal')].map(line => 222 - line.getPointAtLength(1e4).y)}))""")
        self.assertEqual([chart["title"] for chart in charts],
                         ["speed", "Speed-up", "Parallel efficiency", "Wall time", "speed", "Wall time"])
        for chart, shares in zip(charts, ([0.25, 0.42, 0.62], [0.25, 0.42, 0.62], [1, 0.83, 0.62])):
            ideal, = chart["ideals"]
            self.assertEqual(len(chart["lines"]), 2)
            for height, share in zip(chart["lines"][1], shares, strict=True):
                self.assertAlmostEqual(height / ideal, share, delta=0.01)
        for chart in charts:
            picture = ElementTree.fromstring(urllib.parse.unquote(chart["file"].partition(",")[2]))
            self.assertIn("<script>", "".join(picture.itertext()))
            self.assertIn(chart["title"], "".join(picture.itertext()))
