# MPI launchers and libraries, and NCCL.
errors:
  - id: too-many-ranks
    match:
      - not enough slots available
      - All nodes which are allocated for this job are already filled
      - binding more*processes than cpus
      - Cannot place all ranks on node list
      - There are no allocated resources for the application
      - "No nodes are available for this job, either due"
      - At least one of the requested hosts is not included in the current
      - A hostfile was provided that contains at least one node not
    message: mpirun was asked for more ranks than the job has slots (cores), or for nodes outside the job
    fix: "[{slurm}make -np equal to --ntasks, or leave it out|{pbs}make -np at most nodes times ppn (mpiprocs), or leave it out|lower -np, or ask for more tasks]"
    example: There are not enough slots available in the system to satisfy the 64

  - id: mpi-binding
    match:
      - While computing bindings, we found no available cpus
      - Your job has requested more processes than the ppr
      - hwloc_set_cpubind returned*Error
      - Open MPI tried to bind a new process, but something went wrong
      - Your job failed to map
      - A request was made to bind to*would result
      - would require binding
      - but an appropriate target could not
      - A request for multiple cpus-per-proc was given
    message: mpirun cannot bind the ranks as asked, because ranks times cores for each is more than the job has on the node
    fix: make --map-by and its PE= agree with the job's tasks and cores, or use --bind-to none
    example: While computing bindings, we found no available cpus on

  - id: mpi-under-srun
    match:
      - "PMI2 init failed"
      - "PMI_Init returned"
      - "_pmi_alps_init returned -1"
      - "PMIx_Init failed"
      - "No PMIx server was reachable"
      - "PMII_singinit: execv failed"
      - "This singleton init program attempted to access"
      - PMI2_Init failed
      - Couldn't find the specified plugin name for mpi/
      - Invalid MPI type
      - "OPAL ERROR: Unreachable in file*pmix"
      - "OPAL ERROR: Not initialized in file*pmix"
      - PMI2_Job_GetId returned
      - cannot find mpi plugin for
      - "OPAL ERROR: Unreachable in file ext*x_client.c"
      - PMI2 initialized but returned bad values
      - "PMI2 failed to initialize, returning an error code"
      - "mpi/pmi2: invalid PMI1 init"
      - PMI_KVS_Get returned
      - PMI_KVS_Put returned
      - PMI2_Init returned
      - PMI2_KVS_Get returned
      - PMIx_Init returned
      - PMI_Barrier returned -
      - was not built with SLURM
      - Invalid MPI plugin name
      - MPI plugin's pre-launch setup failed
      - Cannot create context for mpi/
      - appears to have been direct launched
    without: [PMIX TEMPORARILY UNAVAILABLE]
    message: >-
      this MPI library cannot talk to the process manager (PMI) of its launcher: srun offers another kind, or mpirun is
      from another MPI
    fix: start it with its own MPI's mpirun, or with srun --mpi=pmix or --mpi=pmi2; srun --mpi=list shows the choices
    example: The application appears to have been direct launched using "srun",

  - id: mpi-runs-alone
    match: [PMI server not found. Please set I_MPI_PMI_LIBRARY]
    explains: [mpi-misuse]
    message: >-
      Intel MPI found no process manager, so each task runs alone as rank 0 of 1; this is harmless only if you meant to
      start one task
    fix: start it with mpirun, or set I_MPI_PMI_LIBRARY to the path of Slurm's libpmi2.so and use srun --mpi=pmi2
    example: "MPI startup(): PMI server not found. Please set I_MPI_PMI_LIBRARY variable if it is not a singleton case."

  - id: pmix-security
    match: [pmix_psec_base_open failed]
    message: >-
      this MPI's PMIx lacks the security method (most often munge) that Slurm's PMIx passes on to it, as happens in
      containers
    fix: export PMIX_MCA_psec=native before srun or mpirun, or use the site's own MPI
    example: "  pmix_psec_base_open failed"

  - id: mpi-not-loaded
    match:
      - "mpirun: command not found"
      - "mpiexec: command not found"
      - "mpicc: command not found"
      - "mpicxx: command not found"
      - "RuntimeError: cannot load MPI library"
      - "mpirun: not found"
      - "mpiexec: not found"
      - "mpif90: command not found"
      - "mpifort: command not found"
      - "mpic++: command not found"
      - "mpiexec.hydra: command not found"
      - "execve(): mpirun: No such file"
    explains: [program-missing]
    message: MPI's programs are not on the PATH, because the job has not loaded an MPI module
    fix: "load the MPI module that the program was built with[ ({load_mpi})]"
    example: "slurm_script: line 9: mpirun: command not found"

  - id: other-mpi-launcher
    match:
      - "mpiexec: Error: unknown option"
      - "mpirun: Error: unknown option"
      - "[mpiexec@*unrecognized argument"
      - "mpiexec: unrecognized option"
      - An unrecognized option was included on the *run command line
      - An unrecognized option was included on the mpiexec
      - "mpirun: unrecognized option"
      - "[mpirun@*unrecognized argument"
    message: the launcher does not know an option, which may belong to another MPI (-ppn is MPICH's, and --map-by Open MPI's)
    fix: see which one the job runs with mpiexec --version, and load the MPI that built the program
    example: "mpiexec: Error: unknown option \"-ppn\""

  - id: mpi-host-file
    match: ["unable to open host file: {file}", "was unable to open the hostfile"]
    message: >-
      the launcher cannot read the list of nodes[ ({file})]: the path is wrong, or the launcher runs inside a container
      that does not see it
    fix: >-
      leave the list out, as the scheduler supplies it, and start the launcher outside the container: mpirun apptainer
      exec ...
    example: "[mpiexec@g1] HYDU_parse_hostfile (args.c:319): unable to open host file: /var/spool/pbs/aux/7.server"

  - id: mpi-as-root
    match: [has detected an attempt to run as root]
    message: Open MPI refuses to run as root
    fix: run it as an ordinary user
    example: mpirun has detected an attempt to run as root.

  - id: mpi-host-unknown
    match: ["pbs_tmrsh: host * is not a node in job"]
    explains: [time-limit, mpi-daemons]
    message: the launcher names a node otherwise than the scheduler does, so no rank starts there and the others wait
    fix: give mpirun the names of $PBS_NODEFILE as they are, or use the site's own MPI module
    example: "pbs_tmrsh: host \"n2\" is not a node in job <7.head>"

  - id: mpi-timeout
    match:
      - job ending due to startup timeout
      - job ending due to timeout
      - APPLICATION TIMED OUT
      - The user-provided time limit for job execution has been reached
    explains: [killed, rank-failed]
    message: mpirun's own timeout ended the job, because the ranks hung at their start or ran for longer than it allows
    fix: >-
      raise or unset I_MPI_JOB_TIMEOUT, I_MPI_JOB_STARTUP_TIMEOUT or MPIEXEC_TIMEOUT; if it hangs, try two ranks on one
      node, and then on two
    example: "[mpiexec@g1] APPLICATION TIMED OUT, TIMEOUT = 180s"

  - id: mpi-daemons
    match:
      - "orted: command not found"
      - Host key verification failed
      - PRTE has lost communication
      - ORTE has lost communication with a remote daemon
      - ORTE does not know how to route a message
      - error setting up the bootstrap proxies
      - unable to run bstrap_proxy
      - "prted: command not found"
      - "orted: not found"
      - A daemon (pid *) died unexpectedly
      - (check for firewalls!)
      - HYDU_sock_connect*unable to connect from
      - A process or daemon was unable to complete a TCP connection
      - The value of the MCA parameter "plm_*_agent" was set to a path
      - An ORTE daemon has unexpectedly failed
      - RTE was unable to reliably start
      - Charmrun> Error * returned from remote shell
      - Charmrun> Error * returned from rsh
      - Charmrun> Timeout waiting for node-program
      - tm_init() failed
      - unable to initialize the bootstrap server
    without: [Could not read from remote repository]
    weight: symptom
    message: >-
      mpirun could not start or keep its processes on the other nodes: it cannot use ssh or the scheduler there, or a
      node died
    fix: "use the site's own MPI module[ ({load_mpi})], which starts them through the scheduler; give charmrun ++mpiexec"
    example: ORTE was unable to reliably start one or more daemons.

  - id: mpi-not-cuda-aware
    match:
      - GTL library is not linked
      - process_vm_readv*Bad address
      - Read -1, expected *, errno = 14
      - UCX*ERROR*failed to register address*(cuda)
      - UCX*ERROR*ibv_reg_mr*Bad address
      - the MPI used doesn't have CUDA-aware MPI support
    message: the program passes GPU buffers to an MPI that is not CUDA-aware, or whose network cannot reach GPU memory
    fix: >-
      load a CUDA-aware MPI and link its GPU library (on a Cray, craype-accel-nvidia80 and MPICH_GPU_SUPPORT_ENABLED=1),
      or copy the buffers to the host
    example: "MPIDI_CRAY_init: GPU_SUPPORT_ENABLED is requested, but GTL library is not linked"

  - id: mpi-copied-device-memory
    match: ["Segmentation fault: invalid permissions for mapped object", "Signal code: Invalid permissions (2)"]
    with:
      - ucp_dt_pack
      - ucp_tag_send
      - uct_mm_ep_am
      - uct_am_short_fill_data
      - ucp_eager_only_handler
      - opal_convertor_
      - mca_btl_vader
      - mca_btl_sm_
      - (PMPI_
      - (MPI_
    explains: [segmentation-fault]
    message: >-
      MPI crashed as it copied a buffer on the CPU: most likely the buffer is on the GPU, and this MPI or its UCX is not
      CUDA-aware
    fix: >-
      load a CUDA-aware MPI (ucx_info -d lists cuda_copy, and UCX_TLS must allow it), or copy to the host; for a host
      buffer, check the count
    example: |
      [g1:81102:0:81102] Caught signal 11 (Segmentation fault: invalid permissions for mapped object at address 0x14d2c6e00200)
       2  /usr/lib/libucp.so.0(ucp_dt_pack+0x69) [0x14d35b6e9109]

  - id: locked-memory
    match:
      - ibv_reg_mr*Cannot allocate memory
      - ibv_create_cq*Cannot allocate memory
      - Please set max locked memory
      - ibv_create_qp*Cannot allocate memory
      - Call to ibv_reg_mr failed
      - Call to ibv_create_qp failed
      - Call to ibv_create_cq failed
      - allocate some locked memory
      - ibv_reg_dmabuf_mr*Cannot allocate memory
      - ibv_create_srq*Cannot allocate memory
      - Call to ibv_reg_mr_iova2 failed
      - "hfi_userinit: mmap of*failed: Resource temporarily unavailable"
    unless:
      - failed with error Bad address
      - failed with error Invalid argument
      - failed with error Operation not supported
    explains: [mpi-transport]
    message: >-
      InfiniBand could not lock more memory: the limit on locked memory is too low, or, if the job had run for a while,
      it has registered too many buffers
    fix: >-
      put ulimit -l unlimited in the script[{slurm}, and add --propagate=NONE]; if it is refused, tell the
      administrators, and if it was unlimited already, limit UCX_RCACHE_MAX_REGIONS
    example: "UCX  ERROR ibv_create_cq(cqe=4096) failed: Cannot allocate memory"

  - id: mpi-transport
    match:
      - "Returned \"Unreachable\" (-12) instead"
      - "OFI get address vector map failed"
      - At least one pair of MPI processes are unable to reach each other
      - PML * cannot be selected
      - UCX*ERROR*no active messages transport
      - "ucp_ep_create*failed: *"
      - OFI fi_open domain failed
      - selected pml *, but peer
      - PSM2 can't open hfi unit
      - ofi fabric is not available and fallback fabric is not enabled
      - OFI *getinfo() fail
      - OFI addrinfo() fail
      - OFI * open fail
      - OFI * enable fail
      - OFI resource bind failed
      - No components were able to be opened in the
      - PSM2 was unable to open an endpoint
      - PSM3 can't open nic unit
      - UCX*ERROR*no usable transports
    unless: [NCCL]
    message: >-
      MPI has no network transport that all its ranks can use, because the chosen one is not in this build, or the nodes
      or container lack its device
    fix: >-
      use the site's MPI module[ ({load_mpi})], and drop --mca pml and btl, UCX_TLS, UCX_NET_DEVICES and FI_PROVIDER;
      ucx_info -d and fi_info list what a node has
    example: At least one pair of MPI processes are unable to reach each other for

  - id: ucx-adapter
    match: ["UCX*ERROR*ibv_*failed", "UCX*ERROR*mlx5dv_*failed", "UCX*ERROR*rdma_*failed", "UCX*ERROR*failed to create qp", "UCX*ERROR*failed to create*cq"]
    unless: ["Cannot allocate memory", "Bad address"]
    weight: symptom
    message: >-
      UCX could not use the network adapter: its device or driver does not answer on this node, or the job may not open
      it
    fix: >-
      try another node, and compare UCX_NET_DEVICES with ibv_devinfo; UCX_TLS=tcp,sm,self does without the adapter,
      slowly
    example: "ib_iface.c:1138 UCX  ERROR ibv_create_cq(cqe=256) failed: Connection timed out"

  - id: mpi-shared-memory
    match:
      - UCX*ERROR*shm_open(*failed
      - UCX*ERROR*open(file_name=/proc/*failed
      - mm ep failed to connect to remote FIFO
      - UCX*ERROR*shmat(*failed
      - process_vm_readv*Operation not permitted
      - "UCX*ERROR*shmget(*failed: No space left"
    weight: symptom
    explains: [out-of-memory]
    message: >-
      the ranks on a node cannot share memory: its limit on shared memory is reached, each runs in a container of its
      own, or one has died
    fix: >-
      for containers, use apptainer --sharens or UCX_POSIX_USE_PROC_LINK=n; otherwise check ipcs -l and /dev/shm, or try
      another node
    example: "sys.c:619  UCX  ERROR shmget(size=262144 flags=0x7b0) for user allocation failed: No space left on device"

  - id: ucx-not-started
    match: [Failed to create UCP worker]
    weight: remark
    message: UCX could not open the network, so Open MPI stops or takes another transport, which may be much slower
    fix: >-
      the UCX ERROR line beside this one says why; use the site's MPI module[ ({load_mpi})], and compare UCX_NET_DEVICES
      with ucx_info -d
    example: "[g1:4242] pml_ucx.c:309  Error: Failed to create UCP worker"

  - id: fabric-failure
    match:
      - Transport retry count exceeded
      - RETRY EXCEEDED ERROR
      - The InfiniBand retry count between two MPI processes has been
      - NET/IB*Got completion*with error
      - NET/IB*Got completion*with status=
      - OFI poll failed
      - NET/OFI Request*completed with error
      - Remote OP on mlx5
      - UCX*ERROR*Endpoint timeout
      - Remote access*on mlx5
      - Local protection*on mlx5
      - Remote operation error on mlx5
      - NET/IB*async fatal event
      - Got completion from peer*vendor err
      - Got completion with error
      - UD endpoint*unhandled timeout error
      - error polling * CQ with status
      - NET/IB*Got CQE with error
      - Error returned from fi_cq_readerr
      - NET/IB*async*event*port error
      - NET/IB*async*event*catastrophic
      - MPIDI_OFI_do_*OFI * failed
      - MPIDI_OFI_send*OFI * failed
      - MPIDI_OFI_handle_cq_error
    weight: symptom
    explains: [nccl-network, nccl-timeout]
    message: >-
      a transfer over the fast network (InfiniBand or another fabric) failed: the rank at the other end had died, or a
      link or adapter is faulty
    fix: >-
      look for an earlier error or memory kill on the peer; if there is none and the same nodes recur, exclude them and
      tell the administrators
    example: "NCCL WARN NET/IB : Got completion from peer 10.0.0.2<54862> with status=12 opcode=0 len=0 vendor err 129 (Recv)"

  - id: mpi-tcp
    match:
      - Open MPI failed to TCP connect to a peer
      - btl_tcp_endpoint*connect() to*failed
      - received unexpected process identifier
      - Open MPI accepted a TCP connection from what appears to be
    message: Open MPI tries to reach the other nodes over an interface that does not connect them, such as a virtual one
    fix: name the cluster's own interface with --mca btl_tcp_if_include, or use UCX with --mca pml ucx
    example: "WARNING: Open MPI failed to TCP connect to a peer MPI process.  This"

  - id: mpi-session-folder
    match:
      - A call to mkdir was unable to create the desired directory
      - It appears as if there is not enough space for
      - orte_session_dir failed
      - prte_session_dir failed
    message: Open MPI cannot make its session files, because the temporary folder is missing, full or not yours
    fix: set TMPDIR to a folder that exists on every node of the job
    example: "A call to mkdir was unable to create the desired directory:"

  - id: mpi-nested
    match: [does not support recursive calls, PMK_KVS_Barrier duplicate request from task]
    message: one MPI launcher was started inside another, or a rank started MPI twice
    fix: use either srun or mpirun, once; a program that calls mpirun itself is started without a launcher
    example: Open MPI does not support recursive calls of mpirun

  - id: mpi-moved
    match: [opal_shmem_base_select failed, "opal_init:startup:internal-failure"]
    weight: symptom
    message: >-
      Open MPI cannot load its own parts: it was moved after it was installed, or files of two versions are mixed
    fix: load one MPI module only, and take any other MPI (often conda's) off the PATH; for a moved one, set OPAL_PREFIX
    example: "  opal_shmem_base_select failed"

  - id: slingshot-mapping
    match: ["cxil_map: write error"]
    weight: symptom
    explains: [fabric-failure]
    message: the Slingshot network could not register a buffer, most often GPU memory that MPI or NCCL was not set up for
    fix: >-
      set MPICH_GPU_SUPPORT_ENABLED=1 and the site's FI_ variables, and try FI_CXI_SAFE_DEVMEM_COPY_THRESHOLD=0; if it
      stays, tell the administrators
    example: "cxil_map: write error"

  - id: slingshot-matching
    match:
      - LE resources not recovered during flow control
      - Software endpoint mode required
    explains: [fabric-failure]
    message: more messages were waiting than the Slingshot network card can keep track of in hardware
    fix: export FI_CXI_RX_MATCH_MODE=hybrid, which lets software take over
    example: "libfabric:4242::cxi:core:cxip_ux_onload_cb():2659<warn> g1: [Fatal] LE resources not recovered during flow control."

  - id: ucx-without-cuda
    match: [UCX*transport*cuda*not available]
    weight: symptom
    severity: warning
    message: this UCX has no CUDA transports here, because it was built without them or sees no GPU, so MPI is not CUDA-aware
    fix: load the CUDA build of UCX (ucx_info -d lists cuda_copy), or take cuda out of UCX_TLS
    example: "UCX  WARN  transports 'cuda_copy','cuda_ipc' are not available, please use one or more of: cma, dc"

  - id: mpi-misuse
    match:
      - "function was called before MPI_INIT was invoked"
      - "function was called after MPI_FINALIZE was invoked"
      - "Attempting to use an MPI routine*before initializing"
      - "Attempting to use an MPI routine*after finalizing"
      - "Invalid datatype, error stack"
      - "Invalid count, error stack"
      - "Invalid tag, error stack"
      - "MPI_ERR_TAG"
      - "MPI_ERR_BUFFER"
      - MPI_ERR_TRUNCATE
      - Message truncated, error stack
      - MPI_ERR_RANK
      - Invalid rank, error stack
      - MPI_ERR_COUNT
      - MPI_ERR_TYPE
      - "MPI_ERR_COMM: *"
      - Invalid communicator, error stack
      - MPI_ERR_ROOT
      - "MPI_ERR_OP: *"
      - MPI_ERR_REQUEST
      - "MPI_ERR_ARG: *"
      - "Invalid root, error stack"
      - "Invalid buffer pointer, error stack"
      - "Invalid argument, error stack"
      - "Invalid MPI_Op, error stack"
      - "Invalid MPI_Request, error stack"
    weight: symptom
    message: >-
      an MPI call came before MPI_Init, or got a wrong size, rank or handle: a bug in the program, a number of ranks that
      it does not expect, or two MPI libraries mixed
    fix: check the call that is named, and run with the same MPI module that built the program
    example: "*** MPI_ERR_TRUNCATE: message truncated"

  - id: openib-notice
    match: [There was an error initializing an OpenFabrics device]
    weight: remark
    message: Open MPI's old openib transport did not start; this does no harm where UCX drives the network
    fix: silence it with --mca btl ^openib
    example: "WARNING: There was an error initializing an OpenFabrics device."

  - id: pmi-failure
    match:
      - "PMIX ERROR: UNREACHABLE"
      - "ORTE_ERROR_LOG: Data unpack"
      - "PMIX ERROR: PACK-MISMATCH"
      - "PMIX ERROR: UNPACK-"
      - failed to send temp kvs to compute nodes
      - "PMIX ERROR: PMIX_ERR_PACK_MISMATCH"
      - "PMIX ERROR: PMIX_ERR_UNPACK_"
      - "PMIX ERROR: PMIX TEMPORARILY UNAVAILABLE"
      - "PMIX ERROR: PMIX_ERR_UNREACH"
      - mpi/pmix*pmixp_coll*timeout
      - "mpi/pmix*send failed, rc"
      - "PRTE ERROR: Unpack"
      - detected a mismatch in versions between two processes
    weight: symptom
    explains: [mpi-start]
    message: >-
      MPI's ranks and their launcher cannot talk: their MPI or PMIx versions differ (on two nodes, or inside a
      container), or a node was too slow or dropped out
    fix: use one MPI module for the build and the run, on every node[{slurm}; srun --mpi=list shows the PMIx versions]
    example: "ORTE_ERROR_LOG: Data unpack would read past end of buffer in file util/show_help.c at line 501"

  - id: mpi-start
    match:
      - An error occurred in MPI_Init
      - Fatal error in internal_Init
      - It looks like *init*failed for some reason
      - Local abort before MPI_INIT completed
      - Fatal error in*MPI_Init
    weight: echo
    message: >-
      MPI could not start, most often because the launcher belongs to another MPI than the program, or the network could
      not be opened
    fix: >-
      load the MPI module that built the program, and use its launcher[{slurm} or srun --mpi=pmix]; the lines above may
      say more
    example: "*** An error occurred in MPI_Init"

  - id: mpi-call-failed
    match: ["An error occurred in MPI_{call}"]
    weight: echo
    message: an MPI call[ (MPI_{call})] failed, often because another rank had died or could not be reached
    fix: look above for an error of another rank or of the network; the MPI_ERR line below gives the kind of failure
    example: "[g1:4242] *** An error occurred in MPI_Allgather"

  - id: nccl-duplicate-gpu
    match: [Duplicate GPU detected]
    message: two ranks chose the same GPU, which NCCL does not allow
    fix: start one rank per GPU, and select the device by the local rank
    example: "Duplicate GPU detected : rank 0 and rank 1 both on CUDA device 60"

  - id: nccl-shared-memory
    match:
      - Error while creating shared memory segment /dev/shm/nccl
      - Error while attaching to shared memory segment /dev/shm/nccl
      - NCCL WARN Call to posix_fallocate failed
      - failed to extend /dev/shm/nccl
    explains: [disk-full]
    message: NCCL cannot make or open its shared memory, because /dev/shm is too small or the ranks do not share it
    fix: give the container the host's /dev/shm (no --contain), or ask for more memory; NCCL_SHM_DISABLE=1 does without
    example: NCCL WARN Error while creating shared memory segment /dev/shm/nccl-Ab12Cd (size 9637888)

  - id: nccl-interface
    match:
      - no socket interface found
      - NCCL WARN Could not find NET with id
      - no usable listening interface found
      - NCCL WARN*no interface found
    message: NCCL finds no network interface to use, most often because NCCL_SOCKET_IFNAME names one that the node lacks
    fix: unset NCCL_SOCKET_IFNAME, or name an interface that ip -br addr shows on the compute nodes
    example: "Bootstrap : no socket interface found"

  - id: nccl-plugin
    match: ["Error: network * not found", Failed to initialize any NET plugin]
    message: the network that NCCL_NET names is not there, because its plugin (such as aws-ofi-nccl) is not on the library path
    fix: load the site's NCCL plugin module, and bind it into a container; or unset NCCL_NET
    example: "NCCL WARN Error: network AWS Libfabric not found."

  - id: nccl-libfabric
    match:
      - NCCL WARN NET/OFI Couldn't open
      - NCCL WARN NET/OFI Creating new endpoint*failed
      - NCCL WARN NET/OFI Unable to register memory
    without: [Using network IB, Using network Socket]
    weight: symptom
    explains: [nccl-network, nccl-timeout]
    message: >-
      NCCL's plugin for libfabric (Slingshot, EFA) cannot use the network card: their versions do not agree, or the job
      lacks the site's settings
    fix: >-
      load the site's NCCL plugin with its FI_ variables, and bind its libfabric into a container; FI_LOG_LEVEL=warn
      says more
    example: "NCCL WARN NET/OFI Couldn't open a fabric access domain. RC: -38, ERROR: Function not implemented"

  - id: nccl-adapter
    match: [Call to ibv_modify_qp failed, Call to ibv_create_qp failed with error]
    unless: [NCCL INFO]
    explains: [nccl-network, nccl-timeout]
    message: >-
      NCCL cannot connect the nodes through the InfiniBand or RoCE adapters that it chose: they do not reach each other,
      or have the wrong address (GID)
    fix: >-
      name the cluster's adapters in NCCL_IB_HCA (ibstat lists them), and use the site's NCCL_IB_GID_INDEX;
      NCCL_IB_DISABLE=1 does without them, slowly
    example: misc/ibvwrap.cc:160 NCCL WARN Call to ibv_modify_qp failed with error Connection timed out

  - id: nccl-gpu-direct
    match:
      - Call to ibv_reg_*mr*failed with error Bad address
      - Call to ibv_reg_*mr*failed with error Invalid argument
    explains: [nccl-network, nccl-timeout]
    message: >-
      the network adapter refuses NCCL's buffer, most often because direct access to GPU memory (GPUDirect RDMA) does
      not work on this node
    fix: >-
      try NCCL_NET_GDR_LEVEL=LOC, which sends through host memory; if that helps, ask the administrators to check
      nvidia-peermem
    example: misc/ibvwrap.cc:130 NCCL WARN Call to ibv_reg_mr failed with error Bad address

  - id: nccl-cuda
    match: ["ncclUnhandledCudaError: *", NCCL*unhandled cuda error]
    weight: symptom
    message: >-
      a CUDA call inside NCCL failed: most often GPU memory ran out, the driver is too old for this NCCL, or GPU binding
      hides the other cards
    fix: >-
      run with NCCL_DEBUG=WARN and read its "Cuda failure" line; leave some GPU memory free, and let every rank see all
      the node's GPUs
    example: "ncclUnhandledCudaError: Call to CUDA function failed."

  - id: nccl-nvls
    match: [nvls.cc*NCCL WARN Cuda failure, Failed to bind NVLink SHARP (NVLS) Multicast memory]
    unless: [out of memory]
    explains: [cuda-misuse]
    message: NCCL cannot set up NVLink SHARP (NVLS), most often because the node's fabric manager is in a bad state
    fix: export NCCL_NVLS_ENABLE=0, and tell the administrators the node
    example: transport/nvls.cc:158 NCCL WARN Cuda failure 1 'invalid argument'

  - id: nccl-timeout
    match:
      - Watchdog caught collective operation timeout
      - NCCL timeout
      - NCCL operations have failed or timed out
      - ProcessGroupNCCL's watchdog got stuck
      - Heartbeat monitor timed out
      - gloo*Timed out waiting *ms for
      - dump signal due to a collective timeout
    unless: [setting*timeout, timeout set to, timeout to *]
    weight: symptom
    message: "an NCCL collective timed out: one rank died, fell behind or skipped the call"
    fix: look for an earlier error of one rank; run with NCCL_DEBUG=INFO, and see that all ranks make the same calls
    example: "[Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9, OpType=ALLREDUCE) ran for 600045 milliseconds before timing out."

  - id: nccl-network
    match:
      - ncclSystemError
      - NCCL*unhandled system error
      - ncclRemoteError
      - NCCL WARN*Connection refused
      - "socketStartConnect: Connect to*failed"
      - NCCL WARN*Connection closed by remote peer
      - Proxy Call to rank * failed (Connect)
      - NCCL WARN*connect to*exceeded error retry count
      - NCCL*remote process exited or there was a network error
      - NCCL WARN*Connection reset by peer
      - NCCL WARN*Software caused connection abort
      - NCCL WARN*No route to host
      - NCCL WARN*Connection timed out
      - NCCL WARN*Network is unreachable
      - "socketPollConnect: *No route to host"
    unless: [retrying]
    weight: symptom
    message: NCCL cannot reach the other ranks over the network interface that it chose, or one of them has died
    fix: run with NCCL_DEBUG=INFO, and name the cluster's interface in NCCL_SOCKET_IFNAME
    example: "ncclSystemError: System call (e.g. socket, malloc) or external library call failed or device error."

  - id: nccl-failure
    match: [ncclInternalError, ncclInvalidUsage, NCCL error, Test NCCL failure, "ncclInvalidArgument: *"]
    weight: echo
    message: >-
      an NCCL call failed; invalid usage most often means two ranks on one GPU, an invalid argument a rank beyond the
      world size, and an internal error a wrong network interface
    fix: run with NCCL_DEBUG=INFO, which prints the cause
    example: "ncclInvalidUsage: This usually reflects invalid usage of NCCL library."

  - id: rank-failed
    match:
      - MPI_ABORT was invoked
      - application called MPI_Abort
      - BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES
      - exited with non-zero status
      - noticed that process rank*exited on signal
      - ChildFailedError
      - Primary job  terminated normally, but
      - exits with return code = *
      - assert (!closed) failed
      - mpi/pmix*Error handler invoked
      - has exited due to process rank
      - ": rank * exited with code *"
      - Child process with PID * terminated with code
      - "MPT ERROR: MPI_COMM_WORLD rank * has terminated"
      - "MPI process (rank: *) exited with status"
      - ": rank * died from signal"
      - caused collective abort of all ranks
    unless: [exited with code 0]
    weight: echo
    message: one rank failed, and the launcher stopped the others
    fix: read what that rank printed above this line
    example: MPI_ABORT was invoked on rank 0 in communicator MPI_COMM_WORLD

  - id: network-test
    match: ["pairs *FAILED: *(partner=", "allreduce *FAILED: *(ranks="]
    weight: symptom
    message: an all-reduce of gpujob's benchmark hung, failed or gave a wrong answer
    fix: read the verdict, which names the node at fault where the pairs show it; `gpujob report` prints it again
    example: 'g3  pairs        pair        FAILED: it did not finish within 120 s (partner="g2" round=2 ranks=8)'
