// The structures that the kernels read, as the host sees them.
#pragma once

#include <cstdint>

namespace beadwork::engine {

using uint = std::uint32_t;
using scalar = double;  ///< Rounded to the kernel's precision on the way to the device.

#include "../../kernels/interface.h"

}  // namespace beadwork::engine
