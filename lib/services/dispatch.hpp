// A scan under MPI: ranks take points as they come free, and the first keeps all their states.
#pragma once

#include <deque>
#include <vector>

#include "ranks/world.hpp"
#include "services/families.hpp"

namespace beadwork::services {

/// With one rank, it simply hands out all points at once.
class Dispatch {
 public:
  Dispatch(ranks::World world, std::vector<Member>& members);

  /// The next points for this rank; none when all are taken.
  std::vector<Member*> take();
  /// Sends their states to the leader.
  void report(const std::vector<Member*>& members) const;
  /// On the leader, answers what has come.
  void serve();
  /// Whether other ranks are still at work.
  [[nodiscard]] bool busy() const { return working_ > 0; }
  /// On the leader: no more points are handed out.
  void close() { waiting_.clear(); }

 private:
  std::vector<std::int64_t> next_bunch();

  ranks::World world_;
  std::vector<Member>& members_;
  std::deque<std::int64_t> waiting_;
  int working_;  ///< Other ranks that have not been told to stop.
};

}  // namespace beadwork::services
