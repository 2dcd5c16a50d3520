#include "config/catalogue_reader.hpp"

#include "config/site_values.hpp"

namespace gpujob::config {

GpuModel read_gpu(const Node& node) {
  return {.name = node["name"].text,
          .family = node[node["family"] ? "family" : "name"].text,
          .aliases = node["aliases"].texts(),
          .sm = sm_of(node["compute_capability"]).value_or(0),
          .sm_count = count_of(node["sms"]),
          .memory_gb = number_of(node["memory_gb"]),
          .bandwidth_gb_s = number_of(node["bandwidth_gb_s"]),
          .fp32_tflops = number_of(node["fp32_tflops"]),
          .fp64_tflops = number_of(node["fp64_tflops"]),
          .pcie_generation = count_of(node["pcie_generation"])};
}

Catalogue read_catalogue(const NamedText& gpus, const NamedText& toolkits) {
  Catalogue catalogue;
  for (const Node& gpu : parse_document(gpus).children) catalogue.gpus.push_back(read_gpu(gpu));

  const Node tables = parse_document(toolkits);
  for (const Node& row : tables["toolkits"].children) {
    const Version version = version_of(row["cuda"]).value();
    catalogue.toolkits.push_back(
        {.version = version,
         .driver = version_of(row["driver"]).value(),
         .minor_compatible_driver =
             version_of(tables["minor_compatible_drivers"][std::to_string(version.field(0))]),
         .newest_gcc = count_of(row["gcc"]),
         .newest_cxx = count_of(row["cxx"]).value(),
         .default_sm = count_of(row["default_sm"]).value()});
  }
  for (const Node& row : tables["architectures"].children) {
    catalogue.architectures.push_back({.sm = count_of(row["sm"]).value(),
                                       .generation = row["generation"].text,
                                       .first_toolkit = version_of(row["first"]).value(),
                                       .last_toolkit = version_of(row["last"])});
  }
  return catalogue;
}

}  // namespace gpujob::config
