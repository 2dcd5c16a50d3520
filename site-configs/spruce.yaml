format: 1
name: spruce
title: Spruce Knob, West Virginia University
scheduler: torque
as_of: "2019"
retired: "2023"
from_documents: true
sources:
  - https://docs.hpc.wvu.edu/text/43.UsingGPUs.html (output dated 2019-09-24)
  - https://github.com/WVUHPC, the lesson "Environment Modules"

login:
  host: spruce.hpc.wvu.edu
  inside: ["spruce*.hpc.wvu.edu"]

driver: "396.26"
module_system:
  others: [compilers/gcc/4.9.0, compilers/gcc/5.3.0, compilers/gcc/6.3.0, compilers/gcc/8.2.0,
           lang/gcc/8.2.0]
# Which gcc the site pairs with CUDA is not published. These are the newest that each toolkit accepts.
toolchains:
  - {cuda: "9.2", modules: [compilers/gcc/6.3.0, libs/cuda/9.2], host_compiler: gcc 6.3.0}
  - {cuda: "7.5", modules: [compilers/gcc/4.9.0, compilers/cuda/7.5], host_compiler: gcc 4.9.0}

queues:
  - name: comm_gpu
    gpu: K20m
    compute_mode: default
    max_time: 168h
    node_types:
      - {gpus_per_node: 1, node_count: 1}
      - {gpus_per_node: 3, node_count: 1}

notes:
  hardware:
    - The two community nodes differ, so a job with two or three GPUs fits only one of them.
    - The K20, launched on 2012-11-12, is a full-height, two-slot, 225 W card with one GK110 of 2496
      cores at 706 MHz (758 with boost). Its 5 GB of GDDR5 (320-bit, 5200 MT/s) show as 4743 MiB,
      with ECC on.
  access:
    - Off campus, logging in needs a second factor.
  modules:
    - The scheduler is Torque 6.1 with Moab 9.1. gcc 8.2.0 is too new for CUDA 9.2.
  monitoring:
    - The cards are shared, so `nvidia-smi` can show load with an empty list of processes. This
      driver's `nvidia-smi` has no "CUDA Version" field.
