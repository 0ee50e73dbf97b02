#include "engine/formulas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "formula/emit.hpp"
#include "landscape/potential.hpp"

namespace beadwork::engine {
namespace {

using formula::Assignment;
using formula::Expr;
using formula::variable;
using Assignments = std::vector<Assignment>;
using Inputs = std::map<std::string, std::string>;

constexpr const char* own_data =
    "const scalar* constants = w->constants;\nglobal const scalar* tables = w->tables;\n";

/// The derivative of `value` in the direction held by the variables `along.<name>`.
Expr directed(const Expr& value, const std::vector<std::string>& names) {
  Expr sum;
  for (const auto& name : names) sum = sum + variable("along." + name) * derivative(value, name);
  return sum;
}

Expr in_squared_distance(const Expr& value) {
  return substitute(value, {{"r", sqrt(variable("squared", true))}});
}

class Writer {
 public:
  explicit Writer(const Model& model)
      : model_(model), system_(model.system()), axes_(landscape::axis_names(system_.dimensions)) {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      particle_[axes_[axis]] = fmt::format("at.x[{}]", axis);
      particle_["along." + axes_[axis]] = fmt::format("along.x[{}]", axis);
    }
    particle_["m"] = "(real)(particle_of(w, particle).mass)";
  }

  Formulas write() {
    write_external();
    write_pairs();
    if (model_.many_body) write_many_body();
    if (!system_.walls.empty()) write_walls();
    write_observables();
    formula::Values values = system_.parameters;
    if (model_.cutoff) values["cutoff"] = system_.box->cutoff.value_or(0);
    for (std::size_t n = 0; n < model_.scales.size(); ++n)
      values[fmt::format("scale.{}", n)] = model_.scales[n];
    const formula::Evaluator evaluator(data_.constants, {}, values);
    const auto constants = evaluator({});
    formulas_.constants.assign(constants.begin(), constants.end());
    formulas_.tables = data_.tables;
    return formulas_;
  }

 private:
  void add_function(const std::string& head, const std::string& body) {
    formulas_.source += fmt::format("INLINE {} {{\n{}{}}}\n", head, own_data, body);
  }

  static int cost_of(const Expr& value, const Inputs& inputs) {
    formula::RuntimeData unused;
    const std::string code = emit({{"value", value}}, inputs, unused);
    int cost = 0;
    for (std::size_t at = 0; (at = code.find("real_", at)) != std::string::npos; ++at) cost += 4;
    return cost + static_cast<int>(std::ranges::count(code, ';'));
  }

  /// Code for each distinct formula, under a test of the `key` of those that have it.
  std::string by_case(const std::vector<Expr>& cases, const std::string& key, const Inputs& inputs,
                      const std::function<Assignments(const Expr&)>& assignments) {
    std::string code;
    std::vector<Expr> done;
    for (const Expr& value : cases) {
      if (std::ranges::find(done, value) != done.end()) continue;
      done.push_back(value);
      std::string test;
      for (std::size_t n = 0; n < cases.size(); ++n) {
        if (cases[n] == value)
          test += fmt::format("{}{} == {}", test.empty() ? "" : " || ", key, n);
      }
      const std::string block = emit(assignments(value), inputs, data_);
      code = code.empty() ? block : fmt::format("if ({}) {} else {}", test, block, code);
    }
    distinct_cases_ = static_cast<int>(done.size());
    return code + "\n";
  }

  [[nodiscard]] Assignments gradient_of(const Expr& value, const std::string& target) const {
    Assignments list;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      list.push_back({fmt::format("{}.x[{}]", target, axis), derivative(value, axes_[axis])});
    }
    return list;
  }

  void write_external() {
    std::vector<Expr> cases;
    for (const auto& species : system_.species) {
      cases.push_back(species.external);
      formulas_.external_cost =
          std::max(formulas_.external_cost, cost_of(species.external, particle_));
    }
    const std::string key = "species_of(w, particle)";
    const bool forces = model_.virial || model_.fourth_order;
    add_function("Field external_field(const Walker* w, uint particle, Point at)",
                 "Field field;\n" + by_case(cases, key, particle_, [&](const Expr& value) {
                   Assignments list = gradient_of(forces ? value : Expr(), "field.gradient");
                   list.push_back({"field.value", value});
                   return list;
                 }) + "return field;\n");
    add_function("Point external_bend(const Walker* w, uint particle, Point at, Point along)",
                 "Point bend;\n" + by_case(cases, key, particle_, [&](const Expr& value) {
                   return gradient_of(model_.fourth_order ? directed(value, axes_) : Expr(),
                                      "bend");
                 }) + "return bend;\n");
  }

