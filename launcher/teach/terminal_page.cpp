#include "teach/terminal_page.hpp"

#include "teach/markdown.hpp"

namespace gpujob::teach {
namespace {

constexpr std::size_t kWidth = 78;

std::string styled(std::string_view line, Colour colour) {
  std::string text;
  for (const Span& span : parse_spans(line)) {
    if (span.kind == Span::Kind::text) {
      text += span.text;
    } else if (span.kind == Span::Kind::code && colour == Colour::off) {
      text += "`" + span.text + "`";
    } else {
      text += paint(span.text, Tone::strong, colour);
    }
  }
  return text;
}

std::string lay_out(const Block& block, Colour colour) {
  std::string text;
  std::vector<Strings> rows;
  for (const std::string& line : block.lines) {
    switch (block.kind) {
      case Block::Kind::heading:
        text += paint(styled(line, Colour::off), Tone::strong, colour) + "\n";
        break;
      case Block::Kind::paragraph:
        text += join(wrap(styled(line, colour), kWidth), "\n") + "\n";
        break;
      case Block::Kind::list:
        text += "- " + join(wrap(styled(line, colour), kWidth - 2), "\n  ") + "\n";
        break;
      case Block::Kind::table:
        rows.push_back(table_cells(line));
        for (std::string& cell : rows.back()) cell = styled(cell, colour);
        break;
      case Block::Kind::code:
        text += "    " + (line.starts_with("$ ") ? paint(line, Tone::good, colour) : line) + "\n";
        break;
    }
  }
  return text + align_columns(rows, "    ");
}

}  // namespace

std::string terminal_page(std::string_view markdown, Colour colour) {
  Strings parts;
  for (const Block& block : parse_blocks(printable(markdown))) {
    parts.push_back(lay_out(block, colour));
  }
  return join(parts, "\n");
}

}  // namespace gpujob::teach
