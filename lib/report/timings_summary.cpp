#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "report/format.hpp"
#include "report/summary.hpp"

namespace beadwork::report {
namespace {

/// Drawn to an eighth of a character, so that differences of 1% show.
std::string bar(double fraction) {
  constexpr int width = 20;
  constexpr std::array<const char*, 8> partial{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths = fraction > 0 ? std::lround(std::min(fraction, 1.0) * width * 8) : 0;
  std::string text;
  for (int block = 0; block < eighths / 8; ++block) text += "█";
  return text + partial.at(eighths % 8);
}

std::string working_set_text(std::int64_t bytes, std::int64_t cache_bytes) {
  if (bytes <= 0 || cache_bytes <= 0) return "";
  const double ratio = static_cast<double>(bytes) / static_cast<double>(cache_bytes);
  if (ratio < 0.001) return "<0.1%";
  return fmt::format("{:.{}f}%", 100 * ratio, ratio < 0.1 ? 1 : 0);
}

}  // namespace

Table timings_table(const result::SettingSweep& sweep, std::int64_t cache_bytes) {
  Table table{.alignment = "rrrerl",
              .header = {sweep.setting, "working set", "of cache", "bead updates/s", "gain", ""}};
  for (const result::Candidate& candidate : sweep.candidates) {
    const double rate = candidate.bead_updates_per_second;
    const double spread = candidate.spread / rate;
    const char* mark = candidate.tie ? "tie" : "";
    table.rows.push_back(
        {count_text(candidate.value),
         candidate.working_set_bytes > 0 ? bytes_text(candidate.working_set_bytes) : "",
         working_set_text(candidate.working_set_bytes, cache_bytes),
         rate_text(rate) + (std::isfinite(spread) ? fmt::format(" ± {:.1f}%", 100 * spread) : ""),
         candidate.value == sweep.reference ? "ref."
                                            : fmt::format("{:+.1f}%", 100 * candidate.gain),
         candidate.value == sweep.best ? "best" : mark});
  }
  return table;
}

std::string device_text(const result::Timings& timings) {
  if (timings.cache_bytes <= 0) return timings.device;
  return fmt::format("{}, {} of cache", timings.device, bytes_text(timings.cache_bytes));
}

std::string rounding_note(const result::Timings& timings) {
  const std::int64_t step = std::max<std::int64_t>(1, timings.group_walkers);
  std::vector<std::string> rounded;
  for (const result::SettingSweep& sweep : timings.sweeps) {
    for (const result::Candidate& candidate : sweep.candidates) {
      if (sweep.setting != "chunk" || candidate.value == sweep.reference) continue;
      const std::int64_t used =
          std::min(sweep.reference, (candidate.value + step - 1) / step * step);
      if (used != candidate.value)
        rounded.push_back(fmt::format("{} ran as {}", candidate.value, used));
    }
  }
  if (rounded.empty()) return "";
  return fmt::format("A chunk is whole work-groups of {}, and at most all walkers: {}.",
                     counted(step, "walker"), join(rounded));
}

std::string verdict(const result::SettingSweep& sweep) {
  const auto find = [&](std::int64_t value) {
    return std::find_if(sweep.candidates.begin(), sweep.candidates.end(),
                        [value](const auto& candidate) { return candidate.value == value; });
  };
  const std::string start = fmt::format("Best {}: {}", sweep.setting, count_text(sweep.best));
  const std::string reference =
      sweep.setting == "chunk" ? "one whole NDRange" : count_text(sweep.reference);
  if (sweep.best == sweep.reference) {
    return start + (sweep.setting == "chunk" ? ", one whole NDRange." : ".");
  }
  const auto best = find(sweep.best);
  const auto base = find(sweep.reference);
  if (best == sweep.candidates.end()) return start + '.';
  if (base != sweep.candidates.end() && base->tie) {
    return fmt::format("{}, a tie with {}: the difference is within the noise.", start, reference);
  }
  return fmt::format("{}, {:.1f}% {} than {}.", start, 100 * std::abs(best->gain),
                     best->gain < 0 ? "slower" : "faster", reference);
}

std::string summary(const result::Timings& timings) {
  std::string text = printable(device_text(timings)) + '\n';
  if (const std::string note = rounding_note(timings); !note.empty()) text += note + '\n';
  for (const result::SettingSweep& sweep : timings.sweeps) {
    double fastest = 0;
    for (const result::Candidate& candidate : sweep.candidates) {
      fastest = std::max(fastest, candidate.bead_updates_per_second);
    }
    Table table = timings_table(sweep, timings.cache_bytes);
    table.alignment += 'l';
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      table.rows[row].push_back(bar(sweep.candidates[row].bead_updates_per_second / fastest));
    }
    text += fmt::format("\n{}{}\n", to_text(table), printable(verdict(sweep)));
  }
  return text;
}

}  // namespace beadwork::report
