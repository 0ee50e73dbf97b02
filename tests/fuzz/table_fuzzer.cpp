// Whatever reads as a table must give a spline that stays inside its array.
#include <cmath>
#include <string>

#include "base/errors.hpp"
#include "config/columns.hpp"
#include "formula/table.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  namespace config = beadwork::config;
  for (const config::TableSource& source : {config::TableSource{}, {"", 2, 1, true}}) {
    try {
      const config::TablePoints points = config::read_table({"v.dat", {data, size}}, source);
      const beadwork::formula::Table table("v", points.x, points.y);
      for (const double x : {-HUGE_VAL, points.x[1], HUGE_VAL, std::nan("")}) {
        static_cast<void>(table(x, 1));
      }
    } catch (const beadwork::InputError&) {
      continue;
    }
  }
  return 0;
}
