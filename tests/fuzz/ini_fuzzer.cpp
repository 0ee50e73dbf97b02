// Whatever resolves must describe itself, and mean the same once written out and read again.
#include <cstdlib>
#include <optional>
#include <string>

#include "base/errors.hpp"
#include "config/describe.hpp"
#include "config/read.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  namespace config = beadwork::config;
  const auto read = [](const std::string& text) {
    config::Source source = config::parse(text, "fuzz.ini");
    source.attachments = {{"v.dat", "0 4\n1 -1\n2 -0.5\n3 0\n"}, {"s.xyz", "A 0 0 0\nB 1 0 0\n"}};
    return config::resolve(source);
  };
  config::Config first;
  try {
    first = read({data, size});
  } catch (const beadwork::InputError&) {
    return 0;
  }
  describe(first);
  if (differing_physics(first, read(to_ini(first.source)))) std::abort();
  return 0;
}
