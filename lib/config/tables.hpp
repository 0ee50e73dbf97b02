// The tables of a config as functions for its formulas.
#pragma once

#include <map>
#include <string>

#include "config/reader.hpp"

namespace beadwork::config {

/// Named potentials and tables.
struct Functions {
  std::map<std::string, formula::Callable> general;   ///< Tables continue along their tangents.
  std::map<std::string, formula::Callable> of_pairs;  ///< Tables are zero past their last row.
};

/// Throws InputError. The functions note their use in `reader`, which must outlive them.
Functions read_functions(Reader& reader);

}  // namespace beadwork::config
