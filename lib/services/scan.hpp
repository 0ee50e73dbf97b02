// The points of a scan.
#pragma once

#include <string>
#include <vector>

#include "services/run.hpp"

namespace beadwork::services {

inline constexpr std::size_t most_points = 4096;

/// The values in `1,2,4`, in `1:3:0.5` (by steps), in `1:64:x2` (by factors) or in a mix of them.
/// `where` starts an InputError's text.
std::vector<double> parse_values(const std::string& text, const std::string& where);

/// Every combination of the values in `varied`, each `section.key=values`; the last varies fastest.
Series scan_series(const config::Source& source, const std::vector<std::string>& varied);

}  // namespace beadwork::services
