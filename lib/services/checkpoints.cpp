#include "services/checkpoints.hpp"

#include <algorithm>
#include <utility>

#include "store/store.hpp"

namespace beadwork::services {

Checkpoints::Checkpoints(std::optional<std::filesystem::path> file, std::optional<double> interval,
                         engine::Profile& profile)
    : file_(std::move(file)), interval_(interval), profile_(profile) {}

double Checkpoints::cost(double bytes) const {
  constexpr double assumed_bytes_per_second = 2e8;
  return pause_ + writing_ + std::max(0.0, bytes - written_) / assumed_bytes_per_second;
}

double Checkpoints::reserve(double bytes) const {
  return (saving_.valid() ? 2.5 : 1.5) * cost(bytes);
}

void Checkpoints::wait() {
  if (!saving_.valid()) return;
  const engine::Profile::Activity waiting(profile_, "file");
  writing_ = saving_.get();
}

bool Checkpoints::due(double bytes) {
  if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return false;
  wait();
  // A long run loses little by longer intervals, and spares a shared file system.
  const double now = profile_.seconds();
  const double usual = std::max(80 * cost(bytes), std::clamp(now / 10, 2.0, 300.0));
  return file_ && now - started_ >= interval_.value_or(usual);
}

void Checkpoints::skip(double bytes, double paused) {
  started_ = profile_.seconds();
  pause_ = started_ - paused;
  written_ = bytes;
}

void Checkpoints::save_in_background(result::Study study, double bytes, double paused) {
  wait();
  skip(bytes, paused);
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
