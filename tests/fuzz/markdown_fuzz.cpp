#include <cstdlib>

#include "teach/html_page.hpp"
#include "teach/markdown.hpp"
#include "teach/terminal_page.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gpujob;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (contains(teach::terminal_page(text, Colour::off), "\033")) std::abort();
  if (contains(teach::html_parts(text).body, "<x")) std::abort();
  if (teach::parse_blocks(teach::markdown_text(text)).size() > 1) std::abort();
  return 0;
}
