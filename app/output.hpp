// Standard output carries results, standard error everything else, and the exit code the outcome.
#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "arguments.hpp"
#include "report/json.hpp"
#include "result/result.hpp"
#include "result/timings.hpp"

namespace beadwork::app {

inline constexpr int exit_done = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_unreliable = 3;
inline constexpr int exit_interrupted = 75;  ///< EX_TEMPFAIL: try again.

int exit_code(const result::Study& study);

/// To standard output. Throws SystemError if that fails.
void print(std::string_view text);
void print_json(const report::Json& document);

/// The JSON document with --json, and otherwise the summary. The document names `file` if given.
void print_result(const Arguments& arguments, const result::Study& study,
                  const std::filesystem::path& file = {});
void print_result(const Arguments& arguments, const result::Timings& timings,
                  const std::filesystem::path& file = {});

/// Gives the exit code for what a command threw, and its message.
std::pair<int, std::string> failure_of(const std::exception& error);

/// One line to standard error.
void print_note(const std::string& text);

/// The message to standard error, and as a document if `json` and none has been printed yet.
void print_failure(const std::string& message, int code, bool json);

/// Says where a command put the file that it was asked for.
void print_written(const Arguments& arguments, const std::filesystem::path& file);

}  // namespace beadwork::app
