#include "script/user_words.hpp"

#include <fmt/core.h>

#include "util/error.hpp"
#include "util/escape.hpp"
#include "util/words.hpp"

namespace gpujob::script {
namespace {

bool is_file_of(std::string_view word, std::string_view extensions) {
  return !word.starts_with('-') && has_extension(word, extensions);
}

// Other options carry their value in the same word, as in -lcublas and -O3.
bool takes_next_word(const std::string& option) {
  return option.starts_with("-X") || option.starts_with("--") ||
         one_of(option,
                "-I -L -l -D -U -std -arch -code -gencode -ccbin -x -include -isystem "
                "-maxrregcount -rdc -cudart -t");
}

std::string marked_word(std::string_view word, const Values& marks) {
  std::string code;
  std::size_t from = 0;
  for (std::size_t open = word.find('{'); open != std::string_view::npos;) {
    const std::size_t next = word.find_first_of("{}", open + 1);
    if (next == std::string_view::npos) break;
    const auto mark = marks.find(word.substr(open + 1, next - open - 1));
    if (word[next] == '}' && mark != marks.end()) {
      code += (open == from ? "" : shell_quote(word.substr(from, open - from))) + mark->second;
      from = next + 1;
    }
    open = word.find('{', next);
  }
  return from == word.size() && from > 0 ? code : code + shell_quote(word.substr(from));
}

}  // namespace

bool is_source_file(std::string_view path) { return is_file_of(path, "cu c cc cpp cxx"); }

std::string program_for(const std::string& source) {
  const std::string file = split(source, '/').back();
  const std::string stem = file.substr(0, file.rfind('.'));
  // The name also stands in comments, where quoting protects nothing.
  if (shell_quote(stem) != stem || stem.starts_with('-')) return "program";
  // heat/heat.cu cannot be built as `heat`, which is its folder.
  return source.starts_with(stem + "/") || source.starts_with("./" + stem + "/") ? stem + ".bin"
                                                                                 : stem;
}

ProgramBuild read_sources(const Strings& words) {
  ProgramBuild build;
  const auto end = std::ranges::find(words, "--");
  if (end != words.end()) build.arguments.assign(end + 1, words.end());
  for (auto word = words.begin(); word != end; ++word) {
    const bool is_value = word != words.begin() && takes_next_word(*(word - 1));
    if (*word == "-o" || word->starts_with("--output-file")) {
      throw Error("the script names the program itself, after the first source", "leave out -o");
    }
    if (is_source_file(*word)) {
      if (build.program.empty()) build.program = program_for(*word);
    } else if (!is_value && is_file_of(*word, "h hh hpp hxx cuh inl cl")) {
      continue;  // read by the sources, not given to the compiler
    } else if (!is_value && !word->starts_with('-') && !is_file_of(*word, "o a so")) {
      throw Error(
          fmt::format("\"{}\" is not a source file (.cu, .c, .cpp), an object or a flag", *word),
          build.program.empty()
              ? "name the sources; to run a built program, use --template command"
              : "put the program's arguments after a second --, as in -- prog.cu -- 100");
    }
    build.inputs.push_back(*word);
  }
  if (build.program.empty()) {
    throw Error("no source file follows --", "name at least one .cu, .c or .cpp file");
  }
  return build;
}

std::string command_line(const Strings& words, const Values& marks) {
  return join(mapped(words, [&](const std::string& word) { return marked_word(word, marks); }),
              " ");
}

std::optional<std::string> shell_syntax_note(const Strings& words, bool indexed) {
  if (has(words, "-c") || has(words, "-lc")) return std::nullopt;
  for (const std::string& word : words) {
    if (indexed && contains(word, "$")) {
      return fmt::format("{} is passed as it is; write {{index}} for the task's number",
                         shell_quote(word));
    }
    if (contains(word, "$") || has(split_words("| > >> < && || ; & 2>&1"), word) ||
        (&word == &words.front() && contains(word, " "))) {
      return fmt::format("{} is passed as it is; for the shell to read it, use -- bash -c '...'",
                         shell_quote(word));
    }
  }
  return std::nullopt;
}

}  // namespace gpujob::script
