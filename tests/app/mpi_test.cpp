// Jobs under a real mpirun.
#ifdef BEADWORK_MPIEXEC
#include <fmt/core.h>

#include <csignal>

#include "app/workshop.hpp"

namespace beadwork::test {
namespace {

std::string on_ranks(int ranks) { return fmt::format("ranks {} ", ranks); }

int messages_in(const Outcome& outcome) {
  int count = 0;
  for (auto at = outcome.err.find("beadwork: "); at != std::string::npos;
       at = outcome.err.find("beadwork: ", at + 1))
    ++count;
  return count;
}

TEST_CASE("any number of ranks gives the bits of one") {
  const Workshop shop;
  // With 16 lanes these are four work-groups, the last of them partly filled.
  const std::string run =
      "beadwork run well.ini --run.walkers=50 --path.slices=auto "
      "--run.warmup=auto --run.sweeps=none --run.error=1e-3 --force ";
  shop.expect(0, run + "-o alone.h5");
  for (const int ranks : {1, 2, 3, 5}) {
    CHECK(shop.json(on_ranks(ranks) + run + "-o job.h5")["ranks"] == ranks);
    CHECK(shop.difference("alone.h5", "job.h5") == "");
  }
}

TEST_CASE("a signal to one rank stops all, and the run resumes on other ranks") {
  const Workshop shop;
  shop.expect(0, "beadwork run well.ini -o whole.h5");
  const std::string resume = "beadwork run well.ini -o parts.h5 --resume --run.checkpoint=1e-6";
  shop.expect(75, "MOCK_RANK=2 " + signal_at(in_warmup, SIGUSR1) + on_ranks(3) + resume);
  shop.expect(75, fmt::format("MOCK_RANK=1 MOCK_STUCK_BUILD=1 MOCK_SIGNAL={} ", SIGTERM) +
                      on_ranks(2) + resume);
  shop.expect(75, signal_at(in_sampling - in_warmup, SIGTERM) + resume);
  shop.expect(0, "MOCK_SLOW=1 " + on_ranks(2) + resume);
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
}

TEST_CASE("the Slurm example requeues itself until the run is done") {
  const Workshop shop;
  const std::string job =
      "SLURM_JOB_ID=7 bash -c 'srun() { ranks 2 \"${@:2}\"; }; "
      "scontrol() { echo \"$*\" >>queue; }; source \"$0\" well.ini' '" BEADWORK_SOURCE_DIR
      "/configs/cluster.sbatch'";
  shop.expect(75, signal_at(in_sampling, SIGUSR1) + job);
  shop.expect(0, job);
  CHECK(shop.read("queue") == "requeue 7\n");
  shop.expect(0, "beadwork run well.ini -o whole.h5");
  CHECK(shop.difference("whole.h5", "well.h5") == "");
}

TEST_CASE("automatic walkers grow with the ranks, and are stored") {
  const Workshop shop;
  const std::string run = "beadwork run well.ini --run.walkers=auto --resume --run.sweeps=";
  const int alone = shop.json(run + "200 -o alone.h5")["walkers"];
  CHECK(shop.json(on_ranks(2) + "--bind-to none " + run + "200")["walkers"] == 2 * alone);
  CHECK(shop.json(run + "300")["walkers"] == 2 * alone);
}

TEST_CASE("ranks share a scan, through signals, checkpoints and a time limit") {
  const Workshop shop;
  const std::string scan = "beadwork scan well.ini --vary system.beta=4:10 --run.checkpoint=1e-6 ";
  shop.expect(0, scan + "-o alone.h5");
  const std::string resume = scan + "-o job.h5 --resume ";
  // The first rank would never finish, so another's signal must reach it.
  shop.expect(75,
              "MOCK_RANK=1 " + signal_at(in_sampling, SIGUSR1) + on_ranks(2) +
                  "beadwork scan well.ini --vary system.beta=4:10 --run.sweeps=1e12 -o endless.h5");
  shop.expect(75, signal_at(in_sampling, SIGUSR1) + on_ranks(3) + resume);
  const Json timed = shop.start(on_ranks(2) + resume + "--run.time=1e-3 --json").wait().json();
  for (const Json& point : timed["points"]) CHECK(point["stopped_by"] == "time");
  shop.expect(0, "MOCK_SLOW=1 " + on_ranks(3) + resume);
  CHECK(shop.difference("alone.h5", "job.h5") == "");
}

TEST_CASE("a failure on one rank ends the job with one message") {
  const Workshop shop;
  const std::string run = "beadwork run well.ini ";
  CHECK(messages_in(shop.expect(2, on_ranks(3) + run + "--forse", "--force")) == 1);
  CHECK(messages_in(shop.expect(2, on_ranks(3) + run + "--system.beta=-1", "system.beta")) == 1);
  CHECK(messages_in(shop.expect(1, on_ranks(2) + run + "-o absent/a.h5", "cannot write")) == 1);
  CHECK(messages_in(shop.expect(1, on_ranks(1) + run + ": -n 1 env " + no_device + run,
                                "rank 1: no OpenCL device")) == 1);

  for (const std::string command : {"run well.ini", "scan well.ini --vary system.beta=8,9,10"}) {
    const std::string job = "beadwork " + command + " --run.checkpoint=1e-6 ";
    shop.expect(0, job + "-o whole.h5 --force");
    const Outcome lost = shop.expect(
        1,
        "MOCK_SLOW=1 MOCK_RANK=1 MOCK_AT=14 MOCK_LOSS=1 " + on_ranks(2) + job + "-o job.h5 --force",
        "rank 1: the OpenCL device failed");
    CHECK(messages_in(lost) == 1);
    shop.expect(0, job + "-o job.h5 --resume");
    CHECK(shop.difference("whole.h5", "job.h5") == "");
  }
}

}  // namespace
}  // namespace beadwork::test
#endif
