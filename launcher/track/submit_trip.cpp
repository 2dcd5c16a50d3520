#include "track/submit_trip.hpp"

#include <fmt/core.h>

#include "store/run_store.hpp"
#include "track/base64.hpp"
#include "util/shell.hpp"

namespace gpujob::track {
namespace {

std::string put(const std::string& path, std::string_view mode, std::string_view bytes) {
  return fmt::format("put {} {} '{}' &&\n", shell_quote(path), mode, base64(bytes));
}

std::string upload_code(const Parcel& parcel) {
  const RunRecord& run = parcel.run;
  const std::string folder = store::run_folder(run.site_root, run.summary.id);
  const std::string work = store::work_folder(run.site_root, run.summary.group);
  std::string code = put(folder + "/job.sh", "600", parcel.wrapper);
  if (!runs_in_place(run.route)) code += put(folder + "/script.sh", "600", parcel.script);
  for (const NamedText& file : parcel.work_files) {
    code += put(work + "/" + file.name, file.text.starts_with("#!") ? "700" : "600", file.text);
  }
  return code + fmt::format("chmod 700 {} && mkdir -p -- {}", shell_quote(folder + "/script.sh"),
                            shell_quote(work));
}

Strings submit_words(const RunRecord& run) {
  const std::string folder = store::run_folder(run.site_root, run.summary.id);
  const bool in_work_folder = run.submit_folder.empty();
  // Relative if it can be: schedulers read patterns in this path, and some lose one with a space.
  const std::string output =
      (in_work_folder ? store::run_folder("../..", run.summary.id) : folder) + "/log.scheduler";
  Strings words{
      "submit_once", claim_path(run), run.job_name,
      in_work_folder ? store::work_folder(run.site_root, run.summary.group) : run.submit_folder};
  for (std::string& word : sched::backend_for(run.route.scheduler)
                               .submit_command({.name = run.job_name,
          .output = run.own_output ? "" : output,
          .may_requeue = run.may_requeue,
          .seconds = run.time_limit})) {
    words.push_back(std::move(word));
  }
  words.push_back(folder + "/job.sh");
  return words;
}

}  // namespace

std::string claim_path(const RunRecord& run) {
  return fmt::format("{}/claim.{}", store::run_folder(run.site_root, run.summary.id), run.attempt);
}

std::string submit_script(const std::vector<Parcel>& parcels) {
  // The upload has a subshell to itself, so that the job does not inherit its umask. The first
  // failure ends the trip, as later runs may need the files of this one.
  std::string script = "uploaded=yes\n";
  for (std::size_t index = 0; index < parcels.size(); ++index) {
    script += fmt::format(
        "upload() {{\n{0}\n}}\n"
        "[[ -z $uploaded ]] || errors=$(upload 2>&1) || uploaded=''\n"
        "if [[ -n $uploaded ]]; then part 'claim {1}' {2}\n"
        "else part 'claim {1}' fail_with \"$errors\"; fi\n",
        upload_code(parcels[index]), index, shell_join(submit_words(parcels[index].run)));
  }
  return script;
}

Observation read_claim(const RunRecord& run, const sched::Reply& reply) {
  Observation seen{.attempt = run.attempt};
  const std::string_view word = std::string_view(reply.out).substr(0, reply.out.find('\n'));
  if (word == "absent") seen.claim = Claim::absent;
  if (word == "taken") seen.claim = Claim::taken;
  if (word == "withdrawn") seen.claim = Claim::withdrawn;
  const std::vector<Part> parts = read_parts(reply.out, run.job_name);
  if (const sched::Reply* receipt = find_part(parts, "receipt")) {
    seen.receipt = sched::backend_for(run.route.scheduler).read_submission(*receipt);
  }
  return seen;
}

}  // namespace gpujob::track
