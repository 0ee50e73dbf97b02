// Numbers and users' text as people read them. Nothing here depends on the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "result/result.hpp"

namespace beadwork::report {

/// A mean and its error, both rounded at the error's second digit.
struct Rounded {
  std::string mean, error;
};
Rounded rounded(const result::Estimate& estimate);

/// `3.0103 ± 0.0010`. A mean without an error reads `3.0103 ± ?`.
std::string with_error(const result::Estimate& estimate);

std::string count_text(std::int64_t count);  ///< `10,000`
std::string bytes_text(std::int64_t bytes);  ///< `1.5 MiB`
std::string seconds_text(double seconds);    ///< `0.42 s`, `3 min 05 s`, `2 h 10 min`
std::string rate_text(double rate);          ///< `3.12e11`
std::string counted(std::int64_t count, std::string_view noun);  ///< `1 slice`, `1,024 walkers`

/// `energy (K)`, or the name alone without a unit.
std::string with_unit(const std::string& name, const std::string& unit);

/// The text with spaces for control characters, which a terminal would obey.
std::string printable(std::string_view text);

/// The number of characters in UTF-8 text.
std::size_t text_width(std::string_view text);

}  // namespace beadwork::report
