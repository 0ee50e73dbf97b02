// What the terminal shows at the end of a command. The HTML page shows the same tables.
#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"
#include "result/result.hpp"
#include "result/timings.hpp"

namespace beadwork::report {

/// A run or a scan, with its warnings, and its profile if it has one.
std::string summary(const result::Study& study);
std::string summary(const result::Point& point);

/// A table and bar chart for each setting.
std::string summary(const result::Timings& timings);

Table observables_table(const std::vector<result::Observable>& observables);
Table scan_table(const result::Study& study);
Table profile_table(const std::vector<result::Timing>& profile);
Table timings_table(const result::SettingSweep& sweep, std::int64_t cache_bytes);

/// A line each on the ensemble, the path and the speed.
std::vector<std::string> run_facts(const result::Point& point);

/// The device, and the size of its cache where that is known.
std::string device_text(const result::Timings& timings);

/// Names the chunks that were rounded up to whole work-groups; empty if none was.
std::string rounding_note(const result::Timings& timings);

/// Which value is best, by how much, and whether that is more than noise.
std::string verdict(const result::SettingSweep& sweep);

}  // namespace beadwork::report
