#pragma once

#include "model/catalogue.hpp"
#include "model/policy.hpp"
#include "model/scheduler.hpp"

// A checked site file. An empty optional means "unknown", never "unlimited".
namespace gpujob {

constexpr int kSiteFormat = 1;
constexpr std::int64_t kUnlimited = INT32_MAX;

// How a job asks for GPUs. `standard` is --gres, :gpus= or ngpus= in a chunk, by scheduler.
enum class GpuRequest { standard, gpus, gpus_per_node, gpus_per_task, job_wide, none };
enum class QueueSelector { name, qos, none };
enum class QueueUse { both, batch, interactive };
enum class RankCustom { per_gpu, per_core };

enum class StartFolder { unknown, submit, home };

struct HostCompiler {
  std::string command;  // gcc, icc, g++-11, a path
  std::optional<Version> version;
  bool preferred = false;  // a job that does not find it uses gcc
};

struct Toolchain {
  std::optional<Version> cuda;
  Strings modules;
  std::optional<HostCompiler> host_compiler;
  Strings directives;
  Strings nvcc_flags;
  bool unconfirmed = false;
};

// One kind of node in a queue.
struct NodeType {
  std::optional<GpuModel> gpu;
  std::optional<int> gpus_per_node;
  std::optional<int> cores_per_node;
  std::optional<std::int64_t> memory_mib;
  std::optional<int> count;
  std::optional<Version> driver;  // the queue's or the site's, unless it has its own
  std::string gpu_type;           // selects these nodes: Slurm's gres type, PBS Pro's gpu_type
  std::string constraint;         // selects them by feature
  std::string compute_mode;
  std::string mig_profile;  // "1g.5gb", where each GPU is such a slice of a card
};

struct TimeByNodes {
  int up_to_nodes = 0;
  std::int64_t max_seconds = 0;
};

struct Queue {
  std::string name;
  QueueSelector selected_by = QueueSelector::name;
  QueueUse use = QueueUse::both;
  std::vector<NodeType> node_types;   // never empty
  std::vector<Toolchain> toolchains;  // the site's, unless it has its own
  bool whole_nodes = false;
  std::optional<std::int64_t> min_seconds;
  std::optional<std::int64_t> max_seconds;
  std::vector<TimeByNodes> time_by_nodes;
  std::optional<int> min_nodes;
  std::optional<int> max_nodes;
  std::optional<int> max_gpus;  // per job
  std::optional<int> cores_per_gpu;
  bool cores_per_gpu_fixed = false;
  std::optional<std::int64_t> memory_per_gpu_mib;
  Strings directives;
  Strings select_keys;   // "system=polaris", added to a PBS Pro chunk
  Strings unconfirmed;   // keys whose values no source confirms
  bool hidden = false;   // a job goes there only if it names it
  bool any_gpu = false;  // a job that names no card takes any of them
  std::optional<std::int64_t> max_memory_per_core_mib;
  Access access;
  Caps caps;
};

struct Login {
  std::string host;  // empty: the cluster has a login host, and the file does not know it
  std::string user;
  std::optional<int> port;
  Strings jump;
  Strings inside;  // shell patterns of the cluster's own host names
};

struct AccountRule {
  bool required = false;
  std::string flag;  // instead of the scheduler's usual one
  std::string suffix;
};

// A file system that a job sees only if a directive names it.
struct StorageArea {
  std::string path;    // may end in {project}
  std::string option;  // "-l storage"
  std::string name;    // in that option's value; may have {project}
  bool own_project_is_free = false;
};

// `modules` is Environment Modules from version 4. Older ones hide a failure, and count as unknown.
enum class ModuleSystem { unknown, lmod, modules };

struct ModuleSetup {
  ModuleSystem kind = ModuleSystem::unknown;  // known only where a job has `module` from its start
  bool purge = false;
  Strings use;
  std::string verb = "load";
  Strings others;     // modules known to exist besides those of the toolchains
  Strings preloaded;  // those that a job has without asking
};

struct Mpi {
  Strings modules;
  std::string launcher;  // shell code, with {ranks} and {ranks_per_node}
  RankCustom ranks = RankCustom::per_gpu;
  std::string gpu_binder;      // the site's own command that gives a rank its GPU
  bool gpus_reversed = false;  // the first rank's cores are beside the last GPU
};

struct Baseline {
  std::string gpu;  // empty: any
  std::string test;
  std::string metric;
  double value = 0;
  std::string place;  // file:line
};

struct Site {
  std::string name;
  std::string title;
  Strings files;  // where it was read from, the user's own first
  Scheduler scheduler = kNoScheduler;
  std::string as_of;
  std::string retired;  // empty while the site is in service
  bool from_documents = false;
  Strings sources;
  Strings unconfirmed;

  std::optional<Login> login;
  std::string workdir;
  std::optional<int> min_poll_seconds;
  std::string account;
  AccountRule account_rule;
  Policy policy;
  bool is_shared = false;  // the file is for all users, so discovery describes none

  GpuRequest gpu_request = GpuRequest::standard;
  Strings directives;  // {account} stands for the user's account
  Strings required_directives;
  Strings forbidden_directives;
  std::vector<StorageArea> storage;
  Strings own_options;    // that the site's plug-ins add to the scheduler's
  Strings own_launchers;  // commands that start a program on the job's other nodes
  std::optional<Version> scheduler_version;
  StartFolder start_folder = StartFolder::unknown;
  bool login_shell = false;
  std::string interactive_command;  // "salloc", or a whole line with {queue}, {nodes}, ...

  std::optional<Version> max_cuda;
  ModuleSetup modules;
  Strings setup;  // shell code, run before the modules are loaded
  Mpi mpi;
  std::map<std::string, Strings> software;  // modules for python, container, nccl, ...
  std::string container_command;            // shell code with {image}; empty for Apptainer
  std::string nccl;                         // the library's path, or an environment that holds it
  std::string host_cpu;
  bool build_on_gpu_node = false;

  std::vector<GpuModel> own_gpus;
  std::vector<Queue> queues;     // never empty
  bool queues_complete = false;  // the cluster has no others
  std::string default_queue;     // where a job goes that names none; empty if that is not known
  bool whole_nodes = false;      // in every queue, listed or not, unless the queue says otherwise
  std::vector<Baseline> baselines;
  std::map<std::string, Strings> notes;  // paragraphs for the guide, by topic

  bool has_scheduler() const { return scheduler != kNoScheduler; }
};

const Queue* find_queue(const Site& site, std::string_view name);
Strings queue_names(const Site& site);
// The words of ssh that reach the login host, with `user` wherever the site names none.
Strings ssh_words(const Login& login, const std::string& user);
// "3 x TITAN Xp", or "1 x Tesla K20m or 3 x Tesla K20m"
std::string describe_gpus(const std::vector<NodeType>& node_types);
// The limit for a job of this many nodes.
std::optional<std::int64_t> time_limit(const Queue& queue, int nodes);

// What comes before the first `module load`.
Strings module_preamble(const ModuleSetup& modules);
// The site's own, and then the catalogue's.
std::vector<GpuModel> known_gpus(const Site& site, const Catalogue& catalogue);

}  // namespace gpujob
