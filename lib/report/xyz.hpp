// Snapshots as extended XYZ, which VMD, OVITO and ASE read.
#pragma once

#include <string>

#include "result/result.hpp"

namespace beadwork::report {

/// A frame for each walker kept, with every bead as an atom. Empty if there are no snapshots.
std::string to_xyz(const result::Study& study);

}  // namespace beadwork::report
