#include "engine/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/errors.hpp"
#include "config/read.hpp"
#include "engine/numbers.hpp"
#include "engine/source.hpp"

namespace beadwork::engine {
namespace {

/// Paths go to and from the host in pieces of about this size.
constexpr std::int64_t staging_bytes = std::int64_t{32} << 20;

uint launches_of(const Job& job) {
  return job.sweeps == 0 ? 0 : (job.sweeps - 1) / job.sweeps_per_launch + 1;
}

}  // namespace

void require_room(const device::Info& device, const Model& model, const Layout& layout,
                  const Share& share) {
  if (model.doubles && !device.doubles) {
    throw InputError(fmt::format(
        "{}: this system needs double precision, which {} lacks; pick another device with --device",
        config::origin(model.config, "run.precision"), device.name));
  }
  const std::int64_t needed = path_bytes(layout, share);
  const std::int64_t available =
      std::min(device.memory_bytes - 2 * staging_bytes, 2 * device.largest_buffer_bytes);
  if (needed <= available) return;
  const auto in_gib = [](std::int64_t bytes) { return static_cast<double>(bytes) / (1 << 30); };
  throw InputError(fmt::format(
      "{}: {} walkers of {} slices need {:.3g} GiB of device memory, and {} offers {:.3g} GiB; use "
      "fewer walkers or slices, or divide the walkers among devices with MPI",
      config::origin(model.config, "run.walkers"), layout.load.walkers, layout.load.slices,
      in_gib(needed), device.name, in_gib(available)));
}

int Order::bin_shift() const {
  return static_cast<int>(
      std::bit_width(static_cast<std::uint64_t>(tick + sweeps - 1) >> BIN_BITS));
}

int Order::bins() const {
  return static_cast<int>(((tick + sweeps - 1) >> bin_shift()) - (tick >> bin_shift()) + 1);
}

Output Flush::output(std::size_t order) const {
  const Job& job = jobs[order];
  const std::size_t end = order + 1 < jobs.size() ? jobs[order + 1].faults : words.size();
  const std::span all(words);
  return {all.subspan(job.faults, FAULTS), all.subspan(job.tallies, job.curves - job.tallies),
          all.subspan(job.curves, end - job.curves)};
}

std::int64_t path_bytes(const Layout& layout, const Share& share) {
  return 2 * layout.group_bytes * share.count * layout.load.ensembles;
}

Batch::Batch(const device::Context& context, const Model& model, const Formulas& formulas,
             const Layout& layout, Share share, std::uint64_t seed, Profile& profile)
    : context_(context),
      layout_(layout),
      share_(share),
      key_{static_cast<uint>(seed), static_cast<uint>(seed >> 32)},
      doubles_(model.doubles),
      profile_(profile),
      queues_{context.queue(), context.queue()},
      transfers_(context.queue()),
      source_(layout.load.ensembles) {
  require_room(context.info(), model, layout, share);
  const std::string source = kernel_source(model, formulas, layout);
  fingerprint_ = std::hash<std::string>{}(
      fmt::format("{} {} {} {}", source, layout.load.slices, share.count, layout.load.ensembles));
  {
    const Profile::Activity compiling(profile, "compile");
    sample_ = context.kernel(source, "sample", layout.registers);
    arrange_ = context.kernel(source, "arrange", layout.registers);
  }
  for (auto& buffer : paths_) buffer = context.allocate(path_bytes(layout, share) / 2);
  if (share.count > 0)
    profile.finish("clear", transfers_.zero(paths_[0], path_bytes(layout, share) / 2));
  const std::vector<char> tables = in_precision(formulas.tables);
  tables_ = context.allocate(tables.size());
  if (!tables.empty())
    profile.finish("write settings", transfers_.write(tables_, tables.data(), tables.size()));
  // Some drivers compile again at the first launch; one without sweeps keeps that out of timings.
  const Profile::Activity compiling(profile, "compile");
  Flush idle;
  idle.jobs.emplace_back();
  Slot& slot = slots_[0];
  slot.numbers = slot.output = {tables_, 0};
  idle.uploads = {transfers_.zero(reserve(slot.jobs, sizeof(Job)), sizeof(Job))};
  transfers_.submit();
  launch(idle);
  drain();
}

void Batch::drain() const noexcept {
  for (const auto& queue : queues_) queue.drain();
  transfers_.drain();
}

std::pair<int, int> Batch::walkers() const {
  const int first = std::min(layout_.load.walkers, share_.first * layout_.group_walkers());
  return {first, std::min(layout_.load.walkers - first, share_.count * layout_.group_walkers())};
}

const device::Buffer& Batch::reserve(Room& room, std::size_t bytes) const {
  if (bytes > room.bytes) room = {context_.allocate(bytes), bytes};
  return room.buffer;
}

std::vector<char> Batch::in_precision(const std::vector<double>& numbers) const {
  const std::vector<float> rounded(numbers.begin(), numbers.end());
  const auto bytes =
      doubles_ ? std::as_bytes(std::span(numbers)) : std::as_bytes(std::span(rounded));
  std::vector<char> out(bytes.size());
  std::ranges::transform(bytes, out.begin(),
                         [](std::byte byte) { return static_cast<char>(byte); });
  return out;
}

void Batch::arrange(const Ensemble& ensemble, Arrangement arrangement, const device::Buffer& plain,
                    int first_group, int groups) {
  const int walkers = layout_.load.walkers;
  arrange_.set_arguments(paths_[source_[ensemble.place]], plain, layout_.shape, uint{arrangement},
                         ensemble.place * share_.count + first_group, groups,
                         share_.first + first_group, walkers, bin_groups(walkers),
                         static_cast<uint>(ensemble.model->landscape.starts.size()), key_,
                         ensemble.stage, ensemble.point);
  const std::size_t items =
      std::size_t{layout_.shape.packs} * groups * ensemble.model->coordinates();
  const std::size_t size = layout_.serial ? 1 : std::min(64, context_.info().largest_group);
  const Profile::Activity launching(profile_, "kernel arrange");
  profile_.finish("kernel arrange", transfers_.launch(arrange_, (items + size - 1) / size, size));
}

void Batch::start(const Ensemble& ensemble) {
  if (share_.count == 0) return;
  const std::vector<char> numbers = in_precision(start_numbers(*ensemble.model, layout_));
  const device::Buffer buffer = context_.allocate(numbers.size());
  profile_.finish("write settings", transfers_.write(buffer, numbers.data(), numbers.size()));
  arrange(ensemble, ARRANGE_START, buffer, 0, share_.count);
}

void Batch::transfer(const Ensemble& ensemble, Arrangement arrangement, char* host) {
  const std::size_t walker_bytes =
      ensemble.model->walker_numbers(layout_.load.slices) * ensemble.model->number_bytes();
  const int step = static_cast<int>(std::max<std::int64_t>(1, staging_bytes / layout_.group_bytes));
  Room staging;
  for (int first = 0; first < share_.count; first += step) {
    const int groups = std::min(step, share_.count - first),
              skipped = first * layout_.group_walkers();
    const std::size_t bytes =
        walker_bytes * std::min(groups * layout_.group_walkers(), walkers().second - skipped);
    const device::Buffer& plain = reserve(staging, bytes);
    char* place = host + walker_bytes * skipped;
    if (arrangement == ARRANGE_FROM_PLAIN)
      profile_.finish("write paths", transfers_.write(plain, place, bytes));
    arrange(ensemble, arrangement, plain, first, groups);
    if (arrangement == ARRANGE_TO_PLAIN)
      profile_.finish("read paths", transfers_.read(plain, place, bytes));
  }
}

result::Array Batch::read_paths(const Ensemble& ensemble) {
  const auto read = [&](auto numbers) -> result::Array {
    numbers.resize(ensemble.model->walker_numbers(layout_.load.slices) * walkers().second);
    transfer(ensemble, ARRANGE_TO_PLAIN, reinterpret_cast<char*>(numbers.data()));
    return numbers;
  };
  return doubles_ ? read(std::vector<double>()) : read(std::vector<float>());
}

void Batch::write_paths(const Ensemble& ensemble, const result::Array& paths) {
  const std::size_t each = ensemble.model->walker_numbers(layout_.load.slices);
  const auto write = [&](const auto* numbers) {
    if (numbers == nullptr || numbers->size() != each * layout_.load.walkers) {
      throw InputError(
          "the stored paths do not fit the config; the file is damaged, so start again with "
          "--force");
    }
    const auto* first = reinterpret_cast<const char*>(numbers->data() + each * walkers().first);
    transfer(ensemble, ARRANGE_FROM_PLAIN, const_cast<char*>(first));  // NOLINT: only read from
  };
  doubles_ ? write(std::get_if<std::vector<double>>(&paths))
           : write(std::get_if<std::vector<float>>(&paths));
}

void Batch::upload(Flush& flush) {
  std::vector<double> numbers;
  uint words = 0;
  for (const Order& order : flush.orders) {
    const Model& model = *order.ensemble.model;
    Job job = describe_job(model, layout_, order.steps);
    job.sweep_low = static_cast<uint>(order.sweep);
    job.sweep_high = static_cast<uint>(order.sweep >> 32);
    job.tick_low = static_cast<uint>(order.tick);
    job.tick_high = static_cast<uint>(order.tick >> 32);
    job.sweeps = static_cast<uint>(order.sweeps);
    job.sweeps_per_launch =
        static_cast<uint>(order.provisional ? order.sweeps : flush.plan.sweeps_per_launch);
    job.place = order.ensemble.place;
    job.source = source_[job.place];
    if (!order.provisional) source_[job.place] ^= launches_of(job) % 2;
    job.stage = order.ensemble.stage;
    job.point = order.ensemble.point;
    job.bin_shift = order.bin_shift();
    job.surveying = order.surveying && model.curves.words > 0 ? 1 : 0;
    job.faults = words;
    job.tallies = job.faults + FAULTS;
    job.curves =
        job.tallies + order.bins() * bin_groups(layout_.load.walkers) * model.tallies.count * LIMBS;
    words = job.curves + job.surveying * curve_cells * model.curves.words;
    job.numbers = numbers.size();
    const auto own = job_numbers(model, *order.ensemble.formulas, layout_, order.steps);
    numbers.insert(numbers.end(), own.begin(), own.end());
    flush.jobs.push_back(job);
  }
  flush.words.resize(words);
  flush.numbers = in_precision(numbers);
  Slot& slot = slots_[flush.slot];
  const std::size_t job_bytes = flush.jobs.size() * sizeof(Job),
                    output_bytes = words * sizeof(std::int64_t);
  flush.uploads = {transfers_.write(reserve(slot.jobs, job_bytes), flush.jobs.data(), job_bytes),
                   transfers_.write(reserve(slot.numbers, flush.numbers.size()),
                                    flush.numbers.data(), flush.numbers.size()),
                   transfers_.zero(reserve(slot.output, output_bytes), output_bytes)};
  transfers_.submit();
}

void Batch::launch(Flush& flush) {
  const Slot& slot = slots_[flush.slot];
  const int groups = share_.count * static_cast<int>(flush.jobs.size()),
            walkers = layout_.load.walkers;
  const int chunk = flush.plan.chunk_groups > 0 ? flush.plan.chunk_groups : groups;
  uint launches = 1;
  for (const Job& job : flush.jobs) launches = std::max(launches, launches_of(job));
  // If each queue gets the same walkers as in the last flush, neither waits for the other, and one
  // fills the units that the other's launch leaves idle as it ends.
  std::vector<int> division = {chunk, flush.plan.queues};
  for (const Job& job : flush.jobs) division.push_back(static_cast<int>(job.place));
  device::Events before = std::exchange(last_launches_, {});
  if (std::exchange(last_division_, division) == division && !layout_.serial) before.clear();
  before.push_back(flush.uploads.back());
  // A chunk gets all its launches in a row, while it is in the cache.
  for (int first = 0, number = 0; first < groups; first += chunk, ++number) {
    const auto queue = static_cast<std::size_t>(number % flush.plan.queues);
    for (uint pass = 0; pass < launches; ++pass) {
      sample_.set_arguments(
          paths_[0], paths_[1], slot.jobs.buffer, slot.numbers.buffer, tables_, slot.output.buffer,
          device::LocalBytes{static_cast<std::size_t>(layout_.local_bytes)}, layout_.shape, key_,
          walkers, bin_groups(walkers), share_.first, share_.count, first, pass);
      const bool opens_queue = queue == last_launches_.size();
      flush.launches.push_back(queues_[queue].launch(sample_, std::min(chunk, groups - first),
                                                     layout_.group_size(),
                                                     opens_queue ? before : device::Events{}));
      if (opens_queue) last_launches_.emplace_back();
      last_launches_[queue] = flush.launches.back();
    }
  }
  for (const auto& queue : queues_) queue.submit();
}

device::Event Batch::read_sums(Flush& flush, const device::Events& after) {
  flush.download = transfers_.read(slots_[flush.slot].output.buffer, flush.words.data(),
                                   flush.words.size() * sizeof(std::int64_t), after);
  transfers_.submit();
  return flush.download;
}

Flush Batch::enqueue(std::vector<Order> orders, const LaunchPlan& plan) {
  const Profile::Activity enqueueing(profile_, "enqueue");
  Flush flush;
  flush.orders = std::move(orders);
  flush.plan = plan;
  flush.slot = std::exchange(next_slot_, 1 - next_slot_);
  try {
    upload(flush);
    launch(flush);
    // A CPU would not get to a read that came after the next flush's launches until they end.
    if (layout_.serial) last_launches_ = {read_sums(flush, last_launches_)};
  } catch (...) {
    drain();
    throw;
  }
  return flush;
}

void Batch::finish(Flush& flush) {
  {
    const Profile::Activity waiting(profile_, "kernel sample");
    for (auto event = flush.launches.rbegin(); event != flush.launches.rend(); ++event)
      event->wait();
  }
  profile_.finish("read sums", flush.download.native ? flush.download : read_sums(flush, {}));
  profile_.add("write settings", flush.uploads);
  flush.interval = profile_.add("kernel sample", flush.launches);
  const double earlier_end = std::exchange(last_end_, flush.interval.end);
  if (flush.plan.queues > 1 && !layout_.serial) {
    flush.interval.start = std::clamp(earlier_end, flush.interval.start, flush.interval.end);
  }
}

}  // namespace beadwork::engine
