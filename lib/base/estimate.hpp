// What statistics produce, and results hold.
#pragma once

namespace beadwork {

/// A mean and its standard error. Either is NaN where the data cannot support it.
struct Estimate {
  double mean = 0, error = 0;
};

}  // namespace beadwork
