// Simulates a harmonic oscillator, and compares its energy with the exact one.
#include <cmath>
#include <iostream>

#include "config/read.hpp"
#include "services/run.hpp"

int main() {
  namespace bw = beadwork;
  const char* text = "[system]\nbeta = 10\nexternal = 0.5*x^2\n[run]\nerror = 1e-3\nseed = 1\n";
  const bw::result::Point point =
      bw::services::run(bw::config::resolve(bw::config::parse(text, "oscillator")));
  const bw::result::Estimate energy = point.observables.at(0).estimate;
  // About one seed in 150,000 misses by 4.5 standard errors.
  const bool agrees = std::abs(energy.mean - 0.5 / std::tanh(5.0)) < 4.5 * energy.error;
  std::cout << energy.mean << (agrees ? " is within its error\n" : " is wrong\n");
}
