// The processes of one MPI job. Without MPI, or outside a launcher, there is one.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace beadwork::ranks {

/// Whether a launcher started this process as any rank but the first. It needs no Job.
bool launched_as_follower();

/// Starts MPI if a launcher started this process, and ends it again.
class Job {
 public:
  Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();
};

struct Message {
  int from = 0;
  std::string bytes;
};

/// A default one is this process alone. All ranks must make the same calls of those that combine.
class World {
 public:
  World() = default;
  /// Every process of the job, while a Job lives.
  static World everyone();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool leads() const { return rank_ == 0; }

  /// This rank's part of `count` things: the first, and how many.
  [[nodiscard]] std::pair<int, int> share(int count) const;

  void sum(std::span<std::int64_t> values) const;
  void maximum(std::span<double> values) const;
  /// The leader's bytes.
  [[nodiscard]] std::string broadcast(std::string bytes) const;
  /// On the leader, `whole` receives every rank's `part` in turn, starting with its own.
  void gather(std::span<const std::byte> part, std::span<std::byte> whole) const;

  /// Runs `step` on every rank. If it throws on any, all throw the first such rank's error.
  void together(const std::function<void()>& step) const;
  /// Whether the error being handled came from `together`, so that no rank waits for this one.
  [[nodiscard]] bool failed_together() const;
  /// Ends every process at once.
  void abort(int code) const;

  void send(int to, std::string_view bytes) const;
  /// The next message from any rank; without `wait`, only if one has come.
  [[nodiscard]] std::optional<Message> receive(bool wait) const;

 private:
  int rank_ = 0, size_ = 1;
};

}  // namespace beadwork::ranks
