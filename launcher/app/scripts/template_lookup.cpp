#include "app/scripts/template_lookup.hpp"

#include <fmt/core.h>

#include <set>

#include "app/files.hpp"
#include "app/own_folders.hpp"
#include "config/site_schema.hpp"
#include "config/site_values.hpp"
#include "script/front_matter.hpp"

namespace gpujob::app {
namespace {

constexpr std::size_t kMaxTemplateBytes = std::size_t{256} << 10;

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

// "lab/Train.sh.mustache" gives "train".
std::string name_of(const std::string& path) {
  std::string name = lower(split(path, '/').back());
  for (const std::string_view ending : {".mustache", ".sh"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  return replace_all(name, "_", "-");
}

std::optional<NamedText> find_in(const std::string& folder, const std::string& name) {
  for (const std::string& file : files_in(folder)) {
    if (name_of(file) == name_of(name)) return read_file(folder + file, kMaxTemplateBytes);
  }
  return std::nullopt;
}

// One without a header belongs to another command, which gives it variables of its own.
Strings built_in_names() {
  Strings names;
  for (const NamedText& file : embedded_folder("templates")) {
    if (!contains(file.name, "/") && file.text.starts_with("---"))
      names.push_back(name_of(file.name));
  }
  return names;
}

NamedText built_in_file(const std::string& name) {
  return embedded("templates/" + name_of(name) + ".sh.mustache");
}

// Nothing for a built-in template. Throws if there is none of that name either.
std::optional<NamedText> own_file(Workspace& workspace, const std::string& name) {
  // A program that happens to be called `cuda` must not hide the template.
  if (contains(name, "/") || (is_file(name) && !has(template_names(workspace), name))) {
    return read_file(name, kMaxTemplateBytes);
  }
  for (const std::string& folder : own_folders(workspace, "templates")) {
    if (auto file = find_in(folder, name)) return file;
  }
  if (has(built_in_names(), name_of(name))) return std::nullopt;
  throw Error(fmt::format("there is no template named \"{}\"", name),
              suggest(name_of(name), template_names(workspace)));
}

script::JobTemplate load(const NamedText& file, bool built_in) {
  script::JobTemplate loaded = read_template(name_of(file.name), file);
  loaded.built_in = built_in;
  const std::string example = loaded.example.name;
  if (example.empty()) return loaded;
  const std::string beside = folder_of(file.name) + example;
  const auto shipped = find_embedded("data/examples/" + example);
  loaded.example.text = shipped && (built_in || !is_file(beside))
                            ? shipped->text
                            : script::split_front_matter(read_file(beside, kMaxTemplateBytes)).body;
  // Named for the template, so that it overwrites no file of the user's or of another job's.
  loaded.example.name =
      loaded.name + "-example" + example.substr(std::min(example.rfind('.'), example.size()));
  return loaded;
}

using config::YamlNode;
using Fields = std::vector<config::Field>;

constexpr std::string_view kTakes = "command sources suite options";
constexpr std::string_view kSettingKinds = "text flag time";
constexpr std::string_view kSoftware = "mpi python container debugger profiler";

YamlNode checked_header(const NamedText& source) {
  using enum config::ValueKind;
  using config::Shape;
  const Fields setting{{"name", word, "the variable's name", Shape::required},
                       {"default", text},
                       {"help", text},
                       {"kind", choice, "", Shape::one, kSettingKinds}};
  const Fields feature{{"name", word, "the variable's name", Shape::required},
                       {"cuda", version},
                       {"compute_capability", capability}};
  const Fields fields{{"summary", text},
                      {"takes", choice, "", Shape::one, kTakes},
                      {"example", word},
                      {"gpus", count},
                      {"all_gpus", boolean},
                      {"least_gpus", positive},
                      {"cpus", positive},
                      {"mem", size},
                      {"time", duration},
                      {"ranks", boolean},
                      {"array", text},
                      {"debug", boolean},
                      {"needs_cuda", boolean},
                      {"spans_nodes", boolean},
                      {"one_task", boolean},
                      {"node_share", boolean},
                      {"software", choice, "", Shape::one, kSoftware},
                      {"settings", map, "", Shape::list, "", &setting},
                      {"features", map, "", Shape::list, "", &feature}};
  std::vector<Problem> problems;
  YamlNode header = config::parse_document(source, problems);
  if (header && header.kind != YamlNode::Kind::map) {
    throw Error({Problem{"the header needs keys and values", "write summary: ...", header.place}});
  }
  config::check_values(header, fields, problems);
  config::check_required(header, fields, problems);
  if (!problems.empty()) throw Error(std::move(problems));
  return header;
}

JobDefaults defaults_of(const YamlNode& header) {
  const JobDefaults usual;
  return {.gpus = config::count_of(header["gpus"]).value_or(usual.gpus),
          .cpus = config::count_of(header["cpus"]).value_or(usual.cpus),
          .memory_mib = config::mib_of(header["mem"]),
          .seconds = config::seconds_of(header["time"]).value_or(usual.seconds),
          .ranks = header["ranks"].is_true(),
          .all_gpus = header["all_gpus"].is_true(),
          .node_share = header["node_share"].is_true(),
          .needs_cuda = !header["needs_cuda"] || header["needs_cuda"].is_true()};
}

script::Takes takes_of(const YamlNode& header, const std::string& body) {
  if (const auto choice = config::choice_of(header["takes"], kTakes)) {
    return static_cast<script::Takes>(*choice);
  }
  const std::string tags = replace_all(body, " ", "");
  const bool builds = !contains(tags, "{{command}}") && !contains(tags, "{{run}}") &&
                      (contains(tags, "{{sources}}") || contains(tags, "{{>build}}"));
  return builds ? script::Takes::sources : script::Takes::command;
}

std::string variable_name(const YamlNode& entry) {
  return replace_all(lower(entry["name"].text), "-", "_");
}

}  // namespace

Strings template_names(Workspace& workspace) {
  const Strings built_in = built_in_names();
  std::set<std::string> names(built_in.begin(), built_in.end());
  for (const std::string& folder : own_folders(workspace, "templates")) {
    for (const std::string& file : files_in(folder)) {
      const std::string name = name_of(file);
      if (!contains(name, ".") && !name.ends_with('~')) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

NamedText template_file(Workspace& workspace, const std::string& name) {
  if (auto file = own_file(workspace, name)) return std::move(*file);
  return built_in_file(name);
}

script::JobTemplate load_template(Workspace& workspace, const std::string& name) {
  if (const auto file = own_file(workspace, name)) return load(*file, false);
  return built_in_template(name);
}

script::JobTemplate built_in_template(const std::string& name) {
  return load(built_in_file(name), true);
}

std::optional<std::string> find_part(const script::JobTemplate& job_template,
                                     const std::string& name) {
  if (!job_template.built_in) {
    if (const auto file = find_in(folder_of(job_template.source.name) + "parts/", name)) {
      return script::split_front_matter(*file).body;
    }
  }
  const auto file = find_embedded("templates/parts/" + name + ".sh.mustache");
  return file ? std::optional(file->text) : std::nullopt;
}

script::JobTemplate read_template(const std::string& name, const NamedText& file) {
  const script::FrontMatter parts = script::split_front_matter(file);
  const YamlNode header = checked_header(parts.header);
  if (parts.body.empty()) {
    throw Error({Problem{"the template holds no script",
                         "start from a copy: `gpujob templates command` prints one", file.name}});
  }
  // Comments take the header's place, so that an error names the right line.
  std::string text;
  for (int line = 0; line < parts.header_lines; ++line) text += "{{!}}\n";
  script::JobTemplate result{.name = name,
                             .summary = header["summary"].text,
                             .source = {file.name, text + parts.body},
                             .takes = takes_of(header, parts.body),
                             .example = {header["example"].text, ""},
                             .defaults = defaults_of(header),
                             .debug = header["debug"].is_true(),
                             .array = header["array"].text,
                             .least_gpus = config::count_of(header["least_gpus"]).value_or(0),
                             .spans_nodes = header["spans_nodes"].is_true(),
                             .one_task = header["one_task"].is_true(),
                             .combines = contains(replace_all(parts.body, " ", ""), "{{>prepare}}"),
                             .software = lower(header["software"].text)};
  for (const YamlNode* entry : header["settings"].items()) {
    const auto kind = config::choice_of((*entry)["kind"], kSettingKinds).value_or(0);
    result.settings.push_back({variable_name(*entry), (*entry)["default"].text,
                               (*entry)["help"].text, static_cast<script::Setting::Kind>(kind)});
  }
  for (const YamlNode* entry : header["features"].items()) {
    result.features.push_back({variable_name(*entry), config::version_of((*entry)["cuda"]),
                               config::sm_of((*entry)["compute_capability"]).value_or(0)});
  }
  return result;
}

}  // namespace gpujob::app
