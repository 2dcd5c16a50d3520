# Python, PyTorch, TensorFlow, JAX and containers.
errors:
  - id: framework-architecture
    match: [is not compatible with the current PyTorch installation, PyTorch no longer supports this GPU]
    explains: [wrong-architecture]
    message: this build of PyTorch has no code for the architecture (compute capability) of [the {gpu}|this GPU]
    fix: "install a build that lists this architecture[, for CUDA {newest_cuda} or older]"

  - id: cpu-only-build
    match: [Torch not compiled with CUDA enabled, a CUDA-enabled jaxlib is not installed]
    explains: [no-gpu, ran-on-cpu]
    message: the installed framework is a CPU-only build
    fix: "reinstall a build with CUDA support[, for CUDA {newest_cuda} or older]"

  - id: tensorflow-without-gpu
    match: [Skipping registering GPU devices]
    severity: warning
    message: TensorFlow did not find its CUDA or cuDNN libraries, and ran on the CPU
    fix: load the CUDA and cuDNN modules of the versions that it was built for, or install its and-cuda extra

  - id: ran-on-cpu
    match:
      - "CUDA available: False"
      - "is_available(): False"
      - "is_available() = False"
      - "GPU available: False"
      - "Num GPUs Available*: 0$"
      - CUDA is not available
      - CUDA not available
      - No GPU*falling back to CPU
    severity: warning
    explains: [time-limit]
    message: the program saw no GPU, and used the CPU; the job did not request a GPU, or the framework is a CPU-only build
    fix: "request a GPU[ with {gpu_request}], and see that the framework was installed with CUDA support"

  - id: extension-toolkit
    match: [The detected CUDA version*mismatches the version that was used to compile]
    message: the loaded CUDA toolkit is not the version that PyTorch was built with
    fix: load the CUDA module that matches torch.version.cuda

  - id: cuda-after-fork
    match: [Cannot re-initialize CUDA in forked subprocess]
    message: a process used CUDA and then forked, and the child cannot use it
    fix: use multiprocessing's spawn start method, or touch CUDA only in the workers

  - id: mixed-devices
    match: [Expected all tensors to be on the same device, "Input type (*) and weight type"]
    message: one operation got tensors on different devices
    fix: move the model and every input with .to(device)

  - id: shared-memory
    match: [insufficient shared memory (shm), unable to write to file </torch_, dataloader's workers are out of shared memory]
    explains: [disk-full]
    message: the data loader's workers ran out of shared memory (/dev/shm), which counts against the job's host memory
    fix: "use fewer workers, or ask for more memory[{slurm} with --mem]"

  - id: port-in-use
    match: [Address already in use, EADDRINUSE]
    message: another job on the node already listens on this port
    fix: choose MASTER_PORT from the job's id, or use torchrun --standalone

  - id: rendezvous
    match: [Error initializing torch.distributed using env://, RendezvousConnectionError, RendezvousTimeoutError, The client socket has timed out after]
    weight: symptom
    message: the processes of the distributed job did not find each other
    fix: set MASTER_ADDR to the job's first node, and start one launcher on each node

  - id: conda-not-initialised
    match: [Your shell has not been properly configured to use 'conda activate', Run 'conda init' before]
    explains: &no-environment [python-module-missing, command-missing]
    message: conda activate does not work in a batch shell until conda's hook has run, so the environment is not active
    fix: above it, add eval "$(conda shell.bash hook)"

  - id: conda-environment-missing
    match: [EnvironmentNameNotFound, Could not find conda environment, "activate: No such file or directory"]
    explains: *no-environment
    message: the Python environment does not exist under that name or path
    fix: list them with conda env list, and activate it by its full path

  - id: python-module-missing
    match: ["ModuleNotFoundError: No module named {package}", "ImportError: No module named {package}"]
    unless: [warning]
    message: the job's Python has no package[ {package}], most often because its environment is not activated in the script
    fix: activate the virtual or conda environment in the script, after the modules, or install the package into it

  - id: container-without-gpu
    match: [Could not find any nv files on this host, Could not find any nv libraries on this host, "The NVIDIA Driver was not detected"]
    weight: remark
    message: the container has no NVIDIA driver
    fix: "run it with --nv, on a node with a GPU[ ({gpu_request})]"

  - id: container-image
    match: ["FATAL:*could not open image", "FATAL:*image format not recognized", "FATAL:*failed to retrieve path", "FATAL:*Unable to handle docker://"]
    message: Apptainer cannot open or fetch the image
    fix: pull it on the login node, and name the .sif file by its full path

  - id: container-start
    match: ["FATAL:*container creation failed", "mount source*doesn't exist", Failed to create user namespace, "FATAL:*executable file not found in $PATH"]
    message: "the container could not start: a bind path or the command does not exist, or the node forbids user namespaces"
    fix: check each --bind path on the compute node, and the command inside the image

  - id: python-exception
    match: ["^Traceback (most recent call last)"]
    weight: echo
    message: the Python program stopped with an exception that is not among the known ones
    fix: the last line of the traceback names it
