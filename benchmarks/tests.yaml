# run.sh reads this file without a YAML parser: keep a test's first three keys on one line, in this order.
# seconds: a generous run time per GPU on the slowest card; the burns add --burn-seconds to their own.
# side_by_side, also on that line: the test stays on the card, in one stream, so all of a node's GPUs run it at once.
# figures: the rates and times that a site's baselines may name.
tests:
  - {name: host, gpu: false, seconds: 20, summary: "memory bandwidth of the allocated cores",
     figures: [triad]}
  - {name: device, gpu: true, seconds: 15, side_by_side: true, summary: "properties and limits, with the runtime and driver APIs cross-checked"}
  - {name: stream, gpu: true, seconds: 25, side_by_side: true, summary: "GPU memory bandwidth: copy, scale, add, triad, dot and read",
     figures: [copy, scale, add, triad, dot, read]}
  - {name: transfer, gpu: true, seconds: 30, summary: "copies between host and GPU, pageable and pinned, and within the GPU",
     figures: [d2h_pinned, h2d_pinned, both_ways_pinned, d2h_pageable, h2d_pageable, d2h_together, h2d_together, d2d]}
  - {name: fma, gpu: true, seconds: 15, side_by_side: true, summary: "fp32 and fp64 arithmetic against the peak at the measured clock",
     figures: [fp32, fp64]}
  - {name: tensor, gpu: true, seconds: 15, side_by_side: true, summary: "fp16 and bf16 on the tensor cores against the peak at the measured clock",
     figures: [fp16, bf16]}
  - {name: matmul, gpu: true, seconds: 60, side_by_side: true, summary: "matrix products: naive, tiled, register-blocked and cuBLAS",
     figures: [naive, tiled, register_blocked, cublas_fp32, cublas_fp64, cublas_tf32, cublas_fp16, cublas_bf16]}
  - {name: eigen, gpu: true, seconds: 20, summary: "all eigenvalues of a symmetric tridiagonal matrix by bisection",
     figures: [random, clustered, repeated]}
  - {name: montecarlo, gpu: true, seconds: 20, summary: "European calls priced over all allocated GPUs, with scaling efficiency",
     figures: [alone, together]}
  - {name: clock, gpu: true, seconds: 15, side_by_side: true, summary: "cycles per block of a reduction, and the real SM clock under load",
     figures: [reduction]}
  - {name: occupancy, gpu: true, seconds: 15, side_by_side: true, summary: "calculated occupancy against measured time over block sizes",
     figures: [suggested_block_size]}
  - {name: graph-memory, gpu: true, seconds: 15, summary: "memory reuse of graph allocations, and graph against stream launches",
     figures: [launch_in_stream, launch_in_graph]}
  - {name: topology, gpu: true, seconds: 20, summary: "PCIe link, NUMA node, peer access and peer bandwidth",
     figures: [peer_copy]}
  - {name: unified, gpu: true, seconds: 90, summary: "one matrix product under eight ways of moving its data"}
  - {name: latency, gpu: true, seconds: 30, summary: "kernel launch time, and L1, L2 and DRAM latency by pointer chasing",
     figures: [launch_and_wait, launch_queued, l1, l2, dram]}
  - {name: burn, gpu: true, seconds: 45, side_by_side: true, summary: "sustained checked load and a memory pattern test, with clocks, heat and power",
     figures: [rate]}
  - {name: tensor-burn, gpu: true, seconds: 30, side_by_side: true, summary: "sustained checked load on the tensor cores, with clocks, heat and power",
     figures: [rate]}
  - {name: allreduce, gpu: true, seconds: 60, network: true,
     summary: "NCCL's all-reduce within a node, through its adapters, and across the job's nodes",
     figures: [within_node, through_adapters]}
  - {name: pairs, gpu: true, seconds: 60, network: true,
     summary: "all-reduce between pairs of the job's nodes, to find the slow or broken ones",
     figures: [best]}
suites:
  triage: [stream, transfer, fma]
  quick: [host, device, stream, transfer, fma]
  samples: [device, stream, transfer, matmul, eigen, montecarlo, clock, occupancy, graph-memory, topology, unified]
  health: [device, stream, transfer, fma, burn]
  acceptance: [host, device, stream, transfer, fma, tensor, topology, burn, tensor-burn, allreduce, pairs]
  all: [host, device, stream, transfer, fma, tensor, matmul, eigen, montecarlo, clock, occupancy, graph-memory, topology, unified, latency, burn, tensor-burn]
