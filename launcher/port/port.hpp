#pragma once

#include "model/catalogue.hpp"
#include "model/finding.hpp"
#include "model/request.hpp"
#include "model/site.hpp"

// The same job for another site or scheduler.
namespace gpujob::port {

// The findings have the lines of the script as it was.
struct Ported {
  std::string text;
  Findings left;     // what was not translated; the text has a comment for each
  Findings changed;  // what now works in another way
};

// What the comment for an untranslated part starts with.
constexpr std::string_view kMark = "# NOT PORTED: ";

// `from` may be null, and `choice` may name a queue or a card of `to`. Throws for a file that is no
// job script, and where `to` has no scheduler.
Ported port_script(const NamedText& script, const Site* from, const Site& to, const Request& choice,
                   const Catalogue& catalogue);

}  // namespace gpujob::port
