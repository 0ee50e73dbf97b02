#include "config/xyz.hpp"

#include "base/text.hpp"
#include "config/support.hpp"

namespace beadwork::config {
namespace {

constexpr const char* clean_xyz = "2\ntwo atoms\nHe 0.5 -1 0.001\nHe 2 1.5 0\n";

TEST_CASE("messy XYZ files give the clean file's positions") {
  for (const auto& [from, to] :
       Changes{{"2\ntwo", "\xef\xbb\xbf  2\ntwo"},
               {"two atoms", ""},
               {"two atoms", "1 2 3"},
               {"two atoms", "Lattice=\"4 0 0 0 4 0 0 0 4\" Properties=species:S:1:pos:R:3"},
               {"2\ntwo atoms\n", ""},
               {"2\ntwo atoms\n", "element,x,y,z\n"},
               {"\n", "\r\n"},
               {"\n", "\n\n"},
               {" ", "\t"},
               {" ", ", "},
               {"He ", ""},
               {"He ", "2 "},
               {"0.001", "1.0D-3 7.5 7.5"},
               {" 0\n", " 0\n2\nthe next frame\nHe 9 9 9\nHe 8 8 8\n"}}) {
    const std::string text = replace_all(clean_xyz, from, to);
    INFO(text);
    const std::vector<Site> sites = read_xyz({"s.xyz", text}, 3, 2);
    CHECK(sites.at(0).position == Vector{0.5, -1, 0.001});
    CHECK(sites.at(1).position == Vector{2, 1.5, 0});
  }
}

TEST_CASE("bad XYZ files are refused at their line") {
  for (const auto& [row, part] : Changes{{"\n", "too few positions"},
                                         {"He 1 2\n", "too few coordinates"},
                                         {"He 1 nan 2\n", "not a finite number"},
                                         {"He 1,5 0 0\n", "decimal point"},
                                         {"He,1,5,0,0\n", "decimal commas"}}) {
    const std::string text = replace_all(clean_xyz, "He 2 1.5 0\n", row);
    check_refused([&] { read_xyz({"s.xyz", text}, 3, 2); }, "s.xyz:4", part);
  }
  check_refused([] { read_xyz({"s.xyz", clean_xyz}, 3, 3); }, "s.xyz:1", "announces 2");
  check_refused([] { read_xyz({"s.xyz", clean_xyz}, 2, 2); }, "s.xyz:3", "z is 0.001");
  check_refused([] { read_xyz({"s.xyz", "H 0\nH 1\nH 2\n"}, 1, 2); }, "s.xyz:3", "more lines");
}

TEST_CASE("XYZ labels place the species") {
  const std::string text =
      "start = s.xyz\nhard_core = 0.5\n[species.O]\ncount = 1\n[species.H]\ncount = 2";
  const auto start = [&](const std::string& xyz) {
    return with(text, {{"s.xyz", xyz}}).system.start;
  };
  CHECK(start("H 1\nO 2\nH 3\n") == std::vector<Vector>{{2, 0, 0}, {1, 0, 0}, {3, 0, 0}});
  CHECK(holds(with("units = atomic\nstart = s.xyz", {{"s.xyz", "H 1"}}).warnings.at(0), "bohr"));
  check_refused([&] { start("H 1\nN 2\nH 3\n"); }, "s.xyz:2", "unknown species \"N\"");
  check_refused([&] { start("H 1\nO 2\nO 3\n"); }, "s.xyz:3", "too many positions for O");
  check_refused([&] { start("O 1\nH 2\nH 2.25\n"); }, "s.xyz:3", "hard core");
}

}  // namespace
}  // namespace beadwork::config
