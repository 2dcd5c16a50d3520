"""The directives that `script` writes, against each site's published facts."""

from support.harness import GpujobTest

# The request, and lines that its script must hold.
EXPECTED = {
    "lumc --time 3:00": ["#SBATCH --partition=gpu", "#SBATCH --gres=gpu:1", "#SBATCH --time=00:03:00",
                         "module purge", "module add library/cuda/10.2/gcc.8.3.1", "-arch=sm_61"],
    "psmn --gpus 2": ["#SBATCH --partition=E5-GPU", "#SBATCH --gres=gpu:2",
                      "module use /applis/PSMN/debian11/E5/modules/all", "module load foss/2021b",
                      "module load CUDA/11.4.1", "-arch=sm_75"],
    "psmn:l4": ["#SBATCH --partition=Cascade-GPU", "module load CUDA/12.2", "-arch=sm_89"],
    "terra --account 122809": ["#SBATCH --account=122809", "#SBATCH --export=NONE",
                               "#SBATCH --get-user-env=L", "module load CUDA", "-ccbin=icc",
                               "-arch=sm_37"],
    "spruce --cpus 1": ["#PBS -q comm_gpu", "#PBS -l nodes=1:ppn=1:gpus=1", 'cd "$PBS_O_WORKDIR"',
                        "module load libs/cuda/9.2", "-arch=sm_35"],
    "thorny --cpus 8 --time 7-0 --array 0-9%2": [
        "#PBS -q comm_gpu_week", "#PBS -l nodes=1:ppn=8:gpus=1", "#PBS -l walltime=168:00:00",
        "#PBS -t 0-9%2", "module load parallel/cuda/10.0.130", "-arch=sm_61"],
    "thorny --gpus 0 --cpus 2 --mem 8G --nodelist n[1-2] --constraint ib": [
        "#PBS -l nodes=n1:ppn=2:ib+n2:ppn=2:ib", "#PBS -l mem=16gb"],
    "scinet-arc --nodes 2": ["#PBS -l nodes=2:ppn=8:gpus=2", "module load cuda/3.2", "-arch=sm_20"],
    "polaris --account p --nodes 2": ["#!/bin/bash -l", "#PBS -A p", "#PBS -l select=2:system=polaris",
                                      "#PBS -l filesystems=home:eagle", "#PBS -l place=scatter"],
    "derecho --account p --nodes 2 --ntasks 4 --array 0-9:3": [
        "#PBS -l select=2:ncpus=64:mpiprocs=4:ngpus=4", "#PBS -l place=scatter", "#PBS -J 0-9:3"],
    "casper:h100 --account p --cpus 8 --mem 64G": [
        "#PBS -l select=1:ncpus=8:mpiprocs=1:ngpus=1:gpu_type=h100:mem=64gb"],
    "gadi --account ab12 --nodes 2 --gpus 4": ["#PBS -P ab12", "#PBS -l ngpus=8", "#PBS -l ncpus=96",
                                               "#PBS -l storage=gdata/ab12+scratch/ab12", "#PBS -l wd"],
    "daint --ntasks 4": ["#SBATCH --gpus-per-task=1", "#SBATCH --uenv=prgenv-gnu/25.6:v2"],
    "expanse --account p --nodes 2": ["#SBATCH --partition=gpu\n", "#SBATCH --gpus=8"],
    "delta:a40 --account p --gpus 2": ["#SBATCH --partition=gpuA40x4", "#SBATCH --gpus-per-node=2"],
    "grace:t4 --gpus 4": ["#SBATCH --gres=gpu:t4:4", "-arch=sm_75"],
    "perlmutter --gpus 2": ["#SBATCH --qos=shared", "#SBATCH --constraint=gpu",
                            "#SBATCH --cpus-per-task=64"],
}


class Directives(GpujobTest):
    def script(self, request, *more):
        return self.gpujob("script", "--site", *request.split(), *more).stdout

    def test_each_site_gets_what_its_documents_ask_for(self):
        for request, lines in EXPECTED.items():
            script = self.script(request)
            for line in lines:
                with self.subTest(request=request, line=line):
                    self.assertIn(line, script)

    def test_sites_get_nothing_that_they_reject(self):
        self.assertNotIn("#PBS -q", self.script("scinet-arc"))
        self.assertNotIn("--gres", self.script("lonestar6"))
        self.assertNotIn("--partition", self.script("perlmutter"))
        self.assertNotIn("select=", self.script("gadi --account p"))

    def test_mpi_ranks_are_started_with_the_sites_own_command(self):
        for request, line in [("lonestar6", 'ibrun bash -c "$own_gpu" own_gpu ./a'),
                              ("derecho --account p", "mpiexec -n 4 -ppn 4 set_gpu_rank ./a")]:
            self.assertIn(f"\n{line}\n", self.script(request, "-t", "mpi", "--", "./a"))

    def test_a_directive_goes_in_as_written(self):
        script = self.script("lumc", "--directive", '--comment="a b"', "--directive=--mail-type=END")
        self.assertIn('#SBATCH --comment="a b"\n#SBATCH --mail-type=END\n', script)
