#pragma once

#include "config/document.hpp"
#include "model/catalogue.hpp"

namespace gpujob::config {

Catalogue read_catalogue(const NamedText& gpus, const NamedText& toolkits);
// One entry of the catalogue, or of a site file's `gpus`, that has passed the schema.
GpuModel read_gpu(const Node& node);

}  // namespace gpujob::config
