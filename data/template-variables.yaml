# What `gpujob templates --variables` prints. A test holds it to the variables that exist.
variables:
  site: the site's name
  queue: the queue's name
  name: the job's name
  account: the account, if there is one
  slurm: true on Slurm
  torque: true on Torque
  pbspro: true on PBS Pro
  pbs: true on Torque and PBS Pro
  local: true where there is no scheduler
  submit: sbatch, qsub or bash
  login_shell: true where the site needs `bash -l`
  directives: all the directives, a line each
  exports_nothing: true where the site sets `--export=NONE`
  nodes: the number of nodes
  multi_node: true with more than one
  gpus: GPUs per node
  on_purpose: the rules of `check` that the request goes against, such as no-gpu for --gpus 0
  tasks: tasks per node
  cpus: cores per node
  ranks: tasks on all nodes together
  time: the time limit, as HH:MM:SS
  job_id: shell code for the job's number
  array_index: shell code for an array task's index
  array_indices: the indices of `--array`, as words for a `for` loop
  mpi_launcher: the site's launcher with its counts, such as `mpirun -np 16`
  interactive: the line that starts an interactive job with the same GPUs
  cuda: the toolkit's version, if it is known
  setup: the site file's own shell lines
  modules: the modules to load
  module_lines: the lines that load them; they need the part `environment`
  module_verb: load or add
  software_modules: the site's modules for the header's `software`, if it names any
  debugger_modules: the site's modules for DDT, if it names any
  nvcc_flags: the flags for nvcc; they need the part `modules`
  optional_compiler: a host compiler that the site prefers and a node may lack
  command: the words after `--`
  command_is_python: true if the first of them ends in .py
  sources: the files and flags to compile, or the example's file
  program: the name to build them under
  arguments: the words after a second `--`
  example: the text of the header's `example`, when nothing follows `--`
  example_file: the name to write it under
  why_cuda: the reason for the toolkit, for an explanation
  why_architecture: the reason for the architecture flags
  why_compiler: the reason for the host compiler
  why_tasks: the reason for the number of tasks
  module_guard: true where `module` may be missing or may hide a failure
  seconds: the time limit, in seconds
  has_gpus: true if the job asks for any
  cpus_per_gpu: cores for each GPU, and at least 1
  whole_nodes: true where the queue gives whole nodes
  ssh_route: the words of ssh that reach the login host, if it is known
  run: the command, the built program or the example, after the next three
  container: what runs a command in the image, if there is one
  timer: what warns the program, with `--resume`
  python: python3, if the command is a script that needs it
  runs_script: true unless the command starts with a program, rather than a .py file or -m
  bare_script: true for a .py file with no timer before it
  launcher_options: what srun needs for the image, where it starts containers itself
  uses_own_launcher: true if MPI programs are started by the scheduler's own launcher
  lacks_mpi_module: true where the site's file does not say how to get MPI
  binds_gpus: true if the ranks of a node must be given their GPUs
  gpu_binder: the site's own command for that, where it suits the job
  gpu_numbers: the numbers of a node's GPUs, such as 0,1,2
  rank_fields: the places of a rank's GPUs in that list, for `cut -f`
  env: that of `--set`
  image: that of `--set`
  signal: with `--resume`, the signal that warns the program
  warning: the seconds from the warning to the time limit
  saved_status: the exit status of a program that has saved
  resume: the number of `--resume`
  array: true for an array that the scheduler runs
  loop: true for one that the script runs itself
  varied: the lines that set the values of `--vary`
  around: what a study runs in place of the command
  python_job: true if the job runs Python
  is_venv: true if the environment was seen to be a virtual one
  is_conda: true if it was seen to be conda's
  in_container: true if the command runs in an image
  is_apptainer: true unless the site has a runtime of its own
  finds_apptainer: true if the job must find out whether it is called singularity
  lacks_python_module: true if the job may need a module for Python, and the site's file names none
  lacks_container_module: the same for Apptainer
  live_output: true if `each_node` is to show output as it comes
parts:
  header: the `#!` line, the directives, and the change to the folder of submission
  environment: the site's set-up and modules
  modules: "`environment`, and the choice of host compiler: for a job that calls nvcc"
  example: writes the example's file
  build: compiles the sources with nvcc
  run-program: runs what was built, with its arguments
  each-node: defines `each_node COMMAND...`, which runs a command once on each node
  prepare: activates the environment, and sets the image, the array's index and the varied values
  launch: stands right above the lines that start the program
  finish: stands right below them, and continues the job with `--resume`
