#pragma once

#include "util/text.hpp"

namespace gpujob::script {

// A file that may open with YAML between two lines of `---`.
struct FrontMatter {
  NamedText header;  // empty if there is none; its lines have the numbers they have in the file
  std::string body;
  int header_lines = 0;
};

// Takes any line endings and a byte order mark. Throws for a binary file or an unclosed header.
FrontMatter split_front_matter(const NamedText& file);

}  // namespace gpujob::script
