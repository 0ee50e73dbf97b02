// The documents that --json prints. Include <nlohmann/json.hpp> to look inside a Json.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "result/result.hpp"
#include "result/timings.hpp"

namespace beadwork::report {

using Json = nlohmann::ordered_json;

/// Everything but trajectories, snapshots and state.
Json document(const result::Point& point);

/// The one point of a run, or `{"points": [...]}`.
Json document(const result::Study& study);

Json document(const result::Timings& timings);

/// Doubles read back exactly, NaN and infinities become null, and bytes that are not UTF-8 become
/// U+FFFD.
std::string json_line(const Json& value);

/// The same indented, with a final newline.
std::string json_text(const Json& value);

}  // namespace beadwork::report
