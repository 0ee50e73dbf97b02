// Independent pieces of work on the host's cores.
#pragma once

#include <cstddef>
#include <functional>

namespace beadwork {

/// Calls `work` once with each number below `count`, from several threads and in any order. If
/// calls throw, the exception of the lowest number is thrown again after all have ended.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace beadwork
