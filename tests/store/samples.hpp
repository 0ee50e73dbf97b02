// Made-up results with every field filled.
#pragma once

#include <cmath>
#include <string>

#include "result/result.hpp"
#include "result/timings.hpp"

namespace beadwork::samples {

/// Scatter without pattern between -1 and 1.
inline double wobble(double index) { return std::fmod(std::sin(12.9898 * index) * 43758.5, 1.0); }

inline result::Observable observable(const std::string& name, double mean) {
  result::Observable made{.name = name, .unit = "K", .estimate = {mean, 0.00104}};
  for (int index = 1; index <= 200; ++index) {
    made.trajectory.step.push_back(std::int64_t{50} * index);
    made.trajectory.value.push_back(mean + 0.02 * wobble(index + mean));
  }
  return made;
}

inline std::vector<result::Curve> curves(double width) {
  result::Axis x{.label = "x", .unit = "Å"};
  for (int bin = 0; bin < 100; ++bin) x.points.push_back(-2.97 + 0.06 * bin);
  result::Axis y{.label = "y", .unit = "Å"};
  for (int bin = 0; bin < 80; ++bin) y.points.push_back(-2.37 + 0.06 * bin);
  result::Curve line{.name = "density_x", .unit = "1/Å", .axes = {x}, .outside = 0.002};
  result::Curve map{.name = "density_xy", .unit = "1/Å²", .axes = {x, y}};
  for (const double at : x.points) {
    line.value.push_back(std::exp(-std::pow((std::abs(at) - 1) / width, 2)));
    line.error.push_back(0.03 * std::sqrt(line.value.back()));
    for (const double across : y.points) {
      map.value.push_back(line.value.back() * std::exp(-std::pow(across - 0.5, 2)));
      map.error.push_back(0.01);
    }
  }
  return {line, map};
}

inline result::Snapshots snapshots() {
  result::Snapshots made{
      .slices = 32, .dimensions = 2, .labels = {"He", "He4", "light one"}, .box = {6, 5}};
  for (int index = 0; index < 2 * 32 * 3; ++index) {
    const int slice = index / 3;
    const double angle = 6.283 * slice / 32;
    const double centre = 1.6 * (index % 3 - 1);
    made.positions.push_back(centre + 0.5 * std::cos(angle) + 0.2 * wobble(index));
    made.positions.push_back(0.6 * centre + 0.5 * std::sin(angle) + 0.2 * wobble(index + 0.5));
  }
  return made;
}

inline result::Point point(double energy = 3.01034) {
  result::Point made;
  made.status = result::Status::done;
  made.stopped_by = "error";
  made.warnings = {"the parameter \"h\" is not used", "short"};
  made.seed = 18'446'744'073'709'551'557U;
  made.slices = 512;
  made.walkers = 1024;
  made.ranks = 2;
  made.sweeps = 10'000;
  made.warmup_sweeps = 2'000;
  made.continuum = true;
  made.action = "primitive";
  made.precision = "single";
  made.units = "kelvin-angstrom";
  made.config = "[system]\nbeta = 8\n";
  made.attachments = {{"../tables/a%2Fb.dat", "0 1\n1 0\n"}, {".", ""}};
  made.observables = {observable("energy", energy), observable("potential_energy", -12.5),
                      observable("kinetic_energy", energy + 12.5)};
  made.observables[0].time_step_error = 0.0004;
  made.observables[2].note = "not resolved";
  made.curves = curves(energy / 5);
  for (int step = -1980; step <= 0; step += 20) {
    made.warmup_energy.step.push_back(step);
    made.warmup_energy.value.push_back(energy + std::exp(-(step + 2000) / 250.0) +
                                       0.02 * wobble(step));
  }
  made.stages = {{128, 0.0625, 4000, {energy - 0.032, 0.001}},
                 {256, 0.03125, 6000, {energy - 0.008, 0.001}},
                 {512, 0.015625, 10'000, {energy - 0.002, 0.0009}}};
  for (std::int64_t sweeps = 1; sweeps <= 1024; sweeps *= 2) {
    made.blocking.push_back({sweeps, 0.001 / std::sqrt(1 + 20.0 / static_cast<double>(sweeps))});
  }
  made.snapshots = snapshots();
  made.performance = {
      .device = "A device",
      .earlier_devices = {"Another device"},
      .bead_updates_per_second = 3.12e11,
      .sampling_seconds = 1.5,
      .total_seconds = 2.25,
      .chunk = 256,
      .launches_per_flush = 16,
      .queues = 2,
      .profile = {{"sweep", 400, 1.4, 1.55, 0.15, 1.5}, {"compile", 1, 0.75, 0, 0, 0.75}}};
  made.state = {{"bins/sums", std::vector<double>{0.1, -1e300}},
                {"bins/deep/none", std::vector<double>{}},
                {"paths", std::vector<float>{1.5F, -2.25F}},
                {"counters", std::vector<std::int64_t>{INT64_MIN, INT64_MAX}},
                {"bytes", std::string("a\0b\0", 4)},
                {"nothing", std::string()}};
  return made;
}

inline result::Study run() { return {.points = {point()}}; }

inline result::Study scan(int points) {
  result::Study made{.scan = true};
  for (int index = 0; index < points; ++index) {
    const int octave = index / 2;
    const double beta = std::pow(2.0, octave);
    const double coupling = index % 2;
    made.points.push_back(point(3 + coupling / 2 + 2 / beta));
    made.points.back().values = {{"system.beta", beta}, {"parameters.g", coupling}};
  }
  return made;
}

inline result::Timings timings() {
  return {
      .device = "A device",
      .config = "[system]\nbeta = 8\n",
      .cache_bytes = 50 << 20,
      .sweeps = {{.setting = "chunk",
                  .candidates = {{64, 0.8e10, 1e8, -0.2, 3 << 20, false},
                                 {256, 1.1e10, 1e8, 0.1, 12 << 20, true},
                                 {512, 1.09e10, 2e8, 0.09, 24 << 20, true},
                                 {8192, 1e10, 1e8, 0, 384 << 20, false}},
                  .reference = 8192,
                  .best = 256},
                 {.setting = "queues",
                  .candidates = {{1, 1.1e10, 1e8, 0, 0, true}, {2, 1.105e10, 1e8, 0.005, 0, true}},
                  .reference = 1,
                  .best = 2}}};
}

}  // namespace beadwork::samples
