// Everything that a run has done so far: its bins, and all that resuming needs.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "analysis/sums.hpp"
#include "result/result.hpp"

namespace beadwork::sampler {

inline constexpr std::int64_t endless = std::numeric_limits<std::int64_t>::max() / 4;

/// One ensemble at one number of slices.
struct Stage {
  int slices = 0;
  bool sampling = false;    ///< If not, it is warming up.
  std::int64_t before = 0;  ///< Sweeps before the current phase.
  std::int64_t target = 0;  ///< The tick at which the next decision is due.
  engine::Steps steps;
  std::vector<double> adapted;  ///< Each tally's total when a step was last adapted to it.
  analysis::Sums sums;          ///< Of the current phase, up to the end of a block of sweeps.
  analysis::Sums warmup;        ///< Of the phase before.
  /// `sums` with the last few sweeps of a run that ended inside a block. A longer run drops it.
  std::optional<analysis::Sums> completed;
  /// As of the last checkpoint; empty before the first, and once finer stages have taken over.
  result::Array paths = std::string();

  [[nodiscard]] const analysis::Sums& measured() const { return completed ? *completed : sums; }
  [[nodiscard]] bool has_paths() const { return !std::holds_alternative<std::string>(paths); }
};

struct State {
  std::uint64_t seed = 0;
  int point = 0;  ///< In its scan. With the seed it names the random stream.
  int walkers = 0;
  bool doubles = false;
  int most_slices = 0;        ///< That the search for a time step may go to.
  int setbacks = 0;           ///< Decisions in a row at which the result could not be trusted.
  std::string stopped_by;     ///< Empty while it runs.
  std::string fault;          ///< Why it cannot go on, if it cannot.
  std::vector<Stage> stages;  ///< Each with twice the slices of the one before.

  double sampling_seconds = 0, total_seconds = 0, bead_updates = 0;
  std::vector<std::string> devices;  ///< In the order of their use.
};

/// The stages that are still sampled: the last two, and any that has not reached its first goal.
bool is_active(const State& state, std::size_t stage);

/// Adds the state to a record under `run-<number>/`. The paths of a stage move there if
/// `expendable` says so, and are copied otherwise.
void pack(State& state, int number, result::Record& record,
          const std::function<bool(std::size_t)>& expendable);

/// The states in a record: one for a run, several after a merge. The paths move out of it.
/// Throws InputError if it is damaged.
std::vector<State> unpack(result::Record& record);

/// Throws InputError unless the bins are those that this model takes.
void require_fit(const engine::Model& model, const State& state);
/// Throws InputError unless each stage that is under way has the paths of all its walkers.
void require_paths(const engine::Model& model, const State& state);

}  // namespace beadwork::sampler
