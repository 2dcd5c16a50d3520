format: 1
name: gadi
title: Gadi, NCI Australia
scheduler: pbspro
as_of: 2026-08
from_documents: true
sources:
  - https://opus.nci.org.au/pages/viewpage.action?pageId=236880996
  - Users' published scripts, for the directives, the module and the login host
  - A user's notes on NCI's page "Queue Limits", for the limits and the A100 and H200 nodes
  - A user's calculator of job costs, for the limits of gpuvolta and dgxa100
unconfirmed: [directives]

login:
  host: gadi.nci.org.au
  inside: ["gadi-*", "*.gadi.nci.org.au"]

account_rule: {flag: -P} # users' scripts leave it out, for their default project
gpu_request: job-wide
directives: ["-l storage=gdata/{account}+scratch/{account}", "-l wd"]
storage:
  - {path: "/g/data/{project}", option: -l storage, name: "gdata/{project}"}
  - {path: "/scratch/{project}", option: -l storage, name: "scratch/{project}", own_project_is_free: true}

module_system: {kind: modules} # 4.3, by users' published logs
toolchains:
  - {cuda: "12.6.2", modules: [cuda/12.6.2], unconfirmed: true}
software: {container: [singularity]}

# The driver is not known.
queues:
  - name: gpuvolta
    gpu: V100
    gpus_per_node: 4
    cores_per_node: 48
    memory_per_node: 382G
    cores_per_gpu: 12
    cores_per_gpu_fixed: true
    memory_per_gpu: 95G
    max_nodes: 20
    max_time: 48h
    time_by_nodes:
      - {up_to_nodes: 2, max_time: 48h}
      - {up_to_nodes: 4, max_time: 24h}
      - {up_to_nodes: 20, max_time: 5h}
    unconfirmed: [max_nodes, max_time]
  - &noted
    name: dgxa100
    gpu: A100 80GB
    gpus_per_node: 8
    cores_per_node: 128
    memory_per_node: 2000G
    cores_per_gpu: 16
    cores_per_gpu_fixed: true
    memory_per_gpu: 240G
    max_nodes: 2
    max_time: 48h
    time_by_nodes: [{up_to_nodes: 1, max_time: 48h}, {up_to_nodes: 2, max_time: 5h}]
    unconfirmed: [gpu, gpus_per_node, cores_per_node, memory_per_node, cores_per_gpu, max_nodes, max_time]
  - <<: *noted
    name: gpuhopper
    gpu: H200
    gpus_per_node: 4
    cores_per_node: 48
    memory_per_node: 1024G
    cores_per_gpu: 12
    max_nodes: 15
    time_by_nodes:
      - {up_to_nodes: 2, max_time: 48h}
      - {up_to_nodes: 4, max_time: 24h}
      - {up_to_nodes: 15, max_time: 5h}

notes:
  batch:
    - "`ngpus`, `ncpus` and `mem` are totals for the job, and there is no `select`. `-l jobfs=SIZE`
      asks for local disk."
    - A `/g/data` area that `-l storage` does not name is missing when the job runs; submission does
      not complain.