  void write_pairs() {
    const Inputs inputs = {{"squared", "squared"}, {"m1", first_mass}, {"m2", second_mass}};
    std::vector<Expr> cases;
    for (const auto& row : system_.pair) {
      for (const Expr& value : row) {
        cases.push_back(model_.has_pair ? value : Expr());
        formulas_.pair_cost =
            std::max(formulas_.pair_cost, cost_of(in_squared_distance(value), inputs));
      }
    }
    const std::string body = by_case(cases, "kind", inputs, [&](const Expr& of_distance) {
      const Expr value = in_squared_distance(of_distance), slope = derivative(value, "squared");
      return Assignments{
          {"terms.value", value},
          {"terms.slope", slope},
          {"terms.curvature", model_.fourth_order ? derivative(slope, "squared") : Expr()},
          {"terms.shift",
           model_.cutoff ? substitute(of_distance, {{"r", variable("cutoff", true)}}) : Expr()}};
    });
    formulas_.pair_kinds = distinct_cases_;
    add_function(
        "Radial pair_terms(const Walker* w, uint i, uint j, real squared)",
        "const uint kind = species_of(w, i) * SPECIES + species_of(w, j);\nRadial terms;\n" + body +
            "return terms;\n");
  }

  /// These can be long, so they are compiled once and called.
  void write_many_body() {
    const auto names = landscape::coordinate_names(system_);
    const Expr along = model_.fourth_order ? directed(system_.potential, names) : Expr();
    Inputs inputs;
    const Assignments value = {{"value", system_.potential}};
    Assignments gradient = value, bend = {{"value", Expr()}};
    for (std::size_t n = 0; n < names.size(); ++n) {
      const std::string place = fmt::format("[{}].x[{}]", n / axes_.size(), n % axes_.size());
      inputs[names[n]] = "at" + place;
      inputs["along." + names[n]] = "along" + place;
      gradient.push_back({"out" + place, derivative(system_.potential, names[n])});
      bend.push_back({"out" + place, derivative(along, names[n])});
    }
    formulas_.many_body_cost = cost_of(system_.potential, inputs);
    for (const auto& [name, list] :
         {std::pair("value", value), {"gradient", gradient}, {"bend", bend}}) {
      formulas_.source += fmt::format(
          "static __attribute__((noinline)) void many_body_{}(global const scalar* constants, "
          "global const scalar* tables, const Point* at, const Point* along, real* result, Point* "
          "out) "
          "{{\nreal value;\n{}\n*result = value;\n}}\n",
          name, emit(list, inputs, data_));
    }
  }

  void write_walls() {
    Assignments distances;
    for (const Expr& wall : system_.walls) {
      Expr steepness;
      for (const auto& axis : axes_) steepness = steepness + pow(derivative(wall, axis), 2);
      distances.push_back(
          {fmt::format("distances[{}]", distances.size()), wall / sqrt(steepness + 1e-30)});
    }
    add_function("void wall_distances(const Walker* w, uint particle, Point at, real* distances)",
                 emit(distances, particle_, data_) + "\n");
  }

  void write_observables() {
    const config::Measure& measure = model_.config.measure;
    int number = 0;
    const auto scaled = [&](const std::vector<config::NamedFormula>& list) {
      std::vector<Expr> values;
      for (const auto& entry : list)
        values.push_back(entry.value * variable(fmt::format("scale.{}", number++)));
      return values;
    };
    const auto adding = [&](const std::vector<Expr>& values, Inputs inputs, bool radial) {
      Assignments sums;
      for (const Expr& value : values) {
        const std::string sum = fmt::format("sums[{}]", sums.size());
        inputs[sum] = sum;
        sums.push_back({sum, variable(sum) + (radial ? in_squared_distance(value) : value)});
      }
      return emit(sums, inputs, data_) + "\n";
    };
    add_function(
        "void add_particle_observables(const Walker* w, uint particle, Point at, real* sums)",
        adding(scaled(measure.observables), particle_, false));
    add_function(
        "void add_pair_observables(const Walker* w, uint i, uint j, real squared, real* sums)",
        adding(scaled(measure.pair_observables),
               {{"squared", "squared"}, {"m1", first_mass}, {"m2", second_mass}}, true));
    if (measure.correlators.empty()) return;
    add_function("real correlated(const Walker* w, uint number, uint particle, Point at)",
                 "real value;\n" +
                     by_case(scaled(measure.correlators), "number", particle_,
                             [](const Expr& value) {
                               return Assignments{{"value", value}};
                             }) +
                     "return value;\n");
  }

  static constexpr const char* first_mass = "(real)(particle_of(w, i).mass)";
  static constexpr const char* second_mass = "(real)(particle_of(w, j).mass)";

  const Model& model_;
  const config::System& system_;
  std::vector<std::string> axes_;
  Inputs particle_;
  formula::RuntimeData data_;
  Formulas formulas_;
  int distinct_cases_ = 0;
};

}  // namespace

Formulas write_formulas(const Model& model) { return Writer(model).write(); }

}  // namespace beadwork::engine
