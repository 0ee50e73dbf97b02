#include "report/progress.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "report/format.hpp"

namespace beadwork::report {
namespace {

constexpr const char* erase_line = "\r\033[K";

bool can_redraw(std::FILE* stream) {
  const char* kind = std::getenv("TERM");
  return ::isatty(::fileno(stream)) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_columns(std::FILE* stream) {
  winsize size{};
  const bool known = ::ioctl(::fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : 80;
}

std::string progress_bar(double fraction, std::size_t width) {
  const auto filled = static_cast<std::size_t>(fraction * static_cast<double>(width));
  return fmt::format(" [{}{}]", std::string(filled, '#'), std::string(width - filled, '.'));
}

/// A line that wraps cannot be redrawn.
std::string cut_to(std::string line, std::size_t columns) {
  while (text_width(line) > columns) line.pop_back();
  return line;
}

}  // namespace

Progress::Progress(std::FILE* stream) : stream_(stream), terminal_(can_redraw(stream)) {}

bool Progress::due(const std::string& phase, double now) const {
  if (!shown_at_) return true;
  const double waited = now - *shown_at_;
  if (terminal_) return waited >= 0.1 || phase != shown_phase_;
  // A log gets a line every 5 s at first, and every 10 min in a long run.
  return waited >= (phase == shown_phase_ ? std::clamp(now / 5, 5.0, 600.0) : 1.0);
}

void Progress::update(const std::string& phase, std::optional<double> fraction,
                      std::optional<result::Estimate> energy, std::optional<double> seconds_left) {
  const double now =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (!due(phase, now)) return;
  shown_at_ = now;
  shown_phase_ = phase;

  const bool measurable = fraction && std::isfinite(*fraction);
  const double done = measurable ? std::clamp(*fraction, 0.0, 1.0) : 0;
  std::string line = printable(phase);
  std::string details = measurable ? fmt::format(" {:3.0f}%", std::floor(100 * done)) : "";
  if (energy && std::isfinite(energy->mean)) details += "  energy " + with_error(*energy);
  if (seconds_left && std::isfinite(*seconds_left)) {
    details += fmt::format("  {} left", seconds_text(std::max(*seconds_left, 0.0)));
  }
  if (terminal_) {
    constexpr std::size_t bar_width = 20;
    const std::size_t columns = terminal_columns(stream_) - 1;
    if (measurable && text_width(line + details) + bar_width + 3 <= columns) {
      line += progress_bar(done, bar_width);
    }
    line = erase_line + cut_to(line + details, columns);
    bar_drawn_ = true;
  } else {
    line = fmt::format("[{}] {}{}\n", seconds_text(now), line, details);
  }
  std::fputs(line.c_str(), stream_);
  std::fflush(stream_);
}

void Progress::finish() {
  if (!bar_drawn_) return;
  std::fputs(erase_line, stream_);
  std::fflush(stream_);
  bar_drawn_ = false;
  shown_at_.reset();
}

}  // namespace beadwork::report
