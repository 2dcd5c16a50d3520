format: 1
name: thorny
title: Thorny Flat, West Virginia University, with Torque
scheduler: torque
as_of: "2019"
retired: in this form; use thorny-slurm
from_documents: true
sources:
  - https://docs.hpc.wvu.edu/text/43.UsingGPUs.html (output dated 2019-09-24)
  - https://github.com/WVUResearchComputing/WVUResearchComputing.github.io

login:
  host: tf.hpc.wvu.edu
  jump: [ssh.wvu.edu]
  inside: ["tf.hpc.wvu.edu"]

driver: "410.48"
module_system: {others: [lang/gcc/8.2.0, lang/gcc/8.4.0, lang/gcc/9.3.0]}
toolchains:
  - {cuda: "10.0.130", modules: [lang/gcc/7.5.0, parallel/cuda/10.0.130], host_compiler: gcc 7.5.0}

queues:
  - &community
    name: comm_gpu_week
    use: batch
    max_time: 168h
    gpu: Quadro P6000
    gpus_per_node: 3
    cores_per_node: 24
    memory_per_node: 96G
    node_count: 6
    compute_mode: exclusive-process
  # The four hours are a figure of the Slurm years.
  - {<<: *community, name: comm_gpu_inter, use: interactive, max_time: 4h, unconfirmed: [max_time]}

notes:
  hardware:
    - The Quadro P6000 is a full-height, two-slot, actively cooled 250 W card on PCIe 3.0 x16, for
      CUDA and OpenCL, with 3840 cores. Its 24 GB of GDDR5X (384-bit) show as 24449 MiB, with ECC off.
    - In exclusive-process mode a card takes one process. A second gets "all CUDA-capable devices are
      busy or unavailable".
  access:
    - There is no direct route to the login node, and the gateway asks for a second factor.
  modules:
    - The scheduler is Torque with Moab. gcc 8 and newer are too new for CUDA 10.0.
  monitoring:
    - This driver's `nvidia-smi` has no "CUDA Version" field.
