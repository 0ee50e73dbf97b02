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

std::vector<std::string_view> embedded_paths(std::string_view prefix) {
  std::vector<std::string_view> paths;
  for (const EmbeddedFile& file : std::span(&embedded_table[0], embedded_count)) {
    if (file.path.starts_with(prefix)) paths.push_back(file.path);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace beadwork
