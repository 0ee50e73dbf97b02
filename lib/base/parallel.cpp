#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace beadwork {
namespace {

/// The pieces take about a millisecond, so more threads would cost more to start than they save.
constexpr std::size_t most_threads = 8;

/// A batch system or an MPI launcher may grant fewer cores than the machine has.
std::size_t usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::thread::hardware_concurrency();
}

}  // namespace

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t n = next++; n < count; n = next++) {
      try {
        work(n);
      } catch (...) {
        failures[n] = std::current_exception();
      }
    }
  };
  const std::size_t threads = std::min({count, usable_cores(), most_threads});
  std::vector<std::thread> helpers;
  helpers.reserve(threads);
  try {
    while (helpers.size() + 1 < threads) helpers.emplace_back(take_turns);
  } catch (const std::system_error&) {  // Fewer threads do the same work.
  }
  take_turns();
  for (std::thread& helper : helpers) helper.join();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace beadwork
