// Runs the real program in a temporary folder.
#pragma once

#include <doctest/doctest.h>
#include <sys/types.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "store/files.hpp"

namespace beadwork::test {

using Json = nlohmann::json;
using samples::mentions;

/// A statistical check allows this many standard errors, so about one seed in 150,000 fails.
inline constexpr double sigmas = 4.5;
/// Of well.ini at zero time step: coth(5) / 2.
inline constexpr double well_energy = 0.5000454;

struct Outcome {
  int code = 0;  ///< 128 + the signal, if one killed it.
  std::string out, err;
  long peak_kilobytes = 0;

  [[nodiscard]] Json json() const { return Json::parse(out); }
};

class Process {
 public:
  Process(pid_t id, std::filesystem::path streams) : id_(id), streams_(std::move(streams)) {}
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  [[nodiscard]] bool is_running() const;
  void signal(int number) const;
  /// Until it has stopped itself, as `paused_at` makes it.
  void wait_for_pause() const;
  Outcome wait();

 private:
  pid_t id_;
  std::filesystem::path streams_;
};

/// A folder that holds well.ini, a small oscillator that measures one thing of each kind.
///
/// Commands are lines for the shell, in which `beadwork` is the program, `python` has h5py, and
/// `ranks N` is mpirun. Leading `NAME=value` words set the environment; see mock/driver.cpp.
class Workshop {
 public:
  Workshop();

  std::filesystem::path operator/(const std::string& name) const { return root_ / "work" / name; }
  void write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  [[nodiscard]] Process start(const std::string& command) const;
  /// Requires the exit code, and that standard error holds `message`.
  Outcome expect(int code, const std::string& command, const std::string& message = "") const;
  /// The document of a command, with --json added.
  Json json(const std::string& command, int code = 0) const;

  /// The first part of two results that differs in any bit, timings apart; empty if none does.
  [[nodiscard]] std::string difference(const std::string& a, const std::string& b) const;

 private:
  samples::Folder root_;
  mutable int commands_ = 0;
};

/// The environment in which a run gets a signal at its nth flush, with all flushes short.
std::string signal_at(int flush, int signal);
std::string paused_at(int flush);
/// The warm-up of well.ini takes nine flushes.
inline constexpr int in_warmup = 3, in_sampling = 11;

inline const std::string no_device = "OCL_ICD_VENDORS=../no-drivers ";

/// The distance of an observable from a value, in its own standard errors.
double deviation(const Json& observable, double exact);

}  // namespace beadwork::test
