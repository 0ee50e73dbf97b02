// Ensembles of one shape on a device: their paths, and the launches that sweep them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "device/context.hpp"
#include "engine/layout.hpp"
#include "engine/profile.hpp"
#include "engine/steps.hpp"
#include "result/result.hpp"

namespace beadwork::engine {

/// One ensemble of a batch.
struct Ensemble {
  const Model* model = nullptr;
  const Formulas* formulas = nullptr;
  int place = 0;             ///< In the batch.
  int stage = 0, point = 0;  ///< With the seed, these name its random stream.
};

/// Sweeps for one ensemble.
struct Order {
  Ensemble ensemble;
  Steps steps;
  std::int64_t sweep = 0;  ///< The first, counted from the ensemble's start.
  std::int64_t tick = 0;   ///< The same, counted from the start of its phase.
  std::int64_t sweeps = 0;
  bool surveying = false;
  bool provisional = false;  ///< It takes one launch, and leaves the paths as they were.

  /// The output's bins have 1 << bin_shift ticks: the length that bins have after this order.
  [[nodiscard]] int bin_shift() const;
  [[nodiscard]] int bins() const;
};

/// How a flush is cut into launches. None of this changes a result.
struct LaunchPlan {
  std::int64_t sweeps_per_launch = 1;  ///< A multiple of the block of sweeps.
  int chunk_groups = 0;                ///< Work-groups in one NDRange; 0 for all.
  int queues = 1;
  friend bool operator==(const LaunchPlan&, const LaunchPlan&) = default;
};

/// The sums of one order, as whole numbers.
struct Output {
  std::span<const std::int64_t> faults, tallies,
      curves;  ///< Tallies are [bin][group][tally][limb].
};

struct Flush {
  std::vector<Order> orders;
  LaunchPlan plan;
  std::vector<Job> jobs;
  std::vector<std::int64_t> words;  ///< Once finished, all outputs.
  device::Interval interval;        ///< Once finished, when its kernels ran after those before.
  int slot = 0;
  std::vector<char> numbers;
  device::Events uploads, launches;
  device::Event download;

  [[nodiscard]] Output output(std::size_t order) const;
};

/// The work-groups of each ensemble that this process holds.
struct Share {
  int first = 0, count = 0;
};

/// The sets of walkers that have their own bins.
inline int bin_groups(int walkers) { return std::min(walkers, most_groups); }

/// The device memory that a batch needs for its paths.
std::int64_t path_bytes(const Layout& layout, const Share& share);

/// Throws InputError if the device lacks the memory or the precision for such a batch.
void require_room(const device::Info& device, const Model& model, const Layout& layout,
                  const Share& share);

/// At most two flushes can be under way, and they must be finished in order.
class Batch {
 public:
  /// Throws InputError if the ensembles do not fit the device.
  Batch(const device::Context& context, const Model& model, const Formulas& formulas,
        const Layout& layout, Share share, std::uint64_t seed, Profile& profile);
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch() { drain(); }

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Share& share() const { return share_; }
  /// Names the kernel and the load, for stored tuning results.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
  /// This process's walkers of each ensemble: the first, and how many.
  [[nodiscard]] std::pair<int, int> walkers() const;

  // These three wait for the device, and need it to be idle.
  void start(const Ensemble& ensemble);
  [[nodiscard]] result::Array read_paths(const Ensemble& ensemble);
  /// Takes this process's part of the paths of all walkers.
  void write_paths(const Ensemble& ensemble, const result::Array& paths);

  [[nodiscard]] Flush enqueue(std::vector<Order> orders, const LaunchPlan& plan);
  void finish(Flush& flush);
  void drain() const noexcept;

 private:
  /// A buffer that grows on demand.
  struct Room {
    device::Buffer buffer;
    std::size_t bytes = 0;
  };
  struct Slot {
    Room jobs, numbers, output;
  };

  const device::Buffer& reserve(Room& room, std::size_t bytes) const;
  [[nodiscard]] std::vector<char> in_precision(const std::vector<double>& numbers) const;
  void arrange(const Ensemble& ensemble, Arrangement arrangement, const device::Buffer& plain,
               int first_group, int groups);
  void transfer(const Ensemble& ensemble, Arrangement arrangement, char* host);
  void upload(Flush& flush);
  void launch(Flush& flush);
  device::Event read_sums(Flush& flush, const device::Events& after);

  device::Context context_;
  Layout layout_;
  Share share_;
  std::array<uint, 2> key_;
  bool doubles_;
  Profile& profile_;
  std::uint64_t fingerprint_ = 0;
  device::Kernel sample_, arrange_;
  std::array<device::Queue, 2> queues_;
  device::Queue transfers_;
  std::array<device::Buffer, 2> paths_;
  device::Buffer tables_;
  std::vector<uint> source_;  ///< For each place, the buffer that holds its paths.
  std::array<Slot, 2> slots_;
  int next_slot_ = 0;
  device::Events last_launches_;
  std::vector<int> last_division_;
  double last_end_ = 0;
};

}  // namespace beadwork::engine
