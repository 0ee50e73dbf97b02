// Starting positions from an XYZ file. Everything here throws InputError.
#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"

namespace beadwork::config {

struct Site {
  std::string label;  ///< The element or species; may be empty.
  Vector position{};
  std::string origin;
};

/// The first frame of an XYZ file, which must hold `count` positions.
std::vector<Site> read_xyz(const Attachment& file, int dimensions, std::size_t count);

}  // namespace beadwork::config
