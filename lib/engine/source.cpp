#include "engine/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "embedded/embedded.hpp"

namespace beadwork::engine {
namespace {

struct Definition {
  const char* name;
  std::string value;

  Definition(const char* macro, std::string text) : name(macro), value(std::move(text)) {}
  template <std::integral Number>
  Definition(const char* macro, Number number)
      : name(macro), value(std::to_string(static_cast<long>(number))) {}
};

std::string define(std::initializer_list<Definition> definitions) {
  std::string text;
  for (const auto& definition : definitions)
    text += fmt::format("#define {} {}\n", definition.name, definition.value);
  return text;
}

std::string files(std::initializer_list<const char*> names) {
  std::string text;
  for (const char* name : names) {
    text += fmt::format("#line 1 \"{}\"\n{}", name, embedded_file(std::string("kernels/") + name));
  }
  return text;
}

/// Whether so few pairs lie within the cutoff that testing for it pays.
bool is_sparse(const Model& model) {
  if (!model.cutoff) return false;
  const config::Box box = model.system().box.value_or(config::Box{});
  double share = 1;
  for (int axis = 0; axis < model.system().dimensions; ++axis)
    share *= 2 * box.cutoff.value_or(0) / box.lengths[axis];
  return share < 0.6;
}

std::string tally_definitions(const TallyIndex& index) {
  return define({{"TALLIES", index.count},
                 {"MEASURED_TALLIES", index.measured},
                 {"TALLY_WEIGHT", index.weight},
                 {"TALLY_CLOSED", index.closed},
                 {"TALLY_POTENTIAL", index.potential},
                 {"TALLY_KINETIC", index.kinetic},
                 {"TALLY_RESTORED", index.restored},
                 {"TALLY_DILATION", index.dilation},
                 {"TALLY_HEAT_SLOPE", index.heat_slope},
                 {"TALLY_ENERGY_PRODUCT", index.energy_product},
                 {"TALLY_FLOW", index.flow},
                 {"TALLY_INERTIA", index.inertia},
                 {"TALLY_ESCAPED", index.escaped},
                 {"TALLY_OBSERVABLES", index.observables},
                 {"TALLY_BEADS_OFFERED", index.beads_offered},
                 {"TALLY_BEADS_ACCEPTED", index.beads_accepted},
                 {"TALLY_SHIFTS_OFFERED", index.shifts_offered},
                 {"TALLY_SHIFTS_ACCEPTED", index.shifts_accepted},
                 {"TALLY_BEADS_SHIFTED", index.beads_shifted},
                 {"TALLY_NOT_A_NUMBER", index.not_a_number},
                 {"TALLY_SWAPS", index.swaps},
                 {"TALLY_CLOSINGS", index.closings},
                 {"TALLY_REWINDINGS", index.rewindings}});
}

std::string survey_definitions(const Model& model) {
  const config::Measure& measure = model.config.measure;
  std::string axes;
  for (const auto density : measure.densities) {
    const auto [first, second] = density_axes(density);
    axes += fmt::format("{{{}, {}}},", first, second);
  }
  return define({{"SURVEYS", model.curves.words > 0},
                 {"CELLS", curve_cells},
                 {"CELL_WORDS", model.curves.words},
                 {"CURVE_CORRELATORS", model.curves.correlators},
                 {"CURVE_WAVES", model.curves.waves},
                 {"CURVE_DENSITIES", model.curves.densities},
                 {"CURVE_PAIRS", model.curves.pairs},
                 {"CURVE_CYCLES", model.curves.cycles},
                 {"HISTOGRAM_BINS", measure.bins},
                 {"DENSITIES", measure.densities.size()},
                 {"DENSITY_AXES", axes},
                 {"DENSITY_SLICES", density_slices},
                 {"PAIR_CORRELATION", measure.pair_correlation},

                 {"WAVES", model.waves.size()},
                 {"CORRELATORS", measure.correlators.size()},
                 {"MAX_LAGS", most_lags}});
}

std::string exchanging_species(const Model& model) {
  std::string list;
  int first = 0;
  for (const auto& species : model.system().species) {
    if (species.count > 1 && species.statistics != config::Statistics::distinguishable) {
      list += fmt::format("{{{}, {}, {:d}}},", first, species.count,
                          species.statistics == config::Statistics::fermions);
    }
    first += species.count;
  }
  return list;
}

std::string layout_definitions(const Model& model, const Formulas& formulas, const Layout& layout) {
  const Shape& shape = layout.shape;
  const bool small = model.particles() <= 4, one_column = layout.serial;
  const bool light = layout.block == 1 && formulas.pair_cost < 100;
  std::string text = define({
      {"IN_REGISTERS", static_cast<int>(Residence::registers)},
      {"IN_LOCAL_MEMORY", static_cast<int>(Residence::local_memory)},
      {"IN_GLOBAL_MEMORY", static_cast<int>(Residence::global_memory)},
      {"RESIDENCE", static_cast<int>(layout.residence)},
      {"STRIP", layout.strip},
      {"OWNED", layout.owned},
      {"BLOCK", layout.block},
      {"MEASURE_BLOCK", layout.measure_block},
      {"SHARED", !layout.serial && (!layout.fixed || layout.items() > 1)},
      {"TEAMS", layout.teams},
      {"TILED", layout.tiled},
      {"PADDED", layout.padded},
      {"WHOLE_STRIPS", shape.slices % layout.strip == 0 && shape.swept == shape.slices},
      {"WHOLE_SWEEP", shape.swept % layout.strip == 0},
      {"FULL_WINDOWS", one_column || layout.swept_strips() % shape.columns == 0},
      {"ONE_WINDOW", !one_column && layout.swept_strips() == shape.columns},
      {"ALL_ACTIVE", one_column || (layout.swept_strips() == shape.columns && !model.exchange)},
      {"FOLDS",
       !one_column && (layout.fixed ? shape.columns >= FOLDED_COLUMNS : shape.slices >= 256)},
      {"SHORT_RING", layout.fixed && shape.strips < 8},
      {"BOARD_ROWS", layout.board_rows},
      {"BOARD_TEAM", layout.team_row},
      {"PARTNER_LOOP", std::string(small && formulas.pair_cost < 40 ? "UNROLL"
                                   : layout.serial || !light        ? "NO_UNROLL"
                                                                    : "_Pragma(\"unroll 2\")")},
      {"COLOUR_LOOP", std::string(small || model.fourth_order ? "UNROLL" : "NO_UNROLL")},
      {"PREFETCH", layout.tiled && !small},
  });
  if (!layout.fixed) return text;
  return text + define({{"FIXED_PITCH", shape.pitch},
                        {"FIXED_SHAPE",
                         fmt::format("{{{}, {}, {}, {}, {}, {}, {}, {}, {}}}", shape.slices,
                                     shape.swept, shape.strips, shape.columns, shape.team,
                                     shape.packs, shape.slots, shape.pitch, shape.group_pitch)}});
}

}  // namespace

std::string model_definitions(const Model& model, const Formulas& formulas) {
  const config::System& system = model.system();
  const config::Measure& measure = model.config.measure;
  const bool alike = std::ranges::all_of(system.particles, [&](const auto& particle) {
    return particle.species == 0 && particle.mass == system.particles[0].mass;
  });
  return define({{"DIMENSIONS", system.dimensions},
                 {"PARTICLES", model.particles()},
                 {"SPECIES", system.species.size()},
                 {"CLASSES", model.classes},
                 {"ALIKE", alike},
                 {"CONSTANTS", formulas.constants.size()},
                 {"FOURTH_ORDER", model.fourth_order},
                 {"CHECKERBOARD", model.checkerboard},
                 {"SHIFTS", model.shifts},
                 {"COLLECTIVE", model.collective},
                 {"TUNNELS", model.tunnels},
                 {"HAS_PAIR", model.has_pair},
                 {"MANY_BODY", model.many_body},
                 {"PERIODIC", model.periodic()},
                 {"CUTOFF", model.cutoff},
                 {"SPARSE", is_sparse(model)},
                 {"WALLS", system.walls.size()},
                 {"HARD_CORE", system.hard_core > 0},
                 {"EXCHANGE", model.exchange},
                 {"EXCHANGING", exchanging_species(model)},
                 {"VIRIAL", model.virial},
                 {"ESTIMATORS", model.estimators},
                 {"CLUSTER", model.cluster},
                 {"WINDING", model.winding},
                 {"AREA", model.area},
                 {"HEAT_CAPACITY", measure.heat_capacity},
                 {"PRESSURE", measure.pressure},
                 {"OBSERVABLES", measure.observables.size()},
                 {"PAIR_OBSERVABLES", measure.pair_observables.size()}}) +
         tally_definitions(model.tallies) + survey_definitions(model);
}

std::string random_source(int lanes, bool doubles) {
  return define({{"LANES", lanes}, {"DOUBLE", doubles}}) +
         std::string(embedded_file("Random123/philox.h")) +
         files({"lanes.cl", "functions.cl", "random.cl"});
}

std::string kernel_source(const Model& model, const Formulas& formulas, const Layout& layout) {
  std::string source =
      model_definitions(model, formulas) + layout_definitions(model, formulas, layout) +
      random_source(layout.lanes, model.doubles) +
      files({"interface.h", "walker.cl", "links.cl", "cooperate.cl", "tally.cl", "terms.cl"}) +
      "#line 1 \"formulas\"\n" + formulas.source +
      files({"pairs.cl", "action.cl", "boundaries.cl", "measure/slice_terms.cl",
             "measure/estimators.cl", "measure/measure.cl"});
  if (model.curves.words > 0) source += files({"measure/survey.cl"});
  source += files({model.checkerboard ? "moves/checkerboard.cl" : "moves/bridge.cl"});
  if (model.shifts) source += files({"moves/wells.cl", "moves/kinks.cl", "moves/shift.cl"});
  if (model.exchange) source += files({"moves/worm.cl"});
  return source + files({"sample.cl", "arrange.cl"});
}

}  // namespace beadwork::engine
