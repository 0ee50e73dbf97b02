#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "derived_file.hpp"
#include "output.hpp"
#include "report/csv.hpp"
#include "report/format.hpp"
#include "report/outcome.hpp"
#include "report/xyz.hpp"
#include "store/store.hpp"

namespace beadwork::app {
namespace {

using SheetMaker = report::Sheet (*)(const result::Study&);

SheetMaker find_sheet(const std::string& part) {
  static const std::map<std::string, SheetMaker> makers{
      {"summary", report::summary_sheet}, {"trajectory", report::trajectory_sheet},
      {"warmup", report::warmup_sheet},   {"curves", report::curves_sheet},
      {"stages", report::stages_sheet},   {"blocking", report::blocking_sheet}};
  std::vector<std::string> names;
  for (const auto& [name, maker] : makers) {
    if (name == part) return maker;
    names.push_back(name);
  }
  names.emplace_back("xyz");
  throw InputError(fmt::format("--what: unknown part {}; {}", in_quotes(part),
                               did_you_mean(part, names, "choose one of " + join(names))));
}

/// Exported numbers travel without their summary, so its doubts are repeated here.
result::Study load_and_warn(const std::filesystem::path& file) {
  result::Study study = store::load(file, false);
  const result::Status status = report::overall_status(study);
  if (status != result::Status::done) {
    print_note(fmt::format("Warning: {} is {}.", file.string(), result::status_name(status)));
  }
  for (const std::string& warning : report::all_warnings(study)) {
    print_note("Warning: " + report::printable(warning));
  }
  return study;
}

void export_sheet(const Arguments& arguments, const report::Sheet& sheet) {
  if (arguments.has("output")) return write_derived_file(arguments, ".csv", report::to_csv(sheet));
  if (!arguments.json) return print(report::to_csv(sheet));
  report::Json rows = report::Json::array();
  for (const std::vector<report::Cell>& cells : sheet.rows) {
    report::Json& row = rows.emplace_back();
    for (const report::Cell& cell : cells) {
      std::visit([&row](const auto& value) { row.push_back(value); }, cell);
    }
  }
  print_json({{"columns", sheet.columns}, {"rows", rows}});
}

void export_paths(const Arguments& arguments, const std::filesystem::path& file) {
  const std::string text = report::to_xyz(load_and_warn(file));
  if (text.empty()) {
    throw InputError(file.string() +
                     " holds no paths; run with --measure.snapshots=1 to keep some");
  }
  if (arguments.has("output")) return write_derived_file(arguments, ".xyz", text);
  arguments.json ? print_json({{"xyz", text}}) : print(text);
}

}  // namespace

int export_command(const Arguments& arguments) {
  const std::filesystem::path file = arguments.operands.front();
  const std::string part = arguments.value("what").value_or("summary");
  if (part == "xyz") {
    export_paths(arguments, file);
  } else if (part == "summary" && store::content(file) == store::Content::timings) {
    export_sheet(arguments, report::timings_sheet(store::load_timings(file)));
  } else {
    const SheetMaker make = find_sheet(part);
    const report::Sheet sheet = make(load_and_warn(file));
    if (sheet.rows.empty())
      print_note(fmt::format("Warning: {} holds no {}.", file.string(), part));
    export_sheet(arguments, sheet);
  }
  return exit_done;
}

}  // namespace beadwork::app
