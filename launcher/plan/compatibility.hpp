#pragma once

#include "model/site.hpp"

// Which toolkits, drivers, host compilers and GPUs work together.
namespace gpujob::plan {

bool can_build_for(const Catalogue& catalogue, const Version& cuda, int sm);
bool machine_code_runs_on(int code_sm, int gpu_sm);
bool ptx_runs_on(int ptx_sm, int gpu_sm);

// Best first.
enum class TargetFit { native, older_machine_code, ptx_only };
struct Target {
  int sm = 0;
  TargetFit fit = TargetFit::native;
};
// The best architecture that this toolkit can build for the GPU; none if it has dropped the GPU.
std::optional<Target> best_target(const Catalogue& catalogue, const Version& cuda, int gpu_sm);

// Best first. With `machine_code_only` the driver cannot compile the toolkit's PTX.
enum class DriverFit { full, machine_code_only, too_old };
DriverFit driver_fit(const Catalogue& catalogue, const Version& cuda, const Version& driver);
// The newest toolkit that the driver supports in full.
std::optional<Version> newest_toolkit_for(const Catalogue& catalogue, const Version& driver);

bool is_gcc(const HostCompiler& compiler);
bool host_compiler_too_new(const Catalogue& catalogue, const Version& cuda,
                           const HostCompiler& compiler);

// Machine code for each architecture, and PTX for the newest.
Strings architecture_flags(const std::vector<int>& architectures);

}  // namespace gpujob::plan
