// Which stages of which simulations are on the device, and the ways of their paths there and back.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "ranks/world.hpp"
#include "services/families.hpp"
#include "tuner/tuner.hpp"

namespace beadwork::services {

/// The stages of one family that have one number of slices.
struct Lane {
  Lane(const device::Context& context, const Member& member, const engine::Layout& layout,
       engine::Share share, engine::Profile& profile);

  engine::Batch batch;
  tuner::Tuner tuner;
  std::set<int> places;                 ///< Those that hold paths.
  std::optional<double> sweep_seconds;  ///< For one sweep of `timed_ensembles` ensembles.
  int timed_ensembles = 1;
  double seconds = 0;  ///< Spent on it so far.
};

/// The state of a stage on the device holds paths only while they are those on the device.
class Residents {
 public:
  Residents(device::Context context, ranks::World world, engine::Profile& profile)
      : context_(std::move(context)), world_(world), profile_(profile) {}

  [[nodiscard]] const device::Info& device() const { return context_.info(); }
  [[nodiscard]] const engine::Layout& layout(const Member& member, int slices) const;
  /// Null if no stage of that family and slices is on the device.
  [[nodiscard]] Lane* find(int family, int slices);
  [[nodiscard]] bool holds(const Member& member, std::size_t stage);
  /// Whether a stage can come without crowding out another family.
  [[nodiscard]] bool has_room(const Member& member, int slices);

  /// Throws InputError if the device cannot hold a simulation's finest stage.
  void require_room(const Member& member) const;

  /// Whether a stage needs a kernel that this process has not compiled.
  [[nodiscard]] bool needs_compiler(const Member& member, int slices);
  /// Compiles it, unless `keep_waiting` says no, which it is asked often and on all ranks together.
  /// The device must be idle, and is of no more use if this returns false.
  bool compile(const Member& member, int slices, const std::function<bool()>& keep_waiting);

  /// Puts a stage's paths on the device, stored or new, unless they are there.
  Lane& admit(Member& member, std::size_t stage);
  /// Copies the paths of a simulation's stages on the device to its state on the leading rank.
  void fetch_paths(Member& member);
  /// Forgets the copies that `fetch_paths` made.
  void drop_paths(Member& member);
  /// Frees the places of stages that are done with, or of all. Nothing of theirs may be under way.
  void evict(Member& member, bool all);

  [[nodiscard]] sampler::Workbench workbench(Member& member);

 private:
  [[nodiscard]] std::string source_of(const Member& member, int slices) const;

  device::Context context_;
  ranks::World world_;
  engine::Profile& profile_;
  std::map<std::pair<int, int>, std::unique_ptr<Lane>> lanes_;
  mutable std::map<std::pair<int, int>, engine::Layout> layouts_;
  std::set<std::string> compiled_;
};

}  // namespace beadwork::services
