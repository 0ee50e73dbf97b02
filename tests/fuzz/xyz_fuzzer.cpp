// Whatever reads as an XYZ file must give the number of positions asked for.
#include <cstdlib>
#include <string>

#include "base/errors.hpp"
#include "config/xyz.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const int dimensions : {1, 3}) {
    try {
      if (beadwork::config::read_xyz({"s.xyz", {data, size}}, dimensions, 2).size() != 2)
        std::abort();
    } catch (const beadwork::InputError&) {
      continue;
    }
  }
  return 0;
}
