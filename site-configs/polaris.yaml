format: 1
name: polaris
title: Polaris, Argonne Leadership Computing Facility
scheduler: pbspro
as_of: 2026-08
from_documents: true
sources: ["https://github.com/argonne-lcf/user-guides"]

login:
  host: polaris.alcf.anl.gov
  inside: ["polaris*.alcf.anl.gov", "polaris-login-*"]

account_rule: {required: true}
gpu_request: none
login_shell: true
directives: ["-l filesystems=home:eagle", "-l place=scatter"]
required_directives: [walltime, filesystems]

driver: "580.65.06" # announced for 2026-08-19
module_system: {kind: lmod, use: [/soft/modulefiles], preloaded: [PrgEnv-nvidia]}
toolchains:
  - {cuda: "12.9.1", modules: [cudatoolkit-standalone/12.9.1]}
  - {cuda: "12.4.0", modules: [cudatoolkit-standalone/12.4.0]}
mpi: {launcher: "mpiexec -n {ranks} -ppn {ranks_per_node}", gpus_reversed: true}
software: {python: [conda], container: [spack-pe-base, apptainer]}

whole_nodes: true
queues:
  - &nodes
    name: debug
    max_nodes: 2
    max_time: 1h
    min_time: 5m
    select: [system=polaris]
    gpu: A100 40GB
    gpus_per_node: 4
    cores_per_node: 64 # 32 cores, two threads each
    memory_per_node: 512G
    node_count: 560
  - {<<: *nodes, name: debug-scaling, max_nodes: 10}
  - {<<: *nodes, name: capacity, max_nodes: 4, max_time: 168h}
  - <<: *nodes
    name: prod
    min_nodes: 10
    max_nodes: 496
    max_time: 24h
    time_by_nodes: [{up_to_nodes: 24, max_time: 3h}, {up_to_nodes: 99, max_time: 6h}]
  - {<<: *nodes, name: preemptable, max_nodes: 10, max_time: 72h}
  - {<<: *nodes, name: demand, max_nodes: 56}

notes:
  hardware:
    - A node's four cards are joined by NVLink.
  modules:
    - The `conda` module's environment `base` has PyTorch and TensorFlow, and must be activated.
  batch:
    - A job gets all the cards of its nodes, and asks for none. It must list the file systems it uses.
  limits:
    - "`prod` routes a job by its size to queues that cannot be named. `demand` is open on request."
