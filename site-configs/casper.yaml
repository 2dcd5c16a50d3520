format: 1
name: casper
title: Casper, NSF NCAR
scheduler: pbspro
as_of: 2026-05
from_documents: true
sources: ["https://github.com/NCAR/HPC-Docs"]

login:
  host: casper.hpc.ucar.edu
  inside: ["casper-login*", "casper*.ucar.edu"]

account_rule: {required: true}
required_directives: [walltime]
forbidden_directives: [gpu_type] # since November 2025 it belongs in the select chunk
start_folder: submit # inferred: the site's examples never cd, and use files of the submit folder

# The driver is not published, nor which ncarenv holds which toolkit.
module_system: {kind: lmod, preloaded: [ncarenv], others: [ncarenv/23.10, ncarenv/24.12]}
toolchains:
  - {cuda: "12.3.2", modules: [ncarenv/24.12, cuda/12.3.2]}
  - {cuda: "12.2.1", modules: [ncarenv/23.10, cuda/12.2.1], unconfirmed: true}
  - {cuda: "11.8.0", modules: [ncarenv/23.10, cuda/11.8.0], unconfirmed: true}
software: {python: [conda], container: [apptainer]}

# The mi300a nodes are left out: their cards are AMD's.
queues:
  - name: casper
    max_time: 24h
    max_gpus: 32
    node_types:
      - {gpu: V100 32GB, gpu_type: v100, gpus_per_node: 4, cores_per_node: 36, memory_per_node: 768G, node_count: 4}
      - {gpu: V100 32GB, gpu_type: v100, gpus_per_node: 8, cores_per_node: 36, memory_per_node: 1152G, node_count: 6}
      - {gpu: A100 80GB, gpu_type: a100_80gb, gpus_per_node: 4, cores_per_node: 128, memory_per_node: 992G, node_count: 8}
      - {gpu: A100 40GB, gpu_type: a100_40gb, gpus_per_node: 1, cores_per_node: 36, memory_per_node: 384G, node_count: 3}
      - {gpu: H100, gpu_type: h100, gpus_per_node: 4, cores_per_node: 64, memory_per_node: 985G, node_count: 2}
      - {gpu: L40, gpu_type: l40, gpus_per_node: 1, cores_per_node: 48, memory_per_node: 732G, node_count: 6}
      - {gpu: GP100, gpu_type: gp100, gpus_per_node: 1, cores_per_node: 36, memory_per_node: 384G, node_count: 9}

notes:
  hardware:
    - The L40 and GP100 nodes are for visualisation, and their card is shared among users. A job gets
      at most two of them.
  batch:
    - "`gpu_type=v100_4way` and `v100_8way` choose one size of V100 node. `cc70` and `cc80` mean \"at
      least\", and match several architectures. `mps=1` in the chunk turns on MPS."
    - From Derecho, the queue is `casper@casper-pbs`.
