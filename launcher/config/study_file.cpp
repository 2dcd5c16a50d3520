#include "config/study_file.hpp"

#include <fmt/core.h>

#include "config/site_schema.hpp"
#include "util/words.hpp"

namespace gpujob::config {
namespace {

// The keys of these maps are the user's own names.
struct NamedFields {
  std::vector<Field> vary;
  std::vector<Field> figure;
  std::vector<Field> unit;
};

std::vector<Field> fields_named_as(const YamlNode& map, Shape shape) {
  if (map.kind != YamlNode::Kind::map) return {{"NAME", ValueKind::text}};
  return mapped(map.children, [&](const YamlNode& child) {
    return Field{child.key, ValueKind::text, "its value", shape};
  });
}

// The lists of counts are text here, so that `gpus: 1,2,4` is as good as `gpus: [1, 2, 4]`.
std::vector<Field> study_fields(const NamedFields& named) {
  using Kind = ValueKind;
  std::vector<Field> fields{{"format", Kind::choice, "", Shape::one, "1"},
                            {"command", Kind::prose, "", Shape::list},
                            {"vary", Kind::map, "", Shape::one, "", &named.vary},
                            {"figure", Kind::map, "", Shape::one, "", &named.figure},
                            {"unit", Kind::map, "", Shape::one, "", &named.unit},
                            {"repeat", Kind::positive},
                            {"weak", Kind::boolean},
                            {"mem", Kind::size},
                            {"time", Kind::duration},
                            {"cuda", Kind::version},
                            {"directive", Kind::directive, "", Shape::list}};
  for (const char* key : {"site", "gpus", "nodes", "ntasks", "cpus", "gpu", "lower", "set",
                          "module", "input", "nodelist", "exclude"})
    fields.push_back({key, Kind::text, "", Shape::list});
  for (const char* key :
       {"name", "template", "queue", "account", "qos", "constraint", "reservation", "mail"})
    fields.push_back({key, Kind::text});
  return fields;
}

Strings read_command(const YamlNode& root, std::vector<Problem>& problems) {
  const YamlNode& node = root["command"];
  const bool is_line = node.kind == YamlNode::Kind::scalar;
  if (is_line && node.text.find_first_of("'\"\\|&;<>$`") != std::string::npos) {
    problems.push_back({"command is split at its blanks, and no shell reads it",
                        "write it as a list of words, such as [bash, -c, './prog | tail']",
                        node.place});
  }
  Strings words = is_line ? split_words(node.text) : node.texts();
  if (words.empty() && node.kind != YamlNode::Kind::map) {
    problems.push_back({"command is missing", "add \"command: ./program {gpus}\"", root.place});
  }
  return words;
}

// A key has lost its capitals, which the {name} that stands for it still has.
std::string as_the_words_spell(const std::string& key, const std::string& words) {
  const std::size_t at = lower(words).find("{" + key + "}");
  return at == std::string::npos ? key : words.substr(at + 1, key.size());
}

Strings values_of_option(const YamlNode& node, const std::string& words) {
  if (node.key == "weak") return node.is_true() ? Strings{""} : Strings{};
  if (one_of(node.key, "site gpus nodes ntasks cpus gpu nodelist exclude"))
    return {join(node.texts(), ",")};
  if (node.kind != YamlNode::Kind::map) return node.texts();
  return mapped(node.children, [&](const YamlNode& child) {
    if (node.key != "vary") return child.key + "=" + child.text;
    const Strings values = mapped(
        child.children, [](const YamlNode& item) { return replace_all(item.text, ",", "\\,"); });
    return as_the_words_spell(child.key, words) + "=" + child.text + join(values, ",");
  });
}

}  // namespace

StudyFile read_study_file(const NamedText& file) {
  std::vector<Problem> problems;
  const YamlNode root = parse_document(file, problems);
  if (root.kind != YamlNode::Kind::map) {
    throw Error(
        {Problem{"this is no study file, which has keys and values",
                 "start it with \"command: ./program\"; a command itself follows --", file.name}});
  }
  const NamedFields named{fields_named_as(root["vary"], Shape::list),
                          fields_named_as(root["figure"], Shape::one),
                          fields_named_as(root["unit"], Shape::one)};
  check_values(root, study_fields(named), problems);
  StudyFile study{read_command(root, problems)};
  if (!problems.empty()) throw Error(std::move(problems));

  const std::string words =
      join(study.command, " ") + join(root["set"].texts(), " ") + join(root["module"].texts(), " ");
  for (const YamlNode& node : root.children) {
    if (!node || one_of(node.key, "format command")) continue;
    Strings values = values_of_option(node, words);
    if (values.empty()) continue;
    study.options[node.key] = std::move(values);
    study.places[node.key] = node.place;
  }
  return study;
}

}  // namespace gpujob::config
