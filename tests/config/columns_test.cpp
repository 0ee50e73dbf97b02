#include "config/columns.hpp"

#include "base/text.hpp"
#include "config/support.hpp"

namespace beadwork::config {
namespace {

constexpr const char* clean_table = "0.5 4.25\n1 -0.001\n1.5 -1\n2.5 0\n";

TEST_CASE("messy tables give the clean table's points") {
  for (const auto& [from, to] :
       Changes{{"0.5 ",
                "\xef\xbb\xbf"
                "0.5 "},
               {"0.5 ", "Potential, 2nd fit\n4\nr (Å)  V (K)\n-----\n0.5 "},
               {"\n", "\r\n"},
               {"\n", "\n\n# note\n"},
               {"\n", " ; a note\n"},
               {"\n", " ! a note\n"},
               {" ", "\t"},
               {" ", ","},
               {" ", " , "},
               {" ", ";"},
               {"1 -0.001", "\"1\",\"-0.001\",,\n,,"},
               {"-0.001", "-1.0D-3"},
               {"4.25", "+4.25E+00"},
               {"-", "\u2212"}}) {
    const std::string text = replace_all(clean_table, from, to);
    INFO(text);
    const TablePoints points = read_table({"v.dat", text});
    CHECK(points.x == std::vector{0.5, 1.0, 1.5, 2.5});
    CHECK(points.y == std::vector{4.25, -0.001, -1.0, 0.0});
  }
}

TEST_CASE("bad tables are refused at their line") {
  for (const auto& [row, part] : Changes{{"0.4 1", "not sorted"},
                                         {"0.5 1", "not sorted"},
                                         {"1 nan", "not a finite number"},
                                         {"NaN 1", "not a finite number"},
                                         {"1,#N/A", "not a finite number"},
                                         {"1", "column 2 is missing"},
                                         {",1", "missing"},
                                         {"1 2 3", "columns 1 2"},
                                         {"1,0 2,5", "decimal point"},
                                         {"1;2,5", "decimal point"},
                                         {"1,0,2,5", "decimal points"},
                                         {"the end", "not a finite number"}}) {
    const std::string text = replace_all(clean_table, "1 -0.001", row);
    check_refused([&] { read_table({"v.dat", text}); }, "v.dat:2", part);
  }
  for (const std::string first :
       {"0.5 inf", "O.5 4.25", "n/a,4", "#DIV/0!,4.25", "about 0.5 4.25"}) {
    const std::string text = replace_all(clean_table, "0.5 4.25", first);
    check_refused([&] { read_table({"v.dat", text}); }, "v.dat:1", "not a finite number");
  }
  check_refused([] { read_table({"v.dat", "0 1\n1 1\n"}); }, "v.dat:2", "at least 4");
}

TEST_CASE("a table is a function, which ends at its last row between a pair") {
  const Attachment file{"v.dat", "HE\nN 4\n\n1 1 9 0\n2 2 4 0\n3 3 1 0\n4 4 0 0\n"};
  const std::string text =
      "particles = 2\nexternal = v(x)\npair = v(r) + 0*w(r)\n[tables]\nw = v.dat columns 1 3\nv = "
      "v.dat columns 2";
  const Config config = with(text + " 3", {file});
  CHECK(pair_at(config, 2.5) == doctest::Approx(2.25));
  CHECK(pair_at(config, 0) == doctest::Approx(15));
  CHECK(pair_at(config, 100) == 0);
  CHECK(config.warnings.empty());

  const Config rising = with(text + ", 1", {file});
  CHECK(value_at(rising, rising.system.species[0].external, {{"x", 100}}) == doctest::Approx(100));
  CHECK(pair_at(rising, 100) == 0);
  CHECK(holds(rising.warnings.at(0), "drops from 4 to 0"));

  const Config edited = with(text + " 3", {{"v.dat", replace_all(file.text, " 9 ", " 8 ")}});
  CHECK(differing_physics(config, edited).value_or("").starts_with("tables."));
  check_refused([&] { with(text, {file}); }, "a.ini:8", "two different");
}

}  // namespace
}  // namespace beadwork::config
