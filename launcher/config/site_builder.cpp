#include "config/site_reader.hpp"

#include <fmt/core.h>

#include <set>

#include "config/catalogue_reader.hpp"
#include "config/policy_reader.hpp"
#include "config/site_schema.hpp"
#include "config/site_values.hpp"

namespace gpujob::config {
namespace {

const Field& field_named(const std::vector<Field>& fields, std::string_view key) {
  return *std::ranges::find(fields, key, &Field::key);
}

// The schema lists each set of choices in the order of its enum, the default first.
template <class Enum>
Enum choose(const YamlNode& map, const std::vector<Field>& fields, std::string_view key) {
  return static_cast<Enum>(choice_of(map[key], field_named(fields, key).choices).value_or(0));
}

const std::vector<Field>& fields_of(std::string_view key) {
  return *field_named(site_fields(), key).fields;
}

std::vector<Toolchain> read_toolchains(const YamlNode& list) {
  std::vector<Toolchain> toolchains;
  for (const YamlNode* item : list.items()) {
    const YamlNode& node = *item;
    Toolchain toolchain{.cuda = version_of(node["cuda"]),
                        .modules = words_of(node["modules"]),
                        .host_compiler = compiler_of(node["host_compiler"]),
                        .directives = node["directives"].texts(),
                        .nvcc_flags = split_words(join(node["nvcc_flags"].texts(), " ")),
                        .unconfirmed = node["unconfirmed"].is_true()};
    if (toolchain.host_compiler) {
      toolchain.host_compiler->preferred = node["host_compiler_optional"].is_true();
    }
    toolchains.push_back(std::move(toolchain));
  }
  return toolchains;
}

class QueueReader {
 public:
  QueueReader(const YamlNode& root, std::vector<GpuModel> gpus, std::vector<Problem>& problems)
      : root_(root), gpus_(std::move(gpus)), problems_(problems) {}

  Queue read(const YamlNode& node) {
    Queue queue{
        .name = node["name"].text,
        .selected_by = choose<QueueSelector>(node, fields_of("queues"), "selected_by"),
        .use = choose<QueueUse>(node, fields_of("queues"), "use"),
        .toolchains = node["toolchains"] ? read_toolchains(node["toolchains"]) : site_toolchains_,
        .whole_nodes = (node["whole_nodes"] ? node : root_)["whole_nodes"].is_true(),
        .min_seconds = seconds_of(node["min_time"]),
        .max_seconds = seconds_of(node["max_time"]),
        .min_nodes = count_of(node["min_nodes"]),
        .max_nodes = count_of(node["max_nodes"]),
        .max_gpus = count_of(node["max_gpus"]),
        .cores_per_gpu = count_of(node["cores_per_gpu"]),
        .cores_per_gpu_fixed = node["cores_per_gpu_fixed"].is_true(),
        .memory_per_gpu_mib = mib_of(node["memory_per_gpu"]),
        .directives = node["directives"].texts(),
        .select_keys = node["select"].texts(),
        .unconfirmed = words_of(node["unconfirmed"]),
        .hidden = node["hidden"].is_true(),
        .any_gpu = node["any_gpu"].is_true(),
        .max_memory_per_core_mib = mib_of(node["max_memory_per_core"]),
        .access = read_queue_access(node),
        .caps = read_caps(node["limits"], problems_)};
    for (const YamlNode* type : node["node_types"].items()) {
      queue.node_types.push_back(read_node_type(*type, node));
    }
    if (queue.node_types.empty()) queue.node_types.push_back(read_node_type(node, node));
    for (const YamlNode* step : node["time_by_nodes"].items()) {
      queue.time_by_nodes.push_back({count_of((*step)["up_to_nodes"]).value_or(0),
                                     seconds_of((*step)["max_time"]).value_or(0)});
    }
    std::ranges::sort(queue.time_by_nodes, {}, &TimeByNodes::up_to_nodes);
    check(queue, node);
    return queue;
  }

