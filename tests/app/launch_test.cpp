// Launch settings change no bit, and `sweep` times them.
#include "app/workshop.hpp"

namespace beadwork::test {
namespace {

void check_same_bits(const std::string& command) {
  const Workshop shop;
  // Runs this short may be doubted, and then all alike.
  const int code = shop.start(command + " -o plain.h5").wait().code;
  REQUIRE((code == 0 || code == 3));
  // With 50 walkers every last chunk is uneven.
  for (const char* launch : {"chunk=1 --launch.queues=2 --launch.launches_per_flush=1",
                             "chunk=7 --launch.queues=1 --launch.launches_per_flush=3",
                             "chunk=7 --launch.queues=2 --launch.launches_per_flush=1000",
                             "chunk=48 --launch.queues=2", "chunk=50 --launch.queues=1"}) {
    shop.expect(code, command + " -o other.h5 --force --launch." + launch);
    INFO(launch);
    CHECK(shop.difference("plain.h5", "other.h5") == "");
  }
  shop.expect(code, "MOCK_SLOW=1 " + command + " -o other.h5 --force --run.checkpoint=1e-6");
  CHECK(shop.difference("plain.h5", "other.h5") == "");
}

TEST_CASE("chunks, queues and flush lengths change no bit") {
  const std::string run = "beadwork run well.ini --run.walkers=50 ";
  const std::string single_lanes = "--launch.vector_width=1 --run.sweeps=1501";
  SUBCASE("in local memory") { check_same_bits(run + "--run.sweeps=5001"); }
  SUBCASE("in local memory, a walker to a group") { check_same_bits(run + single_lanes); }
  SUBCASE("in global memory") {
    check_same_bits(run + "--path.slices=40000 --run.warmup=2 --run.sweeps=7");
  }
  SUBCASE("in global memory, a walker to a group") {
    check_same_bits("MOCK_LOCAL_BYTES=64 " + run + single_lanes);
  }
}

TEST_CASE("a damaged or unwritable tuning cache changes nothing") {
  const Workshop shop;
  const std::string run =
      "MOCK_SLOW=1 beadwork run well.ini --device cpu --run.walkers=256 --run.sweeps=30000 ";
  const std::string two_cores = "POCL_MAX_PTHREAD_COUNT=2 ";
  shop.expect(0, two_cores + "XDG_CACHE_HOME=cache " + run + "-o first.h5");
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(shop / "cache/beadwork")) {
    shop.write(entry.path(), "2 1 nan\n-5 9 \xff\xfe");
    ++files;
  }
  CHECK(files == 1);
  for (const char* cache : {"XDG_CACHE_HOME=cache ", "XDG_CACHE_HOME=well.ini "}) {
    shop.expect(0, two_cores + cache + run + "-o other.h5 --force");
    CHECK(shop.difference("first.h5", "other.h5") == "");
  }
}

TEST_CASE("sweep prints and stores its timings") {
  const Workshop shop;
  const std::string sweep = "MOCK_SLOW=1 beadwork sweep well.ini --repeats 3 --device cpu ";
  Json timed = shop.json(sweep +
                         "--chunks 1,32 --vary queues --vary queues=2 --vary walkers=40 "
                         "--vary launches_per_flush=2 -o timings.h5");
  std::vector<int> chunks;
  for (const Json& row : timed["chunks"]) {
    chunks.push_back(row["chunk"]);
    CHECK(row["bead_updates_per_second"] > 0);
  }
  CHECK(chunks == std::vector{1, 32, 80});
  CHECK(std::ranges::count(chunks, timed["best"].get<int>()) == 1);
  CHECK(timed["settings"].size() == 4);
  CHECK(shop.json(no_device + "beadwork show timings.h5") == timed);
  CHECK(mentions(shop.expect(0, "beadwork show timings.h5").out,
                 "1 ran as " + timed["group_walkers"].dump()));
  shop.expect(0, no_device + "beadwork report timings.h5", "Wrote timings.html");

  const Outcome sheet = shop.expect(0, sweep + "--chunks 1 --csv", "1 ran as");
  CHECK(sheet.out.starts_with("setting,"));
  CHECK(std::ranges::count(sheet.out, '\n') == 3);
  shop.expect(2, sweep + "--chunks 0", "--chunks");
  shop.expect(2, "beadwork sweep well.ini --repeats 3,5", "one number");
  shop.expect(2, sweep + "--vary queus", "queues");
  shop.expect(2, sweep + "-o timings.h5", "--force");
}

}  // namespace
}  // namespace beadwork::test
