#include "signals.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <span>

namespace beadwork::app {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGUSR1};

void hold(std::span<const int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

}  // namespace

void hold_stop_signals() { hold(stop_signals); }

bool stop_requested() {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(stop_signals,
                             [&](int signal) { return sigismember(&pending, signal) == 1; });
}

void hold_write_signals() { hold(std::array{SIGPIPE, SIGXFSZ}); }

}  // namespace beadwork::app
