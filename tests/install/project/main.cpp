// Reads a config, stores the energy that its particles would have as classical oscillators, and
// prints what it reads back.
#include <iostream>

#include "config/read.hpp"
#include "report/summary.hpp"
#include "store/store.hpp"

int main(int count, char** words) {
  namespace bw = beadwork;
  if (count != 3) {
    std::cerr << "usage: classical_limit CONFIG FILE.h5\n";
    return 2;
  }
  const bw::config::Config config = bw::config::resolve(bw::config::load(words[1]));
  const auto freedoms = config.system.particles.size() * config.system.dimensions;

  bw::result::Point point;
  point.status = bw::result::Status::done;
  point.config = bw::config::to_ini(config.source);
  point.observables = {
      {.name = "energy", .estimate = {static_cast<double>(freedoms) / config.system.beta, 0}}};
  bw::store::save(words[2], bw::result::Study{.points = {point}});
  std::cout << bw::report::summary(bw::store::load(words[2], false));
}
