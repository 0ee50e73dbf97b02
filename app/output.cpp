#include "output.hpp"

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

#include "base/errors.hpp"
#include "report/outcome.hpp"
#include "report/summary.hpp"

namespace beadwork::app {
namespace {

/// What has happened to standard output; there is one for the process.
struct {
  bool used = false;
  bool reader_gone = false;
} standard_output;

template <class Result>
void print_either(const Arguments& arguments, const Result& result,
                  const std::filesystem::path& file) {
  if (!arguments.json) return print(report::summary(result));
  report::Json document = report::document(result);
  if (!file.empty()) document["file"] = file.string();
  print_json(document);
}

}  // namespace

int exit_code(const result::Study& study) {
  const result::Status status = report::overall_status(study);
  if (status == result::Status::done) return exit_done;
  return status == result::Status::unreliable ? exit_unreliable : exit_interrupted;
}

void print(std::string_view text) {
  standard_output.used = true;
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    const int error = errno;
    standard_output.reader_gone = error == EPIPE;
    throw SystemError("cannot write to standard output: " + std::generic_category().message(error));
  }
}

void print_json(const report::Json& document) { print(report::json_text(document)); }

void print_result(const Arguments& arguments, const result::Study& study,
                  const std::filesystem::path& file) {
  print_either(arguments, study, file);
}

void print_result(const Arguments& arguments, const result::Timings& timings,
                  const std::filesystem::path& file) {
  print_either(arguments, timings, file);
}

std::pair<int, std::string> failure_of(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    return {exit_failure, "out of memory; use fewer walkers or slices"};
  }
  return {dynamic_cast<const InputError*>(&error) != nullptr ? exit_bad_input : exit_failure,
          error.what()};
}

void print_note(const std::string& text) { std::fputs((text + '\n').c_str(), stderr); }

void print_failure(const std::string& message, int code, bool json) {
  if (standard_output.reader_gone) return;  // As in `beadwork export run.h5 | head`.
  print_note("beadwork: " + message);
  if (!json || standard_output.used) return;
  const report::Json document{{"status", "error"}, {"error", message}, {"exit_code", code}};
  std::fputs(report::json_text(document).c_str(), stdout);
  std::fflush(stdout);
}

void print_written(const Arguments& arguments, const std::filesystem::path& file) {
  print_note("Wrote " + file.string());
  if (arguments.json) print_json({{"file", file.string()}});
}

}  // namespace beadwork::app
