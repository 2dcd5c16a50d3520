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
parts:
  header: the `#!` line, the directives, and the change to the folder of submission
  environment: the site's set-up and modules
  modules: "`environment`, and the choice of host compiler: for a job that calls nvcc"
  example: writes the example's file
  build: compiles the sources with nvcc
  run-program: runs what was built, with its arguments
  each-node: defines `each_node COMMAND...`, which runs a command once on each node
