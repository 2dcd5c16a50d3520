#include "app/runs/job_files.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "app/files.hpp"

namespace gpujob::app {
namespace {

namespace fs = std::filesystem;
constexpr std::size_t kMaxUploadFiles = 10'000;

bool is_below(const fs::path& path, const fs::path& folder) {
  return *path.lexically_relative(folder).begin() != "..";
}

// What `#include "NAME"` lines name.
Strings quoted_includes(std::string_view source) {
  Strings names;
  for (const std::string& line : split_lines(source)) {
    const Strings pieces = split(line, '"');
    if (pieces.size() > 2 && join(split_words(pieces[0]), "").ends_with("#include")) {
      names.push_back(pieces[1]);
    }
  }
  return names;
}

class UploadBuilder {
 public:
  explicit UploadBuilder(fs::path here) : here_(std::move(here)) {}

  // A source's headers, which the compiler looks for beside it first.
  void add_source(const std::string& path) {
    const fs::path place = absolute_path(path);
    if (sources_.contains(place)) return;
    for (const std::string& name : quoted_includes((sources_[place] = read(path)).bytes)) {
      const fs::path header = place.parent_path() / name;
      if (fs::path(name).is_relative() && is_file(header)) add_source(header);
    }
  }

  void add_input(Notices& notices, const std::string& path) {
    const fs::path place = absolute_path(path);
    const fs::path base = is_below(place, here_) ? here_ : place.parent_path();
    std::error_code error;
    const auto add_entry = [&](const fs::path& entry) {
      if (entry != base)
        add(entry.lexically_relative(base), read(entry == place ? path : entry.string()));
    };
    add_entry(place);
    if (!fs::is_directory(place, error)) return;
    for (fs::recursive_directory_iterator
             entry(place, fs::directory_options::follow_directory_symlink, error),
         end;
         !error && entry != end; entry.increment(error)) {
      if (fs::is_regular_file(entry->path(), error) || fs::is_directory(entry->path(), error)) {
        add_entry(entry->path());
      } else {
        notices.warn(entry->path().string() +
                     " is not sent: it is neither a file nor a folder, nor a link to one");
        error.clear();
      }
    }
    if (error) throw Error(fmt::format("cannot read {}: {}", path, error.message()));
  }

  // Sources outside the current folder keep their places relative to each other.
  Upload finish(const Strings& given_sources) {
    fs::path base = here_;
    const auto all_below = [&] {
      return std::ranges::all_of(sources_,
                                 [&](const auto& source) { return is_below(source.first, base); });
    };
    if (!all_below()) base = sources_.begin()->first.parent_path();
    while (!all_below()) base = base.parent_path();
    for (auto& source : sources_)
      add(source.first.lexically_relative(base), std::move(source.second));

    Upload upload;
    for (auto& file : files_) upload.files.push_back(std::move(file.second));
    for (const std::string& path : given_sources) {
      add_once(upload.sources, fs::path(absolute_path(path)).lexically_relative(base));
    }
    return upload;
  }

 private:
  JobFile read(const std::string& path) {
    std::error_code no_size;
    const std::uintmax_t size = fs::file_size(path, no_size);
    bytes_ += no_size ? 0 : size;
    if (bytes_ > kMaxUploadBytes || ++count_ > kMaxUploadFiles) {
      throw Error(fmt::format("with {}, the files to send pass the limit of {} MiB and {} files",
                              path, kMaxUploadBytes >> 20, kMaxUploadFiles),
                  "keep large data at the site, and give the program its path there");
    }
    const fs::file_status status = fs::status(path, no_size);
    if (fs::is_directory(status)) return {.is_folder = true};
    // Its owner must be able to read the copy.
    const fs::perms mode = (status.permissions() & fs::perms::all) | fs::perms::owner_read;
    return {.bytes = read_file(path, kMaxUploadBytes).text, .mode = static_cast<unsigned>(mode)};
  }

  void add(const std::string& name, JobFile file) {
    const auto known = files_.find(name);
    if (known != files_.end() &&
        (known->second.bytes != file.bytes || known->second.is_folder != file.is_folder)) {
      throw Error("two different files would both be " + name + " in the job's folder",
                  "start gpujob in a folder that holds both");
    }
    file.name = name;
    files_[name] = std::move(file);
  }

  fs::path here_;
  std::map<fs::path, JobFile> sources_;
  std::map<std::string, JobFile> files_;
  std::uintmax_t bytes_ = 0;
  std::size_t count_ = 0;
};

}  // namespace

Upload gather_files(Notices& notices, const Strings& sources, const Strings& inputs,
                    const std::string& folder) {
  UploadBuilder builder(absolute_path(folder));
  for (const std::string& path : sources) builder.add_source(path);
  for (const std::string& path : inputs) builder.add_input(notices, path);
  return builder.finish(sources);
}

Strings output_patterns(const Strings& outputs) {
  Strings patterns;
  for (const std::string& given : outputs) {
    const fs::path normal = fs::path(given).lexically_normal();
    const std::string pattern = normal.has_filename() ? normal : normal.parent_path();
    patterns.push_back(pattern);
    if (pattern != "." && !store::stays_inside(pattern)) {
      throw Error(fmt::format("--output cannot be \"{}\"", given),
                  "give a path inside the job's folder, such as result.txt or 'out/*.csv'");
    }
  }
  return patterns;
}

}  // namespace gpujob::app
