// How the potential part of a slice's action changes when one bead moves.
//
// The primitive action of a slice is tau V. Suzuki and Chin's is 2/3 tau V on even slices, and
// 4/3 tau V + tau^3/9 sum |grad V|^2 / m on odd ones.
// Expects FOURTH_ORDER, HAS_PAIR, MANY_BODY, CUTOFF, SPARSE, BLOCK and the generated model.

#define COUPLED (HAS_PAIR || MANY_BODY)
#define CACHED_GRADIENTS (FOURTH_ORDER && COUPLED)

/// The particles that a sum over partners covers. A team divides them among its members.
typedef struct {
  uint first, count;
} Partners;

INLINE Partners partners_from(uint first, uint count) {
  const Partners partners = {first, count};
  return partners;
}

/// Blocks of particles move together; the last overlaps the one before where they do not divide.
INLINE uint first_of_block(uint start, uint size) { return min(start, PARTICLES - size); }

INLINE scalar slice_weight(const Walker* w, bool odd) {
  return w->physics.time_step * (FOURTH_ORDER ? (scalar)(odd ? 4 : 2) / 3 : 1);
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

/// The change in one pair's potential, and in its gradient at the bead that moves.
INLINE real pair_change(const Walker* w, uint i, uint j, Point from, Point to, Point partner,
                        Point* gradient) {
  const Point before = nearest_image(w, minus(from, partner));
  const Point after = nearest_image(w, minus(to, partner));
  const real squared_before = inner(before, before), squared_after = inner(after, after);
  *gradient = origin();
  if (out_of_range(w, squared_before, squared_after)) return ZERO;
  const Radial old = pair_between(w, i, j, squared_before);
  const Radial trial = pair_between(w, i, j, squared_after);
  *gradient = plus_times(times(2 * trial.slope, after), -2 * old.slope, before);
  return trial.value - old.value;
}

/// Adds the changes of a block's particles against all particles outside the block, loading each
/// partner once.
INLINE void add_outside_changes(const Walker* w, uint slice, uint first, const Point from[BLOCK],
                                const Point to[BLOCK], real change[BLOCK]) {
  if (!HAS_PAIR || BLOCK == 1 || BLOCK == PARTICLES) return;
  PATH real* beads = slice_at(w, slice);
  real sum[BLOCK];
  UNROLL for (uint b = 0; b < BLOCK; b++) sum[b] = ZERO;
  PARTNER_LOOP for (uint n = w->member; n < PARTICLES - BLOCK; n += w->shape.team) {
    const uint j = n < first ? n : n + BLOCK;
    const Point partner = load(beads, j);
    Point unused;
    UNROLL for (uint b = 0; b < BLOCK; b++) {
      sum[b] += pair_change(w, first + b, j, from[b], to[b], partner, &unused);
    }
  }
  UNROLL for (uint b = 0; b < BLOCK; b++) change[b] += sum[b] * w->physics.time_step;
}

/// The partners that `add_outside_changes` leaves.
INLINE Partners inside_partners(uint first) {
  return BLOCK == 1 ? partners_from(0, PARTICLES) : partners_from(first, BLOCK);
}

#if MANY_BODY
/// The change in the potential of all coordinates, and with `forces`, in its gradient.
INLINE real many_body_change(const Walker* w, PATH real* beads, Row row, Point to, bool forces,
                             Point gradients[PARTICLES]) {
  Point before[PARTICLES], after[PARTICLES], old_gradients[PARTICLES];
  for (uint j = 0; j < PARTICLES; j++) {
    before[j] = load(beads, j);
    after[j] = pick(row.each == (scalar)j, to, before[j]);
  }
  real old, trial;
  if (forces) {
    many_body_gradient(stored_constants(w), w->tables, before, 0, &old, old_gradients);
    many_body_gradient(stored_constants(w), w->tables, after, 0, &trial, gradients);
    for (uint j = 0; j < PARTICLES; j++) gradients[j] = minus(gradients[j], old_gradients[j]);
  } else {
    many_body_value(stored_constants(w), w->tables, before, 0, &old, 0);
    many_body_value(stored_constants(w), w->tables, after, 0, &trial, 0);
  }
  return trial - old;
}
#endif

/// The change in |g|^2 / m when `step` is added to the gradient g.
INLINE real square_change(const Walker* w, uint particle, Point gradient, Point step) {
  return inner(step, plus_times(step, (real)(2), gradient)) *
         particle_of(w, particle).inverse_inertia;
}

/// One bead's move from `from` to `to`, or where `moves` is false, nothing.
typedef struct {
  uint slice;
  bool odd, moves;
  Row row;
  Point from, to;
} BeadMove;

/// Returns this member's share of the change in the slice's action. With `commit`, it updates the
/// cached gradients in the lanes of `accept` instead. Every work-item must call it.
INLINE real visit_partners(const Walker* w, const BeadMove* move, Partners partners, bool commit,
                           mask accept) {
  const bool forces = FOURTH_ORDER && move->odd, leads = move->moves && w->member == 0;
  const Row row = move->row;
  PATH real* beads = slice_at(w, move->slice);
  PATH real* cache = gradients_at(w, move->slice);
  real energy = ZERO, squares = ZERO;
  Point own = origin();  // The change in the moving bead's gradient.
  if (COUPLED && partners.count > 1 && move->moves) {
#if MANY_BODY
    Point shared[PARTICLES];
    energy = many_body_change(w, beads, row, move->to, forces, shared);
    if (forces)
      for (uint j = 0; j < PARTICLES; j++) own = pick(row.each == (scalar)j, shared[j], own);
#endif
    const uint others = partners.count - (row.mixed ? 0 : 1);
    PARTNER_LOOP for (uint n = w->member; n < others; n += w->shape.team) {
      const uint place = partners.first + n;
      const uint j = row.mixed || place < row.index ? place : place + 1;
      const mask other = row.mixed ? row.each != (scalar)j : every(true);
      Point pull = origin();
      if (HAS_PAIR) {
        const real change = pair_change(w, row.index, j, move->from, move->to, load(beads, j), &pull);
        energy += where(other, change);
      }
      if (!forces) continue;
      pull = pick(other, pull, origin());
      own = plus(own, pull);
      Point step = times(-ONE, pull);
#if MANY_BODY
      step = pick(other, plus(step, shared[j]), step);
#endif
      const Point gradient = load(cache, j);
      if (commit)
        store(cache, j, pick(accept, plus(gradient, step), gradient));
      else
        squares += square_change(w, j, gradient, step);
    }
  }
  if (forces && COUPLED) team_sum(w, own.x, DIMENSIONS);
  if (leads) {
    const Field before = external_field(w, row.index, nearest_image(w, move->from));
    const Field after = external_field(w, row.index, nearest_image(w, move->to));
    energy += after.value - before.value;
    if (forces) {
      const Point gradient = COUPLED ? load_row(cache, row) : before.gradient;
      own = plus(own, minus(after.gradient, before.gradient));
      if (commit)
        store_row(cache, row, accept, plus(gradient, own));
      else
        squares += square_change(w, row.index, gradient, own);
    }
  }
  energy *= slice_weight(w, move->odd);
  return forces ? energy + squares * (w->physics.force_weight * w->physics.time_step) : energy;
}

INLINE real action_change(const Walker* w, const BeadMove* move, Partners partners) {
  return visit_partners(w, move, partners, false, every(false));
}

/// Carries a move out in the lanes of `accept`. Every work-item must call it.
INLINE void commit_move(const Walker* w, BeadMove move, Partners partners, mask accept) {
  if (CACHED_GRADIENTS && move.odd) {
    move.moves = move.moves && any_lane(accept);
    visit_partners(w, &move, partners, true, accept);
  }
  if (move.moves && w->member == 0) store_row(slice_at(w, move.slice), move.row, accept, move.to);
}
