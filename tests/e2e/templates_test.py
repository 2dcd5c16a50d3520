"""What `script` writes: every template on every site, --explain, and users' own templates.

GPUJOB_UPDATE_GOLDEN=1 rewrites tests/golden/scripts; review the diff like code.
"""

import itertools
import os
import random
import re
import shutil
import unittest

from support.harness import BUILT_IN_SITES, ROOT, GpujobTest

WORDS = {
    "array": ["./prog", "in-{index}.dat"], "benchmark": [], "command": ["./prog", "a b"],
    "container": ["python3", "train.py"], "cuda": ["prog.cu", "-lcublas", "--", "100"],
    "debug": ["prog.cu"], "jupyter": [], "mpi": ["./prog"], "multi-gpu": ["./prog"], "opencl": ["prog.c", "k.cl"],
    "profile": ["./prog"], "python": ["train.py"], "torchrun": ["train.py"],
}
TAKE_A_COMMAND = ("array", "command", "container", "mpi", "multi-gpu", "profile", "python", "torchrun")
COMBINATIONS = ("--set env=ml --vary a=1,2 --vary b=x,y", "--set image=a.sif --resume 2",
                "--set env=~/ml --set image=a.sif --array 0-3 --resume 1")
GOLDEN = [(site, "benchmark") for site in BUILT_IN_SITES] + [
    (site, template) for site in ("lumc", "thorny", "derecho", "local") for template in WORDS
    if template != "benchmark"]


def code_of(script):
    """The lines that bash or the scheduler reads."""
    return [line for line in script.splitlines() if line.strip() and not re.match(r"\s*# ", line)]


class TemplateTest(GpujobTest):
    def script(self, site, template, *more, **options):
        return self.gpujob("script", "--site", site, "--template", template, "--account", "p", *more,
                           **options)


