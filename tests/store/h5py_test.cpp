// The files as another implementation's users see them.
#include <doctest/doctest.h>

#include <array>
#include <cstdio>

#include "base/errors.hpp"
#include "store/files.hpp"
#include "store/samples.hpp"
#include "store/store.hpp"

namespace beadwork::store {
namespace {

using samples::Folder;
using samples::mentions;

/// A Python script running in a folder.
class Python {
 public:
  Python(const Folder& folder, const std::string& script) {
    std::ofstream(folder / "script.py") << "import h5py\n" << script;
    const std::string command =
        "cd '" + (folder / "").string() + "' && '" BEADWORK_PYTHON "' -u script.py 2>&1";
    pipe_ = ::popen(command.c_str(), "r");
    REQUIRE(pipe_ != nullptr);
  }
  Python(const Python&) = delete;
  Python& operator=(const Python&) = delete;
  ~Python() { ::pclose(pipe_); }

  std::string line() {
    std::array<char, 1000> buffer{};
    return std::fgets(buffer.data(), buffer.size(), pipe_) == nullptr ? "" : buffer.data();
  }

  std::string output() {
    std::string all;
    for (std::string next = line(); !next.empty(); next = line()) all += next;
    return all;
  }

 private:
  std::FILE* pipe_;
};

TEST_CASE("the examples of docs/file-format.md run") {
  const Folder folder;
  save(folder / "run.h5", samples::run());
  save(folder / "scan.h5", samples::scan(12));
  const std::string page = samples::contents(BEADWORK_SOURCE_DIR "/docs/file-format.md");
  const std::string fence = "```python\n";
  std::string script;
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    script += page.substr(at, page.find("```", at) - at);
  }
  const std::string output = Python(folder, script).output();
  INFO(output);
  CHECK(mentions(output, "3.01034 0.00104 K\n"));
  CHECK(mentions(output, "200 points up to sweep 10000\n"));
  CHECK(mentions(output, "18446744073709551557 A device\n[system]\nbeta = 8\n"));
  CHECK(mentions(output, "{'system.beta': 32.0, 'parameters.g': 1.0} 3.5625\n"));
}

TEST_CASE("the layout is H5MD's, and arrays have their shapes") {
  const Folder folder;
  save(folder / "run.h5", samples::run());
  CHECK(Python(folder, R"(f = h5py.File("run.h5")
print(f["h5md"].attrs["version"], f["h5md/creator"].attrs["name"].decode(), f.attrs["format_version"])
print(*f["observables"], f["curves/density_xy/value"].shape, f["snapshots/positions"].shape)
f.visititems(lambda name, item: [dict(item.attrs), isinstance(item, h5py.Group) or item[()]] and None)
)")
            .output() ==
        "[1 1] beadwork 1\nenergy potential_energy kinetic_energy (100, 80) (2, 32, 3, 2)\n");
}

TEST_CASE("a reader that holds the file open stops nothing, and keeps what it opened") {
  const Folder folder;
  result::Study study = samples::run();
  save(folder / "run.h5", study);
  Python reader(folder, R"(import os, time
f = h5py.File("run.h5")
print("open")
for _ in range(1000):
    if os.path.exists("saved"):
        break
    time.sleep(0.01)
print(f.attrs["sweeps"], h5py.File("run.h5").attrs["sweeps"])
)");
  REQUIRE(reader.line() == "open\n");
  CHECK(load(folder / "run.h5", true).points.at(0).sweeps == 10'000);
  study.points[0].sweeps = 20'000;
  save(folder / "run.h5", study);
  std::ofstream(folder / "saved") << "yes";
  CHECK(reader.output() == "10000 20000\n");
}

TEST_CASE("foreign, newer and wrongly edited files are refused; a harmless edit is read") {
  const Folder folder;
  for (const char* name : {"newer.h5", "cut.h5", "noted.h5"}) save(folder / name, samples::run());
  REQUIRE(Python(folder, R"(
with h5py.File("foreign.h5", "w") as f:
    f["observables/energy/value"] = [1.0]
with h5py.File("newer.h5", "r+") as f:
    f.attrs["format_version"] = 2
with h5py.File("cut.h5", "r+") as f:
    del f["observables/energy/value"]
    f["observables/energy/value"] = [1.0]
with h5py.File("noted.h5", "r+") as f:
    f["observables/energy"].attrs["note"] = "for figure 2"
    f["mine"] = [1, 2, 3]
print("edited")
)")
              .output() == "edited\n");
  using doctest::Contains;
  CHECK_THROWS_WITH_AS(load(folder / "foreign.h5", true), Contains("not written by"), InputError);
  CHECK_THROWS_WITH_AS(load(folder / "newer.h5", true), Contains("format version 2"), InputError);
  CHECK_THROWS_WITH_AS(load(folder / "cut.h5", true), Contains("energy do not agree"), InputError);
  CHECK(load(folder / "noted.h5", true).points.at(0).observables.at(0).note == "for figure 2");
}

}  // namespace
}  // namespace beadwork::store
