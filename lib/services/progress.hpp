// How far the simulations have come.
#pragma once

#include "services/families.hpp"
#include "services/run.hpp"

namespace beadwork::services {

struct Clocks {
  double wall = 0;     ///< Since the command started.
  double working = 0;  ///< The part of that after start-up, and outside the compiler.
};

/// For one invocation: the time left follows from the pace since it began.
class ProgressMeter {
 public:
  explicit ProgressMeter(const std::vector<Member>& members);
  [[nodiscard]] Progress read(Clocks clocks) const;

 private:
  const std::vector<Member>& members_;
  double first_fraction_;
};

}  // namespace beadwork::services
