#include "engine/limits.hpp"

#include <algorithm>
#include <cmath>

#include "embedded/embedded.hpp"
#include "engine/profile.hpp"
#include "engine/source.hpp"

namespace beadwork::engine {
namespace {

device::Kernel small_kernel(const device::Context& context, int lanes, const std::string& name) {
  return context.kernel(
      random_source(lanes, false) + std::string(embedded_file("kernels/limits.cl")), name);
}

/// The least time that one of `count` launches in a row takes, in a few tries.
double launch_seconds(const device::Queue& queue, const device::Kernel& kernel, std::size_t groups,
                      std::size_t size, int count) {
  double least = INFINITY;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const Profile stopwatch;
    device::Event last;
    for (int n = 0; n < count; ++n) last = queue.launch(kernel, groups, size);
    last.wait();
    least = std::min(least, stopwatch.seconds() / count);
  }
  return least;
}

}  // namespace

Limits measure_limits(const device::Context& context) {
  const device::Info& info = context.info();
  const device::Queue queue = context.queue();
  const int lanes = native_lanes(info, 4);
  const std::size_t size = std::min(256, info.largest_group), vector_bytes = 16;
  const std::size_t bytes =
      std::min<std::int64_t>(info.largest_buffer_bytes, std::int64_t{256} << 20) /
      (size * vector_bytes) * size * vector_bytes;
  const device::Buffer from = context.allocate(bytes), to = context.allocate(bytes);
  queue.zero(from, bytes).wait();

  Limits limits;
  const device::Kernel draw = small_kernel(context, lanes, "draw_blocks");
  const std::size_t groups = std::size_t{16} * info.compute_units, draw_size = info.gpu ? size : 1;
  const uint rounds = info.gpu ? 2048 : 32768;
  draw.set_arguments(to, std::array<uint, 2>{1, 2}, rounds);
  limits.philox_blocks_per_second = 4.0 * rounds * lanes * static_cast<double>(groups * draw_size) /
                                    launch_seconds(queue, draw, groups, draw_size, 1);

  const device::Kernel copy = small_kernel(context, lanes, "copy");
  copy.set_arguments(from, to);
  limits.bytes_per_second = 2 * static_cast<double>(bytes) /
                            launch_seconds(queue, copy, bytes / vector_bytes / size, size, 4);
  limits.launch_seconds = launch_seconds(queue, copy, 1, size, 500);
  return limits;
}

std::array<std::uint32_t, 4> first_philox_block(const device::Context& context, int lanes) {
  const device::Queue queue = context.queue();
  std::vector<std::uint32_t> words(std::size_t{4} * lanes);
  const device::Buffer out = context.allocate(words.size() * sizeof words[0]);
  const device::Kernel kernel = small_kernel(context, lanes, "first_block");
  kernel.set_arguments(out);
  queue.read(out, words.data(), words.size() * sizeof words[0], {queue.launch(kernel, 1, 1)})
      .wait();
  return {words[0], words[lanes], words[std::size_t{2} * lanes], words[std::size_t{3} * lanes]};
}

}  // namespace beadwork::engine
