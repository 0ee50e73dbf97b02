#include "engine/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "engine/smoothing.hpp"
#include "landscape/crossing.hpp"

namespace beadwork::engine {
namespace {

template <class Structure>
void append(std::vector<double>& numbers, const Structure& structure) {
  numbers.resize(numbers.size() + sizeof structure / sizeof(double));
  std::memcpy(numbers.data() + numbers.size() - sizeof structure / sizeof(double), &structure,
              sizeof structure);
}

double time_step(const Model& model, const Layout& layout) {
  return model.system().beta / layout.load.slices;
}

Particle particle_numbers(const Model& model, const Layout& layout, const Steps& steps,
                          std::size_t index) {
  const config::Particle& own = model.system().particles[index];
  const landscape::Motion& motion = model.landscape.motions[index];
  const double tau = time_step(model, layout), beta = model.system().beta;
  const int step_class = model.step_class[index];
  const double share = renewal(model, layout, steps, step_class);
  const double springs = layout.load.slices > 1 ? 2 / tau : 0;
  const double frequency = std::max(motion.frequency, 1 / beta);
  Particle particle{
      .mass = own.mass,
      .inertia = own.inertia,
      .inverse_inertia = 1 / own.inertia,
      .stiffness = own.inertia / (2 * tau),
      .species = static_cast<double>(own.species),
      .step_class = static_cast<double>(step_class),
      .bead_step =
          steps.bead[step_class] / std::sqrt(own.inertia * (springs + tau * frequency * frequency)),
      .shift_step = steps.shift[step_class] / (frequency * std::sqrt(own.inertia * beta)),
      .renewal = share,
      .link_spread = std::sqrt(share * (2 - share) * tau / own.inertia),
      .kink_rate = frequency * tau * std::numbers::log2e,
      .start_memory = 0,
      .start_spread = 0};
  // A thermal ring could reach over a wall or into a pole, so there a path starts as a point.
  if (!model.landscape.rugged && !model.bounded() && !(model.periodic() && model.has_pair)) {
    particle.start_memory = std::min(std::exp(-2 * std::asinh(tau * frequency / 2)), 1 - 1e-5);
    particle.start_spread = std::sqrt(particle.start_memory * tau / own.inertia);
  }
  return particle;
}

/// The wells that lie at different places along an axis of the box.
double wells_along(const Model& model, const std::vector<config::Vector>& wells, int axis) {
  const double length = model.system().box.value_or(config::Box{}).lengths[axis];
  double count = 0;
  for (auto well = wells.begin(); well != wells.end(); ++well) {
    const auto level = [&](const config::Vector& other) {
      return !(std::abs(std::remainder(other[axis] - (*well)[axis], length)) >
               length / (4 * MAX_WELLS));
    };
    count += std::none_of(wells.begin(), well, level) ? 1 : 0;
  }
  return count;
}

Wells well_numbers(const Model& model, const std::vector<config::Vector>& places) {
  Wells wells{};
  wells.count = static_cast<double>(places.size());
  for (int axis = 0; axis < 3; ++axis) wells.along[axis] = wells_along(model, places, axis);
  for (std::size_t n = 0; n < places.size(); ++n) std::ranges::copy(places[n], wells.at[n]);
  return wells;
}

/// About the greatest action of a kink between neighbouring wells, were the barrier quartic.
double kink_action(const Model& model) {
  double greatest = 0;
  for (std::size_t n = 0; n < model.landscape.motions.size(); ++n) {
    const auto& wells = model.landscape.own_wells[n];
    const double stiffness =
        model.system().particles[n].inertia * model.landscape.motions[n].frequency;
    for (const config::Vector& well : wells) {
      double nearest = model.periodic() ? std::ranges::max(model.system().box->lengths) : INFINITY;
      for (const config::Vector& other : wells) {
        if (&other != &well) nearest = std::min(nearest, landscape::distance(well, other));
      }
      if (nearest < INFINITY) greatest = std::max(greatest, stiffness * nearest * nearest / 6);
    }
  }
  return greatest;
}

Physics physics_numbers(const Model& model, const Layout& layout) {
  const config::System& system = model.system();
  Physics physics{};
  physics.time_step = time_step(model, layout);
  physics.force_weight = physics.time_step * physics.time_step / 9;
  physics.one = 1;
  physics.hard_core = system.hard_core;
  for (int axis = 0; axis < system.dimensions; ++axis) {
    physics.centre[axis] =
        model.coupled() ? model.landscape.wells[0][axis] : model.landscape.centre[axis];
    if (model.area) physics.centre[axis] = model.landscape.wells[0][axis];
    if (!system.box) continue;
    physics.box[axis] = system.box->lengths[axis];
    physics.inverse_box[axis] = 1 / physics.box[axis];
    physics.cutoff_squared = std::pow(system.box->cutoff.value_or(0), 2);
  }
  return physics;
}

Setup setup_numbers(const Model& model, const Layout& layout, const Steps& steps) {
  const landscape::Landscape& land = model.landscape;
  const double beta = model.system().beta;
  Setup setup{};
  double inertia = 0, reach = 0;
  for (std::size_t particle = 0; particle < land.motions.size(); ++particle) {
    const double own = model.system().particles[particle].inertia;
    inertia += own;
    reach = std::max({reach, 30 * land.motions[particle].width, 8 * std::sqrt(beta / own)});
  }
  setup.collective_step = steps.collective * std::sqrt(beta / inertia);
  setup.open_weight = steps.open_weight;
  setup.reference = steps.reference;
  setup.reach_squared = std::pow(4 * land.radius + reach, 2);
  for (int level = 0; level + 1 < BLOCK_LEVELS; ++level)
    std::ranges::copy(choose_smoothing(model, layout, level).weights, setup.smoothing[level]);
  for (std::size_t n = 0; n < steps.histograms.size(); ++n) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      setup.ranges[n].low[axis] = steps.histograms[n][axis].low;
      setup.ranges[n].inverse_width[axis] = 1 / steps.histograms[n][axis].width;
    }
  }
  std::ranges::copy(model.correlator_means, setup.correlator_means);
  return setup;
}

}  // namespace

