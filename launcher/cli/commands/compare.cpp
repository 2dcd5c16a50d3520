#include <fmt/core.h>

#include "app/result_lookup.hpp"
#include "cli/report_options.hpp"
#include "report/comparison_formats.hpp"
#include "util/words.hpp"

namespace gpujob::cli {
namespace {

std::optional<double> read_fail_below(const Arguments& arguments) {
  constexpr double kLikelyMeantAsLoss = 25;
  if (!arguments.has("fail-below")) return std::nullopt;
  std::string text = arguments.text("fail-below");
  if (text.ends_with('%')) text.pop_back();
  const auto percent = parse_number(text);
  if (!percent || *percent <= 1) {
    throw Error("--fail-below takes a percentage above 1, not " + arguments.text("fail-below"),
                "--fail-below 95 fails when a figure has less than 95% of the first run's speed");
  }
  if (*percent <= kLikelyMeantAsLoss) {
    warn(
        fmt::format("--fail-below {0} fails only below {0}% of the first run's speed; to allow a "
                    "loss of {0}%, use --fail-below {1}",
                    *percent, 100 - *percent));
  }
  return percent;
}

results::SplitBy read_split(const Arguments& arguments) {
  const std::string by = arguments.text("by");
  if (by == "site") return results::SplitBy::site;
  if (by == "run") return results::SplitBy::run;
  return by == "gpu" ? results::SplitBy::gpu : results::SplitBy::automatic;
}

std::string formatted_columns(const results::Comparison& comparison,
                              const std::optional<results::RegressionCheck>& check,
                              const Arguments& arguments) {
  const std::string format = chosen_format(arguments);
  const results::Detail detail = chosen_detail(arguments);
  if (format == "json") return report::comparison_json(comparison, check);
  if (format == "csv") return report::comparison_csv(comparison);
  if (format == "html") return report::html_comparison(comparison, detail, check, html_templates());
  const auto sections = report::comparison_sections(comparison, detail, check);
  return format == "md" ? report::as_markdown("Comparison", sections)
                        : report::as_text(sections, chosen_colour(arguments));
}

using Check = std::optional<results::RegressionCheck>;

Check compare_by_card(Workspace& workspace, const Arguments& arguments,
                      const std::vector<results::Run>& runs,
                      const std::vector<results::Side>& sides, std::optional<double> fail_below) {
  if (sides.size() < 2)
    throw Error("--by card holds each card to its own past, which takes two runs",
                "name an earlier run first, or use `gpujob history`");
  const auto all = mapped(runs, [](const results::Run& run) { return &run; });
  const bool has_part = std::ranges::any_of(sides, &results::Side::is_part);
  const results::History history = results::compare_cards(
      all, sides, {fail_below ? *fail_below / 100 : results::kUsualSlowerBelow, !has_part});
  Check check;
  if (fail_below) check = {*fail_below, results::find_regressions(history, all, sides)};
  tell_warnings(runs);
  write_formatted(
      workspace, arguments,
      formatted_history({history, report::HistoryView::changes, chosen_detail(arguments), check},
                        arguments));
  return check;
}

Check compare_by_column(Workspace& workspace, const Arguments& arguments,
                        const std::vector<results::Run>& runs,
                        const std::vector<results::Side>& sides, std::optional<double> fail_below) {
  const results::Dataset dataset = results::make_dataset(runs);
  const results::Comparison comparison = results::compare(dataset, sides, read_split(arguments));
  Check check;
  if (fail_below) check = {*fail_below, results::find_regressions(comparison, *fail_below / 100)};
  if (chosen_format(arguments) == "csv") tell_warnings(runs);
  write_formatted(workspace, arguments, formatted_columns(comparison, check, arguments));
  return check;
}

// None if no point counts.
std::vector<results::Run> comparable_studies(const std::vector<results::Run>& runs,
                                             const Arguments& arguments) {
  if (one_of(arguments.text("by"), "gpu card")) {
    throw Error("a study has no figures of single cards", "leave out --by, or use --by run");
  }
  std::vector<results::Run> comparable;
  for (const results::Study& study : results::make_studies(runs)) {
    if (std::ranges::any_of(study.points, &results::StudyPoint::counts))
      append(comparable, results::as_comparable_runs(study));
  }
  return comparable;
}

ExitCode compare_runs(Workspace& workspace, const Arguments& arguments) {
  const auto fail_below = read_fail_below(arguments);
  refuse_when_memory_runs_out();
  std::vector<results::Run> runs;
  std::vector<results::Side> sides;
  for (const std::string& operand : arguments.operands) {
    std::vector<results::Run> own = app::load_results(workspace, operand);
    const RunSummary first = own.front().summary;
    if (!runs.empty() && (runs.front().summary.kind == RunKind::study) != first.study.has_value()) {
      throw Error("a study and a benchmark have no figure in common",
                  "name only studies, or only benchmarks");
    }
    if (app::are_studies(own)) own = comparable_studies(own, arguments);
    if (std::ranges::all_of(own, [](const auto& run) { return run.devices.empty(); })) {
      // A nightly job whose benchmark died has failed its check, rather than been misused.
      throw Error(
          fmt::format("{} has no results: its state is {}", operand, to_string(first.state)),
          "gpujob why " + first.id + " says more",
          fail_below ? ErrorKind::failed : ErrorKind::bad_input);
    }
    sides.push_back({operand, own.size(), app::picks_a_part(operand)});
    std::ranges::move(own, std::back_inserter(runs));
  }
  const auto compare = lower(arguments.text("by")) == "card" ? compare_by_card : compare_by_column;
  const Check check = compare(workspace, arguments, runs, sides, fail_below);
  if (!check || check->regressions.empty()) return ExitCode::ok;
  const std::size_t more = check->regressions.size() - 1;
  say(fmt::format("failed: {}{}", check->regressions.front(),
                  more > 0 ? fmt::format(", and {} more", more) : ""));
  return ExitCode::failed;
}

}  // namespace

Command compare_command() {
  const std::vector<Option> own{
      {"fail-below", "PERCENT",
       "exit 1 if a figure has less than this share of the first RUN's speed, beyond the noise"},
      {.name = "by",
       .value = "WHAT",
       .help = "a column for each site (the default), run or gpu within a RUN; card lists what "
               "changed for each card",
       .choices = {"site", "run", "gpu", "card"}}};
  return {.name = "compare",
          .group = CommandGroup::benchmark,
          .summary = "set runs, sites or GPUs side by side, with ratios",
          .example = "gpujob compare ref:h100 last --fail-below 95",
          .details =
              "The others are measured against the first. With one RUN, its own sites or "
              "GPUs are compared. " +
              std::string(kResultOperandsHelp),
          .operands = {"RUN [RUN...]", 1, kAnyNumber, Completion::run},
          .options = own + format_options(),
          .run = compare_runs};
}

}  // namespace gpujob::cli
