// What a device can do at best.
#pragma once

#include <array>
#include <cstdint>

#include "device/context.hpp"

namespace beadwork::engine {

struct Limits {
  double philox_blocks_per_second = 0;
  double bytes_per_second = 0;  ///< Read plus written, in a copy too large for the cache.
  double launch_seconds = 0;    ///< For each of many small launches in a row.
};

Limits measure_limits(const device::Context& context);

/// Philox4x32-10 of counter 0 and key 0, computed on the device in `lanes` lanes.
std::array<std::uint32_t, 4> first_philox_block(const device::Context& context, int lanes);

}  // namespace beadwork::engine
