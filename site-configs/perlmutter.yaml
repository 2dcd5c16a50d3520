format: 1
name: perlmutter
title: Perlmutter, NERSC
scheduler: slurm
scheduler_version: "25.11"
as_of: "2026"
from_documents: true
sources:
  - https://docs.nersc.gov/jobs/policy/
  - https://docs.nersc.gov/performance/readiness/
  - Users' published scripts and notes, for the login host, the limits, the GPU request and Slurm's release
  - https://github.com/NERSC/sc25-dl-tutorial

login:
  host: perlmutter.nersc.gov
  inside: ["*perlmutter*"]

gpu_request: gpus # the shared QOS counts --gpus-per-task=2 as one GPU, and rejects the job
required_directives: [--constraint]
own_options: [--image, --module, --volume] # Shifter's
interactive_command: salloc

# The toolkit's version and the driver are not known.
module_system: {kind: lmod, preloaded: [PrgEnv-gnu]}
toolchains:
  - {modules: [PrgEnv-gnu, cudatoolkit]}
mpi: {launcher: srun}
software: {python: [python]}
container_command: shifter --module=gpu --image={image}

default_queue: debug
whole_nodes: true
queues:
  - &shared
    name: shared
    selected_by: qos
    use: batch
    whole_nodes: false
    max_time: 48h
    max_nodes: 1
    max_gpus: 2
    cores_per_gpu: 32
    cores_per_gpu_fixed: true
    gpus_per_node: 4
    cores_per_node: 128 # 64 cores, two threads each
    memory_per_node: 256G
    gpu: A100
    constraint: gpu
    unconfirmed: [max_time, cores_per_gpu]
  - &whole {<<: *shared, name: regular, whole_nodes: true, max_nodes: ~, max_gpus: ~, unconfirmed: [max_time]}
  - {<<: *whole, name: debug, max_time: 30m, max_nodes: 8, unconfirmed: [max_time, max_nodes]}
  - {<<: *whole, name: preempt}
  # These allow no more than regular, so a job goes there only if it names them.
  - {<<: *whole, name: premium}
  - {<<: *whole, name: overrun}
  - {<<: *whole, name: realtime}
  - {<<: *shared, name: shared_interactive, use: interactive, max_time: 4h}
  - {<<: *whole, name: interactive, use: interactive, max_time: 4h, max_nodes: 4}

notes:
  access:
    - Without `--account`, your default project is charged. A GPU account is written with or without
      `_g` at its end.
  batch:
    - A queue is a QOS here, never a partition. `--constraint hbm80g` or `hbm40g` chooses the cards'
      memory.
    - In `shared`, leave out `--mem`. Each GPU comes with about 55 GB; more counts as further cores, and
      the job is rejected.
  limits:
    - "`premium` costs more, `overrun` is for projects that have used up their time, and `realtime` is
      arranged with NERSC beforehand."
