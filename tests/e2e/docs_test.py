"""Runs the commands that the README and the manual show, and follows their links."""

import re
import shlex
import unittest

from support.harness import BUILT_IN_SITES, GPUJOB, ROOT, GpujobTest

PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
RECIPES = ROOT / "docs/recipes.md"  # recipes_test.py runs these
PORT = ROOT / "docs/port.md"  # port_test.py runs its transcript
SHOWN = re.compile(r"(?:^(?: {4})?(?:\$ )?|&& )gpujob (?=\S)((?:(?! && | > | \| | +#).)*)", re.M)
# These need another machine, a terminal, or runs or jobs of one's own, so only their options are checked.
ELSEWHERE = re.compile(r"--login|--practice|\bRUN\b|\b471\d\b|site:|last@|^compare last$")

# All that may differ between the tutorial's output and a new run's.
VARYING = [
    (r"\b[a-z0-9]{8}-1\b", "RUN"),
    (r"(?<=job )\d+\b", "JOB"),
    (r"\d{4}-\d\d-\d\d( \d\d:\d\d UTC)?", "DATE"),
    (r"(?<= )\d+:\d\d(?= |$)", "TIME"),
    (r"(?<=DATE), ran .*", ""),  # not printed for less than a second
    # A job can pass through these states between two polls.
    (r"^test: run RUN, job JOB: (queued|running)\b.*\n", ""),
    # A job of a second or so may end before its first sample.
    (r"^usage: .*`gpujob usage RUN`\)\n", ""),
    # The arrays' size follows the processor's cache, and the columns' widths follow the figures.
    (r"^  host +triad +[\d.]+ +GB/s +[\d.]+% +\d+ MiB", "  host triad FIGURES"),
    (r"(?<=\S) {2,}", " "),
]


def shown_commands(page):
    blocks = re.findall(r"^```(?:sh|console)\n.*?^```|^ {4}[^\n]*", re.sub(r" \\\n +", " ", page.read_text()), re.M | re.S)
    return [line for block in blocks for line in SHOWN.findall(block)]


def transcript(page):
    """The page's console blocks, as pairs of a command and its output."""
    blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S)
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M)


def without_what_varies(output):
    for pattern, replacement in VARYING:
        output = re.sub(pattern, replacement, output, flags=re.M)
    return output


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """The names that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Transcripts(GpujobTest):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.start_slurm()

    def setUp(self):
        super().setUp()
        folder = self.home / "bin"
        folder.mkdir()
        (folder / "gpujob").symlink_to(GPUJOB)
        # The tutorial compiles no CUDA, but shows the toolkit's version.
        (folder / "nvcc").symlink_to(ROOT / "tests/support/fake_nvcc.sh")
        self.env |= {"PATH": f"{folder}:{self.env['PATH']}", "FAKE_RELEASE": "13.0, V13.0.88"}

    def outputs_of(self, commands):
        """Runs them in one shell, as a reader would."""
        script = "exec 2>&1\n" + "".join(f"{command}\nprintf '\\0'\n" for command in commands)
        printed = self.command("bash", "-c", script).stdout
        return printed.replace(str(self.home), "/home/alice").split("\0")[:-1]

    def test_the_tutorial_shows_what_its_commands_print(self):
        steps = transcript(TUTORIAL)
        self.assertGreater(len(steps), 15)
        outputs = self.outputs_of(command for command, _ in steps)
        for (command, shown), printed in zip(steps, outputs, strict=True):
            with self.subTest(command):
                self.assertEqual(without_what_varies(shown), without_what_varies(printed))
        self.assertIn("triad", (self.work / "report.html").read_text())

    def test_the_h100_figures_are_those_of_the_recording(self):
        [(command, shown)] = transcript(ROOT / "docs/performance.md")
        self.assertEqual([shown], self.outputs_of([command]))


class Examples(GpujobTest):
    @classmethod
    def setUpClass(cls):
        cls.start_slurm()

    def setUp(self):
        super().setUp()
        ssh = self.write("bin/ssh", f"#!/bin/sh\ntouch {self.work}/ssh-was-called; exit 255\n")
        ssh.chmod(0o755)
        self.env["PATH"] = f"{ssh.parent}:{self.env['PATH']}"

    def make_the_files_they_name(self):
        for name in ["main.cu", "kernels.cu", "heat.cu", "prog.cu", "data/input", "md.tpr"]:
            self.write(name, "int main() {}\n")
        self.write("slurm-1234.out", "no kernel image is available for execution on the device\n")
        for name in ["job.sh", "train.sh"]:
            self.gpujob("script", "--site", "psmn", "-o", name, "--", "./prog")
        self.write("submissions/first.sh", (self.work / "job.sh").read_text())
        self.write("mine.yaml", self.gpujob("sites", "discover").stdout)
        self.gpujob("bench", "--suite", "host")
        self.gpujob("report", "last", "-o", "base.json")

    def words_for(self, line):
        words = shlex.split(line)
        sites = words[words.index("--site") + 1] if "--site" in words else ""
        if ELSEWHERE.search(line):
            words.insert(words.index("--") if "--" in words else len(words), "--help")
        elif words[0] in ("bench", "sweep", "run", "submit", "shell", "study") and \
                re.split("[:,]", sites)[0] in BUILT_IN_SITES:
            words.insert(1, "--dry-run")
        return words

    def test_every_command_is_accepted(self):
        self.make_the_files_they_name()
        lines = [line for page in PAGES if page not in (TUTORIAL, RECIPES, PORT)
                 for line in shown_commands(page)]
        self.assertGreater(len(lines), 40)
        for line in lines:
            with self.subTest(line):
                done = self.gpujob(*self.words_for(line), expect=None)
                # 1 is a finding, or a job that met this cluster's stand-in GPUs.
                self.assertIn(done.returncode, (0, 1), done.stderr)
        self.assertFalse((self.work / "ssh-was-called").exists())


class Pages(unittest.TestCase):
    def test_no_example_names_a_retired_site(self):
        retired = {path.stem for path in (ROOT / "site-configs").glob("*.yaml")
                   if re.search("^retired:", path.read_text(), re.M)}
        for page in PAGES:
            for line in shown_commands(page):
                with self.subTest(page=page.name, line=line):
                    self.assertFalse(retired.intersection(re.split("[ ,:]", re.sub(r"--from \S+", "", line))))

    def test_every_link_leads_to_a_file_and_a_heading(self):
        for page in PAGES:
            for path, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)', prose(page)):
                target = page.parent / path if path else page
                with self.subTest(page=page.name, path=path, anchor=anchor):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_every_path_exists(self):
        for page in PAGES:
            for path in re.findall(r"(?:`|(?<= ))((?:tests|tools|launcher|docs)/[a-z0-9_/.-]+)(?=[` \n;])",
                                   page.read_text()):
                with self.subTest(page=page.name, path=path):
                    self.assertTrue((ROOT / path).exists())
