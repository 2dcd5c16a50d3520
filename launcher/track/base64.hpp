#pragma once

#include <string>
#include <string_view>

namespace gpujob::track {

// On one line. It needs no quoting in any shell, whatever the bytes are.
std::string base64(std::string_view bytes);

}  // namespace gpujob::track
