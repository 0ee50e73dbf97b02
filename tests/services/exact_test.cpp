// The default moves against every exact case, at its slices and in the continuum.
#include "engine/layout.hpp"
#include "services/answers.hpp"

namespace beadwork::testing {
namespace {

const Settings with_heat = {"measure.heat_capacity=true"};

/// Jumps and walls leave only the noisy thermodynamic estimator.
double share_for(const services::Case& system) {
  return system.name == "step" || system.name == "hard_box" || system.name == "half_oscillator" ||
                 system.name == "steep_wall"
             ? 5e-3
             : 2e-3;
}

TEST_CASE("every case at its own slices") {
  for (const services::Case& system : services::exact_cases()) {
    if (!system.finite.numbers.empty())
      check_case(system.name, false, share_for(system), with_heat);
  }
}

void check_continuum(const services::Case& system) {
  const result::Point point = check_case(system.name, true, share_for(system), with_heat);
  CHECK(point.continuum);
  CHECK(point.observables[0].time_step_error <= point.observables[0].estimate.error);
}

// A jump needs many slices and has a noisy estimator: this takes minutes.
TEST_CASE("a step in the continuum" * doctest::test_suite("validation") * doctest::skip()) {
  check_continuum(services::exact_case("step"));
}

TEST_CASE("every other case in the continuum") {
  for (const services::Case& system : services::exact_cases()) {
    // These differ from the first oscillator only in their slices.
    if (system.name.starts_with("harmonic") && system.name != "harmonic_p8") continue;
    if (system.name != "step") check_continuum(system);
  }
}

TEST_CASE("a temperature and a potential are enough") {
  const result::Point point = finished(config_of(oscillator));
  check_close(observable(point, "energy"), {0.5000454, 0}, 3e-4);
  CHECK(point.stopped_by == "error");
}

TEST_CASE("bridges on very short rings") {
  for (const int slices : {1, 2, 3}) {
    const Settings ring = {"system.beta=4", "path.action=primitive",
                           fmt::format("path.slices={}", slices), "run.error=1e-4"};
    check_close(observable(finished(config_of(oscillator + ring)), "energy"),
                {oscillator_energy(4, slices), 0}, 1e-4);
  }
}

TEST_CASE("bridges shared by a work-group, in one window and in several") {
  check_case("moshinsky_3_1d", false, 2e-3, as_on_a_gpu);
  check_case("harmonic_p255", false, 2e-3, {"launch.vector_width=1", "launch.work_group=8"});
}

// Only a GPU takes these layouts by itself, and PoCL needs a minute to compile each.
TEST_CASE("bridges that leave a slice out, and long ones that add their sums in two steps" *
          doctest::test_suite("validation") * doctest::skip()) {
  for (const auto& [beta, slices, group] : {std::tuple(10, 161, 16), {1, 1000, 64}}) {
    const double error = 5e-4 * oscillator_energy(beta, slices);
    const Settings ring = {fmt::format("system.beta={}", beta),
                           fmt::format("path.slices={}", slices),
                           "path.action=primitive",
                           "launch.vector_width=1",
                           fmt::format("launch.work_group={}", group),
                           "run.walkers=16",
                           fmt::format("run.error={}", error)};
    const engine::Model model = engine::make_model(config_of(oscillator + ring));
    const engine::Shape shape =
        engine::choose_layout(model, engine::write_formulas(model),
                              device::matching(device::list(), "")[0], {slices, 16, 1})
            .shape;
    CHECK((group == 16 ? shape.swept < shape.slices : shape.columns >= FOLDED_COLUMNS));
    check_close(observable(finished(config_of(oscillator + ring)), "energy"),
                {oscillator_energy(beta, slices), 0}, error);
  }
}

TEST_CASE("smoothing quietens the energy") {
  // Against plain blocks, one sample has a variance of 0.015, and a sweep gives a quarter of one.
  const Settings run = {"path.slices=256", "path.action=primitive", "run.walkers=128",
                        "run.sweeps=4000"};
  check_close(observable(finished(config_of(oscillator + run)), "energy"),
              {oscillator_energy(10, 256), 0}, 0.5 * std::sqrt(0.015 * 4 / (128 * 4000)));
}

TEST_CASE("the fourth-order action matches its closed form, and converges as the fourth power") {
  const double continuum = 0.5 / std::tanh(5.0);
  std::vector<double> errors;
  for (const int slices : {4, 8, 16}) {
    const Settings ring = {"path.action=fourth-order", fmt::format("path.slices={}", slices),
                           "run.error=4e-5"};
    const result::Estimate energy = observable(finished(config_of(oscillator + ring)), "energy");
    check_close(energy, {fourth_order_energy(10, slices), 0}, 4e-5);
    errors.push_back(continuum - energy.mean);
  }
  // The closed form's ratio is on its way to 16. The last error is known to 4.5 * 4e-5 in 1.7e-3.
  const auto error_at = [&](int slices) { return continuum - fourth_order_energy(10, slices); };
  CHECK(std::abs(errors[1] / errors[2] * error_at(16) / error_at(8) - 1) < 0.15);
  CHECK(errors[1] / errors[2] > 8);
  CHECK(std::abs(error_at(64) / error_at(128) - 16) < 0.3);
}

TEST_CASE("the fourth-order action with coupled particles matches its closed form") {
  for (const int particles : {3, 256}) {
    const double frequency = std::sqrt(3.0), error = 5e-4 * particles;
    const Settings crowd = {fmt::format("system.particles={}", particles),
                            fmt::format("system.pair=r^2/{}", particles),
                            "system.beta=4",
                            "path.action=fourth-order",
                            "path.slices=4",
                            fmt::format("run.error={}", error)};
    const double exact = fourth_order_energy(4, 4) +
                         (particles - 1) * frequency * fourth_order_energy(4 * frequency, 4);
    check_close(observable(finished(config_of(oscillator + crowd)), "energy"), {exact, 0}, error);
  }
}

TEST_CASE("a free particle has its classical energy") {
  check_close(observable(finished(config_of({"system.beta=2", "system.dimensions=2"})), "energy"),
              {0.5, 0}, 1e-5);
}

}  // namespace
}  // namespace beadwork::testing
