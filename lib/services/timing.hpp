// One ensemble on the device, to be timed and not measured.
#pragma once

#include <optional>

#include "services/residents.hpp"

namespace beadwork::services {

class TimedEnsemble {
 public:
  /// Compiles, starts the paths, and adapts the steps in a short warm-up.
  TimedEnsemble(const device::Context& context, const config::Config& config,
                engine::Profile& profile);

  [[nodiscard]] const engine::Model& model() const { return model_; }
  [[nodiscard]] const engine::Layout& layout() const { return batch_->layout(); }
  /// The launches that a run would use for a flush of about this long.
  [[nodiscard]] tuner::Stride stride(double seconds) const;

  /// The chunk and the queues with which a run would start.
  [[nodiscard]] engine::LaunchPlan usual_plan(const device::Info& device,
                                              const tuner::Stride& stride) const;

  /// Bead updates a second over two flushes, with the host's part, as deep into a long run.
  double rate(const engine::LaunchPlan& plan, int launches);

 private:
  engine::Flush enqueue(const engine::LaunchPlan& plan, std::int64_t tick, std::int64_t sweeps);

  engine::Model model_;
  engine::Formulas formulas_;
  std::optional<engine::Batch> batch_;
  sampler::Stage stage_;
  std::int64_t sweep_ = 0;
  double sweep_seconds_ = 0;
};

}  // namespace beadwork::services
