#include "ranks/world.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "base/errors.hpp"

#ifdef BEADWORK_MPI
#include <mpi.h>
#endif

namespace beadwork::ranks {
namespace {

bool shared_failure = false;

}  // namespace

bool launched_as_follower() {
  return std::ranges::any_of(std::array{"PMIX_RANK", "PMI_RANK"}, [](const char* name) {
    const char* rank = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing changes it
    return rank != nullptr && std::string_view(rank) != "0";
  });
}

std::pair<int, int> World::share(int count) const {
  const auto edge = [&](int rank) {
    return static_cast<int>((std::int64_t{count} * rank + size_ - 1) / size_);
  };
  return {edge(rank_), edge(rank_ + 1) - edge(rank_)};
}

bool World::failed_together() const { return size_ == 1 || shared_failure; }

void World::together(const std::function<void()>& step) const {
  if (size_ == 1) return step();
  std::string failure;  // A letter for its kind, and its text.
  try {
    step();
  } catch (const InputError& error) {
    failure = std::string("i") + error.what();
  } catch (const std::exception& error) {
    failure = "s" + (leads() ? "" : "rank " + std::to_string(rank_) + ": ") + error.what();
  }
  std::array first{failure.empty() ? 0.0 : size_ - rank_};
  maximum(first);
  if (first[0] == 0) return;
  const int failed = size_ - static_cast<int>(first[0]);
  if (failed != 0 && rank_ == failed) send(0, failure);
  if (failed != 0 && leads()) failure = receive(true).value_or(Message{}).bytes;
  failure = broadcast(failure);
  shared_failure = true;
  if (failure[0] == 'i') throw InputError(failure.substr(1));
  throw SystemError(failure.substr(1));
}

#ifdef BEADWORK_MPI

namespace {

enum Tag { tag_size, tag_bytes };

/// MPI counts in int.
constexpr std::size_t piece = std::size_t{1} << 30;

bool is_launched() {
  return std::ranges::any_of(
      std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_SIZE"}, [](const char* name) {
        return std::getenv(name) != nullptr;  // NOLINT(concurrency-mt-unsafe): before any thread
      });
}

bool is_running() {
  int started = 0;
  MPI_Initialized(&started);
  return started != 0;
}

void send_bytes(int to, std::span<const std::byte> bytes) {
  std::uint64_t size = bytes.size();
  MPI_Send(&size, 1, MPI_UINT64_T, to, tag_size, MPI_COMM_WORLD);
  for (std::size_t done = 0; done < size; done += piece) {
    MPI_Send(bytes.data() + done, static_cast<int>(std::min(piece, size - done)), MPI_BYTE, to,
             tag_bytes, MPI_COMM_WORLD);
  }
}

/// `room` returns a place for that many bytes.
void receive_bytes(int from, const std::function<std::byte*(std::size_t)>& room) {
  std::uint64_t size = 0;
  MPI_Recv(&size, 1, MPI_UINT64_T, from, tag_size, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  std::byte* place = room(size);
  for (std::size_t done = 0; done < size; done += piece) {
    MPI_Recv(place + done, static_cast<int>(std::min(piece, size - done)), MPI_BYTE, from,
             tag_bytes, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

}  // namespace

Job::Job() {
  int provided = 0;
  if (is_launched()) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

Job::~Job() {
  if (is_running()) MPI_Finalize();
}

World World::everyone() {
  World world;
  if (!is_running()) return world;
  MPI_Comm_rank(MPI_COMM_WORLD, &world.rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &world.size_);
  return world;
}

void World::sum(std::span<std::int64_t> values) const {
  if (size_ > 1)
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T,
                  MPI_SUM, MPI_COMM_WORLD);
}

void World::maximum(std::span<double> values) const {
  if (size_ > 1)
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_MAX,
                  MPI_COMM_WORLD);
}

std::string World::broadcast(std::string bytes) const {
  if (size_ == 1) return bytes;
  std::uint64_t size = bytes.size();
  MPI_Bcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  bytes.resize(size);
  MPI_Bcast(bytes.data(), static_cast<int>(size), MPI_BYTE, 0, MPI_COMM_WORLD);
  return bytes;
}

void World::gather(std::span<const std::byte> part, std::span<std::byte> whole) const {
  if (!leads()) return send_bytes(0, part);
  std::byte* next = std::ranges::copy(part, whole.data()).out;
  for (int from = 1; from < size_; ++from) {
    receive_bytes(from, [&](std::size_t size) { return (next += size) - size; });
  }
}

void World::abort(int code) const {
  if (size_ > 1) MPI_Abort(MPI_COMM_WORLD, code);
}

void World::send(int to, std::string_view bytes) const {
  if (size_ > 1) send_bytes(to, std::as_bytes(std::span(bytes)));
}

std::optional<Message> World::receive(bool wait) const {
  MPI_Status status{};
  for (int found = 0; found == 0;) {
    if (size_ > 1) MPI_Iprobe(MPI_ANY_SOURCE, tag_size, MPI_COMM_WORLD, &found, &status);
    if (found == 0 && (!wait || size_ == 1)) return {};
    // A blocking receive would spin on a core that another rank could use.
    if (found == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  Message message{status.MPI_SOURCE, {}};
  receive_bytes(message.from, [&](std::size_t size) {
    message.bytes.resize(size);
    return reinterpret_cast<std::byte*>(message.bytes.data());
  });
  return message;
}

#else

Job::Job() {
  const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");  // NOLINT(concurrency-mt-unsafe)
  if (size != nullptr && std::string(size) != "1") {
    throw SystemError(
        "this program was built without MPI; install Open MPI and build it again, or start one "
        "process");
  }
}
Job::~Job() = default;
World World::everyone() { return {}; }
void World::sum(std::span<std::int64_t> /*values*/) const {}
void World::maximum(std::span<double> /*values*/) const {}
std::string World::broadcast(std::string bytes) const { return bytes; }
void World::gather(std::span<const std::byte> part, std::span<std::byte> whole) const {
  std::ranges::copy(part, whole.data());
}
void World::abort(int /*code*/) const {}
void World::send(int /*to*/, std::string_view /*bytes*/) const {}
std::optional<Message> World::receive(bool /*wait*/) const { return {}; }

#endif

}  // namespace beadwork::ranks
