# run.sh reads this file without a YAML parser: keep each test on one line, keys in this order.
# seconds: a generous run time per GPU on the slowest card; burn adds --burn-seconds to its own.
tests:
  - {name: host, gpu: false, seconds: 20, summary: "memory bandwidth of the allocated cores"}
  - {name: device, gpu: true, seconds: 15, summary: "properties and limits, with the runtime and driver APIs cross-checked"}
  - {name: stream, gpu: true, seconds: 25, summary: "GPU memory bandwidth: copy, scale, add, triad and dot"}
  - {name: transfer, gpu: true, seconds: 30, summary: "copies between host and GPU, pageable and pinned, and within the GPU"}
  - {name: fma, gpu: true, seconds: 15, summary: "fp32 and fp64 arithmetic against the peak at the measured clock"}
  - {name: matmul, gpu: true, seconds: 60, summary: "matrix products: naive, tiled, register-blocked and cuBLAS"}
  - {name: eigen, gpu: true, seconds: 20, summary: "all eigenvalues of a symmetric tridiagonal matrix by bisection"}
  - {name: montecarlo, gpu: true, seconds: 20, summary: "European calls priced over all allocated GPUs, with scaling efficiency"}
  - {name: clock, gpu: true, seconds: 15, summary: "cycles per block of a reduction, and the real SM clock under load"}
  - {name: occupancy, gpu: true, seconds: 15, summary: "calculated occupancy against measured time over block sizes"}
  - {name: graph-memory, gpu: true, seconds: 15, summary: "memory reuse of graph allocations, and graph against stream launches"}
  - {name: topology, gpu: true, seconds: 20, summary: "PCIe link, NUMA node, peer access and peer bandwidth"}
  - {name: unified, gpu: true, seconds: 90, summary: "one matrix product under eight ways of moving its data"}
  - {name: latency, gpu: true, seconds: 30, summary: "kernel launch time, and L1, L2 and DRAM latency by pointer chasing"}
  - {name: burn, gpu: true, seconds: 45, summary: "sustained checked load and a memory pattern test, with clocks, heat and power"}
suites:
  quick: [host, device, stream, transfer, fma]
  samples: [device, stream, transfer, matmul, eigen, montecarlo, clock, occupancy, graph-memory, topology, unified]
  health: [device, stream, transfer, fma, burn]
  all: [host, device, stream, transfer, fma, matmul, eigen, montecarlo, clock, occupancy, graph-memory, topology, unified, latency, burn]
