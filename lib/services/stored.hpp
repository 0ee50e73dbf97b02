// Between simulations and the studies that files hold.
#pragma once

#include <filesystem>
#include <map>

#include "services/families.hpp"
#include "services/run.hpp"

namespace beadwork::services {

/// What a stored point was made from: one state, or several after a merge.
struct StoredRuns {
  engine::Model model;
  std::vector<sampler::State> states;
};

/// The paths move out of the point. Throws InputError if it is damaged, or if this version would
/// sample it with another action.
StoredRuns stored_runs(result::Point& point, const std::filesystem::path& file);

/// The points of a scan that cannot be run, such as those with no lower bound, and why.
using Refusals = std::map<std::size_t, std::string>;

/// The series' other systems, each with its stored state if `file` is given. Throws InputError if
/// there is none, or if the file holds other physics.
std::vector<Task> tasks_for(const Series& series, const std::optional<std::filesystem::path>& file,
                            Refusals& refusals);

/// Each observable at zero time step, if the points differ in nothing else.
std::vector<result::Observable> extrapolated(const result::Study& study);

/// The results so far, with the states. A stage's paths move into it if `expendable` says so,
/// which several threads may ask at once.
result::Study study_of(const Series& series, const Refusals& refusals, std::vector<Member>& members,
                       const std::function<bool(const Member&, std::size_t stage)>& expendable);

}  // namespace beadwork::services
