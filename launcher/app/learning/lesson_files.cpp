#include "app/learning/lesson_files.hpp"

#include <fmt/core.h>

#include "app/files.hpp"
#include "app/own_folders.hpp"
#include "config/site_schema.hpp"
#include "script/front_matter.hpp"
#include "util/escape.hpp"
#include "util/range_lists.hpp"
#include "util/words.hpp"

namespace gpujob::app {
namespace {

constexpr std::size_t kMaxLessonBytes = std::size_t{256} << 10;

// Named "3-first-job.md", or "storage.md".
struct LessonFile {
  std::string file;
  std::string source;
  bool is_added = false;  // it neither is built in nor replaces one that is

  std::string stem() const { return lower(file.substr(0, file.rfind('.'))); }
  std::string name() const {
    const Halves halves = cut(stem(), '-');
    return made_of(halves.first, kDigits) && !halves.second.empty() ? halves.second : stem();
  }
};

std::vector<LessonFile> built_in_lessons() {
  Strings names = mapped(embedded_folder("data/lessons"), &NamedText::name);
  std::erase_if(names, [](const std::string& name) { return contains(name, "/"); });
  std::ranges::sort(names, natural_less);
  return mapped(names, [](const std::string& name) { return LessonFile{name}; });
}

// One named like an earlier one takes its place and its number. The user's own come last.
std::vector<LessonFile> all_lessons(const Workspace& workspace) {
  std::vector<LessonFile> lessons = built_in_lessons();
  const Strings folders = own_folders(workspace, "lessons");
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
    Strings names = files_in(*folder);
    std::ranges::sort(names, natural_less);
    for (const std::string& name : names) {
      if (!has_extension(name, "md") || name.starts_with('.') || lower(name) == "readme.md")
        continue;
      const LessonFile found{name, *folder, true};
      const auto same = std::ranges::find(lessons, found.name(), &LessonFile::name);
      if (same == lessons.end()) {
        lessons.push_back(found);
      } else {
        *same = {name, *folder, same->is_added};
      }
    }
  }
  return lessons;
}

config::YamlNode checked_lesson_header(const NamedText& source) {
  using enum config::ValueKind;
  using config::Shape;
  const std::vector<config::Field> check{
      {"files", text, "a pattern of the files to look in", Shape::required},
      {"has", text, "", Shape::list},
      {"lacks", text, "", Shape::list},
      {"hint", text}};
  const std::vector<config::Field> fields{{"title", text, "the lesson's title", Shape::required},
                                          {"track", word},
                                          {"files", word, "", Shape::list},
                                          {"checks", map, "", Shape::list, "", &check}};
  std::vector<Problem> problems;
  config::YamlNode header = config::parse_document(source, problems);
  if (header.kind == config::YamlNode::Kind::map) {
    config::check_values(header, fields, problems);
    config::check_required(header, fields, problems);
  }
  if (problems.empty() && header["checks"].items().empty()) {
    problems.push_back({"the lesson has no check",
                        "between two lines of --- at its top, write `title: ...` and "
                        "`checks: [{files: out.txt, has: [TEXT]}]`",
                        source.name});
  }
  for (const std::string& name : header["files"].texts()) {
    if (is_plain_name(name) && !contains(name, "/")) continue;
    problems.push_back({fmt::format("\"{}\" is not a plain file name", name),
                        "put the file beside the lesson, and give its name alone",
                        header["files"].place});
  }
  if (!problems.empty()) throw Error(std::move(problems));
  return header;
}

Lesson read_lesson(Workspace& workspace, const LessonFile& entry, int number,
                   const std::string& site, script::Variables variables) {
  const NamedText file = entry.source.empty()
                             ? embedded("data/lessons/" + entry.file)
                             : read_file(entry.source + entry.file, kMaxLessonBytes);
  // Refuses what is no text, before it is taken for a template.
  script::split_front_matter(file);
  const std::string folder = fmt::format("gpujob-lessons/{}/{}", site, entry.stem());
  variables["number"] = std::to_string(number);
  variables["folder"] = script::Code{"~/" + shell_quote(folder)};
  const auto parts = [](const std::string& name) {
    const auto part = find_embedded("data/lessons/parts/" + name + ".md");
    return part ? std::optional(part->text) : std::nullopt;
  };
  const script::FrontMatter page =
      script::split_front_matter({file.name, script::render(file, variables, parts)});
  const config::YamlNode header = checked_lesson_header(page.header);
  Lesson lesson{.number = number,
                .name = entry.name(),
                .title = header["title"].text,
                .track = header["track"]  ? lower(header["track"].text)
                         : entry.is_added ? "site"
                                          : "basics",
                .folder = workspace.variable("HOME") + "/" + folder,
                .text = page.body,
                .source = entry.source,
                .files = header["files"].texts()};
  for (const config::YamlNode* check : header["checks"].items()) {
    lesson.checks.push_back({(*check)["files"].text, (*check)["has"].texts(),
                             (*check)["lacks"].texts(), (*check)["hint"].text});
  }
  return lesson;
}

}  // namespace

Strings lesson_names() {
  Strings names = mapped(built_in_lessons(), &LessonFile::name);
  append(names, {"basics", "python"});
  return names;
}

std::vector<Lesson> read_lessons(Workspace& workspace, const std::string& site,
                                 const script::Variables& variables) {
  std::vector<Lesson> lessons;
  int number = 0;
  for (const LessonFile& entry : all_lessons(workspace)) {
    try {
      lessons.push_back(read_lesson(workspace, entry, ++number, site, variables));
    } catch (const Error& error) {
      workspace.notices.error(error);
    }
  }
  return lessons;
}

}  // namespace gpujob::app