int segment_slices(const Model& model, const Layout& layout, const Steps& steps) {
  const int strips = static_cast<int>(layout.shape.strips);
  const double wanted =
      *std::min_element(steps.bridge.begin(), steps.bridge.begin() + model.classes);
  // Under the fourth-order action the fixed slices are even, so a segment must hold another.
  const int least = model.fourth_order && layout.strip == 2 ? 2 : 1;
  // The segments divide the ring, or the window in which a GPU sweeps it.
  const int span = static_cast<int>(layout.serial || layout.windows() == 1 ? layout.shape.strips
                                                                           : layout.shape.columns);
  const double slices = std::min(span * layout.strip, layout.load.slices);
  const int segments = std::max(1, static_cast<int>(std::lround(slices / std::max(wanted, 1.0))));
  const int even_split =
      span < strips ? span / segments : static_cast<int>(std::lround(1.0 * span / segments + 0.2));
  return std::min(layout.longest_segment(),
                  layout.strip * std::min(std::max(least, even_split), strips));
}

double renewal(const Model& model, const Layout& layout, const Steps& steps, int step_class) {
  const double length = std::min(segment_slices(model, layout, steps), layout.load.slices);
  const double share = std::pow(1.25 * steps.bridge[step_class] / length, 3);
  // Both this and 1 minus it must be exact in single precision, or the walk would heat or cool.
  return std::clamp(std::ldexp(std::round(std::ldexp(share, 22)), -22), 0x1p-22, 1.0);
}

Job describe_job(const Model& model, const Layout& layout, const Steps& steps) {
  const int slices = layout.load.slices, segment = segment_slices(model, layout, steps);
  Job job{};
  job.block_mask = layout.block_sweeps - 1;
  job.measure_mask = layout.measure_period - 1;
  job.stagger_mask = layout.stagger - 1;
  job.survey_mask = layout.survey_period - 1;
  job.shift_mask = static_cast<uint>(steps.shift_period) - 1;
  job.kink_shift = kink_action(model) > landscape::easy_kink_action ? 0 : 4;
  job.dwell_shift = static_cast<uint>(steps.dwell_shift);
  job.segment = segment / layout.strip;
  job.worm_length = std::min(
      {slices, layout.longest_segment(), 2 * static_cast<int>(std::ceil(1.25 * segment / 2))});
  job.worm_moves = worm_moves(model);
  job.free_axes = model.landscape.free_axes;
  for (int level = 0; level + 1 < BLOCK_LEVELS; ++level)
    job.block_shifts[level] = choose_smoothing(model, layout, level).shift;
  job.lag_step = model.lag_step(slices);
  job.lags = model.lags(slices);
  return job;
}

std::vector<double> job_numbers(const Model& model, const Formulas& formulas, const Layout& layout,
                                const Steps& steps) {
  std::vector<double> numbers;
  append(numbers, physics_numbers(model, layout));
  append(numbers, setup_numbers(model, layout, steps));
  for (std::size_t index = 0; index < model.step_class.size(); ++index) {
    append(numbers, particle_numbers(model, layout, steps, index));
  }
  for (const auto& wells : model.landscape.own_wells) append(numbers, well_numbers(model, wells));
  numbers.insert(numbers.end(), formulas.constants.begin(), formulas.constants.end());
  for (const auto& wave : model.waves) append(numbers, wave);
  return numbers;
}

std::vector<double> start_numbers(const Model& model, const Layout& layout) {
  std::vector<double> numbers;
  for (std::size_t index = 0; index < model.step_class.size(); ++index) {
    append(numbers, particle_numbers(model, layout, {}, index));
  }
  for (const auto& start : model.landscape.starts) {
    for (const auto& at : start)
      numbers.insert(numbers.end(), at.begin(), at.begin() + model.system().dimensions);
  }
  const landscape::Configuration& from = model.landscape.starts.back();
  const landscape::Configuration to = model.landscape.crossing.value_or(from);
  for (std::size_t n = 0; n < from.size(); ++n) {
    for (int axis = 0; axis < model.system().dimensions; ++axis)
      numbers.push_back(to[n][axis] - from[n][axis]);
  }
  return numbers;
}

}  // namespace beadwork::engine
