#include "report/progress.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "store/files.hpp"

namespace beadwork::report {
namespace {

TEST_CASE("a log gets plain lines, and few of them") {
  const samples::Folder folder;
  std::FILE* log = std::fopen((folder / "log").c_str(), "w");
  REQUIRE(log != nullptr);
  {
    Progress progress(log);
    for (int call = 0; call < 1000; ++call) {
      progress.update("sampling", 0.259, result::Estimate{3.0103, 0.001}, 90);
    }
  }
  std::fclose(log);
  const std::string text = samples::contents(folder / "log");
  CHECK(text.substr(text.find(']')) ==
        "] sampling  25%  energy 3.0103 ± 0.0010  1 min 30 s left\n");
}

TEST_CASE("a terminal gets a bar, which goes when it is finished and at the end") {
  const int screen = ::posix_openpt(O_RDWR | O_NOCTTY);
  REQUIRE((screen >= 0 && ::grantpt(screen) == 0 && ::unlockpt(screen) == 0));
  std::FILE* terminal = ::fdopen(::open(::ptsname(screen), O_WRONLY | O_NOCTTY), "w");
  REQUIRE(terminal != nullptr);
  ::setenv("TERM", "xterm", 1);
  {
    Progress progress(terminal);
    progress.update("warm-up");
    progress.finish();
    progress.update("sampling", 0.5);
  }
  std::fclose(terminal);
  std::string shown;
  std::array<char, 200> buffer{};
  for (ssize_t count = 0; (count = ::read(screen, buffer.data(), buffer.size())) > 0;) {
    shown.append(buffer.data(), count);
  }
  ::close(screen);
  CHECK(shown == "\r\033[Kwarm-up\r\033[K\r\033[Ksampling [##########..........]  50%\r\033[K");
}

}  // namespace
}  // namespace beadwork::report
