#pragma once

#include <string>
#include <string_view>

namespace gpujob::teach {

// All three are HTML.
struct HtmlParts {
  std::string title;     // the first heading
  std::string contents;  // a link to each section
  std::string body;      // what follows the first heading
};

HtmlParts html_parts(std::string_view markdown);

}  // namespace gpujob::teach
