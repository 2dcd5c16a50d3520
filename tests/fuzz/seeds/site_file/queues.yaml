extends: b
gpu_request: job-wide
mpi: {ranks: per-core}
toolchains: [{cuda: 11.0, host_compiler: gcc 9}]
queues:
  - &q {name: q, gpus_per_node: 2, cores_per_node: 8, cores_per_gpu: 2, max_gpus: 4, memory_per_gpu: 1G}
  - {<<: *q, name: r, whole_nodes: yes, max_time: 2h, node_types: [{gpu: A100, node_count: 2}]}
