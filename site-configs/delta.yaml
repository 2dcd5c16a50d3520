format: 1
name: delta
title: Delta, National Center for Supercomputing Applications
scheduler: slurm
as_of: 2025-05, and the modules of early 2026
from_documents: true
sources:
  - https://github.com/ncsa/Delta_doc
  - https://docs.ncsa.illinois.edu/systems/delta/en/rh9/user_guide/prog_env.html

login:
  host: login.delta.ncsa.illinois.edu
  inside: ["*.delta.ncsa.illinois.edu"]

account_rule: {required: true, suffix: -delta-gpu}
gpu_request: gpus-per-node

# The driver is not published.
module_system: {kind: lmod, preloaded: [PrgEnv-gnu, gcc-native, cray-mpich]}
toolchains:
  - {cuda: "12.8", modules: [cudatoolkit/25.3_12.8], host_compiler: gcc 13.2}
mpi: {launcher: srun} # there is no mpirun

default_queue: gpuA100x4
queues:
  - &a100x4 {name: gpuA100x4, gpu: A100 40GB, gpus_per_node: 4, cores_per_node: 64, node_count: 100, max_time: 48h}
  - &a40x4 {name: gpuA40x4, gpu: A40, gpus_per_node: 4, cores_per_node: 64, node_count: 100, max_time: 48h}
  - &a100x8 {name: gpuA100x8, gpu: A100 40GB, gpus_per_node: 8, cores_per_node: 128, node_count: 6, max_time: 48h}
  - &h200x8 {name: gpuH200x8, gpu: H200, gpus_per_node: 8, cores_per_node: 96, node_count: 8, max_time: 48h, max_nodes: 1}
  - {<<: *a100x4, name: gpuA100x4-interactive, max_time: 1h, max_nodes: 4}
  - {<<: *a40x4, name: gpuA40x4-interactive, max_time: 1h, max_nodes: 4}
  - {<<: *a100x8, name: gpuA100x8-interactive, max_time: 1h, max_nodes: 2}
  - {<<: *h200x8, name: gpuH200x8-interactive, max_time: 1h}
  - {<<: *a100x4, name: gpuA100x4-preempt}
  - {<<: *a40x4, name: gpuA40x4-preempt}
  # The catalogue has no AMD cards, so these name none.
  - &mi100x8
    name: gpuMI100x8
    gpus_per_node: 8
    cores_per_node: 128
    node_count: 1
    max_time: 48h
    unconfirmed: [gpus_per_node] # Slurm may count the node's ninth card, an MI210
  - {<<: *mi100x8, name: gpuMI100x8-interactive, max_time: 1h}
  - &cpu {name: cpu, gpus_per_node: 0, cores_per_node: 128, max_time: 48h}
  - {<<: *cpu, name: cpu-interactive, max_time: 30m, max_nodes: 4}
  - {<<: *cpu, name: cpu-preempt}

notes:
  hardware:
    - The cards of `gpuMI100x8` are AMD's, and run no CUDA program.
  batch:
    - Declare the file systems that a job uses as constraints, such as `--constraint scratch`, with
      `&` between several. `--gpu-bind=closest` gives each task the nearest GPU.
  limits:
    - Nodes are shared. A job that says nothing gets 30 minutes and 1000 MB for each core.
    - The `-interactive` partitions take batch jobs too, and charge twice as much.
