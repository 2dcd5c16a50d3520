#pragma once

#include "app/workspace.hpp"
#include "results/results.hpp"

namespace gpujob::app {

// The runs that one operand of `report` or `compare` means; never none.
std::vector<results::Run> load_results(Workspace& workspace, const std::string& operand);
// The operand ends in @NODE or @NODE:GPU.
bool picks_a_part(const std::string& operand);
// Throws if only some of them are.
bool are_studies(const std::vector<results::Run>& runs);
// Whether the file is a stored run's, or one that these operands are read from.
bool holds_results(Workspace& workspace, const Strings& operands, const std::string& path);
// A run that two operands both mean whole counts once.
std::vector<results::Run> load_all_results(Workspace& workspace, const Strings& operands);
// As this machine has them.
std::vector<results::Run> results_of(Workspace& workspace, const std::vector<RunRecord>& runs);

// The reference results of data/reference/, which are named ref:NAME.
constexpr std::string_view kReferencePrefix = "ref:";

struct Reference {
  std::string name;
  std::string description;
  NamedText results;
  bool published = false;
};

std::vector<Reference> all_references();
Strings reference_names();

}  // namespace gpujob::app
