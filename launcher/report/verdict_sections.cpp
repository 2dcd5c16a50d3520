#include <fmt/core.h>

#include <array>

#include "report/remarks.hpp"
#include "report/sections.hpp"
#include "results/card.hpp"
#include "results/network.hpp"

namespace gpujob::report {
namespace {

constexpr std::size_t kMostWithAllEvidence = 2;
constexpr std::size_t kMostHealthyListed = 8;
constexpr std::size_t kMostListedOnPage = 500;

// "NVIDIA A40 (cc 8.6, 84 SMs, 44.4 GiB, ECC on)"
std::string describe_card(const Device& gpu) {
  const Fields& facts = gpu.facts;
  Strings parts;
  if (facts.find("compute_capability")) parts.push_back("cc " + facts.text("compute_capability"));
  if (const auto sms = facts.number("sms")) parts.push_back(format_number(*sms) + " SMs");
  if (const auto bytes = facts.number("memory_bytes")) parts.push_back(format_bytes(*bytes));
  if (facts.flag("ecc")) parts.emplace_back("ECC on");
  return gpu.model() + (parts.empty() ? "" : " (" + join(parts, ", ") + ")");
}

// A node has an item of its own where it has more to tell than its GPUs do. Outside a sweep, that
// is not so of a machine without any.
bool is_worth_naming(const NodeOutcome& node) {
  const Evidence* complaint = node.health.own_complaint();
  return complaint && node.coverage != Coverage::skipped &&
         (complaint->rule != "no-gpu" || node.run->summary.kind == RunKind::sweep);
}

bool has_network_figure(const Dataset& dataset) {
  return std::ranges::any_of(dataset.figures, results::is_network_test, &Figure::test);
}

std::string counts_of(const std::vector<Verdict>& verdicts) {
  std::map<Verdict, std::size_t, std::greater<>> counts;
  for (const Verdict verdict : verdicts) ++counts[verdict];
  return join(mapped(counts,
                     [](const auto& count) {
                       return fmt::format("{} {}", count.second, to_string(count.first));
                     }),
              ", ");
}

Item node_item(const NodeOutcome& node, bool with_site) {
  Device own{.health = {.repeat = node.health.repeat}};
  for (const Evidence& evidence : node.health.evidence) {
    if (evidence.rule != "gpus") own.health.add(evidence);
  }
  return health_item(
      own, (with_site ? node.site + " " : "") + (node.node.empty() ? "" : "node ") + node.name(),
      false);
}

}  // namespace

Tone tone_of(Verdict verdict) {
  constexpr std::array kTones{Tone::good, Tone::strong, Tone::warning, Tone::bad};
  return kTones.at(static_cast<std::size_t>(verdict));
}

Item health_item(const Device& device, std::string text, bool all_evidence) {
  const Health& health = device.health;
  Item item{{std::string(to_string(health.verdict)), tone_of(health.verdict)}, std::move(text), {}};
  for (const Evidence& evidence : health.evidence) {
    if (evidence.is_against())
      item.details.push_back({evidence.message, tone_of(*evidence.verdict)});
    else if (all_evidence)
      item.details.push_back({evidence.message});
  }
  if (const std::size_t most = all_evidence ? kMostListed : 3; item.details.size() > most + 1) {
    const std::size_t more = item.details.size() - most;
    item.details.resize(most);
    item.details.push_back({fmt::format("and {} more", more)});
  }
  if (health.repeat.empty()) return item;
  if (device.gpu) item.details.push_back({results::describe_identity(device)});
  item.details.push_back({.text = "to repeat: " + health.repeat, .is_command = true});
  return item;
}

Overview overview_of(const Dataset& dataset) {
  const std::vector<Verdict> gpus =
      mapped(dataset.gpus, [](const Place* gpu) { return gpu->device->health.verdict; });
  std::vector<Verdict> nodes;
  std::size_t skipped = 0;
  bool tells_of_nodes = gpus.empty() && (has_sweep(dataset) || has_network_figure(dataset));
  for (const NodeOutcome& node : results::node_outcomes(dataset.runs)) {
    if (node.coverage == Coverage::skipped)
      ++skipped;
    else
      nodes.push_back(node.health.verdict);
    tells_of_nodes = tells_of_nodes || is_worth_naming(node);
  }
  Overview overview{.counts = counts_of(gpus),
                    .is_of_one_gpu = gpus.size() == 1 && !tells_of_nodes && skipped == 0};
  if (tells_of_nodes && !nodes.empty()) {
    const std::string of_gpus =
        fmt::format(", {} ({})", counted(std::ssize(gpus), "GPU"), overview.counts);
    overview.counts = fmt::format("{} ({}){}", counted(std::ssize(nodes), "node"), counts_of(nodes),
                                  gpus.empty() ? "" : of_gpus);
  }
  if (skipped > 0)
    overview.counts += (overview.counts.empty() ? "" : "; ") +
                       counted(static_cast<std::int64_t>(skipped), "node") + " skipped";
  if (const auto& all = tells_of_nodes ? nodes : gpus; !all.empty())
    overview.worst = std::ranges::max(all);
  return overview;
}

Section verdict_section(const Dataset& dataset, Detail detail, Medium medium) {
  const auto& gpus = dataset.gpus;
  const bool full = detail == Detail::full;
  std::vector<std::pair<Verdict, Item>> items;
  const bool several_sites = has_several_sites(dataset);
  for (const NodeOutcome& node : results::node_outcomes(dataset.runs)) {
    if (is_worth_naming(node))
      items.emplace_back(*node.health.own_complaint()->verdict, node_item(node, several_sites));
  }
  for (const Place* gpu : gpus) {
    const Device& device = *gpu->device;
    if (device.health.verdict == Verdict::healthy && !full && gpus.size() > kMostHealthyListed)
      break;
    items.emplace_back(device.health.verdict,
                       health_item(device, gpu->name + ", " + describe_card(device),
                                   full || gpus.size() <= kMostWithAllEvidence));
  }
  std::ranges::stable_sort(items, std::greater(), [](const auto& item) { return item.first; });

  const Overview overview = overview_of(dataset);
  Section section{overview.is_of_one_gpu ? "Verdict" : "Verdict: " + overview.counts,
                  mapped(items, [](const auto& item) { return item.second; })};
  if (!full)
    keep_first_items(section, medium == Medium::page ? kMostListedOnPage : kMostListed,
                     "gpujob report --all lists every GPU");
  if (items.empty() && overview.worst == Verdict::healthy) {
    section.notes.emplace_back(!gpus.empty() ? "Every GPU that was tested is healthy."
                               : has_network_figure(dataset)
                                   ? "The cards themselves were not tested."
                                   : "No GPU was tested.");
  }
  if (!overview.worst && dataset.runs.size() == 1 &&
      results::spans_nodes(dataset.runs[0]->summary)) {
    section.title = "Verdict";
    section.notes.push_back("This job's results are with those of its nodes: gpujob report " +
                            dataset.runs[0]->summary.group);
  }
  return section;
}

Section warning_signs_section(const Dataset& dataset, Detail detail) {
  const bool gpus_have_told = detail == Detail::full || dataset.gpus.size() <= kMostWithAllEvidence;
  Remarks remarks;
  for (const Place& place : dataset.places) {
    if (place.device->gpu && gpus_have_told) continue;
    for (const Evidence& evidence : place.device->health.evidence) {
      if (evidence.is_warning_sign)
        remarks.add({evidence.rule, Tone::warning}, evidence.message, "", place.name);
    }
  }
  Section section{"Warning signs", remarks.items()};
  if (detail != Detail::full)
    keep_first_items(section, kMostListed, "gpujob report --all lists them");
  return section;
}

}  // namespace gpujob::report
