// Rows of text in aligned columns.
#pragma once

#include <string>
#include <vector>

namespace beadwork::report {

struct Table {
  /// One letter for each column: `l` left, `r` right, `e` on the `±` of an estimate.
  std::string alignment;
  std::vector<std::string> header;  ///< May be empty.
  std::vector<std::vector<std::string>> rows;
};

/// Those that are not empty in every row; the others are not shown.
std::vector<std::size_t> used_columns(const Table& table);

/// One line a row.
std::string to_text(const Table& table, const std::string& indent = "  ");

}  // namespace beadwork::report
