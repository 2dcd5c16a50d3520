# What Slurm, Torque and PBS Pro say when they end a job or refuse it.
errors:
  - id: time-limit
    match:
      - CANCELLED AT*DUE TO TIME LIMIT
      - "job killed: walltime"
      - Job exceeded resource walltime
      - "job killed: cput"
      - exceeded MOAB wallclock limit
      - State=TIMEOUT
      - "State: TIMEOUT"
      - "*  TIMEOUT  *:0"
      - exit_status = -11
      - Exit_status = -29
    explains: &after-the-end [killed, cancelled, segmentation-fault, nccl-timeout, mpi-daemons]
    message: the job ran out of time, and the scheduler killed it at its time limit (walltime)
    fix: >-
      ask for more with [{slurm}--time|{pbs}-l walltime=|--time or -l walltime=][ (the queue allows
      {time_limit})], or let the program save its state and continue in another job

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
      - has exceeded memory allocation
      - Cgroup mem limit exceeded
      - Memory cgroup out of memory
      - State=OUT_OF_MEMORY
      - "State: OUT_OF_MEMORY"
      - "*  OUT_OF_ME"
      - "^it ran out of memory"
      - "^out of virtual memory$"
    explains: *after-the-end
    message: the job used more host memory (RAM) than it asked for, and was killed; this is not the GPU's memory
    fix: "ask for more with [{slurm}--mem|{pbs}mem= in -l|--mem or -l mem=][ (a node has {node_memory})], or load less at once"

  - id: core-limit
    match: ["job killed: ncpus", "^it used more cores than", Job exceeded resource ncpus]
    explains: *after-the-end
    message: the job kept more cores busy than it asked for, and was killed
    fix: set OMP_NUM_THREADS to the job's cores, or raise ncpus

  - id: node-failure
    match: [DUE TO NODE FAILURE, Node failure on, State=NODE_FAIL, "^its *node failed", "^one of its nodes failed", State=BOOT_FAIL, "job killed: node", "requested job terminate, 'EOF'"]
    explains: *after-the-end
    message: a node failed under the job; your script is not at fault
    fix: submit it again, and tell the administrators if it recurs

  - id: preempted
    match: [DUE TO PREEMPTION, DUE TO JOB REQUEUE, State=PREEMPTED, "^it was preempted"]
    explains: *after-the-end
    message: the job was preempted or requeued, to make room for one of higher priority
    fix: use a queue that is not preemptible, or let the program resume from a checkpoint

  - id: cancelled
    match: ["*** JOB *CANCELLED AT", "State=CANCELLED"]
    weight: symptom
    explains: [killed]
    message: the job was cancelled, by you or an administrator, and did not fail by itself
    fix: sacct -j JOB -o State%30 shows who cancelled it

  - id: unknown-queue
    match: ["invalid partition specified: {queue}", Invalid partition name specified, Unknown queue, No partition specified or system default]
    message: there is no partition or queue [{queue}|of that name][ on {site}]
    fix: "[use {queues}|list them with sinfo or qstat -Q]; letter case matters"

  - id: no-node-fits
    match:
      - Requested node configuration is not available
      - cannot locate feasible nodes
      - Memory specification can not be satisfied
      - CPU count per node can not be satisfied
      - Node count specification invalid
      - submission failed*More processors requested than permitted
      - Can Never Run
    message: "no node fits the request: it asks for more GPUs, cores or memory per node, or more nodes, than the queue has"
    fix: "[ask for less: {limits}|compare the request with sinfo -o '%P %G %c %m' or pbsnodes -a]"

  - id: over-queue-limits
    match: [Requested time limit is invalid, Time limit specification required, cannot satisfy queue max walltime, Job exceeds queue resource limits, Job violates queue and/or server resource limits, Job rejected by all possible destinations]
    message: the job's time or size is missing, or outside the queue's limits
    fix: "[stay within them: {limits}|see the limits with sinfo or qstat -Qf]"

  - id: bad-gpu-request
    match: [Invalid generic resource (gres) specification, Invalid Trackable RESource (TRES) specification, Invalid GRES specification, "Unknown resource*gpu"]
    unless: [Unable to create step]
    message: the scheduler does not understand the GPU request, or knows no such type of GPU (gres)
    fix: "[write {gpu_request}|run gpujob check on the script]"

  - id: step-too-large
    match: ["Unable to create step for job", Insufficient GRES available in allocation, Only allocated*nodes asked for]
    message: srun asked for more tasks, cores, memory or GPUs than the job was given
    fix: leave the numbers off srun, so that it uses the job's, or raise them in the directives

  - id: step-waits
    match: [step creation temporarily disabled, step creation still disabled]
    weight: remark
    message: srun waited, because other steps held the job's resources
    fix: give parallel steps --exact and their own share, or use --overlap

  - id: bad-account
    match: [Invalid account or account/partition combination, Account_Name is required, Invalid Account, "A valid account", You have not selected a project]
    unless: [InvalidAccount]
    message: the job names no account (project), or one that you may not use in this queue
    fix: "give yours with [{account_request}|--account or -A][{slurm}; sacctmgr show assoc user=$USER lists them]"

  - id: bad-qos
    match: [Invalid qos specification]
    message: this QOS does not exist, or your account may not use it
    fix: sacctmgr show assoc user=$USER format=account,qos lists yours

  - id: over-policy
    match: [Job violates accounting/QOS policy, Maximum number of jobs already in queue, "qsub: would exceed"]
    message: the job breaks a limit of your account or QOS, on jobs in the queue, size or time
    fix: wait for jobs to end, or ask for less; the line above often names the limit

  - id: queue-closed
    match: [User's group not permitted to use this partition, Access to queue is denied, "qsub*Unauthorized Request", Queue is not enabled, Required partition not available, Access denied to requested reservation, Requested reservation is invalid]
    message: you have no access to this queue or reservation, or it is closed
    fix: "ask the administrators for access, or use another[: {queues}]"

  - id: bad-constraint
    match: [Invalid feature specification, Invalid node name specified]
    message: no node has this feature (--constraint) or name
    fix: sinfo -o '%N %f' lists the nodes and their features

  - id: bad-dependency
    match: [Job dependency problem, Invalid Job Dependency]
    message: the job depends on a job id that the scheduler does not know, or no longer remembers
    fix: take the id from sbatch --parsable or qsub, and give it on the command line

  - id: bad-array
    match: [Invalid job array specification, Array job exceeds server or queue size limit]
    message: the job array's range is malformed, or larger than the site allows
    fix: "write FIRST-LAST, with smaller indices[{slurm}; scontrol show config has MaxArraySize]"

  - id: not-a-script
    match: [This does not look like a batch script, file must be an ascii script]
    message: "the file does not start with #!, or has a byte-order mark or other non-ASCII text at its start"
    fix: gpujob check --fix mends it

  - id: bad-directive
    match:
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
      - "qsub*Unknown resource"
      - Command syntax invalid
    message: a directive has an unknown option, a stray word or a malformed value
    fix: gpujob check JOB.sh[ --site {site}] names the line and the mend

  - id: output-file
    match: [Could not open stdout file, Could not open stderr file, IO setup failed, Unable to copy file*error from copy, Unable to copy files back, Post job file processing error]
    message: the scheduler could not write the job's output file, most often because its folder does not exist
    fix: make the folder before you submit, and check your quota

  - id: scheduler-unreachable
    match: [Unable to contact slurm controller, Socket timed out on send/recv operation, cannot connect to server]
    weight: symptom
    message: the scheduler's server is down or overloaded
    fix: try again later, after looking in the queue, as the job may have been accepted

  - id: launch-failed
    match: [Unable to satisfy cpu bind request, CPU binding outside of job step allocation]
    message: srun inherited a CPU binding from the job that submitted this one
    fix: submit from a login node, or put unset SLURM_CPU_BIND in the script

  - id: step-failed
    match: ["srun: error: *Exited with exit code", "Job step aborted"]
    weight: echo
    message: the program ended with a failure, and the log shows no known cause
    fix: read the program's own last lines above this one
