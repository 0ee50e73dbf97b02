// Results as rows and columns, for spreadsheets and scripts.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "result/result.hpp"
#include "result/timings.hpp"

namespace beadwork::report {

using Cell = std::variant<std::string, double, std::int64_t>;

struct Sheet {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

// In a scan, each row of these starts with the values of its point.

/// A row for each observable of a run, or for each point of a scan.
Sheet summary_sheet(const result::Study& study);
/// A row for each recorded sweep, and a column for each observable.
Sheet trajectory_sheet(const result::Study& study);
Sheet warmup_sheet(const result::Study& study);
/// A row for each point of each curve.
Sheet curves_sheet(const result::Study& study);
Sheet stages_sheet(const result::Study& study);
Sheet blocking_sheet(const result::Study& study);

Sheet timings_sheet(const result::Timings& timings);

/// Doubles read back exactly, and NaN is an empty field. Text that a spreadsheet would take for a
/// formula gets a leading apostrophe.
std::string to_csv(const Sheet& sheet);

}  // namespace beadwork::report
