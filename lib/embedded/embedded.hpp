// Kernels and data that the build copies into the program.
#pragma once

#include <string_view>

namespace beadwork {

/// The text of a file, by its path in the repository: `kernels/random.cl`, `data/cases.json`.
/// `Random123/philox.h` is that header joined with those it includes, ready for an OpenCL compiler.
/// Throws std::out_of_range for any other path.
std::string_view embedded_file(std::string_view path);

bool is_embedded(std::string_view path);

}  // namespace beadwork
