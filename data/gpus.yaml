# The GPU catalogue; an entry has the keys of `gpus` in a site file. Peaks are at boost clock, without
# tensor cores, per device as CUDA sees it (a K80 board is two). They describe a card in `guide`; the
# benchmark takes its peaks from the device itself.
# Figures: github.com/voidful/gpu-info-api, an extract of Wikipedia's GPU lists, so second-hand. Those
# of the L40S, GH200 and B200, PCIe generations and entries without figures are unconfirmed.
- {name: Tesla M2070, family: M2070, compute_capability: 2.0,
   sms: 14, memory_gb: 6, bandwidth_gb_s: 150.3, fp32_tflops: 1.030, fp64_tflops: 0.515, pcie_generation: 2}
- {name: Tesla K20m, family: K20m, aliases: [K20], compute_capability: 3.5,
   sms: 13, memory_gb: 5, bandwidth_gb_s: 208, fp32_tflops: 3.524, fp64_tflops: 1.175, pcie_generation: 2}
- {name: Tesla K40m, family: K40, aliases: [K40c], compute_capability: 3.5,
   sms: 15, memory_gb: 12, bandwidth_gb_s: 288, fp32_tflops: 5.04, fp64_tflops: 1.68, pcie_generation: 3}
- {name: Tesla K80, family: K80, compute_capability: 3.7,
   sms: 13, memory_gb: 12, bandwidth_gb_s: 240, fp32_tflops: 4.37, fp64_tflops: 1.46, pcie_generation: 3}
- {name: Tesla M40, family: M40, compute_capability: 5.2}
- {name: Tesla M60, family: M60, compute_capability: 5.2}
- {name: Tesla P100-PCIE-16GB, family: P100, aliases: [P100-PCIE], compute_capability: 6.0,
   sms: 56, memory_gb: 16, bandwidth_gb_s: 732, fp32_tflops: 9.34, fp64_tflops: 4.67, pcie_generation: 3}
- {name: Tesla P100-SXM2-16GB, family: P100, aliases: [P100-SXM2], compute_capability: 6.0,
   sms: 56, memory_gb: 16, bandwidth_gb_s: 732, fp32_tflops: 10.61, fp64_tflops: 5.30, pcie_generation: 3}
- {name: Quadro GP100, family: GP100, compute_capability: 6.0}
- {name: TITAN Xp, family: TITAN Xp, compute_capability: 6.1,
   sms: 30, memory_gb: 12, bandwidth_gb_s: 547.7, fp32_tflops: 12.15, fp64_tflops: 0.38, pcie_generation: 3}
- {name: Quadro P6000, family: Quadro P6000, compute_capability: 6.1,
   sms: 30, memory_gb: 24, bandwidth_gb_s: 432, fp32_tflops: 11.76, fp64_tflops: 0.37, pcie_generation: 3}
- {name: GeForce GTX 1080 Ti, family: GTX 1080 Ti, compute_capability: 6.1,
   sms: 28, memory_gb: 11, bandwidth_gb_s: 484, fp32_tflops: 11.34, fp64_tflops: 0.354, pcie_generation: 3}
- {name: Tesla P40, family: P40, compute_capability: 6.1}
- {name: Tesla V100-PCIE-16GB, family: V100, aliases: [V100-PCIE], compute_capability: 7.0,
   sms: 80, memory_gb: 16, bandwidth_gb_s: 900, fp32_tflops: 14.03, fp64_tflops: 7.01, pcie_generation: 3}
- {name: Tesla V100-PCIE-32GB, family: V100, compute_capability: 7.0,
   sms: 80, memory_gb: 32, bandwidth_gb_s: 900, fp32_tflops: 14.03, fp64_tflops: 7.01, pcie_generation: 3}
- {name: Tesla V100-SXM2-16GB, family: V100, aliases: [V100 16GB, V100-SXM2], compute_capability: 7.0,
   sms: 80, memory_gb: 16, bandwidth_gb_s: 900, fp32_tflops: 14.9, fp64_tflops: 7.45, pcie_generation: 3}
- {name: Tesla V100-SXM2-32GB, family: V100, aliases: [V100 32GB], compute_capability: 7.0,
   sms: 80, memory_gb: 32, bandwidth_gb_s: 900, fp32_tflops: 14.9, fp64_tflops: 7.45, pcie_generation: 3}
- {name: Tesla V100S-PCIE-32GB, family: V100S, compute_capability: 7.0}
- {name: TITAN V, family: TITAN V, compute_capability: 7.0}
- {name: Tesla T4, family: T4, compute_capability: 7.5,
   sms: 40, memory_gb: 16, bandwidth_gb_s: 320, fp32_tflops: 8.1, fp64_tflops: 0.25, pcie_generation: 3}
- {name: NVIDIA GeForce RTX 2080 Ti, family: RTX 2080 Ti, compute_capability: 7.5,
   sms: 68, memory_gb: 11, bandwidth_gb_s: 616, fp32_tflops: 13.45, fp64_tflops: 0.420, pcie_generation: 3}
