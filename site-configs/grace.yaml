format: 1
name: grace
title: Grace, Texas A&M HPRC
scheduler: slurm
as_of: 2026-07
from_documents: true
sources:
  - https://github.com/tamu-edu/dor-hprc-drona-environments
  - Users' published scripts, for the module and the type a100

login:
  host: grace.hprc.tamu.edu
  inside: ["grace[0-9]*", "grace*.tamu.edu"]

# The driver is not published.
module_system: {kind: lmod, purge: true}
toolchains:
  - {cuda: "12.1.1", modules: [CUDA/12.1.1], unconfirmed: true}

queues:
  - name: gpu
    max_time: 4 days
    cores_per_node: 48
    memory_per_node: 360G
    node_types:
      - {gpu: A100 40GB, gpu_type: a100, gpus_per_node: 2, node_count: 100}
      - {gpu: Quadro RTX 6000, gpu_type: rtx, gpus_per_node: 2, node_count: 9}
      - {gpu: T4, gpu_type: t4, gpus_per_node: 4, node_count: 8}
      - {gpu: A40, gpu_type: a40, gpus_per_node: 2}
