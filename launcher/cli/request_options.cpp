#include "cli/request_options.hpp"

#include <fmt/core.h>

#include "app/sites/here.hpp"
#include "util/quantity.hpp"

namespace gpujob::cli {
namespace {

// Reads an option's value with `parse`, which gives nothing for a bad one.
template <class Parse>
auto parsed(const Arguments& arguments, std::string_view option, Parse parse, const char* fix) {
  decltype(parse("")) value;
  if (!arguments.has(option)) return value;
  value = parse(arguments.text(option));
  if (!value)
    throw Error(fmt::format("--{} cannot be \"{}\"", option, arguments.text(option)), fix);
  return value;
}

template <auto parse>
std::optional<std::int64_t> above_zero(std::string_view text) {
  const auto value = parse(text);
  return value == 0 ? std::nullopt : value;
}

Request common_request(const Arguments& arguments) {
  return {
      .queue = arguments.text("queue"),
      .gpu = arguments.text("gpu"),
      .gpus = arguments.count("gpus", 0),
      .nodes = arguments.count("nodes", 1),
      .tasks = arguments.count("ntasks", 1),
      .cpus = arguments.count("cpus", 1),
      .memory_mib = parsed(arguments, "mem", above_zero<parse_size_mib>, "write it as 16G or 500M"),
      .seconds = parsed(arguments, "time", above_zero<parse_time>,
                        "write it as 90m, 2h, 1:30:00 or 2-00:00:00"),
      .cuda = parsed(arguments, "cuda", Version::parse, "give a version, such as 12.2"),
      .debug = arguments.has("debug"),
      .options = {.name = arguments.text("name"),
                  .account = arguments.text("account"),
                  .qos = arguments.text("qos"),
                  .constraint = arguments.text("constraint"),
                  .reservation = arguments.text("reservation"),
                  .nodelist = arguments.text("nodelist"),
                  .exclude = arguments.text("exclude"),
                  .array = arguments.text("array"),
                  .directives = arguments.all("directive"),
                  .mail = arguments.text("mail")}};
}

}  // namespace

Option site_option() {
  return {"site", "SITE", "a site's name or file, or here (default: $GPUJOB_SITE, else local)",
          Completion::site};
}

std::vector<Option> request_options() {
  return {
      site_option(),
      {.name = "queue",
       .value = "NAME",
       .help = "the queue; by default the site's first that fits",
       .completion = Completion::queue,
       .alias = "partition"},
      {"gpu", "MODEL", "the kind of GPU, such as a100 or 2080ti; a list; or any", Completion::gpu},
      {"gpus", "N", "GPUs per node (default 1; 0 asks for none)"},
      {"nodes", "N", "nodes (default 1)"},
      {"ntasks", "N", "tasks per node"},
      {"cpus", "N", "cores per node, for all tasks together"},
      {"mem", "SIZE", "memory per node, such as 16G"},
      {"time", "TIME", "time limit: 90m, 2h, or as Slurm writes it (3:00 is three minutes)"},
      {"cuda", "VERSION", "the toolkit; by default the newest that suits GPU and driver"},
      {"debug", "", "compile with -g -G"},
      {"account", "NAME", "the account or project to charge"},
      {"name", "NAME", "the job's name"},
      {"qos", "NAME", "Slurm's quality of service"},
      {"constraint", "FEATURES", "features that the nodes must have"},
      {"reservation", "NAME", "a reservation to run in"},
      {"nodelist", "NODES", "the nodes to run on, such as g1,g2 or g[1-2]"},
      {"exclude", "NODES", "nodes to stay off"},
      {"array", "INDICES", "a job array, such as 0-9 or 0-99%4"},
      {"mail", "ADDRESS", "have the scheduler send mail when the job ends or fails"},
      {"directive", "TEXT", "one more directive, as written; repeatable", Completion::none,
       kRepeatable},
  };
}

std::string site_name(Workspace& workspace, const Arguments& arguments) {
  return arguments.text("site", app::default_site(workspace));
}

std::string cluster_name(Workspace& workspace, const Arguments& arguments) {
  const std::string chosen = arguments.text("site", workspace.variable("GPUJOB_SITE"));
  return chosen.empty() ? std::string(app::kHere) : chosen;
}

bool means_here(Workspace& workspace, const Arguments& arguments, const NamedText& script) {
  return !arguments.has("site") && workspace.variable("GPUJOB_SITE").empty() &&
         app::is_for_scheduler_here(workspace, script.text);
}

std::vector<app::SiteRequest> read_requests(Workspace& workspace, const Arguments& arguments,
                                            const std::string& sites) {
  return app::requests_for(workspace, sites, common_request(arguments));
}

std::vector<app::SiteRequest> read_requests(Workspace& workspace, const Arguments& arguments) {
  return read_requests(workspace, arguments, site_name(workspace, arguments));
}

app::SiteRequest read_request(Workspace& workspace, const Arguments& arguments) {
  return app::request_for(workspace, site_name(workspace, arguments), common_request(arguments));
}

std::vector<Option> benchmark_options() {
  return {{"suite", "NAME,...", "suites or single tests (default quick); `bench --list` shows them",
           Completion::suite, kRepeatable},
          {"managed", "", "also run the managed-memory columns of `unified`"},
          {"all-pairs", "", "`pairs` tries every pair of nodes, and not only two for each"},
          {"burn-seconds", "N", "how long `burn` and `tensor-burn` each load the GPUs"}};
}

app::BenchmarkChoice read_benchmark(const Arguments& arguments) {
  app::BenchmarkChoice choice = app::choose_benchmark(
      arguments.all("suite"), arguments.has("managed"), arguments.count("burn-seconds", 1));
  choice.all_pairs = arguments.has("all-pairs") && has(choice.tests, "pairs");
  if (!choice.all_pairs)
    arguments.warn_of_no_effect("all-pairs", "--suite does not include `pairs`");
  if (!has(choice.tests, "unified"))
    arguments.warn_of_no_effect("managed", "--suite does not include `unified`");
  if (!has(choice.tests, "burn") && !has(choice.tests, "tensor-burn"))
    arguments.warn_of_no_effect("burn-seconds", "--suite does not include `burn`");
  return choice;
}

std::vector<Option> file_options() {
  return {{"input", "PATH", "a file or folder to send with the job; repeatable", Completion::file,
           kRepeatable},
          {"output", "PATTERN", "files or folders to bring back, such as 'out*.csv'; repeatable",
           Completion::none, kRepeatable}};
}

app::JobInput read_job_input(Workspace& workspace, const Arguments& arguments) {
  return {read_request(workspace, arguments), arguments.rest, arguments.all("input"),
          arguments.all("output"), !arguments.has("no-usage")};
}

Option probe_option() {
  return {"probe", "", "learn the card and driver from a one-minute job on each kind of GPU node"};
}

}  // namespace gpujob::cli
