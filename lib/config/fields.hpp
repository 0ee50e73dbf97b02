// Splits a line of a table or XYZ file into its fields.
#pragma once

#include <string>
#include <vector>

#include "config/lines.hpp"

namespace beadwork::config {

/// The fields of the current line, between spaces, tabs, commas or semicolons, without quotes.
/// None for a blank line or a comment. A missing value in the middle is an empty field.
std::vector<std::string> fields_of(const Lines& lines);

/// Whether a field was meant as a number, be it `nan` or `1,5`.
bool looks_numeric(const std::string& field);

/// Whether a field is digits alone.
bool is_whole_number(const std::string& field);

/// The field as a finite number. Throws InputError.
double field_value(const std::string& field, const Lines& lines);

}  // namespace beadwork::config
