#include "services/checkpoints.hpp"

#include <algorithm>
#include <utility>

#include "store/store.hpp"

namespace beadwork::services {

Checkpoints::Checkpoints(std::optional<std::filesystem::path> file, std::optional<double> interval,
                         double bytes, engine::Profile& profile)
    : file_(std::move(file)), interval_(interval), profile_(profile), cost_(0.02 + bytes / 3e8) {}

void Checkpoints::wait() {
  if (!saving_.valid()) return;
  const engine::Profile::Activity waiting(profile_, "file");
  cost_ = pause_ + saving_.get();
}

bool Checkpoints::due() {
  if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return false;
  wait();
  // A long run loses little by longer intervals, and spares a shared file system.
  const double now = profile_.seconds();
  return file_ &&
         now - last_ >= interval_.value_or(std::max(80 * cost_, std::clamp(now / 10, 2.0, 300.0)));
}

void Checkpoints::save_in_background(result::Study study, double paused) {
  wait();
  last_ = profile_.seconds();
  pause_ = last_ - paused;
  if (!file_) return;
  saving_ = std::async(std::launch::async, [file = *file_, study = std::move(study)]() mutable {
    const engine::Profile stopwatch;
    store::save(file, std::exchange(study, {}));
    return stopwatch.seconds();
  });
}

void Checkpoints::save(const result::Study& study) {
  wait();
  const engine::Profile::Activity saving(profile_, "file");
  if (file_) store::save(*file_, study);
}

}  // namespace beadwork::services
