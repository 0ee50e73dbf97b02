// Keeps the device busy with the sweeps that simulations ask for, and hands them the sums.
#pragma once

#include <deque>
#include <functional>

#include "services/residents.hpp"

namespace beadwork::services {

/// What every rank agrees on after a flush.
struct Situation {
  double seconds = 0;  ///< Since the command started.
  bool signalled = false;
  bool checkpoint_due = false;
  double reserve = 0;  ///< The time to leave for the last save.
};

struct Supervisor {
  /// This process's own view, asked after each flush and while compiling.
  std::function<Situation()> look;
  /// Called with the device idle and the paths fetched.
  std::function<void()> checkpoint;
};

class Driver {
 public:
  Driver(Residents& residents, ranks::World world, engine::Profile& profile, Supervisor supervisor)
      : residents_(residents),
        world_(world),
        profile_(profile),
        supervisor_(std::move(supervisor)) {}
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  /// Returns when all have stopped, with their paths in their states.
  void run(const std::vector<Member*>& members);

  /// When the last flush ended, in the profile's seconds.
  [[nodiscard]] double landed() const { return landed_; }
  [[nodiscard]] bool compiling() const { return compiling_; }
  /// The time that finished compilations took.
  [[nodiscard]] double compile_seconds() const { return compile_seconds_; }
  /// How the last flush was launched: its chunk in walkers, its launches and its queues.
  [[nodiscard]] const std::array<int, 3>& launch_settings() const { return launch_settings_; }

 private:
  struct Flight {
    Lane* lane = nullptr;
    std::vector<Member*> members;
    engine::Flush flush;
    double issued = 0, expected_seconds = 0;
  };

  [[nodiscard]] double seconds_left(const Member& member) const;
  [[nodiscard]] bool is_flying(const Member* member) const;
  bool prepare(const Member& member, int slices);
  bool issue();
  void issue_for(int family, int slices);
  /// Hands the sums to their simulations, and lets those decide.
  void absorb(const Flight& flight, double seconds);
  void land();
  void agree(double flush_seconds, Flight* flight);
  void retire();
  void checkpoint();

  Residents& residents_;
  ranks::World world_;
  engine::Profile& profile_;
  Supervisor supervisor_;
  std::vector<Member*> running_;
  std::deque<Flight> flights_;
  Situation situation_;
  double landed_ = 0, compile_seconds_ = 0;
  bool landed_sampling_ = false, compiling_ = false;
  std::array<int, 3> launch_settings_{};
};

}  // namespace beadwork::services
