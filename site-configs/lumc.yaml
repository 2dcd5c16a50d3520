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
    - The site timed NVIDIA's UnifiedMemoryPerf sample on one card. Each figure is the time of a matrix
      product in ms, the mean of 100 runs. The sample is no benchmark, and GPU Boost moves its figures;
      `gpujob bench --suite unified --managed` measures the same table.
    - |
      | Size_KB | UMhint | UMhntAs | UMeasy | 0Copy | MemCopy | CpAsync | CpHpglk | CpPglAs |
      | 4 | 10.879 | 23.178 | 0.222 | 0.014 | 0.031 | 0.026 | 0.035 | 0.026 |
      | 16 | 10.657 | 25.849 | 0.580 | 0.030 | 0.051 | 0.046 | 0.052 | 0.039 |
      | 64 | 21.117 | 37.351 | 0.852 | 0.103 | 0.124 | 0.116 | 0.095 | 0.081 |
      | 256 | 21.184 | 38.074 | 1.387 | 0.587 | 0.450 | 0.415 | 0.313 | 0.302 |
      | 1024 | 24.174 | 33.124 | 3.032 | 3.650 | 1.741 | 1.649 | 1.211 | 1.199 |
      | 4096 | 21.668 | 35.167 | 11.067 | 25.803 | 7.119 | 7.104 | 5.329 | 5.333 |
      | 16384 | 51.674 | 62.263 | 49.300 | 191.051 | 34.179 | 34.632 | 28.582 | 28.054 |
    - Size_KB is one square matrix of floats. The UM columns use managed memory, with prefetching (hint),
      on a stream (hntAs) or with no hints (easy). 0Copy maps host memory. MemCopy and CpAsync copy
      pageable memory, blocking and asynchronously; CpHpglk and CpPglAs do so with pinned memory.