 private:
  NodeType read_node_type(const YamlNode& type, const YamlNode& queue) {
    const auto value = [&](std::string_view key) -> const YamlNode& {
      return type[key] ? type[key] : queue[key];
    };
    return {.gpu = look_up(value("gpu")),
            .gpus_per_node = count_of(value("gpus_per_node")),
            .cores_per_node = count_of(value("cores_per_node")),
            .memory_mib = mib_of(value("memory_per_node")),
            .count = count_of(value("node_count")),
            .driver = version_of(value("driver") ? value("driver") : root_["driver"]),
            .gpu_type = value("gpu_type").text,
            .constraint = value("constraint").text,
            .compute_mode = lower(value("compute_mode").text),
            .mig_profile = value("mig_profile").text};
  }

  std::optional<GpuModel> look_up(const YamlNode& name) {
    if (name.kind != YamlNode::Kind::scalar) return std::nullopt;
    auto gpu = find_gpu(gpus_, name.text);
    if (!gpu) {
      const auto match = closest_match(name.text, gpu_families(gpus_));
      problems_.push_back(
          {fmt::format("the GPU catalogue has no \"{}\"", name.text),
           (match ? fmt::format("did you mean {}? If not, describe", *match) : "describe") +
               " the card: gpus: [{name: NAME, compute_capability: 8.9}]",
           name.place});
    }
    return gpu;
  }

  void check(const Queue& queue, const YamlNode& node) {
    if (queue.max_seconds && queue.min_seconds > queue.max_seconds) {
      problems_.push_back({"min_time is above max_time", "correct one", node["min_time"].place});
    }
    if (queue.max_nodes && queue.min_nodes > queue.max_nodes) {
      problems_.push_back({"min_nodes is above max_nodes", "correct one", node["min_nodes"].place});
    }
    if (queue.cores_per_gpu_fixed && !node["cores_per_gpu"]) {
      problems_.push_back({"cores_per_gpu_fixed needs a number to fix", "add cores_per_gpu",
                           node["cores_per_gpu_fixed"].place});
    }
    if (!queue.name.empty() && !names_.insert(queue.name).second) {
      problems_.push_back({fmt::format("there are two queues named {}", queue.name),
                           "list a queue's unlike nodes under its node_types", node["name"].place});
    }
  }

