#pragma once

#include "discover/survey.hpp"

// Reads what the functions of templates/discovery/modules.sh print.
namespace gpujob::discover {

// The names in the terse listing of Lmod or of Tcl modules, sorted, each once.
Strings read_module_list(std::string_view listing);
ModuleSystem read_module_system(std::string_view listing);
// Those whose names say that they are a CUDA toolkit, the newest first; then SDKs that bring one.
Strings cuda_modules(const Strings& modules);

// What came of loading some modules on the login node.
struct Trial {
  Strings loaded;
  std::string missing;  // the one that did not load
  std::optional<Version> nvcc;
  bool brought_nvcc = false;  // it was not on the PATH before
  std::optional<Version> gcc;
};
Trial read_trial(std::string_view text);

// A toolchain for each version that a trial of one of `cuda_modules` found, the newest first.
std::vector<Toolchain> toolchains_from(const std::vector<Trial>& trials);

// The newest gcc module that the toolkit accepts, if the gcc that it came with is too new for it.
std::optional<std::string> older_gcc_for(const Toolchain& toolchain, const Strings& modules,
                                         const Catalogue& catalogue);

}  // namespace gpujob::discover
