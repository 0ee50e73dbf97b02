#include "analysis/sums.hpp"

namespace beadwork::analysis {

static_assert(stats::limbs == LIMBS);

Sums::Sums(const engine::Model& model, int walkers)
    // With many groups, their scatter does the work that fine bins do for few.
    : groups(engine::bin_groups(walkers), model.tallies.count,
             walkers >= 16 ? BIN_BITS - 2 : BIN_BITS),
      ensemble(1, model.tallies.count, BIN_BITS) {}

int count_place(const engine::Model& model, int word) {
  return word - model.curves.fixed_count * (LIMBS - 1);
}

int curve_numbers(const engine::Model& model) { return count_place(model, model.curves.words); }

double Sums::bead_updates(const engine::Model& model) const {
  double beads = model.shifts ? ensemble.total(model.tallies.beads_shifted) : 0;
  for (int n = 0; n < model.classes; ++n) beads += ensemble.total(model.tallies.beads_offered + n);
  return beads;
}

void Sums::add(const engine::Model& model, int walkers, const engine::Order& order,
               const engine::Output& output) {
  for (stats::Series* series : {&groups, &ensemble}) {
    series->add(order.sweeps, order.bin_shift(), engine::bin_groups(walkers), output.tallies);
  }
  if (output.curves.empty()) return;
  curves.resize(static_cast<std::size_t>(engine::curve_cells) * curve_numbers(model));
  std::span<const std::int64_t> words = output.curves;
  for (std::size_t n = 0; n < curves.size(); ++n) {
    const bool fixed = static_cast<int>(n % curve_numbers(model)) < model.curves.fixed_count;
    curves[n] +=
        fixed ? stats::from_limbs(words) : stats::Fixed{words[0]} * (stats::Fixed{1} << 64);
    words = words.subspan(fixed ? LIMBS : 1);
  }
}

}  // namespace beadwork::analysis
