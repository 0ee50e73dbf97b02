// One system's way from its start to its result: warm-up, stages and stopping, as a state machine.
// Every decision is taken at a fixed sweep and from the sums alone, so no clock changes a bit.
#pragma once

#include <functional>
#include <optional>

#include "analysis/tail.hpp"
#include "engine/batch.hpp"
#include "sampler/paths.hpp"
#include "sampler/state.hpp"

namespace beadwork::sampler {

/// What a decision needs to know of the device.
struct Workbench {
  std::function<engine::Layout(std::size_t stage)> layout;
  std::function<Extents(std::size_t stage)> extents;
};

class Simulation {
 public:
  /// `formulas` are the model's. `state` is new, with no stages yet, or one to resume.
  Simulation(engine::Model model, engine::Formulas formulas, State state);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  [[nodiscard]] const engine::Model& model() const { return model_; }
  [[nodiscard]] const engine::Formulas& formulas() const { return formulas_; }
  [[nodiscard]] const analysis::Tail& tail() const { return tail_; }
  [[nodiscard]] State& state() { return state_; }
  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] bool finished() const { return !state_.stopped_by.empty(); }
  [[nodiscard]] engine::Ensemble ensemble(std::size_t stage, int place) const;

  /// The sweeps that a stage can be given before its next decision.
  [[nodiscard]] std::int64_t wanted(std::size_t stage) const;
  /// Up to `most` of them, a multiple of `block`, to be run after those ordered before. Only an
  /// order that starts on a multiple of `block` can take more than one launch of `launch` sweeps.
  engine::Order order(std::size_t stage, int place, std::int64_t most, std::int64_t launch,
                      int block);
  /// Takes the orders' sums, in the order in which they were given.
  void absorb(const engine::Order& order, const engine::Output& output);
  /// Takes every decision that is due.
  void decide(const Workbench& workbench);
  /// Whether a decision may ask for the paths' extents, which takes the device.
  [[nodiscard]] bool needs_extents() const;

 private:
  void add_stage(int slices);
  [[nodiscard]] std::int64_t goal_of(std::size_t stage) const;
  void decide_warmup(std::size_t number, const Workbench& workbench);
  void begin_sampling(std::size_t number, const Workbench& workbench);
  void decide_sampling(const Workbench& workbench);

  engine::Model model_;
  engine::Formulas formulas_;
  analysis::Tail tail_;
  State state_;
  std::vector<std::int64_t> ordered_;  ///< For each stage, the ticks that have been given out.
};

}  // namespace beadwork::sampler
