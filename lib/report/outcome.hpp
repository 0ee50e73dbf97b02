// Facts about a study that every kind of report states.
#pragma once

#include <string>
#include <vector>

#include "result/result.hpp"

namespace beadwork::report {

/// Interrupted if any point is, else unreliable if any point is.
result::Status overall_status(const result::Study& study);

/// Such as `Done: reached the error asked for.`
std::string outcome_text(const result::Point& point);

/// Such as `8 points: 7 done, 1 unreliable.`
std::string outcome_text(const result::Study& scan);

/// Such as `system.beta = 2, parameters.g = -1`; empty outside a scan.
std::string values_text(const std::vector<std::pair<std::string, double>>& values);

/// Null if the point has none of that name.
const result::Observable* find_observable(const result::Point& point, const std::string& name);

struct Quantity {
  std::string name, unit;
};

/// The observables of any of the points, in the order in which they first appear.
std::vector<Quantity> quantities(const result::Study& study);

/// The keys that a scan varied.
std::vector<std::string> varied_keys(const result::Study& study);

/// Each distinct warning once; in a scan, after the points that it concerns.
std::vector<std::string> all_warnings(const result::Study& study);

}  // namespace beadwork::report
