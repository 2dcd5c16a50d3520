format: 1
name: psmn
title: PSMN, ENS de Lyon
scheduler: slurm
as_of: "2024"
from_documents: true
sources:
  - The PSMN documentation, "Calculating on GPU"
  - https://github.com/ltaulell/submission_scripts
  - https://github.com/Fleura29/Site_PSMN_CBP
  - Users' published scripts, for the modules and the login route

login:
  host: cl5218comp1
  jump: [ssh.psmn.ens-lyon.fr, allo-psmn.psmn.ens-lyon.fr]
  inside: ["*.psmn.ens-lyon.fr", "cl5218comp*", "r730gpu*"]

max_cuda: "12.2"
build_on_gpu_node: true
module_system: {kind: lmod, purge: true, use: [/applis/PSMN/debian11/E5/modules/all]}
toolchains:
  - {cuda: "11.4.1", modules: [foss/2021b, CUDA/11.4.1], host_compiler: gcc}
  # The page names the version and asks for a gcc toolchain, but names no module.
  - {cuda: "12.2", modules: [foss/2021b, CUDA/12.2], host_compiler: gcc, unconfirmed: true}
mpi: {modules: [foss/2021b]}

# The time limits are not published.
queues:
  - name: E5-GPU
    gpu: RTX 2080 Ti
    gpus_per_node: 2
    cores_per_node: 8
    memory_per_node: 128G
    node_count: 24
    driver: "535.183.01"
    compute_mode: default
  # Nor are this queue's GPUs per node, cores, driver and module tree.
  - {name: Cascade-GPU, gpu: L4}

notes:
  hardware:
    - The E5-GPU nodes are `r730gpu01` to `r730gpu24`. Each card has 11264 MiB and a limit of 250 W,
      and persistence mode is on.
  modules:
    - CUDA 12.2 goes with GCC 10.2.0 or Clang 9.0.0, and a gcc toolchain has to be loaded with it.
  compiling:
    - "NVIDIA's samples are ready built in `/applis/PSMN/debian11/CUDA/RTX2080Ti` and
      `/applis/PSMN/debian11/CUDA/L4`. `gpujob bench --suite samples` does the job of each, and checks
      the answers."
    - |
      | Sample | What it shows |
      | bandwidthTest | the rate of copies to and from the GPU, pageable and pinned, and within it |
      | clock | the cycles that each block of threads takes |
      | deviceQuery | each GPU's properties, through the runtime API |
      | deviceQueryDrv | the same, through the driver API |
      | eigenvalues | all eigenvalues of a symmetric tridiagonal matrix, by bisection |
      | graphMemoryFootprint | how CUDA graphs reuse addresses and memory |
      | matrixMul | the speed of a simple matrix product, beside cuBLAS |
      | MonteCarloMultiGPU | European options priced on all of a node's GPUs |
      | simpleOccupancy | a block size chosen by hand, against the occupancy API's |
      | topologyQuery | how a node's GPUs are connected |
      | vectorAdd | the sum of two vectors: the smallest test that a GPU works |
  batch:
    - A job finds its GPUs in both `CUDA_VISIBLE_DEVICES` and `GPU_DEVICE_ORDINAL`.
  monitoring:
    - "`nvidia-smi` and `nvtop` are installed. An idle card shows PCIe generation 1: read the link
      under load."