class EveryTemplate(TemplateTest):
    def test_the_list_has_them_all(self):
        listed = re.findall(r"^([a-z-]+) ", self.gpujob("templates").stdout, re.MULTILINE)
        self.assertEqual(listed, sorted(WORDS))

    def test_on_every_site_it_passes_bash_shellcheck_and_check(self):
        files = []
        for site in BUILT_IN_SITES:
            for template, words in WORDS.items():
                for kind, more in (("example", ["--explain"]), ("own", ["--", *words])):
                    with self.subTest(site=site, template=template, kind=kind):
                        files.append(self.write(f"{site}-{template}-{kind}.sh",
                                                self.script(site, template, *more).stdout))
                        self.command("bash", "-n", files[-1])
                        self.gpujob("check", files[-1], "--site", site)
        self.command("shellcheck", *files)

    def test_every_combination_on_every_site_passes_shellcheck_and_check_without_a_warning(self):
        texts = {}
        for site in BUILT_IN_SITES:
            files = []
            for template, (number, more) in itertools.product(TAKE_A_COMMAND, enumerate(COMBINATIONS)):
                spread = ["--nodes", "2"] if template in ("mpi", "torchrun") and site != "local" else []
                text = self.script(site, template, *spread, *more.split(), "--", *WORDS[template][:1]).stdout
                files.append(self.write(f"{site}-{template}-{number}.sh", text))
                # Sites differ mostly in their directives, which are comments to shellcheck.
                texts[re.sub(r"(?m)^(#SBATCH|#PBS|module) .*\n|\d+", "", text)] = files[-1]
            with self.subTest(site):
                self.assertNotRegex(self.gpujob("check", *files, "--site", site).stdout, ": (warning|error): ")
        self.command("shellcheck", *texts.values())

    def test_a_script_for_one_command_has_at_most_six_lines_of_code_where_the_modules_are_known(self):
        known = [site for site in BUILT_IN_SITES if "kind: " in (ROOT / f"site-configs/{site}.yaml").read_text()]
        self.assertGreater(len(known), 9)
        for site, template in itertools.product(known, ("command", "python")):
            text = self.script(site, template, "--", *WORDS[template]).stdout
            self.assertLessEqual(len([line for line in code_of(text) if not line.startswith("#")]), 6, text)
        many = self.write("many.yaml", "extends: polaris\ntoolchains: [{cuda: 12.4, modules: [a, b, c, d]}]\n")
        self.assertIn("\nmodule load a b c d || exit\n", self.script(many, "command").stdout)
        self.assertIn("check_module", self.script("grace", "command", "--directive=--export=NONE").stdout)

    def test_what_a_template_does_not_use_gives_a_warning_that_names_the_one_that_would(self):
        own = self.write("own.sh", "{{> header}}\n{{command}}\n")
        for request, wanted in {
            "grace python --nodes 2 -- a.py": "--template torchrun",
            "grace command --nodes 2 -- ./a": "--template mpi",
            "grace cuda --resume 1": "--template command, python",
            "grace jupyter --resume 1": "--template command, python",
            "local command --resume 1": "no time limit",
            "grace python -- a.py {index}": "add --array",
            "grace python --set signal=TERM": "without --resume",
            f"grace {own} --array 0-1 -- ./a {{index}}": "--template array",
        }.items():
            with self.subTest(request):
                self.assertRegex(self.script(*request.split()).stderr, "warning: .*" + wanted)
        self.assertNotIn("warning", self.script("grace", "command", "--nodes", "2", "--", "srun", "./a").stderr)

    def test_check_sees_the_nodes_that_a_script_leaves_idle(self):
        self.script("grace", "python", "--nodes", "2", "-o", "job.sh", "--", "a.py")
        self.assertRegex(self.gpujob("check", "job.sh", "--site", "grace", expect=1).stdout, r"warning: .*\[idle-nodes\]")

    def test_explain_comments_each_line_and_changes_none(self):
        for site in ("terra", "psmn", "scinet-arc", "polaris", "gadi", "daint", "local"):
            for template, words in WORDS.items():
                with self.subTest(site=site, template=template):
                    explained = self.script(site, template, "--explain", "--", *words).stdout
                    plain = self.script(site, template, "--", *words).stdout
                    self.assertEqual(code_of(explained), code_of(plain))
                    self.assertNotIn("#?", plain + explained)
                    lines = explained.splitlines()
                    for above, line in zip(lines, lines[1:]):
                        closes = line.strip() in ("done", "fi", "else", "}")
                        if code_of(line) and not closes and not above.endswith("\\"):
                            self.assertRegex(above, r"^\s*# ", f"nothing explains: {line}")

    def test_explain_gives_the_sites_reasons(self):
        text = " ".join(self.script("terra", "cuda", "--explain").stdout.replace("#", "").split())
        for reason in ("gpu queue allows 3 days", "each node has 2 x K80", "driver 367.48",
                       "K80 has compute capability 3.7", "terra prefers icc"):
            self.assertIn(reason, text)

    def test_the_golden_scripts_have_not_changed(self):
        for site, template in GOLDEN:
            path = ROOT / f"tests/golden/scripts/{site}.{template}.sh"
            text = self.script(site, template, "--", *WORDS[template]).stdout
            if os.environ.get("GPUJOB_UPDATE_GOLDEN"):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            with self.subTest(path.name):
                self.assertEqual(text, path.read_text())

    def test_each_gets_what_the_site_has(self):
        for request, wanted in {
            "scinet-arc mpi --nodes 2 -- ./a": ["nodes=2:ppn=8:gpus=2", "\nmpirun -np 16 bash "],
            "scinet-arc mpi --nodes 2 --ntasks 2 -- ./a": ["\nmpirun -np 4 -npernode 2 bash "],
            "psmn mpi --nodes 3 --gpus 2 -- ./a": ["--ntasks-per-node=2", "\nmpirun -np 6 bash "],
            "polaris mpi --nodes 2 -- ./a": ["\nmpiexec -n 8 -ppn 4 bash ", "$((4 - rank))"],
            "derecho mpi --nodes 2 -- ./a": ["\nmpiexec -n 8 -ppn 4 set_gpu_rank ./a\n"],
            "lonestar6 mpi -- ./a": ["\nibrun bash "],
            "daint mpi -- ./a": ["--gpus-per-task=1", "\nsrun --cpus-per-task=72 ./a\n"],
            "daint mpi --set image=x.toml -- ./a": ['\nsrun --cpus-per-task=72 --environment="$image" ./a\n'],
            "perlmutter container --set image=docker://a:1 -- ./a": [
                "\nimage=a:1\n", '\nshifter --module=gpu --image="$image" ./a\n'],
            "polaris container --set image=a.sif": ["module load apptainer || exit", "\napptainer exec --nv"],
            "expanse container --set image=a.sif": ["singularitypro || exit", "\nsingularity exec --nv"],
            "delta python --gpus 4 -- a.py": ["--cpus-per-task=64"],
            "grace python -- a.py": ["--cpus-per-task=24", "--mem=162G"],
            "grace command -- python3 a.py": ["--cpus-per-task=24", "--mem=162G"],
            "grace command -- ./a": ["--cpus-per-task=1\n"],
            "grace mpi --gpus 2 --set env=ml -- a.py": ["--ntasks-per-node=2", "--cpus-per-task=24"],
            "lumc command --mail a@b.org --log {name}-{job}.txt": [
                "--mail-user=a@b.org", "--mail-type=END,FAIL", "--output=%x-%j.txt"],
            "derecho array --mail a@b.org --log a.txt": ["-M a@b.org", "-m ae", "-o a-^array_index^.txt"],
            "psmn jupyter": ['-J "$USER"@ssh.psmn.ens-lyon.fr,"$USER"@allo-psmn.psmn.ens-lyon.fr "$USER"@cl5218comp1'],
            "lumc mpi": ["# FILL IN", "module add YOUR_MPI_MODULE"],
            "lumc multi-gpu": ["--gres=gpu:3"],
            "spruce multi-gpu": ["gpus=2"],
            "lumc array --array 1-9:2": ["--array=1-9:2", "TASK_ID=$SLURM_ARRAY_TASK_ID"],
            "thorny array": ["#PBS -t 0-3", "TASK_ID=$PBS_ARRAYID"],
            "derecho array": ["#PBS -J 0-3", "TASK_ID=$PBS_ARRAY_INDEX"],
            "terra debug": ["-g -G", "\ncuda-memcheck --error-exitcode 1 ", "cuda-gdb"],
            "psmn debug": ["\ncompute-sanitizer --error-exitcode 1 "],
            "scinet-arc debug": ["\ncuda-memcheck ./", "module load ddt"],
            "psmn profile": ["nsys profile", "ncu "],
            "lumc profile": ["\nnvprof "],
            "scinet-arc profile": ["CUDA_PROFILE=1"],
            "lumc container --set image=~/a.sif": ['image="$HOME"/a.sif', "apptainer exec --nv"],
        }.items():
            text = self.script(*request.split()).stdout
            for part in wanted:
                with self.subTest(request=request, part=part):
                    self.assertIn(part, text)

    def test_a_sites_own_modules_replace_the_line_to_fill_in(self):
        site = self.write("s.yaml", "extends: lumc\nsoftware: {python: [miniforge/24]}\n")
        text = self.script(site, "python", "--set", "env=torch").stdout
        self.assertIn("module add miniforge/24", text)
        self.assertNotIn("FILL IN", text)

    def test_the_words_choose_the_template_when_none_is_named(self):
        for words, name in ((["--", "ls"], "command"), (["--", "a.cu"], "cuda"), ([], "bench"),
                            (["--array", "1-2", "--", "ls"], "array"), (["--set", "env=e", "--", "a.py"], "python"),
                            (["--", self.write("b.py", "").name], "python"), (["--", "tool.py"], "command")):
            self.assertIn(f"--job-name={name}\n", self.gpujob("script", "--site", "lumc", *words).stdout)

    def test_what_cannot_work_is_refused_with_the_reason(self):
        one_gpu = self.write("one.yaml", "format: 1\nname: one\nscheduler: slurm\n"
                                         "queues: [{name: q, gpu: T4, gpus_per_node: 1}]\n")
        self.write("a.cu", "int main() {}\n")
        for request, reason in {
            f"{one_gpu} multi-gpu": "needs at least 2 GPUs on a node, and one gives such a job 1",
            "lumc multi-gpu --gpus 1": "use --gpus 2",
            "lumc cuda --gpus 0": "needs at least 1 GPU",
            "lumc cdua": "did you mean cuda?",
            "lumc cuda -- ./prog": "--template command",
            "lumc cuda -- a.cu 100": "after a second --",
            "lumc cuda -o a.cu -- a.cu": "would overwrite a.cu",
            "lumc benchmark -- ls": "runs no command",
            "lumc cuda --suite all": "is for the benchmark",
            "lumc python --set evn=x": "did you mean env?",
            "lumc cuda --set image=a.sif": "use --template container",
            "lumc benchmark --vary a=1,2": "does not use --vary",
            "lumc command --vary gpus=1,2": "`gpujob study` varies",
            "lumc command --vary a=1,2 --array 0-2": "the indices are 0 to 1",
            "lumc command --resume 1 --set signal=KILL": "use USR1",
            "lumc command --resume 1 --set warning=2h": "before the end of a job of 1 hour",
            "lumc command --log a;b": "--log cannot be",
            "lumc command --mail a@b;c": "--mail cannot be",
            "local command --log a": "has no scheduler",
            "derecho command --log a-{job}": "--log logs/",
            "thorny command --resume 1 --log a": "write over the log",
            "lumc torchrun --ntasks 2": "--set processes=N",
            "lumc torchrun -- torchrun a.py": "only the script",
            "lumc mpi --set bind=perhaps": "write yes or no",
            "grace python --time 9d": "with --resume 3",
            "local array --array 3-1": "--array cannot be",
        }.items():
            with self.subTest(request):
                done = self.script(*request.split(), expect=2)
                self.assertIn(reason, done.stderr)
                self.assertEqual(done.stdout, "")


