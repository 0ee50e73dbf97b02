// Values that are words or lists. Everything here throws InputError.
#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"

namespace beadwork::config {

bool is_word(const Setting* setting, const std::string& word);

/// The parts between commas, leaving alone those in parentheses.
std::vector<std::string> items_of(const Setting& setting);

/// The place in `words` of the setting's value, in any case and with `_` or a space for `-`.
/// The first word stands for a key that is not set.
std::size_t choice(const Setting* setting, const std::vector<std::string>& words);

/// False for a key that is not set.
bool flag(const Setting* setting);

/// Seconds from `90s`, `1h30m`, `12:00:00` or `2-12:00:00`. Empty if the value has no such form.
std::optional<double> duration(const Setting& setting);

}  // namespace beadwork::config
