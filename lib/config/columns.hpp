// A table's file of numbers in columns. Everything here throws InputError.
#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"

namespace beadwork::config {

/// A table's setting: `FILE`, or `FILE columns 2 3`.
struct TableSource {
  std::string file;
  std::size_t x_column = 0, y_column = 1;  ///< From zero.
  bool names_columns = false;              ///< If not, the file must have exactly two.
};

TableSource table_source(const Setting& setting);

struct TablePoints {
  std::vector<double> x, y;  ///< `x` rises strictly.
};

TablePoints read_table(const Attachment& file, const TableSource& source = {});

}  // namespace beadwork::config
