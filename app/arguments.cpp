#include "arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "report/table.hpp"

namespace beadwork::app {
namespace {

namespace po = boost::program_options;

std::vector<Option> all_options(const Command& command) {
  std::vector<Option> options = command.options;
  options.push_back({"json", "", "print one JSON document"});
  options.push_back({"help,h", "", "print this help"});
  return options;
}

std::string long_name(const Option& option) { return option.name.substr(0, option.name.find(',')); }

std::string usage(const Command& command) {
  std::vector<std::string> words{"beadwork", command.name};
  words.insert(words.end(), command.operands.begin(), command.operands.end());
  return join(words, " ") + " [OPTIONS]";
}

/// Moves each `--section.key=value` and `--section.key value` to `overrides`; returns the rest.
std::vector<std::string> take_overrides(const std::vector<std::string>& words,
                                        std::vector<std::string>& overrides) {
  std::vector<std::string> rest;
  auto word = words.begin();
  for (; word != words.end() && *word != "--"; ++word) {
    const std::size_t equals = word->find('=');
    if (!word->starts_with("--") || word->find('.') >= equals) {
      rest.push_back(*word);
    } else if (equals != std::string::npos) {
      overrides.push_back(word->substr(2));
    } else if (word + 1 != words.end() && !word[1].starts_with("--")) {
      overrides.push_back(word->substr(2) + "=" + word[1]);
      ++word;
    } else {
      throw InputError(fmt::format("{0} needs a value; write {0}=VALUE", *word));
    }
  }
  rest.insert(rest.end(), word, words.end());
  return rest;
}

[[noreturn]] void refuse_option(const Command& command, const std::string& word) {
  std::vector<std::string> known;
  for (const Option& option : all_options(command)) known.push_back("--" + long_name(option));
  const std::string name = word.substr(0, word.find('='));
  std::string remedy = fmt::format("see beadwork {} --help", command.name);
  if (command.takes_overrides) remedy = "a config key is set as --section.key=value; " + remedy;
  throw InputError(fmt::format("{} has no option {}; {}", command.name, name,
                               did_you_mean(name, known, remedy)));
}

std::vector<po::option> split_options(const Command& command,
                                      const std::vector<std::string>& words) {
  po::options_description description;
  for (const Option& option : all_options(command)) {
    description.add_options()(option.name.c_str(), new po::untyped_value(option.value.empty()));
  }
  // A guessed prefix would change its meaning whenever an option is added.
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(words).options(description).style(style).run().options;
  } catch (const po::unknown_option& error) {
    refuse_option(command, error.get_option_name());
  } catch (const po::error& error) {
    throw InputError(fmt::format("{}; see beadwork {} --help", error.what(), command.name));
  }
}

void add_option(const Command& command, const po::option& given, Arguments& arguments) {
  const std::string& name = given.string_key;
  const auto repeatable = [&](const Option& option) {
    return option.repeatable && long_name(option) == name;
  };
  std::vector<std::string>& values = arguments.options[name];
  if (given.value.empty()) return;
  // Boost lets an option without its value swallow the next one.
  if (given.value.front().starts_with("--") && given.original_tokens.size() > 1) {
    throw InputError(fmt::format("--{} needs a value before {}", name, given.value.front()));
  }
  if (!values.empty() && std::none_of(command.options.begin(), command.options.end(), repeatable)) {
    throw InputError(fmt::format("--{} is given twice; keep one", name));
  }
  values.push_back(given.value.front());
}

void check_operands(const Command& command, const std::vector<std::string>& given) {
  const std::vector<std::string>& expected = command.operands;
  if (given.size() < expected.size() && expected[given.size()] != "...") {
    throw InputError(
        fmt::format("{} is missing; usage: {}", expected[given.size()], usage(command)));
  }
  if (given.size() > expected.size() && (expected.empty() || expected.back() != "...")) {
    throw InputError(fmt::format("{} is one argument too many; usage: {}",
                                 in_quotes(given[expected.size()]), usage(command)));
  }
}

}  // namespace

std::optional<std::string> Arguments::value(const std::string& name) const {
  const std::vector<std::string> all = values(name);
  if (all.empty()) return std::nullopt;
  return all.back();
}

std::optional<std::filesystem::path> Arguments::path(const std::string& name) const {
  return value(name);
}

std::vector<std::string> Arguments::values(const std::string& name) const {
  const auto found = options.find(name);
  return found == options.end() ? std::vector<std::string>() : found->second;
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments;
  const std::vector<std::string> rest = take_overrides(words, arguments.overrides);
  if (!arguments.overrides.empty() && !command.takes_overrides) {
    throw InputError(fmt::format("{} reads no config, so --{} has no meaning; leave it out",
                                 command.name, arguments.overrides.front()));
  }
  for (const po::option& given : split_options(command, rest)) {
    if (given.position_key >= 0) {
      arguments.operands.push_back(given.value.front());
    } else {
      add_option(command, given, arguments);
    }
  }
  arguments.json = arguments.has("json");
  if (!arguments.has("help")) check_operands(command, arguments.operands);
  return arguments;
}

store::Destination::Mode output_mode(const Arguments& arguments) {
  using Mode = store::Destination::Mode;
  if (arguments.has("resume") && arguments.has("force")) {
    throw InputError("--resume goes on from the file and --force replaces it; give one of them");
  }
  return arguments.has("resume")  ? Mode::resume
         : arguments.has("force") ? Mode::overwrite
                                  : Mode::create;
}

std::string help_text(const Command& command) {
  report::Table table{.alignment = "ll"};
  if (command.takes_overrides) {
    table.rows.push_back({"--section.key=VALUE", "override a key of the config"});
  }
  for (const Option& option : all_options(command)) {
    const std::size_t comma = option.name.find(',');
    const std::string brief =
        comma == std::string::npos ? "" : fmt::format("-{}, ", option.name.substr(comma + 1));
    table.rows.push_back(
        {fmt::format("{}--{} {}", brief, long_name(option), option.value), option.help});
  }
  return fmt::format("Usage: {}\n\n{}.\n\nOptions:\n{}", usage(command), command.summary,
                     report::to_text(table));
}

}  // namespace beadwork::app
