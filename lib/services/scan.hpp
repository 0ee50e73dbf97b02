// The points of a scan.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "services/run.hpp"

namespace beadwork::services {

inline constexpr std::size_t most_points = 4096;

/// The size of the unit with this name, if there is one.
using UnitSizes = std::function<std::optional<double>(const std::string& name)>;

/// The values in `1,2,4`, in `1:3:0.5` (by steps), in `1:64:x2` (by factors) or in a mix of them.
/// `where` starts an InputError's text.
std::vector<double> parse_values(const std::string& text, const std::string& where,
                                 const UnitSizes& units = {});

/// Every combination of the values in `varied`, each `section.key=values`; the last varies fastest.
Series scan_series(const config::Source& source, const std::vector<std::string>& varied);

}  // namespace beadwork::services
