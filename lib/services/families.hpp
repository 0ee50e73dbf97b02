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

/// The processes of a job either divide the walkers of each system, or take whole systems.
struct Division {
  int of_walkers = 1, of_systems = 1;
};

/// One member for each task, in order. A task without a seed of its own takes `seed`.
std::vector<Member> form_families(std::vector<Task> tasks, const device::Info& device,
                                  Division division, std::uint64_t seed);

/// Notes in the state that it is swept on this device, with any launch setting that changes bits.
void record_device(sampler::Simulation& simulation, const device::Info& device);

}  // namespace beadwork::services
