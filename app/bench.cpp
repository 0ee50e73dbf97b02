#include "services/bench.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "report/format.hpp"
#include "report/progress.hpp"
#include "report/table.hpp"

namespace beadwork::app {

int bench_command(const Arguments& arguments) {
  report::Progress progress;
  const services::Bench bench = services::bench(
      arguments.value("device").value_or(""),
      [&](const std::string& phase, double fraction) { progress.update(phase, fraction); });
  progress.finish();
  const engine::Limits& limits = bench.limits;
  const auto percent = [](double share) { return fmt::format("{:.1f}%", 100 * share); };
  report::Table table{
      "lrrrrr",
      {"workload", "walkers", "bead updates/s", "of Philox", "of bandwidth", "in launches"},
      {}};
  report::Json rows = report::Json::array();
  for (const services::BenchRow& row : bench.rows) {
    table.rows.push_back({row.workload, report::count_text(row.walkers),
                          report::rate_text(row.bead_updates_per_second), percent(row.philox_share),
                          percent(row.memory_share), percent(row.launch_share)});
    rows.push_back({{"workload", row.workload},
                    {"walkers", row.walkers},
                    {"bead_updates_per_second", row.bead_updates_per_second},
                    {"philox_share", row.philox_share},
                    {"memory_share", row.memory_share},
                    {"launch_share", row.launch_share}});
  }
  if (arguments.json) {
    print_json({{"device", bench.device},
                {"limits",
                 {{"philox_blocks_per_second", limits.philox_blocks_per_second},
                  {"bytes_per_second", limits.bytes_per_second},
                  {"launch_seconds", limits.launch_seconds}}},
                {"workloads", rows}});
  } else {
    print(fmt::format(
        "{}\nLimits: {} Philox blocks/s, {:.0f} GB/s of memory, {:.1f} µs a launch\n\n{}",
        bench.device, report::rate_text(limits.philox_blocks_per_second),
        limits.bytes_per_second / 1e9, limits.launch_seconds * 1e6, report::to_text(table)));
  }
  return exit_done;
}

}  // namespace beadwork::app
