#include "config/catalogue_reader.hpp"
#include "config/site_reader.hpp"
#include "plan/resolve.hpp"
#include "sched/directives.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gpujob;
  static const Catalogue catalogue = config::read_catalogue(
      {"gpus", "[{name: A100, compute_capability: 8.0}, {name: K80, compute_capability: 3.7}]"},
      {"toolkits",
       "toolkits: [{cuda: 11.0, driver: 450, gcc: 9, cxx: 17, default_sm: 52}]\n"
       "architectures: [{sm: 37, first: 6.5, last: 11.8}, {sm: 80, first: 11.0}]"});
  const NamedText file{"site.yaml", std::string(data, data + size)};
  const auto lookup = [](const std::string&, const std::string&) {
    return std::vector<NamedText>{
        {"base.yaml", "{format: 1, name: b, scheduler: pbspro, queues: [{name: q, gpu: K80}]}"}};
  };
  try {
    const Site site = config::read_site(file, lookup, catalogue);
    const Request request{.nodes = 2, .defaults = {.ranks = true, .all_gpus = true}};
    sched::directives(site, plan::resolve(site, request, catalogue));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
