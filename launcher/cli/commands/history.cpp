#include "app/history_lookup.hpp"
#include "cli/report_options.hpp"

namespace gpujob::cli {
namespace {

ExitCode show_history(Workspace& workspace, const Arguments& arguments) {
  refuse_when_memory_runs_out();
  app::Past past = app::load_past(workspace, arguments.operands, arguments.text("site"));
  if (past.rounds.empty() && past.studies.empty())
    note("no benchmark has ended yet; `gpujob sweep` starts one");
  const results::History history = results::make_history(std::move(past.rounds), {});
  const report::HistoryReport shown{.history = history,
                                    .detail = chosen_detail(arguments),
                                    .studies = results::make_study_history(past.studies)};
  write_formatted(workspace, arguments, formatted_history(shown, arguments));
  return ExitCode::ok;
}

}  // namespace

Command history_command() {
  const Option site{"site", "SITE", "only this site's runs", Completion::site};
  return {.name = "history",
          .group = CommandGroup::benchmark,
          .summary = "follow each card, node and study over the stored runs",
          .example = "gpujob history --site psmn -o history.html",
          .details =
              "It names the cards that became slower, or are gone, moved or swapped, or have new "
              "errors, and the points of studies that became slower or failed. With no RUN, it "
              "reads every stored benchmark and study. " +
              std::string(kResultOperandsHelp),
          .operands = {"[RUN...]", 0, kAnyNumber, Completion::run},
          .options = std::vector{site} + format_options(),
          .run = show_history};
}

}  // namespace gpujob::cli
