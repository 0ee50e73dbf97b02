// Files of format 1, which every version must show and resume.
#include "app/workshop.hpp"

namespace beadwork::test {
namespace {

/// Kernels may change, so the end is compared with the exact answer and not with stored bits.
void check_fixture(const std::string& name, double stored, double exact, double largest_error) {
  const Workshop shop;
  copy_file(std::filesystem::path(BEADWORK_SOURCE_DIR) / "data/fixtures" / name, shop / "old.h5");
  const Json shown = shop.json(no_device + "beadwork show old.h5");
  const Json& energy = shown["observables"]["energy"];
  CHECK(shown["status"] == "interrupted");
  CHECK(energy["mean"] == stored);
  shop.expect(0, no_device + "beadwork report old.h5");

  shop.write("old.ini", shop.expect(0, "beadwork show old.h5 --config").out);
  // With no time for a sweep, the result comes from the old bins alone.
  const Json again =
      shop.start("beadwork run old.ini --resume --run.time=1e-6 --json").wait().json();
  CHECK(again["sweeps"] == shown["sweeps"]);
  CHECK(std::abs(again["observables"]["energy"]["mean"].get<double>() - stored) < energy["error"]);

  const Json done = shop.json("beadwork run old.ini --resume");
  CHECK(done["sweeps"] > shown["sweeps"]);
  CHECK(done["observables"]["energy"]["error"] < largest_error);
  CHECK(deviation(done["observables"]["energy"], exact) < sigmas);
}

TEST_CASE("an unfinished run with slices = auto, of format 1") {
  check_fixture("oscillator.h5", 0.5066675278863811, well_energy, 1e-3);
}

TEST_CASE("an unfinished run with exchange in a box, of format 1") {
  // Without exchange the energy would be 0.3586.
  check_fixture("bosons.h5", 0.2216531457621568, 0.220852, 0.01);
}

}  // namespace
}  // namespace beadwork::test
