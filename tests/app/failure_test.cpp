// Whatever fails, the last good file stays.
#include <sys/resource.h>

#include <csignal>

#include "app/workshop.hpp"
#include "store/store.hpp"

namespace beadwork::test {
namespace {

const std::string resume_run = "beadwork run well.ini -o run.h5 --resume ";

void check_resumes_unharmed(const Workshop& shop) {
  shop.expect(0, resume_run);
  shop.expect(0, "beadwork run well.ini -o whole.h5");
  CHECK(shop.difference("whole.h5", "run.h5") == "");
}

TEST_CASE("a full disk exits 1") {
  const Workshop shop;
  std::string ending;
  SUBCASE("at the last save") { ending = "--run.checkpoint=1h"; }
  SUBCASE("at a checkpoint") { ending = "--run.checkpoint=1e-6 --run.sweeps=1e12"; }
  shop.expect(75, signal_at(in_sampling, SIGTERM) + resume_run);
  const std::string before = shop.read("run.h5");
  Process run = shop.start(paused_at(1) + resume_run + ending);
  run.wait_for_pause();
  const rlimit small{4000, 4000};
  REQUIRE(prlimit(run.id(), RLIMIT_FSIZE, &small, nullptr) == 0);
  run.signal(SIGCONT);
  const Outcome outcome = run.wait();
  CHECK(outcome.code == 1);
  CHECK(mentions(outcome.err, "cannot write run.h5: File too large; the file is as it was"));
  CHECK(shop.expect(0, "ls -A").out == "run.h5\nwell.ini\n");
  check_resumes_unharmed(shop);
}

TEST_CASE("a vanished folder exits 1") {
  const Workshop shop;
  create_directory(shop / "scratch");
  Process run = shop.start(paused_at(in_sampling) +
                           "beadwork run well.ini -o scratch/run.h5 --run.checkpoint=1h --json");
  run.wait_for_pause();
  remove_all(shop / "scratch");
  run.signal(SIGCONT);
  const Outcome outcome = run.wait();
  CHECK(outcome.code == 1);
  CHECK(mentions(outcome.json()["error"], "cannot write scratch/run.h5: No such file"));
}

TEST_CASE("a lost device exits 1") {
  const Workshop shop;
  shop.expect(1, "MOCK_SLOW=1 MOCK_AT=14 MOCK_LOSS=1 " + resume_run + "--run.checkpoint=1e-6",
              "the OpenCL device failed");
  check_resumes_unharmed(shop);
}

TEST_CASE("a second run at the same file is refused, and the first is unharmed") {
  const Workshop shop;
  Process first = shop.start(paused_at(in_sampling) + resume_run);
  first.wait_for_pause();
  shop.expect(2, resume_run, "in use by another run");
  shop.expect(2, "beadwork run well.ini -o run.h5 --force", "in use by another run");
  CHECK(shop.json("beadwork show run.h5")["status"] == "interrupted");
  first.signal(SIGCONT);
  CHECK(first.wait().code == 0);
  check_resumes_unharmed(shop);
}

TEST_CASE("a file that h5py holds open does not stop a run, and stays readable") {
  const Workshop shop;
  shop.expect(0, resume_run + "--run.sweeps=1000");
  shop.write("hold.py", R"(import h5py, os, signal
file = h5py.File("run.h5")
os.kill(os.getpid(), signal.SIGSTOP)
print(file["observables/energy/step"][-1])
)");
  Process reader = shop.start("python hold.py");
  reader.wait_for_pause();
  check_resumes_unharmed(shop);
  reader.signal(SIGCONT);
  CHECK(reader.wait().out == "1000\n");
}

TEST_CASE("a truncated, foreign or damaged file is refused and left untouched") {
  const Workshop shop;
  shop.expect(0, resume_run + "--run.sweeps=1000");
  const std::string good = shop.read("run.h5");
  shop.expect(0, R"(python -c 'import h5py; h5py.File("foreign.h5", "w")["data"] = [1, 2]')");
  std::vector<std::string> files = {"", "notes\n", good.substr(0, good.size() / 2),
                                    shop.read("foreign.h5")};
  // Files whose checksums hold, but whose state was edited.
  const result::Study study = store::load(shop / "run.h5", true);
  for (const std::string name : {"counters", "stage-0/paths", "stage-0/sums/ensemble"}) {
    for (const bool removed : {false, true}) {
      result::Study edited = study;
      result::Record& state = edited.points[0].state;
      std::visit([](auto& items) { items.pop_back(); }, state.at("run-0/" + name));
      if (removed) state.erase("run-0/" + name);
      store::save(shop / "run.h5", edited);
      files.push_back(shop.read("run.h5"));
    }
  }
  for (const std::string& bytes : files) {
    shop.write("run.h5", bytes);
    shop.expect(2, resume_run, "run.h5");
    CHECK((shop.read("run.h5") == bytes));
  }
}

#ifndef __SANITIZE_ADDRESS__  // It holds on to freed memory.
TEST_CASE("host memory does not grow with the length of a run") {
  const Workshop shop;
  const std::string run =
      "MOCK_SLOW=1 beadwork run well.ini --run.walkers=16 --run.checkpoint=0.1s --run.sweeps=";
  shop.expect(0, run + "1000");  // The compiler needs more than any run.
  const long brief = shop.expect(0, run + "1e5").peak_kilobytes;
  // About 2,000 flushes more; each has 5 kB of sums, besides its events.
  CHECK(shop.expect(0, run + "1e6").peak_kilobytes < brief + 6000);
}
#endif

}  // namespace
}  // namespace beadwork::test
