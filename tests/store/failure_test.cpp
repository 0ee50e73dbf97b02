#include <doctest/doctest.h>
#include <sys/resource.h>

#include <csignal>

#include "base/errors.hpp"
#include "store/atomic_file.hpp"
#include "store/files.hpp"
#include "store/samples.hpp"
#include "store/store.hpp"

// HDF5 leaks some of its own buffers when a close fails or a checksum is wrong.
extern "C" const char* __lsan_default_suppressions() { return "leak:libhdf5"; }

namespace beadwork::store {
namespace {

using doctest::Contains;
using samples::contents;
using samples::Folder;

/// Stands in for a full disk: writes past this size fail.
class SizeLimit {
 public:
  explicit SizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lowered{bytes, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &lowered);
  }
  SizeLimit(const SizeLimit&) = delete;
  SizeLimit& operator=(const SizeLimit&) = delete;
  ~SizeLimit() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

std::size_t open_descriptors() {
  const std::filesystem::directory_iterator entries("/proc/self/fd");
  return std::distance(begin(entries), end(entries));
}

TEST_CASE("a full disk leaves the last good file, wherever the write stops") {
  const Folder folder;
  const auto path = folder / "run.h5";
  result::Study study = samples::run();
  study.points[0].state["paths"] = std::vector<float>(600'000, 1);
  save(path, study);
  const std::string good = contents(path);
  const std::size_t descriptors = open_descriptors();
  for (const std::size_t room : {0UL, 100UL, 5'000UL, 100'000UL, 1'500'000UL, good.size() - 1}) {
    std::string message;
    try {
      const SizeLimit limit(room);
      save(path, study);
    } catch (const SystemError& error) {
      message = error.what();
    }
    INFO(room, " bytes: ", message);
    CHECK(samples::mentions(message, "run.h5: File too large"));
    CHECK((contents(path) == good));
    CHECK(folder.names() == std::set<std::string>{"run.h5"});
  }
  CHECK(open_descriptors() == descriptors);
  study.points[0].sweeps = 77;
  save(path, study);
  CHECK(load(path, true).points.at(0).sweeps == 77);
}

TEST_CASE("a full disk leaves the last good text") {
  const Folder folder;
  save_text(folder / "page.html", "good");
  bool refused = false;
  try {
    const SizeLimit limit(10);
    save_text(folder / "page.html", std::string(100, 'x'));
  } catch (const SystemError&) {
    refused = true;
  }
  CHECK(refused);
  CHECK(contents(folder / "page.html") == "good");
  CHECK(folder.names() == std::set<std::string>{"page.html"});
}

TEST_CASE("a vanished folder is a system error") {
  const Folder folder;
  CHECK_THROWS_WITH_AS(save(folder / "gone/run.h5", samples::run()),
                       Contains("gone/run.h5: No such file or directory"), SystemError);
}

TEST_CASE("a save clears away what a killed one left") {
  const Folder folder;
  std::ofstream(temporary_file(folder / "run.h5")) << "half";
  save(folder / "run.h5", samples::run());
  CHECK(folder.names() == std::set<std::string>{"run.h5"});
}

TEST_CASE("files that are not whole results are refused with the cause, and left alone") {
  const Folder folder;
  const auto path = folder / "run.h5";
  CHECK_THROWS_WITH_AS(load(path, true), Contains("no such file"), InputError);
  CHECK_THROWS_WITH_AS(load(folder / "", true), Contains("not an ordinary file"), InputError);
  save(path, samples::run());
  const std::string whole = contents(path);
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "empty"},
      {"[system]\nbeta = 8\n", "not an HDF5 file"},
      {whole.substr(0, 5), "truncated"},
      {whole.substr(0, 60), "truncated"},
      {whole.substr(0, whole.size() / 2), "truncated"},
      {whole.substr(0, whole.size() - 1), "truncated"}};
  for (const auto& each : cases) {
    std::ofstream(path, std::ios::binary) << each.first;
    CHECK_THROWS_WITH_AS(load(path, false), Contains(each.second), InputError);
    CHECK((contents(path) == each.first));
  }
}

TEST_CASE("a flipped bit is refused, or lies where it changes nothing") {
  const Folder folder;
  save(folder / "good.h5", samples::run());
  const std::string whole = contents(folder / "good.h5");
  int refused = 0;
  constexpr std::size_t trials = 150;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    // Denser near the start, where the metadata lies.
    const std::size_t at = 8 + (whole.size() - 9) * trial * trial / (trials * trials);
    std::string damaged = whole;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << trial % 8));
    std::ofstream(folder / "bad.h5", std::ios::binary) << damaged;
    try {
      save(folder / "again.h5", load(folder / "bad.h5", true));
      INFO("byte ", at);
      CHECK((contents(folder / "again.h5") == whole));
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 100);
}

}  // namespace
}  // namespace beadwork::store
