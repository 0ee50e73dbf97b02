// Tunnelling between starts that is too rare for bridges, yet changes the energy.
#pragma once

#include <optional>

#include "landscape/potential.hpp"

namespace beadwork::landscape {

/// Bridges get through a barrier by themselves up to this action of a kink.
inline constexpr double easy_kink_action = 3.5;

/// The start to which such tunnelling from the first matters most, moved to the same centre of
/// mass along the free axes. Empty if there is none. `landscape` gives only those axes and scales.
std::optional<Configuration> find_crossing(const Potential& potential,
                                           const std::vector<Configuration>& starts,
                                           const Landscape& landscape);

/// The particle that makes most of the way between two configurations, if one does.
std::optional<std::size_t> carrier(const config::System& system, const Configuration& from,
                                   const Configuration& to);

}  // namespace beadwork::landscape
