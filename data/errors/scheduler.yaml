# What Slurm, Torque and PBS Pro say when they end a job or refuse it.
errors:
  - id: resume-continues
    match: ["The checkpoint is saved, and the work continues as job {next}"]
    explains: [time-limit]
    message: "the job saved its checkpoint before the time limit, and the work is not done: it continues as [job {next}|another job]"
    fix: "follow that job with `gpujob logs [{next}|JOB] --follow`; the status 75 only says that the work goes on"
    example: The checkpoint is saved, and the work continues as job 4712.head

  - id: resume-not-submitted
    match: [but the next job could not be submitted]
    message: the job saved its checkpoint, but could not submit the one that continues it
    fix: submit the script again, and it goes on from there; ask the site's staff whether a job may call qsub
    example: "error: the checkpoint is saved, but the next job could not be submitted; submit it yourself"

  - id: resume-used-up
    match: ["error: not finished after the last of {count} restarts"]
    message: "the work was not finished when the job had continued itself [{count} times|as often as it may]"
    fix: "submit the job again, and it goes on from its checkpoint; a higher --resume allows more restarts"
    example: "error: not finished after the last of 3 restarts; submit the job again to go on"

  - id: resume-not-saved
    match: ["error: not continued: after {signal} the program ended with status {status},"]
    weight: symptom
    message: "after the warning[ {signal}], the program [ended with status {status}|failed], so the job did not continue"
    fix: >-
      have the program catch [{signal}|the signal], save a checkpoint and exit 0. If it saves on another signal, or
      exits with another status, write the script with --set signal=... or --set saved_status=...
    example: "error: not continued: after USR1 the program ended with status 138, not 0"

  - id: time-limit
    match:
      - "job killed: walltime"
      - Job exceeded resource walltime
      - "job killed: cput"
      - State=TIMEOUT
      - "State: TIMEOUT"
      - "*  TIMEOUT  *:0"
      - exit_status = -11
      - Exit_status = -29
      - MOAB_INFO*exceeded wallclock limit
      - DUE TO TIME LIMIT
      - exceeded its time limit and its allocation has been revoked
      - Job killed due hitting max wall clock limit
      - "Exit Status: * -29 ("
      - Exit_status=-29
      - Exit_status=-11
      - killed due to exceeding walltime
      - Job exceeded resource cput
      - ", TIMEOUT, ExitCode"
      - Job exceeded its walltime limit
      - Job exceeded its cpu time limit
    explains: &after-the-end [killed, cancelled, segmentation-fault, nccl-timeout, mpi-daemons, loader-worker, fabric-failure, nccl-network]
    message: the job ran out of time, and the scheduler killed it at its time limit (walltime)
    fix: >-
      ask for more with [{slurm}--time|{pbs}-l walltime=|--time or -l walltime=][ (the queue allows
      {time_limit})], or let the program save its state and continue in another job
    example: "slurmstepd: error: *** JOB 1 ON g1 CANCELLED AT 2025-01-01T00:00:00 DUE TO TIME LIMIT ***"

  - id: host-memory
    match:
      - oom-kill event
      - oom_kill event
      - "task *: Out Of Memory"
      - Exceeded job memory limit
      - Exceeded step memory limit
      - exceeded memory limit (
      - exceeded virtual memory limit
      - "job killed: mem *"
      - "job killed: vmem *"
      - "job killed: pvmem *"
      - Job exceeded resource mem
      - Cgroup mem limit exceeded
      - Memory cgroup out of memory
      - State=OUT_OF_MEMORY
      - "State: OUT_OF_MEMORY"
      - "*  OUT_OF_ME"
      - "^it ran out of memory"
      - "^out of virtual memory$"
      - "tasks *: Out Of Memory"
      - Job * has exceeded memory allocation
      - Job exceeded resource vmem
      - Cgroup memsw limit exceeded
      - Cgroup memory limit exceeded
      - tasks have been OOM Killed
      - killed by the cgroup out-of-memory handler
      - "job killed: pmem *"
      - "job killed: swap *"
      - ", OUT_OF_MEMORY, ExitCode"
      - Exit_status = -27
      - Exit_status = -26
      - exceeded real memory limit
      - Job exceeded a memory resource limit
    unless: [memory limit at some point]
    explains: [killed, cancelled, segmentation-fault, nccl-timeout, mpi-daemons, alphafold-search, rendezvous]
    message: the job used more host memory (RAM) than it asked for, and was killed; this is not the GPU's memory
    fix: "ask for more with [{slurm}--mem|{pbs}mem= in -l|--mem or -l mem=][ (a node has {node_memory})], or load less at once"
    example: "slurmstepd: error: Detected 1 oom_kill event in StepId=1.batch. Some of the step tasks have been OOM Killed."

  - id: memory-limit-reached
    match: [Exceeded job memory limit at some point, Exceeded step memory limit at some point]
    weight: remark
    message: >-
      the job reached its limit of host memory at some time, perhaps only with cached files; Slurm says this of jobs
      that succeed too
    fix: if the program stopped early, ask for more with --mem
    example: "slurmstepd: error: Exceeded step memory limit at some point."

  - id: core-limit
    match: ["job killed: ncpus", "^it used more cores than", Job exceeded resource ncpus]
    explains: *after-the-end
    message: the job kept more cores busy than it asked for, and was killed
    fix: set OMP_NUM_THREADS to the job's cores, or raise ncpus
    example: "=>> PBS: job killed: ncpus 15.9 exceeded limit 4 (sum)"

  - id: local-disk-limit
    match: [killed due to exceeding jobfs quota]
    explains: [killed, cancelled]
    message: the job wrote more to the node's own disk (jobfs) than it asked for, and was killed
    fix: ask for more with -l jobfs=, or set TMPDIR to scratch
    example: "Job 1.gadi-pbs killed due to exceeding jobfs quota. Quota: 100.0MB, Used: 1.2GB"

  - id: node-failure
    match:
      - "job preempted (node failure)"
      - "Job deleted*node*down"
      - "Lost connection to node"
      - DUE TO NODE FAILURE
      - Node failure on
      - State=NODE_FAIL
      - ^its *node failed
      - ^one of its nodes failed
      - State=BOOT_FAIL
      - "job killed: node"
      - "requested job terminate, 'EOF'"
      - "ping failed on *: Couldn't forward RPC"
      - "ping failed on *: No reply from"
      - "ping failed on *: Application * not found"
      - ping RPC timeout from
      - "State: NODE_FAIL"
      - "*  NODE_FAIL  *:"
      - Job killed due node failure
      - "Aborting*, io error with slurmstepd on node"
    explains: *after-the-end
    message: a node failed under the job; your script is not at fault
    fix: submit it again, and tell the administrators if it recurs
    example: "slurmstepd: error: *** JOB 1 ON g1 CANCELLED AT 2025-01-01T00:00:00 DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***"

  - id: plugin-failed
    match: ["launch failed: Plugin initialization failed", "spank: required plugin*init*failed"]
    without: [enroot, "pyxis: couldn't start container"]
    weight: symptom
    message: one of the site's plug-ins could not start on the node, for the reason in the lines near this one
    fix: try without its options, and tell the administrators the node
    example: "srun: error: task 0 launch failed: Plugin initialization failed"

  - id: node-not-ready
    match:
      - "PrologSlurmctld failed"
      - "Prolog failed"
      - "Job launch failed"
      - "batch job launch failed"
      - "error: Prolog failure"
      - Prolog hung on node
      - Something is wrong with the boot of the nodes
      - "error: Task launch for*failed on node"
      - Job credential expired
      - "error: Nodes * are still not ready"
      - "error: Application launch failed"
      - Invalid job credential
      - Job credential revoked
      - Slurmd could not *
      - "error: Error configuring interconnect"
      - "error: Job prolog failed"
      - "error: Unable to create step*Error generating job credential"
      - "launch failed on *: *RPC"
      - Job cannot be executed$
      - Execution server rejected request
      - MOM rejected job
      - Could not run prolog
      - Prolog failure on node
    unless: [Unable to layout tasks]
    message: a node could not be prepared or reached to start the job's tasks; the script is seldom at fault
    fix: submit again without that node[{slurm} (--exclude)], and tell the administrators its name
    example: "srun: error: Task launch for StepId=1.0 failed on node g1: Communication connection failure"

  - id: unkillable-step
    match: [JOB NOT ENDING WITH SIGNALS]
    weight: symptom
    message: the job's processes did not end when they were killed, most often because they hung on a file system or a GPU
    fix: look above for why the job was ended, and tell the administrators the node
    example: "slurmstepd: error: *** JOB 1 STEPD TERMINATED ON g1 AT 2025-01-01T00:00:00 DUE TO JOB NOT ENDING WITH SIGNALS ***"

  - id: preempted
    match: [DUE TO PREEMPTION, State=PREEMPTED, ^it was preempted, "State: PREEMPTED", "*  PREEMPTED  *:0"]
    explains: *after-the-end
    message: the job was preempted, to make room for one of higher priority
    fix: use a queue that is not preemptible, or let the program resume from a checkpoint
    example: "slurmstepd: error: *** JOB 1 ON g1 CANCELLED AT 2025-01-01T00:00:00 DUE TO PREEMPTION ***"

  - id: terminated
    match:
      - "forrtl: error (78): process killed"
      - exited on signal 15
      - "KILLED BY SIGNAL: 15"
      - "Received the TERM signal, stopping"
      - "SignalException: Process * got signal: 15"
      - "Program received signal SIGTERM"
    weight: echo
    message: >-
      the program was stopped from outside with SIGTERM: by the scheduler at a limit or a cancel, by its launcher after
      another rank failed, or by a script that watches it
    fix: gpujob why JOB asks the scheduler; if that did not stop it, look for the first error of another rank
    example: "forrtl: error (78): process killed (SIGTERM)"

  - id: cancelled
    match:
      - "*** JOB *CANCELLED AT"
      - State=CANCELLED
      - Job deleted at request of
      - Job to be deleted at request of
      - "State: CANCELLED"
      - "*  CANCELLED by *:"
      - "qsub: job * apparently deleted"
    weight: symptom
    explains: [killed, optional-library-probe]
    message: the job was cancelled, by you or an administrator, and did not fail by itself
    fix: sacct -j JOB -o State%30 shows who cancelled it
    example: "slurmstepd: error: *** JOB 1 ON g1 CANCELLED AT 2025-01-01T00:00:00 ***"

  - id: unknown-queue
    match:
      - "invalid partition specified: {queue}"
      - Invalid partition name specified
      - Unknown queue
      - No partition specified or system default
      - No default queue specified
      - "qsub: illegally formed destination"
    message: there is no partition or queue [{queue}|of that name][ on {site}]
    fix: "[use {queues}|list them with sinfo or qstat -Q]; letter case matters"
    example: "sbatch: error: invalid partition specified: gpus"

  - id: no-such-gpu-type
    match:
      - "Can Never Run*resource: gpu_type ({wanted}"
      - "Can Never Run*resource: gpu_model ({wanted}"
      - "Can Never Run*resource: gputype ({wanted}"
    message: no node has the type of GPU[ ({wanted})] that the job asks for, so it will never start
    fix: delete the job, and ask for one of the types that this line lists after !=
    example: "comment = Can Never Run: Insufficient amount of resource: gpu_type (a200 != v100,a100)"

  - id: no-such-node-type
    match: ["Can Never Run*resource: {resource} (*!= *"]
    message: no node has the value of [{resource}|a resource] that the job asks for, so it will never start
    fix: delete the job, and ask for one of the values that this line lists after !=, or use another queue
    example: "comment = Can Never Run: Insufficient amount of resource: cpu_type (milan != skylake,cascadelake)"

  - id: no-node-fits
    match:
      - Requested node configuration is not available
      - cannot locate feasible nodes
      - Memory specification can not be satisfied
      - CPU count per node can not be satisfied
      - Node count specification invalid
      - submission failed*More processors requested than permitted
      - Can Never Run
      - "error: Unable to allocate resources: More processors requested than permitted"
      - Requested partition configuration not available now
      - Requested nodes not in this partition
      - Temporary disk specification can not be satisfied
      - "submission failed: Memory required by task is not available"
      - "allocate resources: Memory required by task is not available"
      - Requested topology configuration is not available
      - "failed: Required node not available"
      - "failed: CPU count specification invalid"
    unless: [Unable to create step, "Unable to create job step"]
    message: >-
      no node fits the request: it asks for more GPUs, cores or memory per node, or more nodes, than the queue has, or
      the nodes that would fit are down
    fix: >-
      [ask for less if it is over these: {limits}|compare the request with the nodes]; [{slurm}sinfo -o '%P %G %c %m
      %t'|{pbs}pbsnodes -a|sinfo or pbsnodes -a] shows them, and which are down
    example: "sbatch: error: Batch job submission failed: Requested node configuration is not available"

  - id: over-queue-memory
    match:
      - cannot satisfy queue max mem
      - cannot satisfy queue max vmem
      - cannot satisfy queue max pmem
      - cannot satisfy server max mem
      - "error: QOSMaxMemory"
      - "error: AssocMaxMem"
    message: the job asks for more memory than this queue allows
    fix: "lower [{slurm}--mem|{pbs}mem= in -l|the memory request], or use a queue with more[: {limits}]"
    example: "qsub: submit error (Job exceeds queue resource limits MSG=cannot satisfy queue max mem requirement)"

  - id: over-queue-time
    match:
      - "error: QOSMaxWallDurationPerJob"
      - "error: AssocMaxWallDurationPerJob"
      - cannot satisfy queue max walltime
      - cannot satisfy server max walltime
      - qsub*walltime*exceeds
      - "sbatch: error*time limit*exceeds the"
      - "sbatch: error*walltime*exceed"
    message: the job asks for more time (walltime) than the queue, your QOS or your account allows
    fix: >-
      lower [{slurm}--time|{pbs}-l walltime=|the time][ (the queue allows {time_limit})], or use another queue[{slurm}
      or QOS; sacctmgr show qos format=name,maxwall lists them]
    example: "sbatch: error: QOSMaxWallDurationPerJobLimit"

  - id: over-queue-resource
    match: ["cannot satisfy queue max {resource} requirement", "cannot satisfy queue min {resource} requirement"]
    unless: [max walltime]
    message: the job's [{resource}|size] is outside this queue's limits
    fix: "[stay within them: {limits}|see the limits with qstat -Qf]"
    example: "qsub: submit error (Job exceeds queue resource limits MSG=cannot satisfy queue max nodes requirement)"

  - id: over-queue-limits
    match:
      - Requested time limit is invalid
      - Time limit specification required
      - Job exceeds queue resource limits
      - Job violates queue and/or server resource limits
      - Job rejected by all possible destinations
      - Resource limit exceeds allowable
      - Invalid time-min specification
      - Job size specification needs to be provided
      - cannot satisfy server m
      - "error: QOSMinCpu"
      - "error: QOSMinNode"
      - "error: QOSMinMemory"
    message: the job's time or size (nodes, cores, GPUs, memory) is missing, or outside the queue's limits
    fix: "[stay within them: {limits}|see the limits with sinfo or qstat -Qf]"
    example: "sbatch: error: Batch job submission failed: Requested time limit is invalid (missing or exceeds some limit)"

  - id: gpu-required
    match:
      - "error: QOSMinGRES"
      - may not submit a job not requesting GPUs
      - "sbatch: error*without a GRES"
      - "sbatch: error*must request*GPU"
      - "sbatch: error*not request*GPU"
      - "sbatch: error*no GPU*requested"
      - qsub*must request*GPU
    message: this queue takes only jobs that ask for a GPU, or for more than this one does
    fix: "[add {gpu_request}|request a GPU with --gres=gpu:1], or use a CPU queue"
    example: "sbatch: error: QOSMinGRES"

  - id: too-many-jobs
    match:
      - "error: QOSMaxSubmitJob"
      - "error: AssocMaxSubmitJob"
      - "error: AssocGrpSubmitJobs"
      - "error: MaxSubmitJobsPerAccount"
      - "error: QOSGrpSubmitJobs"
      - qsub*Maximum number of jobs
      - would exceed*limit of jobs
    message: >-
      you have as many jobs in the queue as your account or QOS allows; each task of an array counts, and an account
      that may not submit has a limit of 0
    fix: wait for jobs to end or use a smaller array; if you have none, check the --account and its allocation
    example: "sbatch: error: QOSMaxSubmitJobPerUserLimit"

  - id: no-hours-left
    match:
      - "error: AssocGrp*Minutes"
      - "error: QOSGrp*Minutes"
      - qsub*does not have sufficient*allocation
      - "sbatch: error*insufficient*balance"
      - "sbatch: error*allocation*expired"
      - "sbatch: error*negative balance"
      - qsub*insufficient*balance
      - qsub*insufficient funds
      - "sbatch: error*insufficient funds"
      - breached requested QOS usage threshold
    message: what is left of your project's allocation of hours does not cover this job
    fix: ask for less time, use another account, or ask the administrators for more hours
    example: "sbatch: error: AssocGrpBillingMinutes"

  - id: over-qos-size
    match: ["error: QOSMax{limit}", "error: AssocMax{limit}", "error: QOSGrp{limit}", "error: AssocGrp{limit}"]
    message: the job asks for more GPUs (GRES), cores or nodes than your QOS or account allows[ ({limit})]
    fix: ask for less, or use another QOS; sacctmgr show qos format=name,maxtres%40,maxtrespu%40 lists the limits
    example: "sbatch: error: QOSMaxGRESPerUser"

  - id: tasks-not-counted
    match: [Failed to validate job spec*-per-task*used without]
    explains: [bad-gpu-request]
    message: the job asks for GPUs for each task, and does not say how many tasks it has
    fix: add --ntasks, or ask with --gpus-per-node instead
    example: "sbatch: error: Failed to validate job spec. --gpus-per-task or --tres-per-task used without either --gpus or -n/--ntasks is not allowed."

  - id: bad-gpu-request
    match:
      - Invalid Trackable RESource (TRES) specification
      - Invalid GRES specification
      - Unknown resource*gpu
      - Requested GRES option unsupported by configured SelectType
      - Invalid generic resource
      - Duplicate generic resource
      - Invalid TRES specification
      - "error: Invalid --gpu"
    unless: [Unable to create step, "Unable to create job step"]
    message: the scheduler does not understand the GPU request, or knows no such type of GPU (gres)
    fix: "[write {gpu_request}|run gpujob check on the script]"
    example: "sbatch: error: Invalid generic resource (gres) specification"

  - id: inherited-request
    match:
      - "srun: fatal: *mutually exclusive"
      - "srun: error: *SLURM_*mutually exclusive"
      - set by two different environment variables
    message: >-
      srun inherits SLURM_ variables that conflict with each other or with its options, from the job's directives or
      from the job that submitted it
    fix: >-
      keep one of the options that this line names, or unset the other's variable before srun; submit from a login node,
      not from inside a job
    example: "srun: fatal: SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive."

  - id: step-blocked
    match: [Unable to create step for job*Memory required by task is not available]
    with: [step creation*disabled*Requested nodes are busy]
    message: the job's other steps hold the memory that this srun needs, since a step takes all of the job's unless it names less
    fix: give each srun its share with --mem or --mem-per-cpu and --exact, or let them share with --overlap
    example: "srun: Job 1 step creation temporarily disabled, retrying (Requested nodes are busy)\nsrun: error: Unable to create step for job 1: Memory required by task is not available"

  - id: step-too-large
    match:
      - Unable to create step for job
      - Insufficient GRES available in allocation
      - Only allocated*nodes asked for
      - Unable to create job step
      - "srun: error: *requested*more than*allocat"
      - "srun: error: Required nodelist includes more nodes than permitted"
    unless:
      - Job/step already completing
      - Invalid job id
      - Step limit reached
      - Access/permission denied
      - Socket timed out
      - Unable to contact
      - Zero Bytes
      - credential
      - Error configuring interconnect
      - presently disabled
    message: >-
      srun asked for more tasks, cores, memory or GPUs than the job was given, or for nodes or a GPU type that it lacks
    fix: >-
      leave the numbers off srun, so that it uses the job's, or raise them in the directives; a job submitted from
      another job inherits its SLURM_ variables
    example: "srun: error: Unable to create step for job 1: More processors requested than permitted"

  - id: step-limit
    match: [Step limit reached for this job, Too many job steps on node]
    message: the job has started as many steps (srun commands) as the site allows
    fix: start small commands without srun, or divide them among the tasks of an array
    example: "srun: error: Unable to create step for job 1: Step limit reached for this job"

  - id: allocation-revoked
    match:
      - "srun: Job allocation * has been revoked"
      - "Unable to allocate resources: Requested nodes are busy"
      - "Unable to allocate resources: Job can not start immediately"
      - Immediate execution impossible
    weight: symptom
    message: the interactive job got no resources in the time that it would wait, or was cancelled
    fix: leave out --immediate, ask for less, or submit it with sbatch
    example: "srun: error: Unable to allocate resources: Requested nodes are busy"

  - id: node-ssh
    match: [Access denied by pam_slurm_adopt, "Access denied: user * has no active jobs"]
    explains: [mpi-daemons]
    message: you may log in to a compute node only while you have a job on it
    fix: start processes on other nodes with srun, or get a job there first
    example: "Access denied by pam_slurm_adopt: you have no active jobs on this node"

  - id: step-layout
    match: [Unable to layout tasks on given cpus]
    message: srun cannot place its tasks on the cores that the job has on this node
    fix: >-
      give srun the job's own --cpus-per-task, --hint and --threads-per-core, or leave them off; --cpu-bind=none does
      without binding
    example: "srun: error: Task launch for StepId=1.0 failed on node g1: Unable to layout tasks on given cpus"

  - id: allocation-gone
    match:
      - "srun: error: Slurm job * has expired"
      - "srun: error: Unable to confirm allocation for job"
      - Unable to create step*Job/step already completing
      - Unable to create step*Invalid job id
      - Check SLURM_JOB_ID environment variable
    without: [CANCELLED AT]
    message: srun was pointed at a job that has ended or is ending, most often by a SLURM_JOB_ID left in the environment
    fix: leave the old allocation's shell, or unset SLURM_JOB_ID and SLURM_JOBID
    example: "srun: error: Slurm job 4242 has expired"

  - id: step-never-started
    match: [step creation temporarily disabled, step creation still disabled]
    with: [DUE TO TIME LIMIT]
    without: [Step created for]
    explains: [time-limit]
    message: srun waited until the time limit for cores, memory or GPUs that another step of this job held
    fix: give parallel steps --exact and their own share of memory and GPUs, or use --overlap; do not call srun inside srun
    example: |
      srun: Job 1 step creation temporarily disabled, retrying (Requested nodes are busy)
      slurmstepd: error: *** JOB 1 ON g1 CANCELLED AT 2025-01-01T00:00:00 DUE TO TIME LIMIT ***

  - id: gpu-binding
    match: [Not enough gres to bind, Not enough gpus to bind]
    message: the step has fewer GPUs on a node than its tasks are each to be bound to
    fix: make the tasks on a node times --gpus-per-task equal to its GPUs, or use --gpu-bind=none
    example: "slurmstepd: error: Not enough gres to bind 1 per task"

  - id: step-waits
    match: [step creation temporarily disabled, step creation still disabled]
    weight: remark
    message: srun waited, because other steps held the job's resources
    fix: give parallel steps --exact and their own share, or use --overlap
    example: "srun: Job 1 step creation temporarily disabled, retrying (Requested nodes are busy)"

  - id: bad-wckey
    match: [Invalid wckey specification]
    message: the cluster does not know the job's --wckey, which tools such as submitit set by themselves
    fix: leave it out, or give one that sacctmgr show wckeys lists
    example: "sbatch: error: Batch job submission failed: Invalid wckey specification"

  - id: bad-account
    match:
      - Account_Name is required
      - qsub*Invalid project
      - PBSInvalidProject
      - qsub*No active allocation found for project
      - "error: *must specify*account"
      - You are associated with multiple*allocations
      - qsub*valid account
      - "sbatch: *valid account"
      - "srun: *valid account"
      - "salloc: *valid account"
      - qsub*You have not selected a project
      - "sbatch: error*without specifying*account"
      - "sbatch: error*account*required"
      - "sbatch: error*no account"
      - "sbatch: error*specify*project"
      - qsub*specify*account
      - qsub*specify*project
      - qsub*Invalid Account
      - Invalid account or account/partition
      - You are not a member of project
    unless: [InvalidAccount]
    message: the job names no account (project), or one that you may not use in this queue
    fix: "give yours with [{account_request}|--account or -A][{slurm}; sacctmgr show assoc user=$USER lists them]"
    example: "sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified"

  - id: bad-qos
    match: [Invalid qos specification]
    message: this QOS does not exist, or your account may not use it
    fix: sacctmgr show assoc user=$USER format=account,qos lists yours
    example: "sbatch: error: Batch job submission failed: Invalid qos specification"

  - id: no-matching-policy
    match: [Job request does not match any supported policy, "No architecture specified, cannot estimate job costs"]
    message: the site has no policy for this mix of QOS, constraint, account, time and nodes
    fix: >-
      name the node type (-C gpu), a GPU account and a QOS whose limits the job fits; gpujob check JOB.sh[ --site
      {site}] compares them
    example: "sbatch: error: Job request does not match any supported policy."

  - id: select-refused
    match: [doesn't support the use of "-l select", cannot be used with "select" or "place"]
    message: the site takes no select statement, or none beside job-wide resources
    fix: "write the request one way only: job-wide (-l ncpus=,ngpus=,mem=) where select is refused, or else all inside select"
    example: "qsub: Error: The system doesn't support the use of \"-l select\". Please use \"-l ncpus\" and \"-l mem\" instead."

  - id: bad-node-request
    match:
      - node(s) specification error
      - qsub*Nodes statement is not supported
      - Resource invalid in "select" specification
      - qsub*Cannot be used with select or place
      - Jobs may not mix -l nodes with
      - duplicated resource within a section of a select
      - qsub*Illegal value for node
    message: the request for nodes is malformed, or mixes Torque's form (nodes=, ppn=) with PBS Pro's (select=, ncpus=)
    fix: >-
      write -l select=1:ncpus=4:mem=8gb for PBS Pro, or -l nodes=1:ppn=4 -l mem=8gb for Torque; walltime has its own -l
    example: "qsub: node(s) specification error"

  - id: file-systems-required
    match: [qsub*filesystems is required, "qsub*Resource: filesystems"]
    message: this site wants each job to name the file systems that it uses
    fix: add -l filesystems= with their names, joined by colons
    example: "qsub: Resource: filesystems is required to be set."

  - id: over-policy
    match: [Job violates accounting/QOS policy, Maximum number of jobs already in queue, "qsub: would exceed"]
    message: the job breaks a limit of your account or QOS, on jobs in the queue, size or time
    fix: wait for jobs to end, or ask for less; the line above often names the limit
    example: "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"

  - id: queue-closed
    match:
      - User's group not permitted to use this partition
      - Access to queue is denied
      - qsub*Unauthorized Request
      - Queue is not enabled
      - Required partition not available
      - Access denied to requested reservation
      - Requested reservation is invalid
      - "submission failed: Access/permission denied"
      - Requested reservation not usable now
      - error*Partition in DOWN state
      - System submissions disabled
      - Queue is currently not available
      - qsub*Queue does not allow
      - "allocate resources: Access/permission denied"
    message: you have no access to this queue or reservation, or it is closed
    fix: "ask the administrators for access, or use another[: {queues}]"
    example: "qsub: Access to queue is denied"

  - id: submit-host
    match:
      - Bad UID for job execution
      - ruserok failed validating
      - qsub*Access from host not allowed
      - Bad GID for job execution
      - "failed: Invalid user id"
      - "failed: Invalid group id"
    message: >-
      the scheduler does not take jobs from you on this host, as happens on a compute node; or it does not know your
      user name
    fix: submit from a login node, and not from inside a job; if it fails there too, tell the administrators
    example: "qsub: submit error (Bad UID for job execution MSG=ruserok failed validating me/me from g1)"

  - id: scheduler-disk
    match: ["I/O error writing script/environment to file", "cannot write job command file", "qsub*Failed to save job", "qsub*server internal error"]
    message: the scheduler could not store the job, most often because its own disk is full; the script is not at fault
    fix: tell the administrators
    example: "sbatch: error: Batch job submission failed: I/O error writing script/environment to file"

  - id: scheduler-authentication
    match:
      - "could not connect to trqauthd"
      - "Munge encode failed"
      - "Munge decode failed"
      - "Protocol authentication error"
      - "Invalid authentication credential"
      - "pbs_iff: *error"
      - unable to authenticate*trqauthd
      - trqauthd unable to auth
      - "If munged is up, restart"
      - qsub*Invalid credential
    explains: [bad-directive, bad-dependency]
    message: >-
      this host cannot prove who you are to the scheduler: its service for that (munge, trqauthd) is not running here,
      or its clock or key differs
    fix: submit from a login node and outside any container; if it fails there too, tell the administrators
    example: "qsub: cannot connect to server (null) (errno=15137) could not connect to trqauthd"

  - id: scheduler-config
    match:
      - "s_p_parse_file: unable to"
      - Unable to process configuration file
      - Could not establish a configuration source
      - resolve_ctls_from_dns_srv
      - Incompatible versions of client and server code
      - "error: Incompatible Slurm plugin"
      - Invalid user for SlurmUser
      - "qsub: Failed to load configuration"
      - "pbsconf error: *"
    explains: [scheduler-unreachable]
    message: >-
      the scheduler's commands cannot use their configuration here: this is no cluster node, or it is a container, or
      they belong to another version
    fix: >-
      run them on a login node and outside any container, with the site's own copy first on the PATH; unset SLURM_CONF
    example: "sbatch: fatal: Could not establish a configuration source"

  - id: bad-constraint
    match:
      - Invalid feature specification
      - Invalid node name specified
      - Invalid preferred feature specification
      - qsub*Unknown node
    message: no node has this feature (--constraint) or name
    fix: sinfo -o '%N %f' lists the nodes and their features
    example: "sbatch: error: Batch job submission failed: Invalid feature specification"

  - id: bad-licence-request
    match: [Invalid license specification]
    message: the scheduler knows no licence of that name (--licenses, -L), or has fewer of them
    fix: scontrol show licenses lists them
    example: "sbatch: error: Batch job submission failed: Invalid license specification"

  - id: bad-dependency
    match:
      - Job dependency problem
      - Invalid Job Dependency
      - Circular job dependency
      - illegal -W dependency value
      - qsub*Unknown Job Id
    message: the job depends on a job id that the scheduler does not know, or no longer remembers
    fix: take the id from sbatch --parsable or qsub, and give it on the command line
    example: "sbatch: error: Batch job submission failed: Job dependency problem"

  - id: dependency-failed
    match: ["Job deleted as result of dependency on job {job}"]
    message: the job never ran, because the job that it waited for[ ({job})] did not end as the dependency requires
    fix: find out why that job failed, and submit both again
    example: Job deleted as result of dependency on job 4242.server

  - id: bad-array
    match:
      - Invalid job array specification
      - Array job exceeds server or queue size limit
      - Bad Job Array Request
      - "qsub: illegal -J value"
      - cannot submit non-rerunable Array Job
    message: the job array's range is malformed, or larger than the site allows
    fix: "write FIRST-LAST, with smaller indices[{slurm}; scontrol show config has MaxArraySize]"
    example: "sbatch: error: Batch job submission failed: Invalid job array specification"

  - id: not-a-script
    match: [This does not look like a batch script, file must be an ascii script]
    message: "the file does not start with #!, or has a byte-order mark or other non-ASCII text at its start"
    fix: gpujob check --fix mends it
    example: "sbatch: error: This does not look like a batch script.  The first"

  - id: no-script
    match:
      - "sbatch: error: Unable to open file {file}"
      - "qsub: script file*No such file"
      - "qsub: script file*cannot be loaded"
      - Batch script is empty
      - "qsub: script not a file"
      - "qsub: opening script file"
      - Batch script contains only whitespace
    message: the scheduler cannot read the script[ ({file})], or took a stray word of the command for its name
    fix: check the path, and that no option has a space around its = or after a comma
    example: "sbatch: error: Unable to open file job.sh"

  - id: bad-directive
    match:
      - "^usage: qsub"
      - Invalid directive found in batch script
      - "sbatch: unrecognized option"
      - "sbatch: invalid option"
      - "sbatch: option*is ambiguous"
      - "sbatch: option*requires an argument"
      - "sbatch: error: Invalid --"
      - "sbatch: error: Invalid numeric value"
      - is not a valid node count
      - "sbatch: *mutually exclusive"
      - "qsub: directive error"
      - "qsub: illegal -"
      - Illegal attribute or resource value
      - qsub*Unknown resource
      - Command syntax invalid
      - "sbatch: error: Invalid argument"
      - "sbatch: error: invalid *specification"
      - "sbatch: error: invalid number of"
      - "sbatch: error: invalid memory"
      - "sbatch: error: Invalid node count"
      - "sbatch: error: Unrecognized"
      - "sbatch: option*doesn't allow an argument"
      - "qsub: invalid option"
      - "qsub: unrecognized option"
      - "qsub: option requires an argument"
      - Error allocating memory for add_verify_resources
      - qsub*Undefined attribute
      - "qsub: unmatched *"
      - qsub*name is too long
      - "qsub: cannot send environment with the job"
      - "Pathname of a file, directory or other parameter too long"
    message: a directive has an unknown option, a stray word or a malformed value
    fix: gpujob check JOB.sh[ --site {site}] names the line and the mend
    example: "sbatch: unrecognized option '--gpu=1'"

  - id: bad-srun-option
    match:
      - "srun: unrecognized option"
      - "srun: invalid option"
      - "srun: option*is ambiguous"
      - "srun: option*requires an argument"
      - "salloc: unrecognized option"
      - "srun*error: unrecognized --"
      - "srun: error: Invalid --"
      - "srun: error: Invalid numeric value"
      - "srun: error: Invalid argument"
      - "srun: fatal: No command given to execute"
    explains: [mpi-daemons]
    message: srun got an option that this version of Slurm does not know, a malformed or empty value, or no command
    fix: >-
      compare the line with srun --help here, and check that its variables are set; --container-image needs the Pyxis
      plugin
    example: "srun: unrecognized option '--gpu-per-task=1'"

  - id: site-hook-failed
    match:
      - request rejected as filter hook*exception
      - "qsub: hook error"
      - "error: job_submit/lua: *"
      - "sbatch: error: cli_filter/lua: *"
    message: the site's own script that checks each job has crashed, perhaps on a request that it did not expect
    fix: try a plain job; if that is accepted, add your directives back one by one, and tell the administrators
    example: "qsub: request rejected as filter hook 'limits' encountered an exception. Please inform Admin"

  - id: site-refusal
    match:
      - "^qsub: *"
      - "qsub: Error: *"
      - "qsub: request rejected as filter hook"
      - "qsub: submit error"
      - "error: Unable to allocate resources: *"
      - "qsub: Your job has been administratively rejected"
      - "sbatch: error: *"
      - "qsub: submit filter returned an error"
      - "salloc: error: Job submit/allocate failed"
      - "SBATCH ERROR: *"
      - "^allocation failure: *"
    unless:
      - Unable to contact slurm controller
      - Socket timed out
      - cannot connect to server
      - Resource temporarily unavailable
      - Transport endpoint is not connected
      - Zero Bytes were
      - "qsub: waiting for job"
      - "qsub: job * ready"
      - "qsub: job * completed"
      - "qsub: warning"
    without: [Submitted batch job]
    weight: symptom
    message: the scheduler or the site's own rules refused the job, for the reason on this line or beside it
    fix: if it names a directive, change that; gpujob check JOB.sh[ --site {site}] compares the script with the site
    example: "sbatch: error: Job rejected: Please do not specify cores/CPUs/tasks for GPU jobs."

  - id: submission-notice
    match: ["sbatch: error: *"]
    with: [Submitted batch job]
    without: [submission failed]
    weight: remark
    message: the site printed a notice as an error, and accepted the job
    fix: read it, as the site may have changed the request
    example: |
      sbatch: error: no time limit given, using the default
      Submitted batch job 4242

  - id: output-file
    match:
      - IO setup failed
      - Unable to copy file*error from copy
      - Unable to copy files back
      - Post job file processing error
      - request to copy stageout files failed
      - Unable to copy file * to *
      - "error: Could not open std"
      - unable to open std*file
      - Unable to open standard output/error
    message: the scheduler could not write the job's output file, most often because its folder does not exist
    fix: make the folder before you submit, and check your quota
    example: "slurmstepd: error: Could not open stdout file /home/alice/logs/1.out: No such file or directory"

  - id: tmpdir-missing
    match: ["error: Unable to create TMPDIR [", "error: Setting TMPDIR to /tmp"]
    weight: remark
    message: the folder in TMPDIR cannot be made on this node, so Slurm uses /tmp instead; this does not stop the job
    fix: set TMPDIR inside the script, and not in the shell that you submit from
    example: "slurmstepd: error: Unable to create TMPDIR [/local/alice]: Permission denied"

  - id: scheduler-unreachable
    match:
      - "submission failed: Transport endpoint is not connected"
      - "Zero Bytes were transmitted or received"
      - "submission failed: Connection"
      - "Unable to establish control machine address"
      - "Communication connection failure"
      - "qsub*End of File"
      - "Cannot connect to default server"
      - Unable to contact slurm controller
      - Socket timed out on send/recv operation
      - "submission failed: Resource temporarily unavailable"
      - cannot connect to server*errno
      - Could not connect to batch server
      - Server is currently too busy
      - Server shutting down
      - Slurm temporarily unable to accept job
      - MaxJobCount limit reached
      - Slurm backup controller in standby mode
      - qsub*Communication failure
    unless: [eio_message_socket_accept, eio_handle_mainloop]
    weight: symptom
    explains: [bad-dependency]
    message: the scheduler's server is down or overloaded
    fix: try again later, after looking in the queue, as the job may have been accepted
    example: "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation"

  - id: launch-failed
    match: [Unable to satisfy cpu bind request, CPU binding outside of job step allocation]
    explains: [node-not-ready]
    message: srun inherited a CPU binding from the job that submitted this one
    fix: submit from a login node, or put unset SLURM_CPU_BIND in the script
    example: "srun: error: CPU binding outside of job step allocation, allocated CPUs are: 0x0F."

  - id: step-cancelled
    match: ["* STEP * ON * CANCELLED AT"]
    weight: echo
    unless: ["DUE TO"]
    without: ["srun: error: *: task"]
    message: "a step was cancelled: by scancel or Ctrl-C, because its srun ended, or after one of its tasks failed"
    fix: look above for an error; start long work with sbatch, and not with srun from a login shell
    example: "slurmstepd: error: *** STEP 7.0 ON g1 CANCELLED AT 2025-01-01T00:00:00 ***"

  - id: step-failed
    match: ["srun: error: *Exited with exit code", Job step aborted, DUE TO TASK FAILURE]
    weight: echo
    message: the program ended with a failure, and the log shows no known cause
    fix: read the program's own last lines above this one
    example: "srun: error: g1: task 0: Exited with exit code 1"

  - id: moab-blocked
    match: ["job * violates * MAX* limit of"]
    weight: waiting
    message: Moab holds the job back, because you or your group are at the limit that this line names
    fix: wait; it is let in when other jobs of yours start or end
    example: "BLOCK MSG: job 7 violates idle HARD MAXIJOB limit of 1000 for user me"
