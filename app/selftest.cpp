#include "services/selftest.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "report/format.hpp"
#include "report/progress.hpp"
#include "report/table.hpp"

namespace beadwork::app {

int selftest_command(const Arguments& arguments) {
  report::Progress progress;
  const auto checks = services::selftest(
      arguments.value("device").value_or(""),
      [&](const std::string& phase, double fraction) { progress.update(phase, fraction); });
  progress.finish();
  report::Table table{"lell", {"check", "energy", "exact", "result"}, {}};
  report::Json list = report::Json::array();
  int failed = 0;
  for (const services::Check& check : checks) {
    const bool numeric = !std::isnan(check.exact);
    failed += check.failure.empty() ? 0 : 1;
    table.rows.push_back({check.name, numeric ? report::with_error(check.energy) : "",
                          numeric ? fmt::format("{:.7g}", check.exact) : "",
                          check.failure.empty() ? "passed" : "FAILED: " + check.failure});
    list.push_back({{"name", check.name},
                    {"passed", check.failure.empty()},
                    {"failure", check.failure},
                    {"mean", check.energy.mean},
                    {"error", check.energy.error},
                    {"exact", check.exact}});
  }
  if (arguments.json) {
    print_json({{"status", failed == 0 ? "done" : "unreliable"}, {"checks", list}});
  } else {
    print(report::to_text(table) +
          (failed == 0 ? "All checks passed.\n"
                       : fmt::format("{} failed: do not trust results from this device.\n",
                                     report::counted(failed, "check"))));
  }
  return failed == 0 ? exit_done : exit_unreliable;
}

}  // namespace beadwork::app
