#include "report/xyz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace beadwork::report {
namespace {

/// ASE refuses a species that is not an element, so any other is `X`, the dummy atom.
std::string element_of(const std::string& label) {
  constexpr std::string_view elements =
      " H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se"
      " Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb"
      " Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U ";
  // An isotope, such as He4, is its element.
  const std::string symbol = label.substr(0, label.find_last_not_of("0123456789") + 1);
  const bool known =
      is_identifier(symbol) && elements.find(" " + symbol + " ") != std::string::npos;
  return known ? symbol : "X";
}

std::string one_word(std::string label) {
  std::replace_if(
      label.begin(), label.end(), [](char letter) { return !is_name_part(letter); }, '_');
  return label.empty() ? "X" : label;
}

/// A cell needs three axes; those that the system lacks get length 1 and are not periodic.
std::string cell_text(const std::vector<double>& box) {
  if (box.empty()) return R"(pbc="F F F")";
  const auto length = [&](std::size_t axis) { return axis < box.size() ? box[axis] : 1.0; };
  const auto periodic = [&](std::size_t axis) { return axis < box.size() ? 'T' : 'F'; };
  return fmt::format(R"(Lattice="{} 0 0 0 {} 0 0 0 {}" pbc="{} {} {}")", length(0), length(1),
                     length(2), periodic(0), periodic(1), periodic(2));
}

void append_frames(std::string& text, const result::Snapshots& snapshots, std::size_t point) {
  const std::size_t particles = snapshots.labels.size();
  const auto slices = static_cast<std::size_t>(snapshots.slices);
  const auto dimensions = static_cast<std::size_t>(snapshots.dimensions);
  const std::size_t each = slices * particles * dimensions;
  for (std::size_t walker = 0; each > 0 && walker < snapshots.positions.size() / each; ++walker) {
    text += fmt::format(
        "{}\n{} Properties=species:S:1:pos:R:3:label:S:1:particle:I:1:slice:I:1 point={} "
        "walker={}\n",
        slices * particles, cell_text(snapshots.box), point, walker);
    for (std::size_t particle = 0; particle < particles; ++particle) {
      const std::string element = element_of(snapshots.labels[particle]);
      const std::string label = one_word(snapshots.labels[particle]);
      for (std::size_t slice = 0; slice < slices; ++slice) {
        const std::size_t first = walker * each + (slice * particles + particle) * dimensions;
        std::array<double, 3> position{};
        std::copy_n(&snapshots.positions[first], dimensions, position.begin());
        text += fmt::format("{} {:.9g} {:.9g} {:.9g} {} {} {}\n", element, position[0], position[1],
                            position[2], label, particle, slice);
      }
    }
  }
}

}  // namespace

std::string to_xyz(const result::Study& study) {
  std::string text;
  for (std::size_t point = 0; point < study.points.size(); ++point) {
    append_frames(text, study.points[point].snapshots, point);
  }
  return text;
}

}  // namespace beadwork::report
