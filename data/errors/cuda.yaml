# The CUDA runtime, the driver and NVIDIA's libraries.
errors:
  - id: wrong-architecture
    match:
      - no kernel image is available
      - cudaErrorNoKernelImageForDevice
      - CUDA_ERROR_NO_BINARY_FOR_GPU
      - invalid device function
      - cudaErrorInvalidDeviceFunction
      - CUBLAS_STATUS_ARCH_MISMATCH
      - CUDNN_STATUS_ARCH_MISMATCH
      - Kokkos::Cuda::initialize ERROR*compute capability
    message: >-
      the program was built for another GPU architecture, and has no code that [the {gpu}|this
      GPU] can run
    fix: >-
      rebuild all of it with [nvcc {arch_flags}|the -arch of this GPU; gpujob flags --site SITE
      prints it]

  - id: no-gpu
    match:
      - no CUDA-capable device is detected
      - cudaErrorNoDevice
      - CUDA_ERROR_NO_DEVICE
      - No CUDA GPUs are available
      - No devices were found
      - no devices supporting CUDA
      - There is no device supporting CUDA
      - no CUDA devices found
      - No CUDA device found
      - No CUDA capable devices found
      - No supported gpu backend found
      - no GPUs found!
      - no GPU is detected
      - torch.cuda.is_available() is False
      - No visible GPU devices
      - "cudaGetDeviceCount returned 100"
      - could not find any CUDA-capable
    explains: [wrong-device-index, ran-on-cpu]
    message: >-
      CUDA sees no GPU: the job did not request one, or CUDA_VISIBLE_DEVICES was overwritten
    fix: >-
      [request a GPU with {gpu_request}|submit the job to a GPU queue, and request a GPU (Slurm:
      --gres=gpu:1)][ and {queue_request}], above the first command; leave CUDA_VISIBLE_DEVICES alone

  - id: driver-too-old
    match:
      - CUDA driver version is insufficient
      - cudaErrorInsufficientDriver
      - NVIDIA driver on your system is too old
      - API call is not supported in the installed CUDA driver
      - cudaErrorCallRequiresNewerDriver
      - unsatisfied condition*cuda>=
    explains: [no-gpu, ran-on-cpu]
    message: >-
      [{no_gpu}the job has no GPU or runs on a node with no driver, which CUDA reports as an old
      driver|the program's CUDA runtime ({cuda}) is newer than driver {driver} supports|the program's
      CUDA runtime is newer than the driver supports, or the node has no GPU and so no driver]
    fix: >-
      [{no_gpu}request a GPU with {gpu_request}|rebuild or reinstall it with CUDA {newest_cuda} or
      older|rebuild it with a CUDA no newer than the version that nvidia-smi shows][ ({load_cuda})]

  - id: ptx-too-new
    match:
      - PTX was compiled with an unsupported toolchain
      - cudaErrorUnsupportedPtxVersion
      - CUDA_ERROR_UNSUPPORTED_PTX_VERSION
      - Unsupported .version*current version is
    message: >-
      the program's PTX comes from a toolkit[ (CUDA {cuda})] that is newer than the
      driver[ {driver}] can compile
    fix: >-
      build machine code for the GPU[ with nvcc {arch_flags}], or use [CUDA {newest_cuda} or
      older|an older toolkit][ ({load_cuda})]

  - id: ptx-compilation
    match:
      - a PTX JIT compilation failed
      - cudaErrorInvalidPtx
      - CUDA_ERROR_INVALID_PTX
      - PTX JIT compiler library not found
      - PTX JIT compilation was disabled
      - device kernel image is invalid
      - CUDA_ERROR_INVALID_IMAGE
    message: the driver could not compile or load the program's GPU code for this architecture
    fix: >-
      build machine code for the GPU[ with nvcc {arch_flags}], with a toolkit that the driver
      supports[ (at most CUDA {newest_cuda})]

  - id: driver-mismatch
    match:
      - Driver/library version mismatch
      - unsupported display driver / cuda driver combination
      - cudaErrorSystemDriverMismatch
      - CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
      - does not match DSO version
    explains: [no-gpu, driver-too-old, forward-compatibility, cuda-initialization]
    message: >-
      the node's driver library and kernel module differ, as after an update without a reboot;
      your job is not at fault, unless it brings its own libcuda
    fix: >-
      tell the administrators which node it was, and use another node
      meanwhile[{slurm} (--exclude={node})|{slurm} (--exclude=NODE)]

  - id: forward-compatibility
    match: [forward compatibility was attempted, cudaErrorCompatNotSupportedOnDevice, CUDA_ERROR_COMPAT_NOT_SUPPORTED]
    explains: [no-gpu]
    message: a newer libcuda than the node's driver is on the library path, and this card does not allow that
    fix: >-
      take CUDA's compat folder out of LD_LIBRARY_PATH, or use a container with [CUDA {newest_cuda}
      or older|an older CUDA]

  - id: stub-library
    match: [CUDA driver is a stub library, cudaErrorStubLibrary, CUDA_ERROR_STUB_LIBRARY, stub version of NVML]
    explains: [no-gpu, driver-too-old]
    message: the program loaded the toolkit's stub of libcuda, which is only for linking, instead of the driver's
    fix: remove the lib64/stubs folder from LD_LIBRARY_PATH and from the program's rpath

  - id: no-driver
    match:
      - couldn't communicate with the NVIDIA driver
      - Found no NVIDIA driver
      - "libcuda.so.1: cannot open shared object file"
      - "libnvidia-ml.so.1: cannot open shared object file"
      - NVML Shared Library Not Found
      - Driver Not Loaded
      - "nvidia-smi: command not found"
      - "nvidia-smi: not found"
    unless: [Could not load dynamic library]
    explains: [driver-too-old, no-gpu]
    message: >-
      there is no working NVIDIA driver here: this is a login or CPU node, a container without
      --nv, or a broken GPU node
    fix: >-
      request a GPU node[ with {queue_request}][ and {gpu_request}], and give a container --nv; if
      this was a GPU node, tell the administrators

  - id: gpu-busy
    match:
      - busy or unavailable
      - cudaErrorDevicesUnavailable
      - CUDA_ERROR_DEVICE_UNAVAILABLE
      - exclusive-thread device already in use
    message: >-
      another process already holds the GPU, and [{exclusive_mode}the cards here are|the card is
      probably] in exclusive-process mode, which allows only one
    fix: >-
      start one process per GPU, and let each choose its own device (its local rank); if yours was
      the only one, tell the administrators

  - id: wrong-device-index
    match:
      - invalid device ordinal
      - cudaErrorInvalidDevice)
      - CUDA_ERROR_INVALID_DEVICE
      - Invalid device id
      - but torch.cuda.device_count() is
    message: >-
      the program chose a device index that the job does not have: inside a job its GPUs are
      numbered from 0, whatever CUDA_VISIBLE_DEVICES or nvidia-smi says
    fix: use devices 0 to N-1, or request as many GPUs as there are processes on a node

  - id: gpu-memory
    match:
      - CUDA out of memory
      - cuda*out of memory
      - GPU*out of memory
      - cuMemAlloc*out of memory
      - cudaErrorMemoryAllocation
      - CUDA_ERROR_OUT_OF_MEMORY
      - OutOfMemoryError*allocating
      - OOM when allocating tensor
      - "RESOURCE_EXHAUSTED: Out of memory"
      - CUBLAS_STATUS_ALLOC_FAILED
      - CUDNN_STATUS_ALLOC_FAILED
      - CUFFT_ALLOC_FAILED
      - CL_MEM_OBJECT_ALLOCATION_FAILURE
      - "^error*cudaMalloc*: out of memory"
    unless: [retry, trying, reducing, halving, falling back, slurmstepd, "srun: *", cudaHostAlloc, cudaMallocHost, "oom-kill", "oom_kill"]
    explains: [cuda-library, out-of-memory]
    message: >-
      the program needs more GPU memory than the card has free[ ({gpu_memory} in all)]; asking the scheduler for more memory does not help
    fix: use a smaller problem or batch size, spread it over several GPUs, or choose a larger card

  - id: pinned-memory
    match: [cudaHostAlloc*out of memory, cudaMallocHost*out of memory]
    message: the program could not get pinned host memory; the GPU's own memory is not the limit
    fix: "ask for more host memory[{slurm} with --mem|{pbs} with mem=], or pin less"

  - id: illegal-address
    match:
      - an illegal memory access was encountered
      - cudaErrorIllegalAddress
      - CUDA_ERROR_ILLEGAL_ADDRESS
      - unspecified launch failure
      - cudaErrorLaunchFailure
      - CUDA_ERROR_LAUNCH_FAILED
      - Invalid __global__ read
      - Invalid __global__ write
      - Invalid __shared__ read
      - Invalid __shared__ write
      - operation not supported on global/shared address space
    explains: [cuda-library]
    message: >-
      a kernel used an out-of-bounds index or a bad pointer: a bug in the program, which CUDA
      reports at a later call
    fix: build with -lineinfo and run {memory_checker} ./program, which names the line

  - id: misaligned-address
    match: [misaligned address, cudaErrorMisalignedAddress, CUDA_ERROR_MISALIGNED_ADDRESS]
    unless: [runtime error*requires]
    explains: [cuda-library]
    message: a kernel used a pointer that is not aligned to its type, often a cast to float4 or double; this is a bug in the program
    fix: build with -lineinfo and run {memory_checker} ./program, which names the line

  - id: illegal-instruction-on-gpu
    match: [an illegal instruction was encountered, cudaErrorIllegalInstruction, hardware stack error, invalid program counter]
    message: "a kernel went astray: a bug such as a stack overflow, deep recursion or a bad function pointer"
    fix: run {memory_checker} ./program; if only one node shows it, tell the administrators

  - id: device-assert
    match: [device-side assert triggered, cudaErrorAssert, CUDA_ERROR_ASSERT, "thread: [*] Assertion"]
    explains: [cuda-library]
    message: an assertion in a kernel failed, most often for an index or a class label that is out of range
    fix: run once with CUDA_LAUNCH_BLOCKING=1, or on the CPU, to see which call it is

  - id: launch-configuration
    match: [invalid configuration argument, cudaErrorInvalidConfiguration, too many blocks in cooperative launch]
    message: "a kernel was launched with an impossible grid: over 1024 threads per block, too many blocks, or a dimension of 0"
    fix: print the grid and block sizes before the launch, and keep them within the card's limits

  - id: launch-resources
    match: [too many resources requested for launch, cudaErrorLaunchOutOfResources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES]
    message: a block of this kernel needs more registers than a multiprocessor has
    fix: use fewer threads per block, or limit registers with __launch_bounds__ or -maxrregcount; -G raises their number

  - id: launch-timeout
    match: [the launch timed out and was terminated, cudaErrorLaunchTimeout, CUDA_ERROR_LAUNCH_TIMEOUT]
    message: the watchdog of a GPU that drives a display stopped a kernel that ran for several seconds
    fix: split the work into shorter kernels, or use a GPU with no display

  - id: gpu-hardware
    match:
      - uncorrectable ECC error
      - cudaErrorECCUncorrectable
      - CUDA_ERROR_ECC_UNCORRECTABLE
      - uncorrectable NVLink error
      - Invalid access of peer GPU memory over nvlink
      - has fallen off the bus
      - GPU is lost
      - Unable to determine the device handle for GPU
      - "NVRM: Xid"
      - GPU requires reset
    unless: ["ECC errors: 0", "ECC errors = 0", no uncorrectable, "* 0 uncorrectable", "ECC error count"]
    explains: [illegal-address, no-gpu, gpu-busy, cuda-library]
    message: the GPU has a hardware fault; your program is not the cause
    fix: >-
      tell the administrators the node and the job's id, and submit again on another
      node[{slurm} (--exclude={node})|{slurm} (--exclude=NODE)]

  - id: fabric-manager
    match: [system not yet initialized, cudaErrorSystemNotReady, CUDA_ERROR_SYSTEM_NOT_READY]
    explains: [no-gpu]
    message: the node's NVSwitch fabric manager is not running, so its GPUs cannot be used
    fix: "tell the administrators, and use another node[{slurm} (--exclude=NODE)]"

  - id: mps
    match: [MPS client failed to connect, MPS server is not ready, between the MPS server and the MPS client failed, required to create MPS client have been exhausted]
    message: the Multi-Process Service on the node cannot be reached or has too many clients
    fix: start nvidia-cuda-mps-control -d in the job with CUDA_MPS_PIPE_DIRECTORY set to a folder of your own, or use fewer ranks

  - id: peer-access
    match: [peer access is not supported between, peer access has not been enabled, peer mapping resources exhausted]
    message: the program copies directly between two GPUs that cannot, or do not yet, reach each other
    fix: ask cudaDeviceCanAccessPeer first, and copy through the host where it says no; nvidia-smi topo -m shows the links

  - id: feature-not-supported
    match: ["cuda*: operation not supported", cudaErrorNotSupported, CUDA_ERROR_NOT_SUPPORTED, limit is not supported on this architecture]
    message: the program uses a CUDA feature, such as managed memory or memory pools, that [the {gpu}|this GPU] or its driver lacks
    fix: ask cudaDeviceGetAttribute for it first and do without, or use a newer GPU

  - id: cuda-misuse
    match:
      - invalid device symbol
      - invalid device pointer
      - invalid copy direction for memcpy
      - invalid pitch argument
      - invalid resource handle
      - invalid device context
      - context is destroyed
      - invalid texture reference
      - invalid channel descriptor
      - named symbol not found
      - __global__ function call is not configured
      - operation not permitted when stream is capturing
      - previous error during capture
      - cannot set while device is active in this process
      - memory range is already mapped
      - cudaErrorInvalidValue
      - CUDA_ERROR_INVALID_VALUE
      - "cuda*: invalid argument"
      - CUDA error*invalid argument
      - "GPUassert: invalid argument"
      - "kernel*: invalid argument"
      - ".cu:*: invalid argument"
    weight: symptom
    message: >-
      a CUDA call got an invalid argument (a host pointer for a device one, a wrong size, or an
      object of another device): a bug in the program
    fix: check each call's result, and run {memory_checker} ./program, which names the failing call

  - id: profiler-permission
    match: [ERR_NVGPUCTRPERM]
    message: this node lets only administrators read the GPU's performance counters
    fix: ask the administrators how to profile here; a timeline (nsys) needs no counters

  - id: nvprof-unsupported
    match: [nvprof is not supported on devices, Profiling is not supported on devices]
    message: nvprof does not support this GPU's generation
    fix: use nsys profile (Nsight Systems) or ncu (Nsight Compute)

  - id: cudnn-version
    match: [Loaded runtime CuDNN library*but source was compiled with, cuDNN version incompatibility, CUDNN_STATUS_VERSION_MISMATCH, CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH]
    explains: [cuda-library]
    message: the cuDNN on the library path is not the version that the framework was built with
    fix: unload the cuDNN and CUDA modules if the framework brings its own, or load the version that the message names

  - id: no-opencl-platform
    match: [CL_PLATFORM_NOT_FOUND_KHR, clGetPlatformIDs*-1001, CL_DEVICE_NOT_FOUND]
    message: "OpenCL finds no device: the job has no GPU, or the node lacks the vendor's ICD file"
    fix: "request a GPU[ with {gpu_request}], and see that /etc/OpenCL/vendors has nvidia.icd"

  - id: cuda-initialization
    match: ["CUDA error: initialization error", cudaErrorInitializationError, CUDA_ERROR_NOT_INITIALIZED, CUDA unknown error, "CUDA_ERROR_UNKNOWN", "CUDA error: unknown error", "Failed to initialize NVML", "^-> unknown error", ".cu:*: unknown error"]
    weight: symptom
    message: CUDA could not start, because the process was forked after using it, or the node's driver is in a bad state
    fix: start workers before CUDA, or with spawn; if a plain CUDA program fails too, tell the administrators and use another node

  - id: cuda-library
    match: [CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_EXECUTION_FAILED, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_INVALID_VALUE, CUDNN_STATUS_NOT_INITIALIZED, CUDNN_STATUS_EXECUTION_FAILED, CUDNN_STATUS_INTERNAL_ERROR, CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED, CUSOLVER_STATUS_INTERNAL_ERROR, Failed to get convolution algorithm]
    weight: symptom
    message: a CUDA library failed, most often because GPU memory ran out, an earlier kernel failed, or its version does not match the toolkit
    fix: try a smaller problem, then run with CUDA_LAUNCH_BLOCKING=1; load only one CUDA module

  - id: cuda-failure
    match: ["CUDA error: *", "CUDA error at *", "Cuda failure", "GPUassert: *"]
    unless: [no error, "error: 0", cudaSuccess, "error: none", warning]
    weight: echo
    message: a CUDA call failed, with an error that is not among the known ones
    fix: run with CUDA_LAUNCH_BLOCKING=1, or under {memory_checker}, to find the first failing call
