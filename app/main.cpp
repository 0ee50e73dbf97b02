// Picks the command, and turns what it throws into a message and an exit code.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "embedded/version.hpp"
#include "output.hpp"
#include "ranks/world.hpp"
#include "report/table.hpp"
#include "signals.hpp"

namespace beadwork::app {
namespace {

std::string overview() {
  report::Table table{.alignment = "ll"};
  for (const Command& command : commands()) {
    table.rows.push_back({command.name + " " + join(command.operands, " "), command.summary});
  }
  return fmt::format(
      "Beadwork: path-integral Monte Carlo on GPUs and CPUs.\n\n"
      "Usage: beadwork COMMAND [OPTIONS]\n\nCommands:\n{}\n"
      "beadwork COMMAND --help lists a command's options; beadwork --version prints the version.\n"
      "Exit codes: 0 done; 1 device or file failure; 2 bad input; 3 result not to be trusted;\n"
      "75 stopped by a signal, and resumable.\n",
      report::to_text(table));
}

const Command& find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  const std::string remedy = name.ends_with(".ini") ? "to simulate it, type beadwork run " + name
                                                    : "the first word is one of " + join(names);
  throw InputError(
      fmt::format("unknown command {}; {}", in_quotes(name), did_you_mean(name, names, remedy)));
}

int dispatch(std::vector<std::string> words, bool json) {
  if (!words.empty() && words.front() == "--json") {
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  if (words.empty() || words.front() == "--json") {
    print_note(overview());
    throw InputError("name a command");
  }
  const std::string name = words.front();
  words.erase(words.begin());
  if (name == "--version" || name == "version") {
    json ? print_json({{"version", version}}) : print(fmt::format("beadwork {}\n", version));
  } else if (name == "--help" || name == "-h" || name == "help") {
    const bool general = words.empty() || words.front().starts_with('-');
    print(general ? overview() : help_text(find_command(words.front())));
  } else {
    const Command& command = find_command(name);
    const Arguments arguments = parse_arguments(command, words);
    if (!arguments.has("help")) return command.run(arguments);
    print(help_text(command));
  }
  return exit_done;
}

int guarded_dispatch(const std::vector<std::string>& words) {
  const auto end_of_options = std::find(words.begin(), words.end(), "--");
  const bool json = std::find(words.begin(), end_of_options, "--json") != end_of_options;
  try {
    const int code = dispatch(words, json);
    print("");  // Flushes, and notices a failure.
    return code;
  } catch (const std::exception& error) {
    const auto [code, message] = failure_of(error);
    // Every rank of a job has the same words, so the first speaks for all.
    if (code == exit_bad_input && ranks::launched_as_follower()) return exit_done;
    print_failure(message, code, json);
    return code;
  }
}

}  // namespace
}  // namespace beadwork::app

int main(int count, char** words) {
  beadwork::app::hold_write_signals();
  return beadwork::app::guarded_dispatch({words + std::min(count, 1), words + count});
}
