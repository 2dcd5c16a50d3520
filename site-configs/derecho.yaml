format: 1
name: derecho
title: Derecho, NSF NCAR
scheduler: pbspro
as_of: 2026-05
from_documents: true
sources: ["https://github.com/NCAR/HPC-Docs"]

login:
  host: derecho.hpc.ucar.edu
  inside: ["derecho[0-9]*", "derecho*.ucar.edu"]

account_rule: {required: true}
required_directives: [walltime]
start_folder: submit # inferred: the site's examples never cd, and use files of the submit folder
own_launchers: [mpibind]

# The driver is not published, nor which ncarenv holds CUDA 11.
module_system: {kind: lmod, preloaded: [ncarenv], others: [ncarenv/23.09, ncarenv/24.12]}
toolchains:
  - {cuda: "12.3.2", modules: [ncarenv/24.12, cuda/12.3.2]}
  - {cuda: "12.2.1", modules: [ncarenv/23.09, cuda/12.2.1]}
  - {cuda: "11.8.0", modules: [ncarenv/23.09, cuda/11.8.0], unconfirmed: true}
  - {cuda: "11.7.1", modules: [ncarenv/23.09, cuda/11.7.1], unconfirmed: true}
mpi: {launcher: "mpiexec -n {ranks} -ppn {ranks_per_node}", gpu_binder: set_gpu_rank}
software: {python: [conda], container: [apptainer]}

whole_nodes: true
queues:
  - &nodes
    name: main
    max_time: 12h
    gpu: A100 40GB
    gpus_per_node: 4
    cores_per_node: 64
    memory_per_node: 487G # of 512 GB
    node_count: 82
  - {<<: *nodes, name: develop, max_time: 6h, whole_nodes: false, max_gpus: 8}
  - {<<: *nodes, name: preempt, max_time: 100h}

notes:
  interactive:
    - "`qinteractive` is the site's short form of `qsub -I`."
  batch:
    - "`main` and `preempt` route a GPU job to `gpu` or `pgpu`. Casper's queue is `casper@casper-pbs`
      from here."
    - Put `set_gpu_rank` between `mpiexec`'s options and the program to give each rank one GPU. It also
      turns on MPI's support for GPU memory.
