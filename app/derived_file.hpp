// The output of export and report: a text file made from a result.
#pragma once

#include <string>
#include <string_view>

#include "arguments.hpp"

namespace beadwork::app {

/// Writes to --output, or else to a free name after the first operand, and says so. Replaces a
/// file only with --force, and never the result itself.
void write_derived_file(const Arguments& arguments, const std::string& extension,
                        std::string_view text);

}  // namespace beadwork::app
