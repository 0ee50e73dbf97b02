// Pools independent runs from their stored bins. It needs no device.
#pragma once

#include <filesystem>
#include <vector>

#include "result/result.hpp"

namespace beadwork::services {

/// Scans are pooled point by point. Throws InputError for different physics, and for a random
/// stream that appears twice.
result::Study merge(const std::vector<std::filesystem::path>& files);

}  // namespace beadwork::services
