// The table that scripts/cmake/write_embedded.cmake generates.
#pragma once

#include <cstddef>
#include <string_view>

namespace beadwork {

struct EmbeddedFile {
  std::string_view path, text;
};

extern const EmbeddedFile embedded_table[];
extern const std::size_t embedded_count;

}  // namespace beadwork
