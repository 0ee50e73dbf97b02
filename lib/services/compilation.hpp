// Compiles a kernel on a thread of its own, so that a signal need not wait for the compiler.
#pragma once

#include <future>
#include <thread>

#include "engine/batch.hpp"

namespace beadwork::services {

/// Afterwards the context makes such a batch without delay. No other thread may use the device
/// meanwhile, since a driver may hold its locks for as long as it compiles.
class Compilation {
 public:
  Compilation(const device::Context& context, const engine::Model& model,
              const engine::Formulas& formulas, const engine::Layout& layout, engine::Share share);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  /// A compiler cannot be stopped, so an unfinished one is left running.
  ~Compilation();

  /// Waits for a moment at most.
  [[nodiscard]] bool has_ended() const;
  /// Waits, and throws what compiling threw.
  void finish();

 private:
  std::future<void> outcome_;
  std::thread thread_;
};

/// Whether this process has left a compiler running. It should then end with std::_Exit.
bool has_abandoned_compiler();

}  // namespace beadwork::services
