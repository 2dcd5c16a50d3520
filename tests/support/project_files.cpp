#include "support/project_files.hpp"

#include <fstream>
#include <sstream>

#include "config/catalogue_reader.hpp"
#include "config/site_reader.hpp"

namespace gpujob::test {
namespace {

std::vector<NamedText> find_built_in(const std::string& name, const std::string& /*from*/) {
  const std::string path = "site-configs/" + name + ".yaml";
  if (!std::ifstream(path)) return {};
  return {project_file(path)};
}

}  // namespace

NamedText project_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read " + path, "run the tests from the project's root");
  std::ostringstream text;
  text << file.rdbuf();
  return {path, text.str()};
}

const Catalogue& catalogue() {
  static const Catalogue loaded = config::read_catalogue(project_file);
  return loaded;
}

Site built_in_site(const std::string& name) {
  return config::read_site(project_file("site-configs/" + name + ".yaml"), find_built_in,
                           catalogue());
}

Site site_from(const std::string& yaml) {
  return config::read_site({"site.yaml", yaml}, find_built_in, catalogue());
}

}  // namespace gpujob::test
