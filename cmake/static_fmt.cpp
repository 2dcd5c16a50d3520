// Debian ships no static fmt, and its header-only mode triples the time of each file that formats.
// So the static build compiles the library's definitions once, here.
#include <fmt/format-inl.h>

template auto fmt::detail::thousands_sep_impl<char>(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl<char>(locale_ref) -> char;
