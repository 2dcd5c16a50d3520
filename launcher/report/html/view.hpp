#pragma once

#include <map>

#include "report/document.hpp"

namespace gpujob::report {

// What a template is filled with. Every text is escaped when it is rendered.
class View {
 public:
  // An empty text counts as false.
  View& set(const std::string& name, std::string text);
  View& flag(const std::string& name, bool value);
  // A coordinate, or a length in percent.
  View& number(const std::string& name, double value);
  View& list(const std::string& name, std::vector<View> items);
  // A list whose items have only `text`.
  View& texts(const std::string& name, const Strings& texts);

  // Fills PAGE.html.mustache. Each of the files NAME.* is the partial part_NAME.
  std::string render(const std::string& page, const std::vector<NamedText>& templates) const;

 private:
  template <class Data>
  Data as_data() const;

  std::map<std::string, std::string> texts_;
  std::map<std::string, std::vector<View>> lists_;
};

// The class that page.css has for it.
std::string tone_class(std::optional<Tone> tone);
// For the partial `section`; without the empty ones.
std::vector<View> section_views(const std::vector<Section>& sections);

}  // namespace gpujob::report
