// What a run found, as plain data. The store writes and reads it; reports print it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/estimate.hpp"

namespace beadwork::result {

enum class Status { done, unreliable, interrupted };

/// How files and reports spell each status, in the order of its enumerators.
inline constexpr std::array status_names{"done", "unreliable", "interrupted"};

inline std::string status_name(Status status) {
  return status_names.at(static_cast<std::size_t>(status));
}

using beadwork::Estimate;

/// Ensemble means against sweep number.
struct Trajectory {
  std::vector<std::int64_t> step;
  std::vector<double> value;
};

struct Observable {
  std::string name, unit;
  Estimate estimate;                      ///< The error includes `time_step_error`.
  std::optional<double> time_step_error;  ///< Only where the slices were left to the program.
  Trajectory trajectory;                  ///< Measured sweeps, counted from 1.
  std::string note;                       ///< Such as "not resolved".
};

struct Axis {
  std::string label, unit;
  std::vector<double> points;
};

/// A density, g(r), S(k), correlator or effective gap. With two axes, the last varies fastest.
struct Curve {
  std::string name, unit;
  std::vector<Axis> axes;
  std::vector<double> value, error;
  double outside = 0;  ///< The share of a histogram's samples that fell outside its range.
};

/// The energy at one number of slices.
struct Stage {
  int slices = 0;
  double time_step = 0;
  std::int64_t sweeps = 0;
  Estimate energy;
};

/// The energy's error as it appears from blocks of this many sweeps.
struct BlockError {
  std::int64_t sweeps = 0;
  double error = 0;
};

/// The paths of a few walkers.
struct Snapshots {
  int slices = 0, dimensions = 0;
  std::vector<std::string> labels;  ///< One for each particle: its species, or "X".
  std::vector<double> box;          ///< One length for each axis; empty without a box.
  std::vector<double> positions;    ///< [walker][slice][particle][axis]
};

/// One row of a profile: a kernel, a transfer, or work on the host.
struct Timing {
  std::string name;
  std::int64_t count = 0;
  double seconds = 0;       ///< Summed.
  double span_seconds = 0;  ///< From the first start to the last end; 0 for work on the host.
  double gap_seconds = 0;   ///< The part of the span in which none of them ran.
  double wall_seconds = 0;  ///< This row's share of the wall time; the shares add up to it.
};

struct Performance {
  std::string device;
  std::vector<std::string> earlier_devices;  ///< Those that a resumed run has left behind.
  double bead_updates_per_second = 0, sampling_seconds = 0, total_seconds = 0;
  int chunk = 0, launches_per_flush = 0, queues = 0;
  std::vector<Timing> profile;  ///< Empty unless asked for.
};

/// Named arrays that the store keeps without looking inside: bins and the checkpoint.
/// A `/` in a name makes a group.
using Array =
    std::variant<std::vector<double>, std::vector<float>, std::vector<std::int64_t>, std::string>;
using Record = std::map<std::string, Array>;

/// One system: a run, or one point of a scan.
struct Point {
  std::vector<std::pair<std::string, double>> values;  ///< The keys that a scan varied.
  Status status = Status::interrupted;
  std::string stopped_by;  ///< "error", "sweeps", "time", "signal", "fault", "time step", "no
                           ///< resolution", "size", "merge" or empty.
  std::vector<std::string> warnings;  ///< With the reasons for `unreliable` first.
  std::uint64_t seed = 0;
  int slices = 0, walkers = 0, ranks = 1;
  std::int64_t sweeps = 0, warmup_sweeps = 0;
  bool continuum = false;  ///< Whether the observables are extrapolated to zero time step.
  std::string action, precision, units;
  std::string config;                              ///< The resolved config, as INI text.
  std::map<std::string, std::string> attachments;  ///< Tables and start files, by name.
  std::vector<Observable> observables;
  std::vector<Curve> curves;
  Trajectory warmup_energy;  ///< Steps count up to 0, where measuring starts.
  std::vector<Stage> stages;
  std::vector<BlockError> blocking;
  Snapshots snapshots;
  Performance performance;
  Record state;
};

/// What one file holds.
struct Study {
  bool scan = false;  ///< If not, there is one point.
  std::vector<Point> points;
  std::vector<Observable> extrapolated;  ///< Of a scan over slices or time step, at zero step.
};

}  // namespace beadwork::result
