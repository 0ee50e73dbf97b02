#pragma once

#include <array>
#include <string_view>

namespace beadwork::store {

/// How a file spells each result::Status, in the order of its enumerators.
inline constexpr std::array<std::string_view, 3> status_words{"done", "unreliable", "interrupted"};

}  // namespace beadwork::store
