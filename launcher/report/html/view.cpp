#include "report/html/view.hpp"

#include <fmt/core.h>

#include <array>
#include <mustache.hpp>

#include "util/error.hpp"

namespace gpujob::report {
namespace {

namespace mustache = kainjow::mustache;

View cell_view(const Cell& cell, Align align = Align::left) {
  View view;
  view.set("text", cell.text).set("tone", tone_class(cell.tone));
  return view.flag("right", align == Align::right);
}

View item_view(const Item& item) {
  std::vector<View> details;
  details.reserve(item.details.size());
  for (const Cell& detail : item.details) details.push_back(cell_view(detail));
  View view;
  view.set("label", item.label.text).set("tone", tone_class(item.label.tone));
  return view.set("text", item.text).list("details", std::move(details));
}

View section_view(const Section& section) {
  const Table& table = section.table;
  std::vector<View> items;
  std::vector<View> columns;
  std::vector<View> rows;
  for (const Item& item : section.items) items.push_back(item_view(item));
  for (const Table::Column& column : table.columns) {
    columns.push_back(cell_view({column.title}, column.align));
  }
  for (const std::vector<Cell>& row : table.rows) {
    std::vector<View> cells;
    for (std::size_t i = 0; i < row.size(); ++i) {
      cells.push_back(cell_view(row[i], table.columns[i].align));
    }
    rows.emplace_back().list("cells", std::move(cells));
  }
  View view;
  view.set("title", section.title).list("items", std::move(items)).texts("notes", section.notes);
  view.list("columns", std::move(columns)).list("rows", std::move(rows));
  return view;
}

}  // namespace

View& View::set(const std::string& name, std::string text) {
  texts_[name] = std::move(text);
  return *this;
}

View& View::flag(const std::string& name, bool value) { return set(name, value ? "true" : ""); }

View& View::number(const std::string& name, double value) {
  return set(name, fmt::format("{:.1f}", value));
}

View& View::list(const std::string& name, std::vector<View> items) {
  // Mustache cannot ask whether a list has items without repeating for each.
  flag("has_" + name, !items.empty());
  lists_[name] = std::move(items);
  return *this;
}

View& View::texts(const std::string& name, const Strings& texts) {
  std::vector<View> items;
  for (const std::string& text : texts) items.emplace_back().set("text", text);
  return list(name, std::move(items));
}

template <class Data>
Data View::as_data() const {
  Data data;
  for (const auto& [name, text] : texts_) {
    data[name] = text.empty() ? Data(false) : Data(printable(text));
  }
  for (const auto& [name, items] : lists_) {
    Data list(Data::type::list);
    for (const View& item : items) list.push_back(item.template as_data<Data>());
    data[name] = std::move(list);
  }
  return data;
}

std::string View::render(const std::string& page, const std::vector<NamedText>& templates) const {
  auto data = as_data<mustache::data>();
  for (const NamedText& file : templates) {
    data["part_" + file.name.substr(0, file.name.find('.'))] = mustache::data(file.text);
  }
  mustache::mustache renderer("{{> part_" + page + "}}");
  std::string html = renderer.render(data);
  if (!renderer.is_valid() || html.empty()) {
    throw Error(fmt::format("the template {} is faulty: {}", page, renderer.error_message()), "",
                ErrorKind::failed);
  }
  return html;
}

std::string tone_class(std::optional<Tone> tone) {
  constexpr std::array kClasses{"good", "warning", "bad", "strong", "faint"};
  return tone ? kClasses.at(static_cast<std::size_t>(*tone)) : "";
}

std::vector<View> section_views(const std::vector<Section>& sections) {
  std::vector<View> views;
  for (const Section& section : sections) {
    if (!section.empty()) views.push_back(section_view(section));
  }
  return views;
}

}  // namespace gpujob::report
