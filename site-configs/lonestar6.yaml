format: 1
name: lonestar6
title: Lonestar6, Texas Advanced Computing Center
scheduler: slurm
as_of: 2026-08
from_documents: true
sources: ["https://github.com/TACC/TACC-Docs"]

login:
  host: ls6.tacc.utexas.edu
  inside: ["*.ls6.tacc.utexas.edu"]

gpu_request: none
required_directives: [--nodes, --time]
forbidden_directives: [--gres, --gpus-per-task, --mem]
interactive_command: "idev -p {queue} -N {nodes} -n {tasks} -t {time}"
own_launchers: [ibrun]

# The driver is not published.
module_system: {kind: lmod}
toolchains:
  - {cuda: "12.8", modules: [cuda/12.8]}
  - {cuda: "12.2", modules: [cuda/12.2]}
  - {cuda: "11.4", modules: [cuda/11.4]}
mpi: {launcher: ibrun}
software: {container: [tacc-apptainer]}

whole_nodes: true
queues:
  - &a100
    name: gpu-a100
    max_nodes: 8
    max_time: 48h
    gpu: A100-PCIE-40GB
    gpus_per_node: 3
    cores_per_node: 128
  - {<<: *a100, name: gpu-a100-dev, max_nodes: 2, max_time: 2h}
  - {name: gpu-a100-small, gpu: A100-PCIE-40GB, max_nodes: 1, max_time: 48h}
  - {<<: *a100, name: gpu-h100, gpu: H100 PCIe, gpus_per_node: 2, cores_per_node: 96, max_nodes: 1}
  # large is left out: it is open only on request.
  - &cpu {name: normal, gpus_per_node: 0, cores_per_node: 128, max_nodes: 64, max_time: 48h}
  - {<<: *cpu, name: development, max_nodes: 8, max_time: 2h}
  - {<<: *cpu, name: vm-small, cores_per_node: 16, max_nodes: 1}

notes:
  hardware:
    - There are 84 A100 nodes and 4 H100 nodes. `gpu-a100-small` gives a virtual node.
  access:
    - If you are in several projects, name one with `--account`.
  batch:
    - The partition alone decides the GPUs and the memory. The site discourages `--export`.
    - A job that names its nodes is deleted, unless the staff have agreed to it.