class OnThisMachine(TemplateTest):
    def run_script(self, template, *more, **options):
        self.script("local", template, "-o", "job.sh", *more)
        return self.command("bash", "job.sh", **options)

    def stub(self, name):
        """A program that prints its arguments."""
        self.write(f"bin/{name}", f'#!/bin/sh\necho {name} "$@"\n').chmod(0o755)
        return {"PATH": f"{self.work}/bin:{self.env['PATH']}"}

    def test_words_stay_text(self):
        words = ["a b", "$(touch hacked)", "'\"", "x\n#? y\ntouch hacked", "{{site}}", "*", "", "é"]
        for template in ("command", "multi-gpu", "python"):
            done = self.run_script(template, "--explain", "--", "printf", "<%s>", *words)
            self.assertEqual(done.stdout, "".join(f"<{word}>" for word in words))
        self.run_script("debug", "--explain", "--", "a\ntouch hacked\n.cu", expect=None)
        self.assertFalse((self.work / "hacked").exists())

    def test_an_array_is_a_loop(self):
        done = self.run_script("array", "--array", "1-5:2,9%2", "--", "echo", "<{index}>")
        self.assertEqual(done.stdout.split(), ["<1>", "<3>", "<5>", "<9>"])

    def test_each_combination_of_varied_values_reaches_the_command_as_text(self):
        draw = random.Random(7)
        for template in ("command", "python", "multi-gpu"):
            axes = {name: sorted({"v" + "".join(draw.choices("$`'\"*;&(){}!#é \n=", k=4)) + "w" for _ in range(count)})
                    for name, count in zip("abc", draw.sample((1, 2, 3), 3))}
            varied = [word for name, values in axes.items() for word in ("--vary", f"{name}={','.join(values)}")]
            done = self.run_script(template, *varied, "--", "printf", "<%s|%s>", "{a}{b}", "{c} {d}")
            self.assertEqual(done.stdout, "".join(f"<{a}{b}|{c} {{d}}>" for a, b, c in itertools.product(*axes.values())))

    def test_an_environment_and_an_index_reach_every_template_that_takes_a_command(self):
        self.command("python3", "-m", "venv", "--without-pip", "env")
        self.write("show.py", "import sys\nprint('in', sys.prefix, sys.argv[1])\n")
        skip_options = "while [ \"${1#-}\" != \"$1\" ]; do shift; done"
        for name, code in {"mpirun": 'shift 2; exec "$@"', "torchrun": f'{skip_options}; exec python3 "$@"',
                           "apptainer": 'shift 5; exec "$@"', "nsys": "exit 1", "ncu": "exit 1"}.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{code}\n").chmod(0o755)
        for template, image in itertools.product(TAKE_A_COMMAND, ([], ["--set", "image=a.sif"])):
            with self.subTest(template=template, image=image):
                done = self.run_script(template, "--set", "env=env", *image, "--array", "4-5", "--", "show.py",
                                       "{index}", env={"PATH": f"{self.work}/bin:{self.env['PATH']}"})
                self.assertEqual(done.stdout, f"in {self.work}/env 4\nin {self.work}/env 5\n")

    def test_python_runs_in_the_environment_and_not_without_it(self):
        self.command("python3", "-m", "venv", "--without-pip", self.home / "my env")
        done = self.run_script("python", "--set", "env=~/my env")
        self.assertIn(f"at {self.home}/my env/bin/python3", done.stdout)
        done = self.run_script("python", "--set", "env=absent", expect=1)
        self.assertIn("absent is neither", done.stderr)
        self.assertEqual(done.stdout, "")

    @unittest.skipIf(shutil.which("apptainer"), "there is a real Apptainer")
    def test_a_container_gets_the_gpus_under_either_name(self):
        for name in ("singularity", "apptainer"):
            done = self.run_script("container", "--set", "image=a.sif", "--", "ls", env=self.stub(name))
            self.assertEqual(done.stdout, f"{name} exec --nv --bind {self.work} a.sif ls\n")

    def test_a_profile_fails_when_the_program_does(self):
        self.run_script("profile", "--", "true")
        self.assertNotEqual(self.run_script("profile", "--", "false", expect=None).returncode, 0)


