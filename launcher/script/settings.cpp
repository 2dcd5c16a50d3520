#include "script/settings.hpp"

#include <fmt/core.h>

#include "util/error.hpp"
#include "util/escape.hpp"
#include "util/quantity.hpp"
#include "util/words.hpp"

namespace gpujob::script {
namespace {

// The template's own come last, and so their defaults win.
std::vector<Setting> all_settings(const JobTemplate& job_template) {
  std::vector<Setting> settings;
  if (job_template.combines) settings = common_settings();
  append(settings, job_template.settings);
  return settings;
}

Value value_of(const Setting& setting, const std::string& text) {
  const auto refusal = [&](const char* fix) {
    return Error(fmt::format("--set {} cannot be \"{}\"", setting.name, text), fix);
  };
  if (setting.kind == Setting::Kind::flag) {
    if (one_of(lower(text), "yes true on 1")) return true;
    if (text.empty() || one_of(lower(text), "no false off 0")) return false;
    throw refusal("write yes or no");
  }
  if (setting.kind == Setting::Kind::time && !text.empty()) {
    const std::int64_t seconds = parse_time(text).value_or(0);
    if (seconds <= 0) throw refusal("write it as 90s, 10m or 2h");
    return std::to_string(seconds);
  }
  // Quoting would stop the shell from reading ~ as the home folder.
  if (text.starts_with("~/")) return Code{"\"$HOME\"" + shell_quote(text.substr(1))};
  return text;
}

std::string fix_for_unknown(const JobTemplate& job_template, const std::string& name,
                            const Strings& names) {
  if (has(mapped(common_settings(), &Setting::name), name)) {
    return job_template.built_in
               ? "use a template that takes a command, such as `command`"
               : "use --template command, or give yours the parts `prepare`, `launch` and `finish`";
  }
  return names.empty() ? "leave out --set, or add `settings` to the template's header"
                       : suggest(name, names);
}

}  // namespace

const std::vector<Setting>& common_settings() {
  static const std::vector<Setting> settings{
      {"env", "", "a virtual environment's folder, or a conda environment"},
      {"image", "", "a container: a .sif file, or an address such as docker://ubuntu:22.04"},
      {"signal", "USR1", "with --resume: the signal that warns the program (default USR1)"},
      {"warning", "", "with --resume: how long before the limit (default 5m, or a fifth of it)",
       Setting::Kind::time},
      {"saved_status", "0",
       "with --resume: the program's exit status once it has saved (default 0)"}};
  return settings;
}

std::string setting_name(const std::string& text) {
  return replace_all(lower(cut(text, '=').first), "-", "_");
}

Values setting_texts(const JobTemplate& job_template, const Strings& given) {
  Values texts;
  Strings names;
  for (const Setting& setting : all_settings(job_template)) {
    texts[setting.name] = setting.fallback;
    add_once(names, setting.name);
  }
  for (const std::string& text : given) {
    if (!contains(text, "=")) {
      throw Error(fmt::format("--set cannot be \"{}\"", text), "write --set NAME=VALUE");
    }
    const std::string name = setting_name(text);
    if (!has(names, name)) {
      throw Error(fmt::format("the {} template has no setting \"{}\"", job_template.name, name),
                  fix_for_unknown(job_template, name, names));
    }
    texts[name] = cut(text, '=').second;
  }
  return texts;
}

Variables setting_variables(const JobTemplate& job_template, const Values& texts) {
  Variables variables;
  for (const Setting& setting : common_settings()) variables[setting.name] = false;
  for (const Setting& setting : all_settings(job_template)) {
    variables[setting.name] = value_of(setting, texts.at(setting.name));
  }
  return variables;
}

}  // namespace gpujob::script
