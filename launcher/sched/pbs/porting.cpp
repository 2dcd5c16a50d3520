#include "sched/pbs/porting.hpp"

#include <fmt/core.h>

#include "sched/pbs/pbs.hpp"

namespace gpujob::sched {
namespace {

// The name that qsub's own files have, and that a path's %x stands for.
std::string qsub_name(const Portable& job) {
  std::string name = job.wish(Wish::name) ? job.wish(Wish::name)->value : "";
  for (char& c : name) {
    if (!is_name_character(c) && !made_of({&c, 1}, "-+.")) c = '_';
  }
  return name;
}

Translation qsub_log(const Option& wish, char stream, const Portable& job, bool is_torque) {
  const std::string folder = wish.value.substr(0, wish.value.rfind('/') + 1);
  const std::string file(base_name(wish.value));
  const bool is_array = !job.array.value.empty();
  const std::string name = qsub_name(job);
  // No path has a NUL, which here holds the place of a % that stands for itself.
  const std::string percent(1, '\0');
  const auto filled = [&](std::string path) {
    path = replace_all(path, "%%", percent);
    if (!name.empty()) path = replace_all(path, "%x", name);
    if (!is_torque) return is_array ? replace_all(path, "%a", "^array_index^") : path;
    if (is_array && path.ends_with("-%a")) path.resize(path.size() - 3);
    return replace_all(is_array ? path : replace_all(path, "%A", "%j"), "%j", "$PBS_JOBID");
  };
  const auto option = [&](const std::string& path) {
    return path.empty()
               ? ""
               : fmt::format("-{} {}", stream, directive_value(replace_all(path, percent, "%")));
  };
  if (contains(filled(folder), "%") || mentions(wish.value, {" ", "$", ":"}))
    return {wish, "", "", "qsub cannot deliver a log to such a path"};
  if (!file.empty() && !contains(filled(file), "%")) {
    const bool gains_index =
        is_torque && is_array && !file.ends_with("-%a") && wish.value != "/dev/null";
    return {wish, option(filled(wish.value)),
            gains_index ? "qsub adds -INDEX to the log's name" : ""};
  }
  const bool is_usual = folder.empty() && file == fmt::format("%x.{}%j", stream);
  return {wish, option(filled(folder)),
          is_usual ? ""
                   : fmt::format("the log gets qsub's own name for it, {}",
                                 folder.empty() || is_torque ? fmt::format("NAME.{}NUMBER", stream)
                                 : stream == 'o'             ? "ID.OU"
                                                             : "ID.ER")};
}

std::string qsub_depend(const std::string& value, bool is_torque) {
  Strings conditions;
  for (const std::string& condition : split(value, ',')) {
    const Halves halves = cut(condition, ':');
    for (const std::string& id : split(halves.second, ':')) {
      const std::string of_array = halves.first == "after" ? "startarray" : "array";
      conditions.push_back(fmt::format("{}{}:{}", halves.first,
                                       is_torque && contains(id, "[]") ? of_array : "", id));
    }
  }
  return "-W depend=" + join(conditions, ",");
}

Translation qsub_wish(Wish which, const Option& wish, const Portable& job, bool is_torque) {
  const auto option = [&](const std::string& letter) {
    return spell_qsub_option({letter, wish.value});
  };
  switch (which) {
    case Wish::name:
      return {wish, "-N " + qsub_name(job),
              qsub_name(job) == wish.value ? ""
                                           : "qsub takes no such name, so it is " + qsub_name(job)};
    case Wish::output:
    case Wish::error:
      return qsub_log(wish, which == Wish::output ? 'o' : 'e', job, is_torque);
    case Wish::mail_address:
      return {wish, option("-M")};
    case Wish::mail_events:
      if (!is_torque || !contains(wish.value, "j")) return {wish, option("-m")};
      return {wish, "-m " + replace_all(wish.value, "j", "")};
    case Wish::inherits:
      return {wish, wish.value == "y" ? "-V" : ""};
    case Wish::variables:
      return {wish, option("-v")};
    case Wish::dependency:
      return {wish, qsub_depend(wish.value, is_torque)};
    case Wish::begin:
      return {wish, option("-a")};
    case Wish::rerun:
      if (is_torque || wish.value == "y" || job.array.value.empty()) return {wish, option("-r")};
      return {wish, "", "", "PBS Pro takes no array that may not be run again"};
    case Wish::hold:
      return {wish, "-h"};
    case Wish::exclusive:
      return {wish, is_torque ? "-n" : "-l place=scatter:excl"};
    case Wish::disk:
      return {wish, "", "", "each site has its own resource for local disk"};
    case Wish::shell:
      return {wish, option("-S")};
    case Wish::folder:
    case Wish::submit_folder:
      break;
  }
  return {wish};
}

std::vector<Fact> qsub_facts(Scheduler scheduler) {
  using When = Fact::When;
  std::vector<Fact> facts;
  if (scheduler == Scheduler::torque) {
    facts = {{"MEMBER_NAME", "PBS_JOBNAME", "$PBS_JOBNAME", When::in_array},
             {"NAME", "", "${PBS_JOBNAME%-*}", When::in_array},
             {"INDEX", "PBS_ARRAYID", "$PBS_ARRAYID"},
             {"INDEX", "PBS_ARRAY_INDEX", "", When::from_site},
             {"NODES", "PBS_NUM_NODES", "$PBS_NUM_NODES"},
             {"TASKS", "PBS_NP", ""},
             {"TASKS_PER_NODE", "PBS_NUM_PPN", ""},
             {"CORES_PER_NODE", "", "$PBS_NUM_PPN"},
             {"SECONDS", "PBS_WALLTIME", "$PBS_WALLTIME"},
             {"GPUFILE", "PBS_GPUFILE", "$PBS_GPUFILE"}};
  } else {
    facts = {{"MEMBER_NAME", "", "$PBS_JOBNAME-$PBS_ARRAY_INDEX"},
             {"INDEX", "PBS_ARRAY_INDEX", "$PBS_ARRAY_INDEX"},
             {"INDEX", "PBS_ARRAYID", "", When::from_site},
             {"ARRAY_ID", "PBS_ARRAY_ID", "$PBS_ARRAY_ID"},
             {"THREADS", "NCPUS", ""},
             {"NODES", "PBS_NUM_NODES", "", When::from_site},
             {"TASKS", "PBS_NP", "", When::from_site}};
  }
  append(facts, std::vector<Fact>{
                    {"SUBMIT_DIR", "PBS_O_WORKDIR", "$PBS_O_WORKDIR"},
                    {"SUBMIT_HOST", "PBS_O_HOST", "$PBS_O_HOST"},
                    {"ID", "PBS_JOBID", "$PBS_JOBID"},
                    {"NUMBER", "", R"($(echo "${PBS_JOBID%%.*}" | tr -cd 0-9))", When::in_array},
                    {"NUMBER", "", "${PBS_JOBID%%.*}"},
                    {"ARRAY_NUMBER", "", "${PBS_JOBID%%[!0-9]*}"},
                    {"ARRAY_ID", "", "${PBS_JOBID%%[!0-9]*}"},
                    {"NAME", "PBS_JOBNAME", "$PBS_JOBNAME"},
                    {"QUEUE", "PBS_QUEUE PBS_O_QUEUE", "$PBS_QUEUE"},
                    {"NODEFILE", "PBS_NODEFILE", "$PBS_NODEFILE"},
                    {"USER", "PBS_O_LOGNAME", "$PBS_O_LOGNAME"},
                    {"HOME", "PBS_O_HOME", "$PBS_O_HOME"},
                    {"SHELL", "PBS_O_SHELL", "$PBS_O_SHELL"},
                    {"PATH", "PBS_O_PATH", "$PBS_O_PATH"},
                    {"LANG", "PBS_O_LANG", "$PBS_O_LANG"},
                    {"TASK_NUMBER", "PBS_TASKNUM", "$PBS_TASKNUM"},
                    {"NODE_NUMBER", "PBS_NODENUM", "$PBS_NODENUM"},
                    {"MODE", "PBS_ENVIRONMENT", "$PBS_ENVIRONMENT"},
                    {"NODES", "PBS_NNODES", "", When::from_site},
                    {"CORES", "PBS_NCPUS", "", When::from_site},
                    {"GPUS", "PBS_NGPUS", "", When::from_site},
                    {"DISK", "PBS_JOBFS", "", When::from_site},
                    {"DISK", "SCRATCHDIR SCRATCH", "", When::with_disk}});
  return facts;
}

Porting qsub_porting(Scheduler scheduler) {
  return {
      .read = read_qsub_portable,
      .write = write_qsub_wishes,
      .spell = spell_qsub_option,
      .facts = qsub_facts(scheduler),
      .commands =
          "qsub qstat qdel qalter qhold qrls qsig qselect pbsnodes pbsdsh pbs_tmrsh clean_scratch",
      .list_hosts = {R"(uniq "$PBS_NODEFILE")"}};
}

}  // namespace

std::string spell_qsub_option(const Option& option) {
  const bool is_letter = option.name.starts_with('-');
  const std::string name = is_letter ? option.name : "-l " + option.name;
  return option.value.empty() ? name
                              : name + (is_letter ? " " : "=") + directive_value(option.value);
}

std::vector<Translation> write_qsub_wishes(const Portable& job, Scheduler scheduler) {
  std::vector<Translation> written;
  for (const auto& [which, wish] : job.wishes) {
    written.push_back(qsub_wish(which, wish, job, scheduler == Scheduler::torque));
    if (which == Wish::output && !job.wish(Wish::error)) written.push_back({wish, "-j oe"});
  }
  return written;
}

const Porting* pbs_porting(Scheduler scheduler) {
  static const Porting torque = qsub_porting(Scheduler::torque);
  static const Porting pbspro = qsub_porting(Scheduler::pbspro);
  return scheduler == Scheduler::torque ? &torque : &pbspro;
}

}  // namespace gpujob::sched
