#include "embedded/embedded.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string>

#include "embedded/table.hpp"

namespace beadwork {

std::string_view embedded_file(std::string_view path) {
  for (const EmbeddedFile& file : std::span(&embedded_table[0], embedded_count)) {
    if (file.path == path) return file.text;
  }
  throw std::out_of_range("the program holds no file named " + std::string(path));
}

bool is_embedded(std::string_view path) {
  return std::ranges::count(std::span(&embedded_table[0], embedded_count), path,
                            &EmbeddedFile::path) > 0;
}

}  // namespace beadwork
