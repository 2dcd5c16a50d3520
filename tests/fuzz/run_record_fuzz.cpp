#include <cstdlib>

#include "store/record_format.hpp"
#include "util/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gpujob;
  std::string written;
  try {
    written = store::write_record(store::read_record({reinterpret_cast<const char*>(data), size}));
  } catch (const Error&) {
    return 0;
  }
  if (store::write_record(store::read_record(written)) != written) std::abort();
  return 0;
}
