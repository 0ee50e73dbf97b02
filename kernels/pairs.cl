// The pair potential, and the ways through a particle's partners on a slice.
// Expects CUTOFF, SPARSE (most pairs lie past it) and PREFETCH.

/// Blocks of particles move together; the last overlaps the one before where they do not divide.
INLINE uint first_of_block(uint start, uint size) { return min(start, PARTICLES - size); }

/// Goes through the particles of a slice that lie outside a block. On a GPU the next one is on its
/// way from memory while this one is worked on.
typedef struct {
  PATH real* at;  // The bead of `particle`.
  uint first, size, step;
  uint n, particle;
  Point upcoming;
} Feed;

INLINE void aim(Feed* feed) {
  const uint n = min(feed->n, PARTICLES - feed->size - 1);
  const uint next = n < feed->first ? n : n + feed->size;
  feed->at = coordinate(feed->at, next - feed->particle, 0);
  feed->particle = next;
  if (PREFETCH) feed->upcoming = load(feed->at, 0);
}

INLINE void start_feed(Feed* feed, PATH real* beads, uint first, uint size, uint n, uint step) {
  *feed = (Feed){beads, first, size, step, n, 0, origin()};
  aim(feed);
  // A compiler that sees only loads here moves them all back to where they are used.
  if (PREFETCH)
    EACH_AXIS(a) feed->upcoming.x[a] = fmin(feed->upcoming.x[a], NUMBER(3e38));
}

INLINE bool has_more(const Feed* feed) { return feed->n + feed->size < PARTICLES; }

INLINE Point take(Feed* feed, uint* particle) {
  const Point partner = PREFETCH ? feed->upcoming : load(feed->at, 0);
  *particle = feed->particle;
  feed->n += feed->step;
  aim(feed);
  return partner;
}

/// Brings a slice into a GPU's cache with many loads under way at once, where a loop over partners
/// would wait for each in turn. One load brings eight columns. The count keeps the loads alive.
INLINE void fetch_slice(const Walker* w, Tallies* t, PATH real* beads) {
  if (!PREFETCH) return;
  real sum = ZERO;
  _Pragma("unroll 24") for (uint n = 0; 8 * n < COORDINATES; n += w->shape.team) {
    sum += *coordinate(beads, 0, min((n + w->member) * 8 + w->column % 8, COORDINATES - 1u));
  }
  count(t, TALLY_NOT_A_NUMBER, sum != sum, 1);
}

/// A pair's potential and its derivatives by the squared distance. It is shifted to meet zero at
/// the cutoff; measurements put the shift back.
INLINE Radial pair_between(const Walker* w, uint i, uint j, real squared) {
  Radial terms = pair_terms(w, i, j, squared);
  if (CUTOFF) {
    const mask outside = squared >= w->physics.cutoff_squared;
    terms.value = outside ? ZERO : terms.value - terms.shift;
    terms.slope = outside ? ZERO : terms.slope;
    terms.curvature = outside ? ZERO : terms.curvature;
    terms.shift = outside ? ZERO : terms.shift;
  }
  return terms;
}

INLINE bool out_of_range(const Walker* w, real squared, real other_squared) {
  const scalar limit = w->physics.cutoff_squared;
  return SPARSE && !any_lane((squared < limit) | (other_squared < limit));
}

/// A bead's move. Given the step too, a compiler need not work it out again for every partner.
typedef struct {
  Point from, to, step;
} Hop;

INLINE Hop hop_between(Point from, Point to) { return (Hop){from, to, minus(to, from)}; }

/// Adds the change in one pair's potential to `sum`, and gives that of its gradient at the bead.
INLINE real add_pair_change(const Walker* w, uint i, uint j, Hop hop, Point partner, real sum,
                            Point* gradient) {
  const Point before = nearest_image(w, minus(hop.from, partner));
  const Point after = nearest_image(w, minus(hop.to, partner));
  const real squared_before = inner(before, before);
  real squared_after = inner(after, after);
  if (!PERIODIC && DIMENSIONS == 3 && PARTICLES > 4 && !FOURTH_ORDER) {
    // What does not depend on the partner leaves the loop over them.
    real growth = HALF * inner(hop.step, hop.step);
    EACH_AXIS(a) growth += hop.step.x[a] * before.x[a];
    squared_after = real_fabs(fma(growth, (real)(2), squared_before));
  }
  *gradient = origin();
  if (out_of_range(w, squared_before, squared_after)) return sum;
  const Radial old = pair_between(w, i, j, squared_before);
  const Radial trial = pair_between(w, i, j, squared_after);
  *gradient = plus_times(times(2 * trial.slope, after), -2 * old.slope, before);
  return sum - old.value + trial.value;
}

/// Lanes hold different liquids, so some lane nearly always has a given pair in range. Sorting a
/// batch of squared distances in each lane brings those in range to the front.
#define SORTS_PAIRS (SPARSE && LANES > 1 && ALIKE)
#define SORTED_BATCH 8

INLINE real sum_in_range(const Walker* w, real squared[SORTED_BATCH]) {
  real sum = ZERO;
  NO_UNROLL for (uint done = 0; done < SORTED_BATCH; done++) {
    real least = squared[0];
    UNROLL for (uint n = 1; n < SORTED_BATCH; n++) {
      squared[n - 1] = squared[n] > least ? squared[n] : least;
      least = squared[n] < least ? squared[n] : least;
    }
    squared[SORTED_BATCH - 1] = (real)(INFINITY);
    if (out_of_range(w, least, least)) break;
    sum += pair_between(w, 0, 0, least).value;
  }
  return sum;
}

/// The pair potential of a bead at `at` with the next batch of partners.
INLINE real batch_sum(const Walker* w, Feed feed, Point at) {
  real squared[SORTED_BATCH];
  UNROLL for (uint n = 0; n < SORTED_BATCH; n++) {
    const bool more = has_more(&feed);
    uint j;
    const Point d = nearest_image(w, minus(at, take(&feed, &j)));
    squared[n] = more ? inner(d, d) : (real)(INFINITY);
  }
  return sum_in_range(w, squared);
}
