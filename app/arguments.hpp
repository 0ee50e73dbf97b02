// What a command accepts, and what the user gave it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/destination.hpp"

namespace beadwork::app {

struct Option {
  std::string name;   ///< `force`, or `output,o` with a short form.
  std::string value;  ///< What the help calls its value, such as `FILE`; empty for a flag.
  std::string help;
  bool repeatable = false;
};

struct Arguments {
  std::vector<std::string> operands;
  std::vector<std::string> overrides;  ///< Each `section.key=value`, in the order given.
  std::map<std::string, std::vector<std::string>> options;  ///< By long name.
  bool json = false;

  [[nodiscard]] bool has(const std::string& name) const { return options.contains(name); }
  [[nodiscard]] std::optional<std::string> value(const std::string& name) const;
  [[nodiscard]] std::optional<std::filesystem::path> path(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> values(const std::string& name) const;
};

struct Command {
  std::string name;
  /// One word for each operand, as in the help. A closing `...` admits any more.
  std::vector<std::string> operands;
  std::string summary;
  std::vector<Option> options;  ///< Besides --json and --help, which every command has.
  bool takes_overrides = false;
  int (*run)(const Arguments&) = nullptr;  ///< Returns the exit code.
};

/// Reads the words after the command's name. Throws InputError.
Arguments parse_arguments(const Command& command, const std::vector<std::string>& words);

/// What --force and --resume ask for. Throws InputError if both are given.
store::Destination::Mode output_mode(const Arguments& arguments);

std::string help_text(const Command& command);

}  // namespace beadwork::app