class OwnTemplates(TemplateTest):
    TEXT = ("---\nsummary: my training run\ncpus: 4\ntime: 2h\nsettings: [{name: epochs, default: 10}]\n"
            "---\n{{> header}}\n#? Train on {{site}}.\ntrain --epochs {{epochs}} {{command}}\n")

    def test_by_path_or_by_name_however_it_was_saved(self):
        self.write("train.sh.mustache", self.TEXT)
        text = self.script("lumc", "train.sh.mustache", "--set", "epochs=1 2", "--", "x").stdout
        for part in ("--cpus-per-task=4", "--time=02:00:00", "\ntrain --epochs '1 2' x\n"):
            self.assertIn(part, text)
        self.write("../.config/gpujob/templates/Train.sh",
                   b"\xef\xbb\xbf\r\n" + self.TEXT.replace("\n", "\r\n").encode())
        self.assertEqual(self.script("lumc", "train", "--set", "epochs=1 2", "--", "x").stdout, text)
        self.assertIn("my training run", self.gpujob("templates").stdout)

    def test_a_copy_of_a_built_in_one_writes_the_same_script(self):
        for name in WORDS:
            copy = self.write(f"{name}.sh.mustache", self.gpujob("templates", name).stdout)
            self.assertEqual(self.script("thorny", copy).stdout, self.script("thorny", name).stdout)

    def test_those_of_the_first_release_write_working_scripts(self):
        text = ("---\nsettings: [{name: env}, {name: run, default: x}]\narray: 1-2\n---\n{{> header}}\n{{> environment}}\n"
                "check_module cuda\nTASK_ID={{array_index}}\necho {{env}} {{run}} {{command}}\n")
        script = self.script("grace", self.write("old.sh", text), "--set", "env=e", "--", "{index}").stdout
        self.assertIn("\ncheck_module() {\n", script)
        self.assertTrue(script.endswith('\necho e x "$TASK_ID"\n'), script)

    def test_it_may_have_parts_of_its_own(self):
        self.write("lab/parts/greet.sh.mustache", "echo {{gpus}} GPU\n")
        path = self.write("lab/t.mustache", "{{> header}}\n{{> greet}}\n")
        self.assertTrue(self.script("lumc", path).stdout.endswith("\necho 1 GPU\n"))

    def test_a_fault_is_named_with_its_line(self):
        for text, message in (
            (self.TEXT.replace("{{epochs}}", "{{epoch}}"), r"t\.sh:9: .*\n.*did you mean epochs"),
            (self.TEXT.replace("cpus", "cpu").replace("2h", "soon"), r"(?s)t\.sh:3: .*t\.sh:4: "),
            ("\n", "holds no script"),
            ("---\ncpus: 4\n", "is not closed"),
            ("#!/bin/bash\n{{#slurm}}\n", r"t\.sh:2: .*malformed"),
            (self.TEXT.encode("utf-16"), "UTF-16"),
            ("#" * 300_000, "limit of 256 KiB"),
        ):
            with self.subTest(message):
                self.assertRegex(self.script("lumc", self.write("t.sh", text), expect=2).stderr, message)

    def test_the_documented_variables_are_those_that_exist(self):
        tags = re.findall(r"^(\{\{.*?\}\})", self.gpujob("templates", "--variables").stdout, re.MULTILINE)
        self.script("terra", self.write("all.sh", "\n".join(tags)))
        sources = "".join(path.read_text() for path in (ROOT / "launcher/script").glob("*.cpp"))
        manual = (ROOT / "docs/own-templates.md").read_text()
        for name in re.findall(r'(?:\{|emplace\()"([a-z_]+)",', sources):
            if name not in ("member", "user"):  # marks within words
                self.assertIn("{{" + name + "}}", tags)
        for tag in tags:
            self.assertIn(f"`{tag.strip('{}> ')}`", manual)
