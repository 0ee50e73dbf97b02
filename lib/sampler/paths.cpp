#include "sampler/paths.hpp"

#include <algorithm>
#include <cmath>

#include "landscape/potential.hpp"

namespace beadwork::sampler {
namespace {

using config::Vector;
using engine::Model;

/// Calls `visit` with the positions on each slice of up to `most` walkers.
template <class Visit>
void for_each_slice(const Model& model, int slices, const result::Array& paths, std::size_t most,
                    Visit visit) {
  const std::size_t size = model.walker_numbers(slices), axes = model.system().dimensions;
  const auto walk = [&](const auto* numbers) {
    if (numbers == nullptr) return;
    landscape::Configuration positions(model.particles());
    for (std::size_t walker = 0; walker < std::min(most, numbers->size() / size); ++walker) {
      std::size_t next = walker * size;
      for (int slice = 0; slice < slices; ++slice) {
        for (std::size_t n = 0; n < positions.size() * axes; ++n)
          positions[n / axes][n % axes] = (*numbers)[next++];
        visit(positions);
      }
    }
  };
  walk(std::get_if<std::vector<float>>(&paths));
  walk(std::get_if<std::vector<double>>(&paths));
}

Vector centre_of_mass(const Model& model, const landscape::Configuration& positions) {
  Vector sum{};
  double total = 0;
  for (std::size_t n = 0; n < positions.size(); ++n) {
    const double inertia = model.system().particles[n].inertia;
    total += inertia;
    for (std::size_t axis = 0; axis < 3; ++axis) sum[axis] += inertia * positions[n][axis];
  }
  return {sum[0] / total, sum[1] / total, sum[2] / total};
}

engine::HistogramAxis covering(double low, double high, int bins, bool from_zero) {
  const double margin = 0.2 * (high - low) + 1e-9 * std::abs(high) + 1e-30;
  const double span = high - low + (from_zero ? 1 : 2) * margin;
  const double width = std::exp2(std::ceil(std::log2(span / std::max(1, bins - 1))));
  return {from_zero ? 0 : (std::round((low + high) / 2 / width) - std::floor(bins / 2.0)) * width,
          width};
}

}  // namespace

Extents extents_of(const Model& model, int slices, const result::Array& paths) {
  Extents extents;
  extents.fill(-INFINITY);
  for_each_slice(model, slices, paths, SIZE_MAX, [&](const landscape::Configuration& positions) {
    const Vector frame = model.cluster ? centre_of_mass(model, positions) : Vector{};
    for (const Vector& at : positions) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        extents[axis] = std::max(extents[axis], at[axis] - frame[axis]);
        extents[3 + axis] = std::max(extents[3 + axis], frame[axis] - at[axis]);
      }
      extents[6] = std::max(extents[6], landscape::distance(at, frame));
    }
  });
  return extents;
}

void choose_histograms(const Model& model, const Extents& extents, engine::Steps& steps) {
  const config::System& system = model.system();
  const int bins = model.config.measure.bins;
  const Vector box = system.box.value_or(config::Box{}).lengths;
  const double shortest = *std::min_element(box.begin(), box.begin() + system.dimensions);
  const auto axis_for = [&](int axis) -> engine::HistogramAxis {
    if (axis == engine::no_axis) return {};
    if (axis == engine::radial_axis)
      return system.box ? engine::HistogramAxis{0, shortest / 2 / bins}
                        : covering(0, extents[6], bins, true);
    if (system.box) return {-box[axis] / 2, box[axis] / bins};
    return covering(-extents[3 + axis], extents[axis], bins, false);
  };
  std::size_t number = 0;
  for (const auto density : model.config.measure.densities) {
    const auto [first, second] = engine::density_axes(density);
    steps.histograms[number++] = {axis_for(first), axis_for(second)};
  }
  const double widest =
      std::max({extents[0] + extents[3], extents[1] + extents[4], extents[2] + extents[5]});
  steps.histograms[number][0] =
      system.box ? axis_for(engine::radial_axis) : covering(0, 0.8 * widest, bins, true);
}

result::Snapshots snapshots_of(const Model& model, const Stage& stage) {
  const config::System& system = model.system();
  result::Snapshots snapshots;
  // A report draws one walker even if none was asked for, unless that is a lot of data.
  const int walkers =
      std::max(model.config.measure.snapshots, model.walker_numbers(stage.slices) <= 50000 ? 1 : 0);
  for_each_slice(model, stage.slices, stage.paths, walkers,
                 [&](const landscape::Configuration& positions) {
                   for (const Vector& at : positions)
                     snapshots.positions.insert(snapshots.positions.end(), at.begin(),
                                                at.begin() + system.dimensions);
                 });
  if (snapshots.positions.empty()) return snapshots;
  snapshots.slices = stage.slices;
  snapshots.dimensions = system.dimensions;
  for (const auto& particle : system.particles) {
    const std::string& name = system.species[particle.species].name;
    snapshots.labels.push_back(name.empty() ? "X" : name);
  }
  if (system.box)
    snapshots.box.assign(system.box->lengths.begin(),
                         system.box->lengths.begin() + system.dimensions);
  return snapshots;
}

}  // namespace beadwork::sampler
