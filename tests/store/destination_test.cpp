#include "store/destination.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>

#include "base/errors.hpp"
#include "store/atomic_file.hpp"
#include "store/files.hpp"

namespace beadwork::store {
namespace {

using doctest::Contains;
using samples::contents;
using samples::Folder;
using Mode = Destination::Mode;
using Names = std::set<std::string>;

/// A process that claims the path, starts a save, and is killed.
void run_and_die(const std::filesystem::path& path) {
  const pid_t child = ::fork();
  if (child == 0) {
    const Destination claim(path, "", Mode::overwrite);
    std::ofstream(temporary_file(path)) << "half";
    std::raise(SIGKILL);
  }
  int status = 0;
  REQUIRE(::waitpid(child, &status, 0) == child);
  REQUIRE(WIFSIGNALED(status));
}

TEST_CASE("an existing file needs force or resume, and a claim does not touch it") {
  const Folder folder;
  const auto path = folder / "run.h5";
  CHECK_FALSE(Destination(path, "", Mode::resume).existed());
  CHECK(folder.names().empty());
  save_text(path, "old");
  CHECK_THROWS_WITH_AS(Destination(path, "", Mode::create), Contains("--force"), InputError);
  CHECK(Destination(path, "", Mode::overwrite).existed());
  CHECK(Destination(path, "", Mode::resume).existed());
  CHECK(contents(path) == "old");
  CHECK(folder.names() == Names{"run.h5"});
}

TEST_CASE("a second claim is refused, by any name, and the first is unharmed") {
  const Folder folder;
  const auto path = folder / "run.h5";
  std::filesystem::create_symlink("run.h5", folder / "link.h5");
  {
    const Destination first(path, "", Mode::create);
    save_text(path, "first");
    std::ofstream(temporary_file(path)) << "being written";
    CHECK_THROWS_WITH_AS(Destination(path, "", Mode::overwrite), Contains("in use"), InputError);
    CHECK_THROWS_WITH_AS(Destination(folder / "link.h5", "", Mode::resume), Contains("in use"),
                         InputError);
    CHECK(contents(path) == "first");
    CHECK(contents(temporary_file(path)) == "being written");
  }
  CHECK(Destination(path, "", Mode::resume).existed());
}

TEST_CASE("without a path, the first name that is neither a file nor claimed is taken") {
  const Folder folder;
  const std::string stem = folder / "well";
  save_text(folder / "well.h5", "old");
  const Destination second(std::nullopt, stem, Mode::create);
  CHECK(second.path() == folder / "well-2.h5");
  CHECK(Destination(std::nullopt, stem, Mode::overwrite).path() == folder / "well-3.h5");
  CHECK(Destination(std::nullopt, stem, Mode::resume).path() == folder / "well.h5");
}

TEST_CASE("a killed run leaves no lock, and the next clears up after it") {
  const Folder folder;
  save_text(folder / "well.h5", "old");
  run_and_die(folder / "well.h5");
  REQUIRE(folder.names().size() == 3);
  SUBCASE("by name") { CHECK(Destination(folder / "well.h5", "", Mode::resume).existed()); }
  SUBCASE("on the way to a free name") {
    CHECK(Destination(std::nullopt, folder / "well", Mode::create).path() == folder / "well-2.h5");
  }
  CHECK(folder.names() == Names{"well.h5"});
}

TEST_CASE("a place that cannot be written is found at once") {
  const Folder folder;
  save_text(folder / "file", "");
  REQUIRE(::mkfifo((folder / "pipe").c_str(), 0600) == 0);
  for (const std::string& name :
       std::vector<std::string>{"none/run.h5", "file/run.h5", "", "pipe", std::string(300, 'n')}) {
    CHECK_THROWS_WITH_AS(Destination(folder / name, "", Mode::overwrite), Contains("cannot write"),
                         SystemError);
  }
  CHECK_THROWS_AS(Destination(std::nullopt, folder / "none/well", Mode::create), SystemError);
  CHECK(folder.names() == Names{"file", "pipe"});
}

TEST_CASE("the longest name that the file system allows can be used") {
  const Folder folder;
  const std::string name(255, 'n');
  save_text(Destination(folder / name, "", Mode::create).path(), "text");
  CHECK(folder.names() == Names{name});
}

}  // namespace
}  // namespace beadwork::store
