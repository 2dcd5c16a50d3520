// How the nodes of a job tell each other things: by files in a folder that they share. All that is
// written appears by a rename, so no lock is needed, which NFS may not offer.
#pragma once

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/statistics.h"

namespace bench {

inline std::string read_text(const std::string& path) {
  std::ifstream file(path.c_str(), std::ios::binary);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

inline std::string on_one_line(std::string text) {
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text;
}

// The longer it has waited, the less often it asks the file server.
inline void pause_after(double waited_seconds) {
  usleep(static_cast<useconds_t>(1e6 * std::min(0.5, 0.005 + waited_seconds / 10)));
}

class Topic {
 public:
  explicit Topic(const std::string& folder) : folder_(folder) { mkdir(folder.c_str(), 0700); }

  const std::string& folder() const { return folder_; }
  std::string read(const std::string& name) const { return read_text(folder_ + "/" + name); }

  // NFS remembers that a file was absent, until its folder is listed again.
  std::vector<std::string> names() const {
    std::vector<std::string> found;
    DIR* const listing = opendir(folder_.c_str());
    if (listing == nullptr) refuse();
    while (const dirent* entry = readdir(listing)) {
      if (entry->d_name[0] != '.') found.emplace_back(entry->d_name);
    }
    closedir(listing);
    return found;
  }

  void post(const std::string& name, const std::string& text) const {
    const std::string draft = folder_ + "/." + name;
    std::ofstream file(draft.c_str(), std::ios::binary);
    file << text;
    file.close();
    if (!file || std::rename(draft.c_str(), (folder_ + "/" + name).c_str()) != 0) refuse();
  }

 private:
  [[noreturn]] void refuse() const {
    throw std::runtime_error("the nodes cannot meet in " + folder_ + ": " + std::strerror(errno));
  }

  std::string folder_;
};

// A line of text from each node, by its name.
using Posts = std::map<std::string, std::string>;

// Posts this node's line, and waits for so many in all or until its patience ends. Every node gets
// the same answer, even one that comes too late to be in it.
inline Posts gather(const Topic& topic, const std::string& node, const std::string& line,
                    size_t count, double patience_seconds) {
  const std::string minutes = "@all";  // no node is called so
  topic.post(node, on_one_line(line));
  for (const double start = now_seconds();;) {
    const std::vector<std::string> names = topic.names();
    if (std::count(names.begin(), names.end(), minutes) > 0) break;
    if (names.size() < count && now_seconds() - start < patience_seconds) {
      pause_after(now_seconds() - start);
      continue;
    }
    std::string lines;
    for (const std::string& name : names) lines += name + "\n" + topic.read(name) + "\n";
    const Topic draft(topic.folder() + "/.all-" + node);
    draft.post("lines", lines);
    // Only the first succeeds, since a folder cannot replace one that has a file.
    if (std::rename(draft.folder().c_str(), (topic.folder() + "/" + minutes).c_str()) == 0) break;
    if (errno != ENOTEMPTY && errno != EEXIST)
      throw std::runtime_error("cannot rename " + draft.folder() + ": " + std::strerror(errno));
  }
  Posts posts;
  std::istringstream lines(topic.read(minutes + "/lines"));
  for (std::string name; std::getline(lines, name);) std::getline(lines, posts[name]);
  return posts;
}

}  // namespace bench
