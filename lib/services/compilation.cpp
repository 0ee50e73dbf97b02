#include "services/compilation.hpp"

#include <atomic>

namespace beadwork::services {
namespace {

std::atomic<bool> abandoned = false;

}  // namespace

bool has_abandoned_compiler() { return abandoned; }

Compilation::Compilation(const device::Context& context, const engine::Model& model,
                         const engine::Formulas& formulas, const engine::Layout& layout,
                         engine::Share share) {
  // It may outlive its caller, so it works on copies.
  std::packaged_task<void()> task([=] {
    engine::Profile unused;
    engine::Batch batch(context, model, formulas, layout, share, 0, unused);
    batch.start({&model, &formulas});  // Some drivers compile a kernel at its first launch.
  });
  outcome_ = task.get_future();
  thread_ = std::thread(std::move(task));
}

Compilation::~Compilation() {
  if (!thread_.joinable()) return;
  thread_.detach();
  abandoned = true;
}

bool Compilation::has_ended() const {
  return outcome_.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
}

void Compilation::finish() {
  thread_.join();
  outcome_.get();
}

}  // namespace beadwork::services
