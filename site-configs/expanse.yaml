format: 1
name: expanse
title: Expanse, San Diego Supercomputer Center
scheduler: slurm
as_of: 2026-06
from_documents: true
sources:
  - https://github.com/sdsc-hpc-training-org/expanse-101
  - https://github.com/sdsc-hpc-training-org/hpctr-examples
  - https://access-ci.atlassian.net/wiki/spaces/ACCESSdocumentation/pages/467111296
  - A copy of the user guide's pages "Running Jobs on Expanse" and "Using GPU Nodes"

login:
  host: login.expanse.sdsc.edu
  inside: ["*.expanse.sdsc.edu"]

account_rule: {required: true}
gpu_request: gpus
# The user guide says that --mem is required, but also gives a default, and most examples lack it.
required_directives: [--mem]
unconfirmed: [required_directives]

# The examples show only the drivers of 2023, which would rule out newer toolkits.
module_system: {kind: lmod, purge: true}
toolchains:
  - {cuda: "11.0.2", modules: [slurm, gpu/0.15.4, cuda/11.0.2]}
software: {container: [singularitypro]}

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
  # The whole-node examples ask for 377393M, which is less than four shares.
  - &whole {<<: *nodes, name: gpu, max_nodes: 4, max_gpus: ~, whole_nodes: true, memory_per_gpu: 90G}
  - {<<: *nodes, name: gpu-debug, max_nodes: 2, max_gpus: 2, max_time: 30m}
  - {<<: *nodes, name: gpu-preempt, max_gpus: ~, max_time: 7 days, memory_per_gpu: 90G}
  - {<<: *nodes, name: ind-gpu-shared}
  - {<<: *whole, name: ind-gpu, unconfirmed: [max_nodes]} # the user guide says 2, the tutorial 4
  - &cpu {name: compute, gpus_per_node: 0, cores_per_node: 128, max_time: 48h, max_nodes: 32, whole_nodes: true}
  - {<<: *cpu, name: shared, max_nodes: 1, whole_nodes: false}
  - {<<: *cpu, name: debug, max_time: 30m, max_nodes: 2, whole_nodes: false}

notes:
  hardware:
    - There are about 52 GPU nodes, and a node's four cards are joined by NVLink.
  batch:
    - "`--gpus` is the total for the job."
    - Name `--mem`. Without it a job gets 1 GB for each core.
  limits:
    - The `ind-` partitions are for industry projects. `nairr-gpu` and `nairr-gpu-shared` are for
      NAIRR's, and are not described here.
