"""`guide`: it holds what each site's own page says, and its scripts pass `check`."""

import re
from html.parser import HTMLParser

from support.harness import BUILT_IN_SITES, GpujobTest

SECTIONS = ["Hardware", "Access", "Modules", "Compiling", "Interactive jobs", "Batch jobs", "Python", "Containers",
            "Notebooks", "Monitoring",
            "Debugging", "Limits", "Sources"]
FACTS = {
    "lumc": ["TITAN Xp", "| 6.1 |", "12196 MiB", "250 W", "440.33.01", "module purge",
             "module add library/cuda/10.2/gcc.8.3.1", "library/cuda/10.1/gcc.8.3.1", "-arch=sm_61",
             "--partition=gpu --gres=gpu:1", "three minutes", "CUDA_VISIBLE_DEVICES",
             "| 16384 | 51.674 | 62.263 |"],
    "psmn": ["E5-GPU", "Cascade-GPU", "RTX 2080 Ti", "L4", "11264 MiB", "535.183.01", "newer than CUDA 12.2",
             "GCC 10.2.0", "Clang 9.0.0", "-arch=sm_75", "-arch=sm_89", "12.2 (unconfirmed)", "nvtop",
             "/applis/PSMN/debian11/CUDA/L4", "| graphMemoryFootprint |", "Compile on a GPU node",
             "ssh -J USER@ssh.psmn.ens-lyon.fr,USER@allo-psmn.psmn.ens-lyon.fr USER@cl5218comp1"],
    "spruce": ["K20m", "4743 MiB", "396.26", "2496", "| 208 | 3.524 | 1.175 |", "-arch=sm_35",
               "qsub -I -q comm_gpu -l nodes=1:ppn=1:gpus=1", "retired"],
    "thorny": ["Quadro P6000", "24449 MiB", "exclusive-process", "410.48", "3840", "| 432 |",
               "qsub -I -q comm_gpu_inter -l nodes=1:ppn=1:gpus=3"],
    "terra": ["K80", "12205 MiB", "367.48", "module load CUDA", "-ccbin=icc", "-arch=compute_37 -code=sm_37",
              "-g -G", "cuda-gdb", "terra3", "128 GB", "3 days", "--gres=gpu:1"],
    "scinet-arc": ["M2070", "X5550", "270.40", "4.0RC2", "module load cuda/3.2", "SCINET_CUDA_INSTALL",
                   "sm_13", "-arch=sm_20", "ddt", "login.scinet.utoronto.ca", "arc01", "whole nodes",
                   "2 days", "qsub -I -l nodes=1:ppn=8:gpus=2", "nodes=2:ppn=8:gpus=2", "mpirun -np 16"],
}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.open, self.tags, self.blocks = [], set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags |= {tag, *(name for name, _ in attrs)}
        if tag not in ("meta", "link"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if "pre" in self.open:
            self.blocks.append(data + "\n")


class Guide(GpujobTest):
    def guide(self, site, *more):
        return self.gpujob("guide", "--site", site, *more).stdout

    def test_it_has_the_facts_of_the_sites_own_page(self):
        for site, facts in FACTS.items():
            page = self.guide(site)
            self.assertEqual(re.findall(r"^## (.*)", page, re.MULTILINE), SECTIONS)
            for fact in facts:
                with self.subTest(site=site, fact=fact):
                    self.assertIn(fact, page)

    def test_every_script_passes_check_and_is_the_same_in_html(self):
        for site in BUILT_IN_SITES:
            scripts = re.findall(r"^```bash\n(.*?)^```$", self.guide(site), re.MULTILINE | re.DOTALL)
            page = Page(self.guide(site, "--format", "html"))
            with self.subTest(site):
                self.assertEqual(len(scripts), 5)
                self.assertEqual(page.open, [])
                for script in scripts:
                    self.gpujob("check", self.write("job.sh", script), "--site", site)
                    self.assertIn(script, page.blocks)

    def test_a_site_files_text_stays_text(self):
        site = self.write("s.yaml", """\
format: 1
name: s
title: <script>alert(1)</script>
scheduler: pbspro
sources: ['https://example.org/"onclick="x']
queues: [{name: q}]
notes: {hardware: ["## Not a heading <img src=x> `<b>`\\n```", "| a | <i> |\\n| `x\\\\|y` | b |"]}
""")
        self.gpujob("guide", "--site", site, "-o", "page.html")
        page = Page((self.work / "page.html").read_text())
        self.assertEqual(page.tags & {"script", "img", "b", "i", "onclick", "src"}, set())
        markdown = self.guide(site)
        self.assertEqual(re.findall(r"^## (.*)", markdown, re.MULTILINE), SECTIONS)
        self.assertIn("\\<img src=x> `<b>`", markdown)
        self.assertIn("| a | \\<i> |\n| --- | --- |\n| `x\\|y` | b |", markdown)
