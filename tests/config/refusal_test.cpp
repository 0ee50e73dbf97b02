// Bad and ambiguous configs get a place, a cause and a remedy.
#include "config/support.hpp"

namespace beadwork::config {
namespace {

struct Case {
  std::string text;  ///< From line 3, after `[system]` and `beta = 1`.
  int line;
  std::string part;
};

void check_all(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    INFO(one.text.substr(0, 200));
    check_refused([&] { with(one.text); }, "a.ini:" + std::to_string(one.line), one.part);
  }
}

/// Lines made of `before`, a rising number and `after`.
std::string numbered(const std::string& before, int count, const std::string& after) {
  std::string text;
  for (int i = 0; i < count; ++i) text.append(before).append(std::to_string(i)).append(after);
  return text;
}

TEST_CASE("malformed lines are refused") {
  check_all({
      {"[sytem]", 3, "did you mean \"system\"?"},
      {"[run", 3, "malformed heading"},
      {"[]", 3, "names no section"},
      {"[species]", 3, "[species.NAME]"},
      {"[species.A]", 3, "empty"},
      {"partciles = 2", 3, "did you mean \"particles\"?"},
      {"slices = 8", 3, "belongs under [path]"},
      {"mass: 2", 3, "key = value"},
      {"mass =", 3, "missing"},
      {"external = \"x^2", 3, "quotes"},
      {"external = x + \\", 3, "backslash"},
      {"external = \xe9", 3, "UTF-8"},
      {"external = x\x01", 3, "control character"},
      {"mass = 1\nMASS = 2", 4, "already set at a.ini:3"},
      {"[parameters]\nmy k = 1", 4, "cannot be a name"},
  });
  check_refused([] { from_text("beta = 1"); }, "a.ini:1", "[system]");
  check_refused([] { from_text(std::string("\xff\xfe[\0s\0", 6)); }, "a.ini:1", "UTF-8");
}

TEST_CASE("ambiguous settings are refused") {
  check_all({
      {"temperature = 1", 3, "beta at a.ini:2"},
      {"box = 2\ndensity = 1", 4, "box at a.ini:3"},
      {"[path]\nslices = 2\ntime_step = 1", 5, "keep one"},
      {"hard_core = 0,5", 3, "(0.5)"},
      {"mass = 1,5", 3, "decimal comma"},
      {"particles = 2\nmass = 4,0026", 4, "decimal comma"},
      {"particles = 4\nmass = 1,5, 2,5", 4, "decimal comma"},
      {"particles = 3\nmass = 1, 2", 4, "2 values for 3 particles"},
      {"particles = 3\nmass = 1; 2; 5", 4, "semicolon"},
      {"particles = 2\nmass = 1 2", 4, "commas"},
      {"walls = x > 0; x < 1", 3, "semicolon"},
      {"external = 2x", 3, "2*x"},
      {"dimensions = 2\nexternal = z^2", 4, "no \"z\" in 2 dimensions"},
      {"external = m*x\n[parameters]\nm = 2", 3, "rename the parameter"},
      {"[run]\nsweeps = 10,000", 4, "thousands"},
      {"[run]\nsweeps = 10.000", 4, "thousands"},
      {"[run]\nerror = 0,001", 4, "(0.001)"},
      {"[run]\nerror = energy: 1,5", 4, "decimal comma"},
      {"[run]\ntime = 12:00", 4, "ambiguous"},
      {"[run]\ntime = 2-00", 4, "ambiguous"},
      {"[run]\ntime = 1,5h", 4, "decimal comma"},
  });
}

TEST_CASE("impossible numbers are refused") {
  check_all({
      {"mass = nan", 3, "not a finite number"},
      {"mass = inf", 3, "not a finite number"},
      {"mass = -1", 3, "not positive"},
      {"mass = 1e300", 3, "outside the limits"},
      {"mass = 1/0", 3, "not finite"},
      {"dimensions = 4", 3, "from 1 to 3"},
      {"particles = 2.5", 3, "whole number"},
      {"particles = auto", 3, "give a number"},
      {"[run]\nwalkers = -1", 4, "from 1 to 1000000"},
      {"[run]\nerror = 0", 4, "not positive"},
      {"[run]\ntime = -5s", 4, "not between"},
      {"[run]\ntime = 1:75:00", 4, "not a time"},
      {"[run]\ntime = soon", 4, "not a time"},
      {"[run]\nseed = 18446744073709551616", 4, "64 bits"},
      {"[run]\nseed = -1", 4, "whole number"},
      {"[launch]\nqueues = 3", 4, "from 1 to 2"},
      {"[launch]\nvector_width = 3", 4, "1, 2, 4, 8 or 16"},
  });
  check_refused([] { from_text("\n[system]\nmass = 1"); }, "a.ini:3", "set beta or temperature");
  check_refused([] { from_text("[system]\ntemperature = 0"); }, "a.ini:2", "ground state");
}

TEST_CASE("physics that cannot work is refused") {
  const std::string box = "dimensions = 3\nparticles = 8\nbox = 4\n";
  check_all({
      {"units = kelvin", 3, "kelvin-angstrom"},
      {"statistics = boson", 3, "did you mean \"bosons\"?"},
      {"particles = 2\nstatistics = bosons\nmass = 1, 2", 5, "cannot differ in mass"},
      {"pair = aziz1979(r)", 3, "set units"},
      {"mass = 4*amu", 3, "natural units"},
      {"pair = morse(r)", 3, "morse(r, depth, a, r0)"},
      {"pair = x", 3, "distance r"},
      {box + "pair = 1/r", 6, "long-ranged"},
      {box + "pair = cos(r)/r^3\ncutoff = none", 6, "long-ranged"},
      {box + "cutoff = 2.1", 6, "at most 2"},
      {box + "hard_core = 2", 6, "half the box"},
      {box + "potential = r12", 6, "periodic"},
      {"box = 4\nparticles = 8\nhard_core = 0.6", 5, "lower the density"},
      {"cutoff = 2", 3, "needs a periodic box"},
      {"box = 1, 2", 3, "2 values for 1 dimension"},
      {"start = sc", 3, "set spacing"},
      {"spacing = 1", 3, "lattice"},
      {"box = 1\nstart = fcc", 4, "use sc"},
      {"start = sc\nspacing = 1\nwalls = x > 1", 3, "outside the walls"},
      {"walls = 0, 1", 3, "names no coordinate"},
      {"walls = x < 0 || x > 1", 3, "no single region"},
      {"walls = x > 0\n[path]\naction = fourth-order", 5, "smooth"},
      {"particles = 2\npotential = x3", 4, "no coordinate or distance of the 2"},
      {"particles = 2\nstatistics = bosons\npotential = x1^2", 5, "trade places"},
      {"[measure]\npressure = true", 4, "box"},
      {"[measure]\ndensity = xy", 4, "no y"},
      {"[measure]\nheat_capacity = maybe", 4, "true"},
      {"[run]\nerror = heat_capacity: 1", 4, "heat_capacity = true"},
      {"[run]\nerror = enrgy: 1", 4, "did you mean \"energy\"?"},
      {"[observables]\nEnergy = x", 4, "another observable"},
      {"[observables]\nwall = x < 0 ? inf : 0", 4, "not a finite number"},
      {"[pair_observables]\nd = r", 4, "no pairs"},
  });
}

TEST_CASE("parameters and species must be well defined") {
  const std::string two = "[species.A]\nq = 1\n[species.B]\ncount = 2\n";
  check_all({
      {"[parameters]\nc = a\na = b\nb = 2*a", 5, "depends on itself"},
      {"[parameters]\nr = 1", 4, "already has a meaning"},
      {"[parameters]\nk = x", 4, "unknown name \"x\""},
      {"external = omgea*x\n[parameters]\nomega = 1", 3, "did you mean \"omega\"?"},
      {"pair = q1*q2/r\n" + two, 3, "species B has no \"q\""},
      {"pair = q/r\n" + two, 3, "q1 and q2"},
      {"particles = 2\n" + two, 3, "add up to 3"},
      {"particles = 2\nmass = 1, 2\npair = m1*r", 5, "[species.NAME]"},
      {two + "mas = 2", 7, "did you mean \"mass\"?"},
      {two + "statistic = bosons", 7, "did you mean \"statistics\"?"},
      {two + "[pairs]\nA-C = r", 8, "unknown species \"C\""},
      {two + "[pairs]\nA-B = r\nB-A = r", 9, "already set at a.ini:8"},
      {"[pairs]\nA-B = r", 4, "no species"},
  });
}

TEST_CASE("limits name their key") {
  check_all({
      {"particles = 257", 3, "system.particles: 257"},
      {"particles = 33\npotential = x1", 4, "up to 32"},
      {"[species.A]\ncount = 200\n[species.B]\ncount = 57", 6, "256"},
      {"[path]\nslices = 65537", 4, "path.slices: 65537"},
      {"[path]\ntime_step = 1e-6", 4, "limit is 65536"},
      {"[run]\nwalkers = 1e6 + 1", 4, "run.walkers: 1000001"},
      {"external = " + std::string(1000, '(') + "x", 3, "system.external: it is nested"},
      {"external = " + std::string(100'001, '1'), 3, "system.external: it has 100001"},
      {numbered("[species.A", 33, "]\ncount = 1\n"), 68, "32 species"},
      {"[parameters]\n" + numbered("p", 1001, " = 1\n"), 1004, "limit of 1000"},
      {"[parameters]\n" + numbered("p", 5001, " = 1\n"), 5003, "limit of 5000"},
      {"pair = " + numbered("1", 500, "*r + 1 + ") + "r\n" +
           numbered("[species.A", 32, "]\ncount = 1\n"),
       3, "200000 operations"},
  });
}

TEST_CASE("what is doubtful but has a reading gets a warning") {
  for (const Case& one : std::vector<Case>{
           {"[parameters]\nk = 1", 4, "nothing uses it"},
           {"[species.A]\nspin = 1", 4, "nothing uses it"},
           {"particles = 2\nmass = 1,5", 4, "two values 1 and 5"},
           {"pair = r", 3, "no pairs"},
           {"mass = 2\n[species.A]\nmass = 1\n[species.B]\nmass = 3", 3, "set species.A.mass"},
           {"statistics = bosons\n[species.A]\nstatistics = fermions", 3, "every species"},
           {"pair = r\n[species.A]\ncount = 1\n[species.B]\ncount = 1\n[pairs]\nA-B = r^2", 3,
            "every pair"},
           {"external = k*x\n[parameters]\nK = 1", 5, "read it as \"k\""},
           {"units = mev-fm\nmass = 1/41.47", 4, "MeV/c^2"},
           {"[path]\nslices = 7\naction = fourth-order", 4, "rounded up to 8"}}) {
    const Config config = with(one.text);
    INFO(one.text);
    REQUIRE(config.warnings.size() == 1);
    CHECK(config.warnings[0].starts_with("a.ini:" + std::to_string(one.line) + ": "));
    CHECK(holds(config.warnings[0], one.part));
  }
  CHECK(
      holds(from_text("[system]\nunits = atomic\ntemperature = 300").warnings.at(0), "300*kelvin"));
  CHECK(with("mass = 2\n[species.A]\nmass = 1\n[species.B]\ncount = 1").warnings.empty());
}

TEST_CASE("a unit's symbol gets advice that works") {
  const auto at = [](const std::string& rest) {
    return [rest] { from_text("[system]\ntemperature = " + rest); };
  };
  check_refused(at("20 K\nunits = atomic"), "a.ini:2", "write 20*kelvin");
  check_refused(at("20*K\nunits = atomic"), "a.ini:2", "write kelvin");
  check_refused(at("20 kelvin\nunits = atomic"), "a.ini:2", "write 20*kelvin");
  check_refused(at("20 K"), "a.ini:2", "no known name; leave units out");
}

}  // namespace
}  // namespace beadwork::config
