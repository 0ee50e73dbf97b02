#include "services/selftest.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/layout.hpp"
#include "engine/limits.hpp"
#include "services/cases.hpp"
#include "services/device_choice.hpp"
#include "services/run.hpp"

namespace beadwork::services {
namespace {

struct Trial {
  const char* name;
  const char* system;
  bool continuum;
  double error;  ///< Of the energy; under 0.3% of it, so that a wrong term shows.
  std::vector<std::string> settings;
};

const std::vector<Trial>& trials() {
  static const std::vector<Trial> list = {
      {"single beads, odd ring", "harmonic_p9", false, 2e-4, {"run.moves=checkerboard"}},
      {"single beads, many particles", "moshinsky_64_3d", false, 0.05, {"run.moves=checkerboard"}},
      {"bridges, unequal masses, double precision",
       "unequal_masses",
       false,
       2e-3,
       {"run.precision=double", "measure.heat_capacity=true"}},
      {"bridges, many particles", "moshinsky_64_3d", false, 0.05, {}},
      {"bridges, a path in windows",
       "harmonic_p2048",
       true,
       1e-3,
       {"path.slices=32768", "path.action=primitive", "run.walkers=32"}},
      {"jumps between wells, fourth order", "double_well", true, 1e-3, {}},
      {"kinks between deep wells", "deep_tunnelling", true, 2e-3, {}},
      {"pair forces, fourth order", "gaussian_attractive", true, 3e-3, {}},
      {"hard walls", "hard_box", true, 1e-2, {}},
      {"bosons in a box", "box_bosons_8", false, 2e-2, {}},
      {"bosons with pair forces", "ideal_bosons_8", true, 4e-2, {"system.pair=1e-9*r^2"}},
      {"fermions in a trap", "ideal_fermions_3", false, 1e-2, {}}};
  return list;
}

Check check_philox(const device::Info& device) {
  const std::array<std::uint32_t, 4> known = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
  const bool right =
      engine::first_philox_block(device::Context(device), engine::native_lanes(device, 4)) == known;
  return {"Philox's known answer",
          {NAN, NAN},
          NAN,
          right ? "" : "the device's random numbers are not Philox4x32-10"};
}

}  // namespace

std::string compare_with_exact(const result::Point& point,
                               const std::map<std::string, double>& exact) {
  if (point.status != result::Status::done)
    return point.warnings.empty() ? "it did not finish" : point.warnings[0];
  for (const result::Observable& observable : point.observables) {
    const auto known = exact.find(observable.name);
    const auto [mean, error] = observable.estimate;
    // The exact values have eight digits.
    if (known == exact.end() ||
        std::abs(mean - known->second) <= allowed_errors * error + 1e-7 * std::abs(mean))
      continue;
    return fmt::format("{} is {:.8g} ± {:.2g}, and should be {:.8g}", observable.name, mean, error,
                       known->second);
  }
  return {};
}

std::vector<Check> selftest(const std::string& device, const OnPhase& on_progress) {
  const DeviceChoice choice(device);
  std::vector<Check> checks = {check_philox(choice.info())};
  RunOptions options;
  options.device = std::to_string(choice.info().index);
  for (const Trial& trial : trials()) {
    on_progress(trial.name,
                static_cast<double>(checks.size()) / (1.0 + static_cast<double>(trials().size())));
    std::vector<std::string> settings = trial.settings;
    settings.insert(settings.end(), {"run.seed=1", fmt::format("run.error={}", trial.error)});
    const Case& system = exact_case(trial.system);
    const config::Config config =
        trial.continuum ? system.with(settings) : system.at_its_slices(settings);
    if (config.run.precision == config::Precision::double_ && !choice.info().doubles) continue;
    const auto& exact = (trial.continuum ? system.continuum : system.finite).numbers;
    const result::Point point = run(config, options);
    checks.push_back({trial.name, point.observables[0].estimate, exact.at("energy"),
                      compare_with_exact(point, exact)});
  }
  return checks;
}

}  // namespace beadwork::services
