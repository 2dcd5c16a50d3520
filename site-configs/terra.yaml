format: 1
name: terra
title: Terra, Texas A&M HPRC
scheduler: slurm
as_of: "2017"
retired: presumed; its facts are of 2017
from_documents: true
sources:
  - The HPRC wiki, "Terra:Compile:CUDA" (output dated 2017-02-10)
  - https://hprc.tamu.edu, Terra's hardware, batch and quick-start pages

login:
  host: terra.tamu.edu
  inside: ["terra[0-9]*", "terra*.tamu.edu"]

directives: [--export=NONE, --get-user-env=L]
driver: "367.48"
module_system: {others: [intel/2016b]}
toolchains:
  # The module has no version in its name; 367.48 is the driver of 8.0.44.
  - {cuda: "8.0.44", modules: [CUDA], host_compiler: icc, host_compiler_optional: true}

queues:
  - name: gpu
    gpu: K80
    gpus_per_node: 2
    cores_per_node: 28
    memory_per_node: 114688M
    node_count: 48
    compute_mode: default
    max_time: 3 days
    max_nodes: 48

notes:
  hardware:
    - Each node has 128 GB and one K80 board, which CUDA sees as two GPUs with 12205 MiB and 149 W
      each, so `--gres=gpu:1` is half a board. ECC is off and persistence mode is on.
    - Four nodes with two V100 (32 GB) and 24 cores joined the partition later. With them,
      `--gres=gpu:k80:N` or `--gres=gpu:v100:N` chooses the card.
  access:
    - Logging in needs a second factor. Of the login nodes `terra1` to `terra3`, only `terra3` has a
      K80, and short tests are allowed there.
    - Without `--account`, your default account is charged.
  compiling:
    - nvcc uses gcc unless told otherwise; the site prefers Intel's compiler.
    - The site writes the architecture as `-arch=compute_37 -code=sm_37`. `-arch=sm_37` builds the
      same machine code and adds PTX, so the program also runs on a V100.
  batch:
    - With an MPI other than Intel's, leave out `--export=NONE` and `--get-user-env=L`.
  debugging:
    - Compile with `-g -G`, and run the program under `cuda-gdb`.
  limits:
    - A job can have 1344 cores, and 4096 MB for each core.
