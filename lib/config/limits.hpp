// What a config may ask for. docs/config.md lists the same figures.
#pragma once

#include <cstddef>
#include <cstdint>

namespace beadwork::config::limits {

constexpr int particles = 256;
constexpr int particles_in_potential = 32;
constexpr int species = 32;
constexpr int slices = 65'536;
constexpr int walkers = 1'000'000;
constexpr std::int64_t sweeps = 1'000'000'000'000;

constexpr std::size_t config_bytes = 1'000'000;
constexpr std::size_t attachment_bytes = 16'000'000;  ///< All tables and the start file together.
constexpr std::size_t keys = 5'000;
constexpr std::size_t name_length = 64;
constexpr std::size_t parameters = 1'000;
constexpr std::size_t tables = 16;
constexpr std::size_t table_rows = 100'000;
constexpr std::size_t walls = 32;
constexpr std::size_t observables = 32;      ///< In each of the three sections.
constexpr std::size_t operations = 200'000;  ///< In all formulas, written out for every species.

constexpr int bins = 4096;
constexpr int plane_bins = 512;
constexpr int snapshots = 1'000;

/// Beta, masses and lengths lie between these, so that their squares fit single precision.
constexpr double smallest = 1e-12;
constexpr double largest = 1e12;

}  // namespace beadwork::config::limits
