#include "discover/toolkits.hpp"

#include <set>

#include "plan/compatibility.hpp"

namespace gpujob::discover {
namespace {

bool is_toolkit_word(std::string word) {
  std::erase_if(word, [](char c) { return c == '-' || c == '_'; });
  return has(Strings{"cuda", "cudacore", "cudatoolkit", "cudatoolkitstandalone", "nvidiacuda"},
             word);
}

// Where the toolkit's version starts in a module's name; the end, if the name has none.
std::optional<std::size_t> version_place(const std::string& module) {
  const Strings parts = split(lower(module), '/');
  std::size_t start = 0;
  for (const std::string& part : parts) {
    const std::size_t word_end = std::min(part.find_first_of(kDigits), part.size());
    if (is_toolkit_word(part.substr(0, word_end))) {
      if (word_end == part.size()) return std::min(start + part.size() + 1, module.size());
      // cuda-12.1.1-gcc-11 and cuda11.8/toolkit/11.8.0, but not cuda11.8/blas or namd/cuda-11.8
      const bool is_toolkit = start == 0 && (parts.size() == 1 || parts[1] == "toolkit");
      return is_toolkit ? std::optional(word_end) : std::nullopt;
    }
    start += part.size() + 1;
  }
  return std::nullopt;
}

// NVIDIA's HPC SDK brings an nvcc, and its own version is not that of CUDA.
bool is_sdk(const std::string& module) {
  const Strings parts = split(lower(module), '/');
  return has(parts, "nvhpc") && (parts.back() == "nvhpc" || parts[parts.size() - 2] == "nvhpc");
}

std::optional<Version> version_in_name(const std::string& module) {
  const auto place = version_place(module);
  return place ? Version::at_start_of(std::string_view(module).substr(*place)) : std::nullopt;
}

std::optional<Toolchain> toolchain_from(const Trial& trial) {
  if (!trial.missing.empty() || trial.loaded.empty() ||
      !std::ranges::all_of(trial.loaded, is_plain_name)) {
    return std::nullopt;
  }
  const auto named = version_in_name(trial.loaded.back());
  const bool agrees = named && trial.nvcc && named->within(*trial.nvcc);
  // Some sites install the toolkit on the GPU nodes alone; then only the name tells its version.
  Toolchain toolchain{.cuda = trial.brought_nvcc && !agrees ? trial.nvcc : named,
                      .modules = trial.loaded,
                      .unconfirmed = !agrees && !trial.brought_nvcc};
  if (trial.gcc) toolchain.host_compiler = HostCompiler{.command = "gcc", .version = trial.gcc};
  return toolchain.cuda ? std::optional(toolchain) : std::nullopt;
}

}  // namespace

Strings read_module_list(std::string_view listing) {
  std::set<std::string> names;
  for (const std::string& line : split_lines(listing)) {
    // A name may be followed by (default), (@alias) or <L>; folders end in a colon or a slash.
    const std::string_view name = trim(std::string_view(line).substr(0, line.find_first_of("(<")));
    if (is_plain_name(name) && !name.ends_with('/')) names.emplace(name);
  }
  return {names.begin(), names.end()};
}

ModuleSystem read_module_system(std::string_view listing) {
  const Strings lines = split_lines(listing);
  if (has(lines, "module system: lmod")) return ModuleSystem::lmod;
  return has(lines, "module system: modules") ? ModuleSystem::modules : ModuleSystem::unknown;
}

Strings cuda_modules(const Strings& modules) {
  Strings toolkits;
  for (const std::string& module : modules) {
    const auto place = version_place(module);
    if (place && (*place == module.size() || version_in_name(module))) toolkits.push_back(module);
  }
  std::ranges::stable_sort(toolkits, [](const std::string& a, const std::string& b) {
    return version_in_name(b) < version_in_name(a);
  });
  // Each takes seconds to load, so only the latest are tried. Their names are dates.
  constexpr std::size_t kMostSdks = 3;
  Strings sdks;
  for (const std::string& module : modules) {
    if (is_sdk(module) && !has(toolkits, module)) sdks.push_back(module);
  }
  std::ranges::stable_sort(sdks, [](const std::string& a, const std::string& b) {
    return Version::at_start_of(base_name(b)) < Version::at_start_of(base_name(a));
  });
  sdks.resize(std::min(sdks.size(), kMostSdks));
  append(toolkits, sdks);
  return toolkits;
}

Trial read_trial(std::string_view text) {
  constexpr std::string_view kRelease = ", release ";
  Trial trial;
  for (const std::string& line : split_lines(text)) {
    const Strings words = split_words(line);
    if (const auto release = line.find(kRelease); release != std::string::npos) {
      trial.nvcc = Version::at_start_of(std::string_view(line).substr(release + kRelease.size()));
    }
    if (words.size() != 2) continue;
    if (words[0] == "loaded") trial.loaded.push_back(words[1]);
    if (words[0] == "missing") trial.missing = words[1];
    if (words[0] == "brought") trial.brought_nvcc = true;
    if (words[0] == "gcc") trial.gcc = Version::parse(words[1]);
  }
  trial.brought_nvcc = trial.brought_nvcc && trial.nvcc;
  return trial;
}

std::vector<Toolchain> toolchains_from(const std::vector<Trial>& trials) {
  std::vector<Toolchain> toolchains;
  for (const Trial& trial : trials) {
    if (auto toolchain = toolchain_from(trial)) toolchains.push_back(std::move(*toolchain));
  }
  std::ranges::stable_sort(toolchains, [](const Toolchain& a, const Toolchain& b) {
    if (a.cuda != b.cuda) return b.cuda < a.cuda;
    return std::pair(a.unconfirmed, a.modules.size()) < std::pair(b.unconfirmed, b.modules.size());
  });
  toolchains.erase(
      std::unique(toolchains.begin(), toolchains.end(),
                  [](const Toolchain& a, const Toolchain& b) { return a.cuda == b.cuda; }),
      toolchains.end());
  return toolchains;
}

std::optional<std::string> older_gcc_for(const Toolchain& toolchain, const Strings& modules,
                                         const Catalogue& catalogue) {
  const auto too_new = [&](const HostCompiler& compiler) {
    return toolchain.cuda && plan::host_compiler_too_new(catalogue, *toolchain.cuda, compiler);
  };
  if (!toolchain.host_compiler || !too_new(*toolchain.host_compiler)) return std::nullopt;
  std::optional<std::string> best;
  std::optional<Version> best_version;
  for (const std::string& module : modules) {
    const Strings parts = split(lower(module), '/');
    if (parts.size() < 2 || parts[parts.size() - 2] != "gcc") continue;
    const auto version = Version::at_start_of(parts.back());
    if (best_version < version && !too_new({.command = "gcc", .version = version})) {
      best = module;
      best_version = version;
    }
  }
  return best;
}

}  // namespace gpujob::discover
