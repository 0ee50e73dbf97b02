// Whether a sample can be trusted: drift, mixing, and the agreement of estimators.
#pragma once

#include <string>
#include <vector>

#include "analysis/definitions.hpp"
#include "result/result.hpp"

namespace beadwork::analysis {

enum class Trouble {
  unsettled,  ///< The paths were not in equilibrium; more warm-up may cure it.
  too_short,  ///< More sweeps may cure it.
  lasting,    ///< Nothing but another config cures it.
};

struct Finding {
  Trouble trouble = Trouble::lasting;
  std::string text;  ///< The cause, and what to do.
};

struct Health {
  int blocks = 1;                 ///< Stretches of time in each group that are independent.
  double correlation_sweeps = 0;  ///< Twice the longest integrated correlation time.
  std::vector<Finding> findings;
};

Health examine(const engine::Model& model, const Definitions& definitions, const Sample& sample);

/// Whether a warm-up is free of drift, and long against its correlation times.
bool has_settled(const engine::Model& model, const Definitions& definitions, const Sums& warmup);

/// The energy's error as blocks of growing length give it.
std::vector<result::BlockError> blocking_curve(const Definitions& definitions, const Sums& sums);

}  // namespace beadwork::analysis
