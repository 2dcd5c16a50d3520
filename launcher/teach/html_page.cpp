#include "teach/html_page.hpp"

#include <fmt/core.h>

#include <cctype>

#include "teach/markdown.hpp"

namespace gpujob::teach {
namespace {

std::string escape(std::string_view text) {
  std::string html = replace_all(text, "&", "&amp;");
  return replace_all(replace_all(replace_all(html, "<", "&lt;"), ">", "&gt;"), "\"", "&quot;");
}

std::string with_links(std::string_view text) {
  Strings words = split(text, ' ');
  for (std::string& word : words) {
    if (word.starts_with("https://") || word.starts_with("http://")) {
      const std::size_t end = word.find_last_not_of(".,;:)") + 1;
      word =
          fmt::format("<a href=\"{0}\">{0}</a>{1}", escape(word.substr(0, end)), word.substr(end));
    } else {
      word = escape(word);
    }
  }
  return join(words, " ");
}

std::string element(std::string_view tag, std::string_view html) {
  return fmt::format("<{0}>{1}</{0}>", tag, html);
}

std::string inline_html(std::string_view line) {
  std::string html;
  for (const Span& span : parse_spans(line)) {
    html += span.kind == Span::Kind::text
                ? with_links(span.text)
                : element(span.kind == Span::Kind::code ? "code" : "strong", escape(span.text));
  }
  return html;
}

std::string anchor(std::string_view heading) {
  std::string id = lower(heading);
  for (char& c : id) {
    if (std::isalnum(static_cast<unsigned char>(c)) == 0) c = '-';
  }
  return id;
}

std::string table_html(const Strings& rows) {
  std::string html;
  for (const std::string& row : rows) {
    std::string cells;
    for (const std::string& cell : table_cells(row)) {
      cells += element(html.empty() ? "th" : "td", inline_html(cell));
    }
    html += element("tr", cells) + "\n";
  }
  return "<div class=\"wide\">" + element("table", html) + "</div>";
}

std::string block_html(const Block& block) {
  std::string items;
  switch (block.kind) {
    case Block::Kind::heading:
      return fmt::format("<h{0} id=\"{1}\">{2}</h{0}>", block.level, anchor(block.lines[0]),
                         inline_html(block.lines[0]));
    case Block::Kind::list:
      for (const std::string& item : block.lines) items += element("li", inline_html(item)) + "\n";
      return element("ul", items);
    case Block::Kind::table:
      return table_html(block.lines);
    case Block::Kind::code:
      return element("pre", element("code", escape(join(block.lines, "\n"))));
    case Block::Kind::paragraph:
      break;
  }
  return element("p", inline_html(block.lines[0]));
}

}  // namespace

HtmlParts html_parts(std::string_view markdown) {
  HtmlParts parts;
  for (const Block& block : parse_blocks(markdown)) {
    if (block.level == 1 && parts.title.empty()) {
      for (const Span& span : parse_spans(block.lines[0])) parts.title += escape(span.text);
      continue;
    }
    if (block.level == 2) {
      parts.contents += fmt::format("<a href=\"#{}\">{}</a>\n", anchor(block.lines[0]),
                                    inline_html(block.lines[0]));
    }
    parts.body += block_html(block) + "\n";
  }
  return parts;
}

}  // namespace gpujob::teach
