format: 1
name: expanse
title: Expanse, San Diego Supercomputer Center
scheduler: slurm
as_of: 2026-06
from_documents: true
sources:
  - https://github.com/sdsc-hpc-training-org/expanse-101
  - https://access-ci.atlassian.net/wiki/spaces/ACCESSdocumentation/pages/467111296

login:
  host: login.expanse.sdsc.edu
  inside: ["*.expanse.sdsc.edu"]

account_rule: {required: true}
gpu_request: gpus
required_directives: [--mem]

driver: "510.39.01" # the older of two in the site's examples
module_system: {purge: true}
toolchains:
  - {cuda: "11.0.2", modules: [slurm, gpu/0.15.4, cuda/11.0.2]}

queues:
  - &nodes
    name: gpu-shared
    max_nodes: 1
    max_gpus: 3
    max_time: 48h
    gpu: V100 32GB
    gpus_per_node: 4
    cores_per_node: 40
    cores_per_gpu: 10
    memory_per_gpu: 96G # the share in the one-GPU examples
  # A node's memory is not published, so four GPUs ask for a little less than four shares.
  - {<<: *nodes, name: gpu, max_nodes: 4, max_gpus: ~, whole_nodes: true, memory_per_gpu: 90G}
  - {<<: *nodes, name: gpu-debug, max_nodes: ~, max_gpus: 2, max_time: 30m}
  - {<<: *nodes, name: gpu-preempt, max_gpus: ~, max_time: 7 days, memory_per_gpu: 90G}

notes:
  hardware:
    - There are about 52 GPU nodes, and a node's four cards are joined by NVLink.
  batch:
    - "`--gpus` is the total for the job."
