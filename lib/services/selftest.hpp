// Checks exact answers on a device, through each of the kernels' paths.
#pragma once

#include <string>
#include <vector>

#include "result/result.hpp"
#include "services/run.hpp"

namespace beadwork::services {

struct Check {
  std::string name;
  result::Estimate energy;
  double exact = 0;
  std::string failure;  ///< Empty if it passed.
};

/// Each answer must lie within this many errors: one in 150,000 right ones does not.
inline constexpr double allowed_errors = 4.5;

/// What is wrong with a result, given exact values for some of its observables; empty if nothing.
std::string compare_with_exact(const result::Point& point,
                               const std::map<std::string, double>& exact);

std::vector<Check> selftest(const std::string& device, const OnPhase& on_progress);

}  // namespace beadwork::services
