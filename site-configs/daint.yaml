format: 1
name: daint
title: Daint on Alps, CSCS
scheduler: slurm
as_of: 2026-08
from_documents: true
sources: ["https://github.com/eth-cscs/cscs-docs"]

login:
  host: daint.alps.cscs.ch
  jump: [ela.cscs.ch]
  inside: ["daint-ln*"]

gpu_request: gpus-per-task
own_options: [--uenv, --uenv-passthrough, --view, --repo, --environment, --power-cap]
host_cpu: aarch64

# Only the driver's branch is published, 590, which is too coarse to hold a toolkit against.
toolchains:
  - {cuda: "12.9.0", directives: ["--uenv=prgenv-gnu/25.6:v2", --view=default]}
mpi: {launcher: srun}
container_command: srun --environment={image}

# xfer, for moving data, is left out.
default_queue: normal
whole_nodes: true
queues:
  - &nodes
    name: normal
    max_time: 24h
    gpu: GH200
    gpus_per_node: 4
    cores_per_node: 288
    node_count: 1022
    compute_mode: default
  - {<<: *nodes, name: debug, max_time: 30m, max_nodes: 2}
  - {<<: *nodes, name: low}

notes:
  access:
    - Name your project with `--account`. The documents do not say whether it may be left out.
  modules:
    - Software comes as images (uenv), not modules. Release 26.3 of `prgenv-gnu` has CUDA 13.1.1.
    - The Container Engine takes the name or path of an environment definition file (EDF) as its image.
  batch:
    - Without `--gpus-per-task`, `CUDA_VISIBLE_DEVICES` is unset and every rank takes GPU 0.
  limits:
    - "`low` has a low priority, and is opened to some projects at some times. `xfer` is for moving data."
