format: 1
name: lumc
title: Leiden University Medical Center
scheduler: slurm
as_of: "2020"
from_documents: true
sources: ['The cluster wiki, "Compiling and running GPU programs" (output dated 2020-04-14)']

# The page names no login host: from outside, set login.host in a file that extends this one.
login:
  inside: ["*.researchlumc.nl", "res-hpc-*"]

driver: "440.33.01"
module_system: {purge: true, verb: add}
toolchains:
  - {cuda: "10.2", modules: [library/cuda/10.2/gcc.8.3.1], host_compiler: gcc 8.3.1}
  - {cuda: "10.1", modules: [library/cuda/10.1/gcc.8.3.1], host_compiler: gcc 8.3.1}

# Cores, memory, the number of nodes and the limits are not published.
queues:
  - {name: gpu, gpu: TITAN Xp, gpus_per_node: 3, compute_mode: default}

notes:
  hardware:
    - The node `res-hpc-gpu01.researchlumc.nl` has three cards, each with 12196 MiB and a limit of
      250 W. Persistence mode is off.
  modules:
    - Build and run with the same CUDA module.
  batch:
    - Start the program directly; it needs no `srun`. Its output goes to `slurm-JOBID.out`.
    - "`--time=3:00` means three minutes, not three hours."
  monitoring:
    - A job's first GPU is device 0 in `CUDA_VISIBLE_DEVICES` and in the program, even where
      `nvidia-smi` on the node lists it as GPU 1. Tell cards apart by PCI bus id (3B, AF and D8)
      or by UUID.
    - The site's page times NVIDIA's UnifiedMemoryPerf sample on one card;
      `gpujob bench --suite unified --managed` measures the same table.
