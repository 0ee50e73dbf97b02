// A scan under MPI: ranks take points as they come free, and the first keeps all their states.
#pragma once

#include <deque>
#include <set>
#include <vector>

#include "ranks/world.hpp"
#include "services/families.hpp"

namespace beadwork::services {

/// With one rank, it simply hands out all unfinished points at once.
class Dispatch {
 public:
  Dispatch(ranks::World world, std::vector<Member>& members);

  /// The next points for this rank; none when all are taken.
  std::vector<Member*> take();
  /// Sends their states to the leader.
  void report(const std::vector<Member*>& members) const;
  /// Deals with the messages that have come.
  void serve();
  /// Whether other ranks are still at work.
  [[nodiscard]] bool busy() const { return !working_.empty(); }

  /// Asks every rank to stop; no more points are handed out.
  void close();
  /// Whether any rank is known to have asked that.
  [[nodiscard]] bool closed() const { return closed_; }

 private:
  std::vector<std::int64_t> next_bunch();
  std::vector<std::int64_t> request_bunch();

  ranks::World world_;
  std::vector<Member>& members_;
  std::deque<std::int64_t> waiting_;
  std::size_t even_share_ = 0;
  std::set<int> working_;  ///< On the leader, the ranks that will ask for work again.
  bool closed_ = false;
};

}  // namespace beadwork::services