- {name: Quadro RTX 6000, family: Quadro RTX 6000, compute_capability: 7.5}
- {name: Quadro RTX 8000, family: Quadro RTX 8000, compute_capability: 7.5}
- {name: NVIDIA A100-SXM4-40GB, family: A100, aliases: [A100 40GB], compute_capability: 8.0,
   sms: 108, memory_gb: 40, bandwidth_gb_s: 1555, fp32_tflops: 19.5, fp64_tflops: 9.7, pcie_generation: 4}
- {name: NVIDIA A100-PCIE-40GB, family: A100, aliases: [A100-PCIE], compute_capability: 8.0,
   sms: 108, memory_gb: 40, bandwidth_gb_s: 1555, fp32_tflops: 19.5, fp64_tflops: 9.7, pcie_generation: 4}
- {name: NVIDIA A100-SXM4-80GB, family: A100, aliases: [A100 80GB], compute_capability: 8.0,
   sms: 108, memory_gb: 80, bandwidth_gb_s: 2039, fp32_tflops: 19.5, fp64_tflops: 9.7, pcie_generation: 4}
- {name: NVIDIA A100 80GB PCIe, family: A100, compute_capability: 8.0,
   sms: 108, memory_gb: 80, bandwidth_gb_s: 1935, fp32_tflops: 19.5, fp64_tflops: 9.7, pcie_generation: 4}
- {name: NVIDIA A30, family: A30, compute_capability: 8.0,
   sms: 56, memory_gb: 24, bandwidth_gb_s: 933, fp32_tflops: 10.32, fp64_tflops: 5.16, pcie_generation: 4}
- {name: NVIDIA A40, family: A40, compute_capability: 8.6,
   sms: 84, memory_gb: 48, bandwidth_gb_s: 696, fp32_tflops: 37.42, fp64_tflops: 0.585, pcie_generation: 4}
- {name: NVIDIA A10, family: A10, compute_capability: 8.6,
   sms: 72, memory_gb: 24, bandwidth_gb_s: 600, fp32_tflops: 31.24, fp64_tflops: 0.488, pcie_generation: 4}
- {name: NVIDIA GeForce RTX 3090, family: RTX 3090, compute_capability: 8.6,
   sms: 82, memory_gb: 24, bandwidth_gb_s: 936, fp32_tflops: 35.58, fp64_tflops: 0.558, pcie_generation: 4}
- {name: NVIDIA RTX A5000, family: RTX A5000, compute_capability: 8.6}
- {name: NVIDIA RTX A6000, family: RTX A6000, compute_capability: 8.6,
   sms: 84, memory_gb: 48, bandwidth_gb_s: 768, fp32_tflops: 38.71, fp64_tflops: 0.605, pcie_generation: 4}
- {name: NVIDIA L4, family: L4, compute_capability: 8.9,
   sms: 58, memory_gb: 24, bandwidth_gb_s: 300, fp32_tflops: 30.3, fp64_tflops: 0.49, pcie_generation: 4}
- {name: NVIDIA L40, family: L40, compute_capability: 8.9}
- {name: NVIDIA L40S, family: L40S, compute_capability: 8.9,
   sms: 142, memory_gb: 48, bandwidth_gb_s: 864, fp32_tflops: 91.6, fp64_tflops: 1.43, pcie_generation: 4}
- {name: NVIDIA RTX 6000 Ada Generation, family: RTX 6000 Ada, compute_capability: 8.9}
- {name: NVIDIA GeForce RTX 4090, family: RTX 4090, compute_capability: 8.9,
   sms: 128, memory_gb: 24, bandwidth_gb_s: 1008, fp32_tflops: 82.6, fp64_tflops: 1.29, pcie_generation: 4}
- {name: NVIDIA H100 80GB HBM3, family: H100, aliases: [H100 SXM, H100 SXM5, H100 80GB], compute_capability: 9.0,
   sms: 132, memory_gb: 80, bandwidth_gb_s: 3352, fp32_tflops: 66.9, fp64_tflops: 33.5, pcie_generation: 5}
- {name: NVIDIA H100 PCIe, family: H100, compute_capability: 9.0,
   sms: 114, memory_gb: 80, bandwidth_gb_s: 2039, fp32_tflops: 51.2, fp64_tflops: 25.6, pcie_generation: 5}
- {name: NVIDIA H100 NVL, family: H100, compute_capability: 9.0}
- {name: NVIDIA H200, family: H200, compute_capability: 9.0,
   sms: 132, memory_gb: 141, bandwidth_gb_s: 4800, fp32_tflops: 66.9, fp64_tflops: 33.5, pcie_generation: 5}
- {name: NVIDIA GH200 120GB, family: GH200, aliases: [GH200 480GB], compute_capability: 9.0,
   sms: 132, memory_gb: 96, bandwidth_gb_s: 4000, fp32_tflops: 67, fp64_tflops: 34}
- {name: NVIDIA GH200 144G HBM3e, family: GH200, compute_capability: 9.0,
   sms: 132, memory_gb: 144, bandwidth_gb_s: 4900, fp32_tflops: 67, fp64_tflops: 34}
- {name: NVIDIA B200, family: B200, compute_capability: 10.0,
   sms: 148, memory_gb: 180, bandwidth_gb_s: 7700, fp32_tflops: 75, fp64_tflops: 37, pcie_generation: 5}
- {name: NVIDIA GeForce RTX 5090, family: RTX 5090, compute_capability: 12.0}
