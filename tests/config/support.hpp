// Configs from text, with no files on disk.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "base/errors.hpp"
#include "config/read.hpp"

namespace beadwork::config {

using Changes = std::vector<std::pair<std::string, std::string>>;

inline Config from_text(const std::string& text, const std::vector<Attachment>& files = {}) {
  Source source = parse(text, "a.ini");
  source.attachments = files;
  return resolve(source);
}

/// A config whose first two lines are `[system]` and `beta = 1`.
inline Config with(const std::string& rest, const std::vector<Attachment>& files = {}) {
  return from_text("[system]\nbeta = 1\n" + rest, files);
}

inline bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// Checks that the action is refused at `place`, with a cause and a remedy that hold `part`.
template <typename Action>
void check_refused(const Action& action, const std::string& place, const std::string& part) {
  std::string message = "accepted";
  try {
    action();
  } catch (const InputError& error) {
    message = error.what();
  }
  INFO("expected ", place, " and ", part, " in: ", message);
  CHECK(message.starts_with(place + ": "));
  CHECK(holds(message, part));
  CHECK(holds(message, "; "));
}

/// A formula's value with the config's parameters.
inline double value_at(const Config& config, const formula::Expr& value, formula::Values point) {
  point.insert(config.system.parameters.begin(), config.system.parameters.end());
  return formula::evaluate(value, point);
}

inline double pair_at(const Config& config, double r, std::size_t a = 0, std::size_t b = 0) {
  return value_at(config, config.system.pair.at(a).at(b), {{"r", r}});
}

}  // namespace beadwork::config
