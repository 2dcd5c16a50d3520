format: 1
name: gadi
title: Gadi, NCI Australia
scheduler: pbspro
as_of: "2026"
from_documents: true
sources:
  - https://opus.nci.org.au/pages/viewpage.action?pageId=236880996
  - Users' published scripts, for the directives, the module and the login host
unconfirmed: [directives]

login:
  host: gadi.nci.org.au
  inside: ["gadi-*", "*.gadi.nci.org.au"]

account_rule: {required: true, flag: -P}
gpu_request: job-wide
directives: ["-l storage=gdata/{account}+scratch/{account}", "-l wd"]

toolchains:
  - {cuda: "12.6.2", modules: [cuda/12.6.2], unconfirmed: true}

# The driver and the limits are not known.
queues:
  - name: gpuvolta
    gpu: V100
    gpus_per_node: 4
    cores_per_node: 48
    memory_per_node: 382G
    cores_per_gpu: 12
    cores_per_gpu_fixed: true
    memory_per_gpu: 95G
  - {name: dgxa100, gpu: A100, cores_per_gpu: 16, cores_per_gpu_fixed: true, unconfirmed: [cores_per_gpu]}
  - {name: gpuhopper, gpu: H200, cores_per_gpu: 12, cores_per_gpu_fixed: true, unconfirmed: [gpu, cores_per_gpu]}

notes:
  batch:
    - "`ngpus`, `ncpus` and `mem` are totals for the job, and there is no `select`. `-l jobfs=SIZE`
      asks for local disk."
    - A `/g/data` area that `-l storage` does not name is missing when the job runs; submission does
      not complain.