  const YamlNode& root_;
  std::vector<GpuModel> gpus_;
  std::vector<Problem>& problems_;
  std::vector<Toolchain> site_toolchains_ = read_toolchains(root_["toolchains"]);
  std::set<std::string> names_;
};

void read_access(const YamlNode& root, Site& site) {
  if (const YamlNode& login = root["login"]) {
    site.login = Login{.host = login["host"].text,
                       .user = login["user"].text,
                       .port = count_of(login["port"]),
                       .jump = words_of(login["jump"]),
                       .inside = words_of(login["inside"])};
  }
  site.workdir = root["workdir"].text;
  if (const auto seconds = seconds_of(root["min_poll_time"])) {
    site.min_poll_seconds = static_cast<int>(*seconds);
  }
  site.account = root["account"].text;
  const YamlNode& rule = root["account_rule"];
  site.account_rule = {rule["required"].is_true(), rule["flag"].text, rule["suffix"].text};
}

void read_job_rules(const YamlNode& root, Site& site, std::vector<Problem>& problems) {
  site.gpu_request = choose<GpuRequest>(root, site_fields(), "gpu_request");
  site.directives = root["directives"].texts();
  site.required_directives = root["required_directives"].texts();
  site.forbidden_directives = root["forbidden_directives"].texts();
  for (const YamlNode* item : root["storage"].items()) {
    const YamlNode& area = *item;
    site.storage.push_back({area["path"].text, area["option"].text, area["name"].text,
                            area["own_project_is_free"].is_true()});
  }
  site.own_options = root["own_options"].texts();
  site.own_launchers = words_of(root["own_launchers"]);
  site.scheduler_version = version_of(root["scheduler_version"]);
  site.start_folder = choose<StartFolder>(root, site_fields(), "start_folder");
  site.login_shell = root["login_shell"].is_true();
  site.interactive_command = root["interactive_command"].text;

  const Scheduler only_on =
      site.gpu_request == GpuRequest::job_wide ? Scheduler::pbspro : Scheduler::slurm;
  if (site.gpu_request != GpuRequest::standard && site.gpu_request != GpuRequest::none &&
      site.scheduler != only_on) {
    problems.push_back({fmt::format("gpu_request {} is for {} only", root["gpu_request"].text,
                                    display_name(only_on)),
                        "remove the line, or correct scheduler", root["gpu_request"].place});
  }
}

void read_software(const YamlNode& root, Site& site) {
  site.max_cuda = version_of(root["max_cuda"]);
  const YamlNode& modules = root["module_system"];
  site.modules = {.kind = choose<ModuleSystem>(modules, fields_of("module_system"), "kind"),
                  .purge = modules["purge"].is_true(),
                  .use = modules["use"].texts(),
                  .verb = choice_of(modules["verb"], "add") ? "add" : "load",
                  .others = words_of(modules["others"]),
                  .preloaded = words_of(modules["preloaded"])};
  site.setup = root["setup"].texts();
  site.mpi = {.modules = words_of(root["mpi"]["modules"]),
              .launcher = root["mpi"]["launcher"].text,
              .ranks = choose<RankCustom>(root["mpi"], fields_of("mpi"), "ranks"),
              .gpu_binder = root["mpi"]["gpu_binder"].text,
              .gpus_reversed = root["mpi"]["gpus_reversed"].is_true()};
  for (const YamlNode& entry : root["software"].children)
    site.software[entry.key] = words_of(entry);
  site.container_command = root["container_command"].text;
  site.nccl = root["nccl"].text;
  site.host_cpu = root["host_cpu"].text;
  site.build_on_gpu_node = root["build_on_gpu_node"].is_true();
}

void read_queues(const YamlNode& root, Site& site, const Catalogue& catalogue,
                 std::vector<Problem>& problems) {
  for (const YamlNode* gpu : root["gpus"].items()) site.own_gpus.push_back(read_gpu(*gpu));
  site.queues_complete = root["queues_complete"].is_true();
  site.default_queue = root["default_queue"].text;
  site.whole_nodes = root["whole_nodes"].is_true();
  QueueReader reader(root, known_gpus(site, catalogue), problems);
  for (const YamlNode* queue : root["queues"].items()) site.queues.push_back(reader.read(*queue));
  if (!site.queues.empty()) return;
  if (!site.has_scheduler()) {
    site.queues.push_back(reader.read(YamlNode{}));
    site.queues.back().name = "local";
  } else {
    problems.push_back({"the site has no queues",
                        "add one: queues: [{name: gpu, gpu: A100, gpus_per_node: 2}]", root.place});
  }
}

}  // namespace

Site build_site(const YamlNode& root, const Catalogue& catalogue, std::vector<Problem>& problems) {
  const YamlNode& retired = root["retired"];
  Site site{.name = root["name"].text,
            .title = root["title"].text,
            .scheduler = choose<Scheduler>(root, site_fields(), "scheduler"),
            .as_of = root["as_of"].text,
            .retired = choice_of(retired, "false no") ? "" : retired.text,
            .from_documents = root["from_documents"].is_true(),
            .sources = root["sources"].texts(),
            .unconfirmed = words_of(root["unconfirmed"])};
  read_access(root, site);
  site.policy = read_policy(root, problems);
  site.is_shared = root["shared"].is_true();
  read_job_rules(root, site, problems);
  read_software(root, site);
  read_queues(root, site, catalogue, problems);
  for (const YamlNode* item : root["baselines"].items()) {
    const YamlNode& baseline = *item;
    site.baselines.push_back({baseline["gpu"].text, lower(baseline["test"].text),
                              baseline["metric"].text, number_of(baseline["value"]).value_or(0),
                              baseline.place});
  }
  for (const YamlNode& topic : root["notes"].children) site.notes[topic.key] = topic.texts();
  return site;
}

}  // namespace gpujob::config
