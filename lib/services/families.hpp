// New simulations, and which of them can share a kernel and its launches.
#pragma once

#include <memory>
#include <vector>

#include "device/devices.hpp"
#include "sampler/simulation.hpp"

namespace beadwork::services {

/// A system to run, and its state if it has one already.
struct Task {
  engine::Model model;
  std::optional<sampler::State> state;
};

struct Member {
  std::unique_ptr<sampler::Simulation> simulation;
  int family = 0;
  int place = 0, places = 1;  ///< In its family, and the family's size.
};

/// One member for each task, in order. A task without a seed of its own takes `seed`.
/// `ranks` processes divide the walkers of each.
std::vector<Member> form_families(std::vector<Task> tasks, const device::Info& device, int ranks,
                                  std::uint64_t seed);

}  // namespace beadwork::services
