"""`check` as a user meets it: files, pipes and exit codes."""

import gzip
from pathlib import Path

from support.harness import BUILT_IN_SITES, GpujobTest

BROKEN = "#!/bin/bash\n#SBATCH -p gpu\nset -e\n#SBATCH --gres=gpu:1\n./a\n"


class Check(GpujobTest):
    def test_a_finding_is_shown_like_a_compilers(self):
        self.write("my job é.sh", BROKEN)
        done = self.gpujob("check", "my job é.sh", "--site", "terra", expect=1)
        self.assertRegex(done.stdout, r"my job é\.sh:4: error: .* \[late-directive\]\n"
                                      r" +4 \| #SBATCH --gres=gpu:1\n  fix: move it above line 3\n")
        self.assertIn("--fix mends 1", done.stderr)

    def test_fix_leaves_the_file_alone_unless_it_is_named_as_the_output(self):
        path = self.write("job.sh", BROKEN)
        mended = self.gpujob("check", "-", "--site", "terra", "--fix", stdin=BROKEN).stdout
        self.assertEqual(self.gpujob("check", path, "--site", "terra", "--fix").stdout, mended)
        self.assertEqual(path.read_text(), BROKEN)
        self.gpujob("check", path, "--site", "terra", "--fix", "-o", path)
        self.assertEqual(path.read_text(), "#!/bin/bash\n#SBATCH -p gpu\n#SBATCH --gres=gpu:1\nset -e\n./a\n")

    def test_without_a_site_it_says_so(self):
        self.assertIn("--site", self.gpujob("check", "-", stdin=BROKEN, expect=1).stdout)

    def test_what_is_no_script_is_bad_input(self):
        for content, cause in ((b"", "empty"), (gzip.compress(b"a"), "compressed"),
                               (Path("/bin/sh").read_bytes()[:9999], "binary"),
                               (b"#" * (5 << 20), "limit")):
            self.assertIn(cause, self.gpujob("check", self.write("job.sh", content), expect=2).stderr)

    def test_several_scripts_end_with_a_count(self):
        self.write("class/ann/job.sh", BROKEN)
        self.write("class/bo/run", "#!/bin/bash\r\n#SBATCH -p gpu -G 1\r\n".encode("utf-16"))
        self.write("class/cy.sbatch", "#!/bin/bash\n#SBATCH -p gpu -G 1 --mem=4\n")
        self.write("class/di.sh", "#!/bin/bash\n#SBATCH -p gpu -G 1\n")
        for name, content in (("README.md", BROKEN), (".git/old.sh", BROKEN), ("setup.sh", "#!/bin/sh\nmake\n"),
                              ("data.gz", gzip.compress(b"a"))):
            self.write("class/" + name, content)
        done = self.gpujob("check", "class", "class/di.sh", "--site", "terra", expect=1)
        self.assertEqual(done.stderr, "4 scripts on terra: 2 with errors, 1 with warnings only, 1 with neither\n")
        self.assertIn("class/ann/job.sh:4: error", done.stdout)
        report = self.gpujob_json("check", "class", "--site", "terra", "--json", expect=1)
        self.assertEqual(report["checked"], ["class/ann/job.sh", "class/bo/run", "class/cy.sbatch", "class/di.sh"])
        self.assertEqual({finding["file"] for finding in report["findings"] if finding["severity"] != "note"},
                         set(report["checked"][:3]))

    def test_an_unreadable_script_does_not_stop_the_others(self):
        self.write("job.sh", BROKEN)
        done = self.gpujob("check", "absent.sh", "job.sh", "--site", "terra", expect=2)
        self.assertIn("late-directive", done.stdout)
        self.assertIn("1 not checked", done.stderr)
        report = self.gpujob_json("check", "absent.sh", "job.sh", "--site", "terra", "--json", expect=2)
        self.assertEqual([entry["file"] for entry in report["unchecked"]], ["absent.sh"])

    def test_a_folder_without_scripts_and_fix_of_several_are_refused(self):
        self.write("empty/notes.txt", "nothing\n")
        self.assertIn("no job script", self.gpujob("check", "empty", expect=2).stderr)
        path = self.write("jobs/job.sh", BROKEN)
        self.assertIn("one script", self.gpujob("check", "jobs", "--fix", expect=2).stderr)
        self.assertEqual(path.read_text(), BROKEN)

    def test_what_script_writes_for_unusual_requests_passes(self):
        requests = (["--gpus", "0", "--", "./a"], ["--nodes", "2", "-t", "torchrun"], ["--nodes", "2"],
                    ["--gpus", "0", "--suite", "host"], ["--template", "cuda", "--gpus", "2"],
                    ["--template", "mpi", "--nodes", "2", "--ntasks", "4"])
        checked = 0
        for site in BUILT_IN_SITES:
            for request in requests:
                written = self.gpujob("script", "--site", site, "--account", "p", *request, expect=None)
                if written.returncode == 0:
                    checked += 1
                    with self.subTest(site=site, request=request):
                        self.gpujob("check", "-", "--site", site, stdin=written.stdout)
        self.assertGreater(checked, len(BUILT_IN_SITES) * len(requests) / 2)
