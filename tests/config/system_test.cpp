// What a config's keys mean.
#include <cmath>

#include "config/describe.hpp"
#include "config/support.hpp"

namespace beadwork::config {
namespace {

doctest::Approx near(double value, double tolerance = 1e-12) {
  return doctest::Approx(value).epsilon(tolerance).scale(0);
}

TEST_CASE("a temperature alone is a config") {
  const Config config = with("");
  CHECK(config.system.particles.size() == 1);
  CHECK(config.system.particles[0].inertia == 1);
  CHECK(config.system.dimensions == 1);
  CHECK(config.system.pair.at(0).at(0).is_zero());
  CHECK_FALSE(config.path.slices);
  CHECK_FALSE(config.run.seed);
  CHECK(config.warnings.empty());
}

TEST_CASE("run, launch and measure keys reach their fields") {
  const Config config = with(R"(particles = 2
dimensions = 2
box = 3, 4
[run]
walkers = 1e6
moves = checkerboard
warmup = 0
error = Position: 1e-3, pressure: 1/4, gap_position: 2
sweeps = 1e10
seed = 18446744073709551615
precision = double
checkpoint = 10m
[launch]
chunk = 48
launches_per_flush = auto
queues = 2
work_group = 64
vector_width = 8
[measure]
heat_capacity = yes
pressure = true
pair_correlation = on
structure_factor = false
density = x, r, xy
bins = 50
snapshots = 2
[observables]
position = m*r
[pair_observables]
close = r < 1
[correlators]
position = y
)");
  const Run& run = config.run;
  CHECK(run.walkers == 1'000'000);
  CHECK(run.moves == Moves::checkerboard);
  CHECK(run.warmup == 0);
  REQUIRE(run.errors.size() == 3);
  CHECK(run.errors[0].observable == "position");
  CHECK(run.errors[1].error == 0.25);
  CHECK(run.sweeps == 10'000'000'000);
  CHECK(run.seed == UINT64_MAX);
  CHECK(run.precision == Precision::double_);
  CHECK(run.checkpoint_seconds == 600);
  CHECK(config.launch.chunk == 48);
  CHECK_FALSE(config.launch.launches_per_flush);
  CHECK(config.launch.queues == 2);
  CHECK(config.launch.work_group == 64);
  CHECK(config.launch.vector_width == 8);
  const Measure& measure = config.measure;
  CHECK((measure.heat_capacity && measure.pressure && measure.pair_correlation &&
         !measure.structure_factor));
  CHECK(measure.densities == std::vector{Density::x, Density::radial, Density::xy});
  CHECK(measure.bins == 50);
  CHECK(measure.snapshots == 2);
  CHECK(value_at(config, measure.observables.at(0).value, {{"x", 3}, {"y", 4}, {"m", 2}}) == 10);
  CHECK(value_at(config, measure.pair_observables.at(0).value, {{"r", 0.5}}) == 1);
  CHECK(measure.correlators.at(0).value == formula::variable("y"));
  CHECK(config.system.box.value().lengths == Vector{3, 4, 0});
  CHECK(config.system.box.value().cutoff == 1.5);
}

TEST_CASE("parameters stay variables, and may name each other in any order") {
  const std::string text = "particles = 2\npair = s*r + k\n[parameters]\nk = 2*s\ns = n + 1\nn = ";
  const Config config = with(text + "2");
  CHECK(config.system.parameters == formula::Values{{"parameters.k", 6}, {"parameters.s", 3}});
  CHECK(config.system.pair == with(text + "5").system.pair);
  CHECK(config.warnings.empty());
}

TEST_CASE("species have their own masses, parameters and potentials") {
  const Config config = with(R"(external = charge*x
pair = charge1*charge2/r + m1*m2
[species.ion]
mass = 10
charge = 2
external = 7*charge
[species.e]
count = 2
statistics = fermions
[species.n]
charge = 0
[pairs]
n-ion = m1 + 100*charge2
[parameters]
charge = -1
)");
  const System& system = config.system;
  REQUIRE(system.particles.size() == 4);
  CHECK(system.particles[2].species == 1);
  CHECK(system.species[1].statistics == Statistics::fermions);
  CHECK(value_at(config, system.species[0].external, {}) == 14);
  CHECK(value_at(config, system.species[1].external, {{"x", 3}}) == -3);
  CHECK(pair_at(config, 2, 0, 1) == 9);
  CHECK(pair_at(config, 2, 1, 0) == 9);
  CHECK(pair_at(config, 2, 1, 1) == 1.5);
  CHECK(pair_at(config, 2, 0, 2) == 201);
  CHECK(config.warnings.empty());
}

TEST_CASE("a potential in all coordinates names them, distances and masses") {
  const Config config =
      with("particles = 12\ndimensions = 2\nmass = 3\npotential = r12 + 10*r12_1 + m12*y2");
  CHECK(value_at(config, config.system.potential,
                 {{"x1", 0}, {"y1", 0}, {"x2", 3}, {"y2", 4}, {"x12", 0}, {"y12", 2}}) == 37);
  CHECK(with("particles = 3\nstatistics = bosons\npotential = r12*r13*r23").warnings.empty());
}

TEST_CASE("walls are positive inside") {
  const Config config =
      with("dimensions = 2\nwalls = x > 0 && x < a, r <= 2, max(y, 1)\n[parameters]\na = 1");
  std::vector<double> margins;
  for (const auto& wall : config.system.walls) {
    margins.push_back(value_at(config, wall, {{"x", 3}, {"y", 4}}));
  }
  CHECK(margins == std::vector<double>{3, -2, -3, 4});
}

TEST_CASE("named potentials have their reference values") {
  const auto potential = [](const std::string& text) {
    return with("units = kelvin-angstrom\npair = " + text);
  };
  CHECK(pair_at(potential("aziz1979(r)"), 2.5) == near(20.368022, 1e-7));
  CHECK(pair_at(potential("aziz1979(r)"), 4) == near(-2.900445, 2e-7));
  CHECK(pair_at(potential("aziz1987(r)"), 2.5) == near(20.472712, 1e-7));
  CHECK(pair_at(potential("aziz1987(r)"), 4) == near(-2.933623, 2e-7));
  CHECK(pair_at(potential("silvera_goldman(r)"), 3.4509) == near(-31.763, 2e-5));
  CHECK(std::abs(pair_at(potential("silvera_goldman'(r)"), 3.4509)) < 0.01);
  CHECK(pair_at(potential("lennard_jones(r, 3, 2)"), 2 * std::pow(2, 1.0 / 6)) == near(-3));
  CHECK(pair_at(potential("morse(r, 5, 2, 1)"), 1.5) ==
        near(5 * std::pow(1 - std::exp(-1), 2) - 5));
}

TEST_CASE("one system reads the same in every system of units") {
  const auto helium = [](const std::string& units) {
    return from_text("[system]\nunits = " + units +
                     "\ntemperature = 2*kelvin\nmass = 4.00260325*amu\nparticles = 2\n"
                     "box = 8*angstrom\npair = aziz1979(r)");
  };
  CHECK(0.5 / helium("kelvin-angstrom").system.particles[0].inertia == near(6.059648, 1e-7));
  for (const std::string units : {"kelvin-angstrom", "atomic", "mev-fm"}) {
    const Config config = helium(units);
    const System& system = config.system;
    const double side = system.box.value().lengths[0];
    INFO(units);
    CHECK(system.beta / (2 * system.particles[0].inertia * side * side) ==
          near(6.059648 / 2 / 64, 1e-7));
    CHECK(system.beta * pair_at(config, side / 2) == near(-2.900445 / 2, 2e-7));
  }
}

TEST_CASE("short-ranged pairs are allowed in a box") {
  for (const std::string pair :
       {"r^-4", "exp(-r/5)/r", "erfc(r)/r", "r < 1 ? 1/r : 0", "morse(r, 1, 1, 1)"}) {
    CHECK(with("dimensions = 3\nparticles = 8\ndensity = 1/8\npair = " + pair)
              .system.box.value()
              .cutoff == 2);
  }
  CHECK_FALSE(with("particles = 2\nbox = 3\npair = r^-2\ncutoff = none").system.box.value().cutoff);
}

TEST_CASE("changed physics is named by its key") {
  const Source base = parse(R"([system]
particles = 2
beta = 1
external = k*x^2
box = 5
[parameters]
k = 2*w
w = 1
[path]
slices = 8
)",
                            "a.ini");
  const auto after = [&](const std::string& assignment) {
    Source changed = base;
    override_setting(changed, assignment);
    return differing_physics(resolve(base), resolve(changed)).value_or("same");
  };
  for (const std::string assignment :
       {"system.temperature=2",  "system.particles=3",    "system.mass=2",
        "system.dimensions=2",   "system.units=atomic",   "system.statistics=bosons",
        "system.external=k*x^4", "system.pair=exp(-r)",   "system.density=1",
        "system.cutoff=none",    "system.walls=x>0",      "system.hard_core=1",
        "system.start=sc",       "parameters.k=3",        "parameters.w=3",
        "path.time_step=0.5",    "path.action=primitive", "measure.heat_capacity=true",
        "observables.p=x",       "correlators.p=x"}) {
    CHECK(after(assignment) == assignment.substr(0, assignment.find('=')));
  }
  for (const std::string assignment :
       {"system.temperature=1", "system.external=x*x*k", "system.density=0.4", "run.sweeps=10",
        "launch.chunk=4", "parameters.unused=1"}) {
    CHECK(after(assignment) == "same");
  }
}

TEST_CASE("the description gives units, Hamiltonian, box and time step") {
  const std::string text = describe(from_text(R"([system]
units = kelvin-angstrom
particles = 8
dimensions = 3
mass = 4
temperature = 2
density = 0.001
pair = g*aziz1979(r)
walls = x < g
[parameters]
g = 3/2
[path]
slices = 50
)"));
  for (const std::string part :
       {"kelvin-angstrom", "mass 4 u", "sum over pairs of g*aziz1979(r)", "g = 1.5", "HFDHE2",
        "box 20 Å x 20 Å x 20 Å", "cutoff 10 Å", "wall g - x > 0", "2 K, beta = 0.5 1/K",
        "50 slices, time step 0.01 1/K"}) {
    INFO(part, " in\n", text);
    CHECK(holds(text, part));
  }
}

}  // namespace
}  // namespace beadwork::config
