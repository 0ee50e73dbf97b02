#include "app/workshop.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <span>
#include <utility>

#include "store/store.hpp"

namespace beadwork::test {
namespace {

namespace fs = std::filesystem;
using samples::contents;

/// A command that hangs is ended after this long, and so fails its test.
constexpr unsigned patience_seconds = 300;

const char* const well = R"([system]
beta = 10
external = 0.5*k*x^2
[parameters]
k = 1
[path]
slices = 32
action = primitive
[run]
walkers = 80
warmup = 48
sweeps = 6000
seed = 1
[measure]
density = x
snapshots = 2
[observables]
square = x^2
)";

/// Compiled kernels are kept where the user's own are, though the tuner's cache is not.
std::string kernel_cache() {
  if (const char* given = std::getenv("POCL_CACHE_DIR")) return given;
  if (const char* cache = std::getenv("XDG_CACHE_HOME")) return cache + std::string("/pocl/kcache");
  const char* home = std::getenv("HOME");
  return std::string(home == nullptr ? "/tmp" : home) + "/.cache/pocl/kcache";
}

using Parts = std::map<std::string, std::string>;

template <class Items>
std::string bytes_of(const Items& items) {
  const auto bytes = std::as_bytes(std::span(items));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void add_parts(const result::Point& point, const std::string& prefix, Parts& parts) {
  parts[prefix + "counts"] =
      fmt::format("{} {} {} {} {} {}", static_cast<int>(point.status), point.seed, point.slices,
                  point.walkers, point.sweeps, point.warmup_sweeps);
  for (const result::Observable& each : point.observables) {
    parts[prefix + each.name] = bytes_of(std::array{each.estimate});
    parts[prefix + each.name + " trajectory"] =
        bytes_of(each.trajectory.step) + bytes_of(each.trajectory.value);
  }
  for (const result::Curve& each : point.curves)
    parts[prefix + each.name] = bytes_of(each.value) + bytes_of(each.error);
  parts[prefix + "warm-up"] = bytes_of(point.warmup_energy.value);
  parts[prefix + "snapshots"] = bytes_of(point.snapshots.positions);
  for (const auto& entry : point.state) {
    if (entry.first.ends_with("/effort") || entry.first.ends_with("/devices")) continue;
    parts[prefix + entry.first] =
        std::visit([](const auto& items) { return bytes_of(items); }, entry.second);
  }
}

Parts parts_of(const fs::path& file) {
  Parts parts;
  const result::Study study = store::load(file, true);
  for (int number = 0; const result::Point& point : study.points)
    add_parts(point, fmt::format("point {}: ", number++), parts);
  return parts;
}

}  // namespace

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::is_running() const {
  siginfo_t event{};
  waitid(P_PID, id_, &event, WEXITED | WNOHANG | WNOWAIT);
  return event.si_pid == 0;
}

void Process::signal(int number) const { kill(id_, number); }

void Process::wait_for_pause() const {
  siginfo_t event{};
  waitid(P_PID, id_, &event, WSTOPPED | WEXITED | WNOWAIT);
  INFO(contents(streams_.string() + ".err"));
  REQUIRE(event.si_code == CLD_STOPPED);
}

Outcome Process::wait() {
  int status = 0;
  rusage usage{};
  wait4(std::exchange(id_, 0), &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          contents(streams_.string() + ".out"), contents(streams_.string() + ".err"),
          usage.ru_maxrss};
}

Workshop::Workshop() {
  for (const char* folder : {"work", "bin", "no-drivers"}) fs::create_directory(root_ / folder);
  const auto tool = [&](const char* called, const std::string& line) {
    std::ofstream(root_ / "bin" / called) << "#!/bin/sh\n" << line << " \"$@\"\n";
    fs::permissions(root_ / "bin" / called, fs::perms::owner_all);
  };
  tool("beadwork", "LD_PRELOAD='" BEADWORK_MOCK_DRIVER "' exec '" BEADWORK_PROGRAM "'");
  tool("python", "exec '" BEADWORK_PYTHON "'");
#ifdef BEADWORK_MPIEXEC
  tool("ranks", "exec '" BEADWORK_MPIEXEC "' --oversubscribe --allow-run-as-root -n");
#endif
  write("well.ini", well);
}

void Workshop::write(const std::string& name, const std::string& text) const {
  std::ofstream(*this / name, std::ios::binary) << text;
}

std::string Workshop::read(const std::string& name) const { return contents(*this / name); }

Process Workshop::start(const std::string& command) const {
  const fs::path streams = root_ / std::to_string(++commands_);
  // Drivers leak, and the mock comes before a sanitizer's library. One machine needs no network.
  const std::string script = fmt::format(
      "cd '{0}work' && exec env PATH='{0}bin':\"$PATH\" XDG_CACHE_HOME='{0}cache' "
      "POCL_CACHE_DIR='{1}' ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 "
      "OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_odls_base_sigkill_timeout=0 "
      "{2} </dev/null >'{3}.out' 2>'{3}.err'",
      (root_ / "").string(), kernel_cache(), command, streams.string());
  const pid_t id = fork();
  if (id == 0) {
    alarm(patience_seconds);
    execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
    _exit(127);
  }
  REQUIRE(id > 0);
  return {id, streams};
}

Outcome Workshop::expect(int code, const std::string& command, const std::string& message) const {
  Outcome outcome = start(command).wait();
  INFO(command, "\n", outcome.out.substr(0, 2000), outcome.err);
  REQUIRE(outcome.code == code);
  CHECK(mentions(outcome.err, message));
  return outcome;
}

Json Workshop::json(const std::string& command, int code) const {
  return expect(code, command + " --json").json();
}

std::string Workshop::difference(const std::string& a, const std::string& b) const {
  const Parts first = parts_of(*this / a), second = parts_of(*this / b);
  const auto [one, other] = std::ranges::mismatch(first, second);
  return one != first.end() ? one->first : other != second.end() ? other->first : "";
}

std::string signal_at(int flush, int signal) {
  return fmt::format("MOCK_SLOW=1 MOCK_AT={} MOCK_SIGNAL={} ", flush, signal);
}

std::string paused_at(int flush) { return signal_at(flush, SIGSTOP); }

double deviation(const Json& observable, double exact) {
  return std::abs(observable.at("mean").get<double>() - exact) /
         observable.at("error").get<double>();
}

}  // namespace beadwork::test
