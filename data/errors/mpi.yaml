# MPI launchers and libraries, and NCCL.
errors:
  - id: too-many-ranks
    match: [not enough slots available, All nodes which are allocated for this job are already filled, binding more*processes than cpus, Cannot place all ranks on node list]
    message: mpirun was asked for more ranks than the job has slots (cores)
    fix: "[{slurm}make -np equal to --ntasks, or leave it out|{pbs}make -np at most nodes times ppn (mpiprocs), or leave it out|lower -np, or ask for more tasks]"

  - id: mpi-under-srun
    match: [direct launched using "srun", was not built with SLURM's PMI support, PMI2_Init failed, "Couldn't find the specified plugin name for mpi/", "Invalid MPI type"]
    message: this MPI library does not speak the process manager (PMI) that srun offers
    fix: start it with mpirun, or with srun --mpi=pmix; srun --mpi=list shows the choices

  - id: mpi-not-loaded
    match: ["mpirun: command not found", "mpiexec: command not found", "mpicc: command not found", "mpicxx: command not found"]
    explains: [program-missing]
    message: MPI's programs are not on the PATH, because the job has not loaded an MPI module
    fix: "load the MPI module that the program was built with[ ({load_mpi})]"

  - id: mpi-as-root
    match: [has detected an attempt to run as root]
    message: Open MPI refuses to run as root
    fix: run it as an ordinary user

  - id: mpi-daemons
    match: [ORTE was unable to reliably start, An ORTE daemon has unexpectedly failed, "orted: command not found", Host key verification failed, PRTE has lost communication]
    weight: symptom
    message: mpirun could not start its processes on the other nodes
    fix: "use the site's own MPI module[ ({load_mpi})], which starts them through the scheduler"

  - id: mpi-not-cuda-aware
    match: [GTL library is not linked, "process_vm_readv: Bad address"]
    message: the program passes GPU buffers to an MPI that is not CUDA-aware
    fix: load a CUDA-aware MPI and link its GPU library, or copy the buffers to the host

  - id: locked-memory
    match: [ibv_reg_mr*Cannot allocate memory, ibv_create_cq*Cannot allocate memory, "Please set max locked memory"]
    message: the limit on locked memory is too low for InfiniBand
    fix: "put ulimit -l unlimited in the script[{slurm}, and add --propagate=NONE]; if it is refused, tell the administrators"

  - id: nccl-duplicate-gpu
    match: [Duplicate GPU detected]
    message: two ranks chose the same GPU, which NCCL does not allow
    fix: start one rank per GPU, and select the device by the local rank

  - id: nccl-timeout
    match: [Watchdog caught collective operation timeout, NCCL timeout, NCCL operations have failed or timed out]
    weight: symptom
    message: "an NCCL collective timed out: one rank died, fell behind or skipped the call"
    fix: look for an earlier error of one rank; run with NCCL_DEBUG=INFO, and see that all ranks make the same calls

  - id: nccl-network
    match: [ncclSystemError, NCCL*unhandled system error, ncclRemoteError, NCCL WARN*no socket interface found, NCCL WARN*Connection refused]
    weight: symptom
    message: NCCL cannot reach the other ranks over the network interface that it chose, or one of them has died
    fix: run with NCCL_DEBUG=INFO, and name the cluster's interface in NCCL_SOCKET_IFNAME

  - id: nccl-failure
    match: [ncclUnhandledCudaError, ncclInternalError, ncclInvalidUsage, NCCL error]
    weight: echo
    message: an NCCL call failed
    fix: run with NCCL_DEBUG=INFO, which prints the cause

  - id: rank-failed
    match: [MPI_ABORT was invoked, application called MPI_Abort, BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES, exited with non-zero status, "noticed that process rank*exited on signal", ChildFailedError]
    weight: echo
    message: one rank failed, and the launcher stopped the others
    fix: read what that rank printed above this line
