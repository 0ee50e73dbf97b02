#include "report/format.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "report/table.hpp"

namespace beadwork::report {
namespace {

TEST_CASE("a mean is rounded at the second digit of its error") {
  CHECK(with_error({3.010341, 0.00104}) == "3.0103 ± 0.0010");
  CHECK(with_error({-7.2, 0.0996}) == "-7.20 ± 0.10");
  CHECK(with_error({0.001, 0.25}) == "0.00 ± 0.25");
  CHECK(with_error({12345.6, 23.4}) == "12346 ± 23");
  CHECK(with_error({12345.6, 234}) == "12350 ± 230");
  CHECK(with_error({1.23456e-9, 2.5e-12}) == "1.2346e-9 ± 0.0025e-9");
  CHECK(with_error({-4.5678e12, 1.2e10}) == "-4.568e12 ± 0.012e12");
  CHECK(with_error({0, 5.3e-6}) == "0 ± 5.3e-6");
  CHECK(with_error({-4e-8, 5.3e-6}) == "0 ± 5.3e-6");
  CHECK(with_error({6e-8, 5.3e-6}) == "0.1e-6 ± 5.3e-6");
  CHECK(with_error({0.5, 1e-19}) == "0.5 ± 1.0e-19");
  CHECK(with_error({1, 0}) == "1 ± 0");
  CHECK(with_error({1.23456789, NAN}) == "1.23457 ± ?");
  CHECK(with_error({NAN, NAN}) == "n/a");
}

TEST_CASE("counts, sizes, times and rates") {
  CHECK(count_text(-123) == "-123");
  CHECK(count_text(1'234'567) == "1,234,567");
  CHECK(counted(1, "slice") == "1 slice");
  CHECK(bytes_text(1536) == "1.5 KiB");
  CHECK(bytes_text(1023 << 10) == "0.999 MiB");
  CHECK(seconds_text(59.7) == "1 min 00 s");
  CHECK(seconds_text(7800) == "2 h 10 min");
  CHECK(rate_text(3.124e9) == "3.12e9");
}

TEST_CASE("a table lines up on characters, drops empty columns and defuses control codes") {
  const Table table{.alignment = "lelr",
                    .header = {"name", "value", "unused", "n"},
                    .rows = {{"Å", "-10.5 ± 0.1", "", "5"}, {"b\033c", "2.25 ± 0.01", "", "100"}}};
  CHECK(to_text(table, "") ==
        "name  value           n\n"
        "Å     -10.5 ± 0.1     5\n"
        "b c    2.25 ± 0.01  100\n");
}

}  // namespace
}  // namespace beadwork::report
