// Random formulas in x, y and the parameter a, each with a value worked out without the library.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>

namespace beadwork::testing {

/// A formula, and its value at the generator's point by plain arithmetic.
struct Sample {
  std::string text;
  double value = 0;
  /// No part is undefined, huge, tiny or near a seam, so rounding cannot move the value much.
  bool is_tame = true;
};

class RandomFormulas {
 public:
  explicit RandomFormulas(std::uint32_t seed) : engine_(seed) {}

  double x = 0, y = 0, a = 0;

  /// A tame formula, at a new point.
  Sample next(int depth = 4) {
    while (true) {
      x = uniform();
      y = uniform();
      a = uniform();
      if (Sample sample = grow(depth); sample.is_tame) return sample;
    }
  }

 private:
  unsigned pick(unsigned count) { return static_cast<unsigned>(engine_() % count); }
  double uniform() { return (pick(4001) - 2000.0) / 1000 + 1e-4; }

  Sample leaf() {
    const std::array<Sample, 8> leaves{
        {{"x", x}, {"x", x}, {"y", y}, {"y", y}, {"a", a}, {"2", 2}, {"0.75", 0.75}, {"1", 1}}};
    return leaves.at(pick(leaves.size()));
  }

  Sample unary(const Sample& p) {
    const double v = p.value;
    const bool is_inside = std::abs(std::abs(v) - 1) > 0.05;
    const std::array<Sample, 21> all{{
        {"-", -v},
        {"abs", std::abs(v)},
        {"sqrt", std::sqrt(v)},
        {"cbrt", std::cbrt(v)},
        {"exp", std::exp(v)},
        {"exp2", std::exp2(v)},
        {"log", std::log(v)},
        {"log10", std::log10(v)},
        {"sin", std::sin(v)},
        {"cos", std::cos(v)},
        {"tan", std::tan(v)},
        {"asin", std::asin(v), is_inside},
        {"acos", std::acos(v), is_inside},
        {"atan", std::atan(v)},
        {"sinh", std::sinh(v)},
        {"cosh", std::cosh(v)},
        {"tanh", std::tanh(v)},
        {"erf", std::erf(v)},
        {"erfc", std::erfc(v)},
        {"sign", std::copysign(1.0, v)},
        {"floor", std::floor(v), std::abs(v - std::round(v)) > 0.01},
    }};
    const Sample& f = all.at(pick(all.size()));
    return {"(" + f.text + "(" + p.text + "))", f.value, f.is_tame && p.is_tame};
  }

  Sample power(const Sample& p) {
    constexpr std::array exponents{2.0,  3.0, 4.0, 6.0, 7.0,  -1.0, -2.0, -3.0,
                                   -6.0, 0.5, 1.5, 2.5, -0.5, -1.5, 0.25, -0.75};
    const double exponent = exponents.at(pick(exponents.size()));
    return {"(" + p.text + "^" + std::to_string(exponent) + ")", std::pow(p.value, exponent),
            p.is_tame};
  }

  Sample binary(const Sample& p, const Sample& q) {
    const double u = p.value;
    const double v = q.value;
    const bool differ = std::abs(u - v) > 0.01;
    const std::array<Sample, 13> all{{
        {"+", u + v},
        {"+", u + v},
        {"-", u - v},
        {"*", u * v},
        {"*", u * v},
        {"/", u / v},
        {"/", u / v},
        {"^", std::pow(u, v), u > 0},
        {"<", u < v ? 1.0 : 0.0, differ},
        {">=", u >= v ? 1.0 : 0.0, differ},
        {"min", std::fmin(u, v), differ},
        {"max", std::fmax(u, v), differ},
        {"atan2", std::atan2(u, v)},
    }};
    const Sample& f = all.at(pick(all.size()));
    const std::string text = f.text.size() > 2 ? f.text + "(" + p.text + ", " + q.text + ")"
                                               : "(" + p.text + f.text + q.text + ")";
    return {text, f.value, f.is_tame && p.is_tame && q.is_tame};
  }

  Sample conditional(const Sample& p, const Sample& q) {
    const bool both = pick(2) == 0;
    const bool holds = both ? x < y && y > a : x < y || y > a;
    return {std::string(both ? "(x < y && y > a ? " : "(x < y || y > a ? ") + p.text + " : " +
                q.text + ")",
            holds ? p.value : q.value,
            p.is_tame && q.is_tame && std::abs(x - y) > 0.01 && std::abs(y - a) > 0.01};
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as `depth`
  Sample grow(int depth) {
    if (depth == 0 || pick(8) == 0) return leaf();
    const unsigned shape = pick(10);
    Sample result = grow(depth - 1);
    if (shape < 2) {
      result = unary(result);
    } else if (shape < 4) {
      result = power(result);
    } else {
      const Sample other = grow(depth - 1);
      result = shape < 9 ? binary(result, other) : conditional(result, other);
    }
    result.is_tame = result.is_tame && std::abs(result.value) > 0.02 && std::abs(result.value) < 50;
    return result;
  }

  std::mt19937 engine_;
};

}  // namespace beadwork::testing
