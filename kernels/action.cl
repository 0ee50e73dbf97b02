// How the potential part of a slice's action changes when one bead moves, in bits.
//
// The primitive action of a slice is tau V. Suzuki and Chin's is 2/3 tau V on even slices, and
// 4/3 tau V + tau^3/9 sum |grad V|^2 / m on odd ones.
// Expects FOURTH_ORDER, HAS_PAIR, MANY_BODY and BLOCK.

#define COUPLED (HAS_PAIR || MANY_BODY)
#define CACHED_GRADIENTS (FOURTH_ORDER && COUPLED)

/// The particles that a sum over partners covers. A team divides them among its members.
typedef struct {
  bool any, in_block;  // None, those of one block, or all.
  uint first;          // Of that block.
} Partners;

INLINE scalar slice_weight(const Walker* w, bool odd) {
  return IN_BITS(w->physics.time_step) * (FOURTH_ORDER ? (scalar)(odd ? 4 : 2) / 3 : 1);
}

/// Adds the changes of a block's particles against all particles outside the block, loading each
/// partner once.
INLINE void add_outside_changes(const Walker* w, PATH real* beads, uint first,
                                const Hop hops[BLOCK], real change[BLOCK]) {
  if (!HAS_PAIR || BLOCK == 1 || BLOCK == PARTICLES) return;
  real sum[BLOCK];
  UNROLL for (uint b = 0; b < BLOCK; b++) sum[b] = ZERO;
  Feed feed;
  start_feed(&feed, beads, first, BLOCK, w->member, w->shape.team);
  for (; SORTS_PAIRS && has_more(&feed); feed.n += SORTED_BATCH) {
    aim(&feed);
    UNROLL for (uint b = 0; b < BLOCK; b++) sum[b] +=
        batch_sum(w, feed, hops[b].to) - batch_sum(w, feed, hops[b].from);
  }
  PARTNER_LOOP while (!SORTS_PAIRS && has_more(&feed)) {
    uint j;
    const Point partner = take(&feed, &j);
    Point unused;
    UNROLL for (uint b = 0; b < BLOCK; b++) {
      sum[b] = add_pair_change(w, first + b, j, hops[b], partner, sum[b], &unused);
    }
  }
  UNROLL for (uint b = 0; b < BLOCK; b++) change[b] += sum[b] * slice_weight(w, false);
}

/// The partners that `add_outside_changes` leaves.
INLINE Partners inside_partners(uint first) {
  const Partners partners = {true, BLOCK > 1, BLOCK > 1 ? first : 0};
  return partners;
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
  PATH real* beads;  // Of that slice.
  bool odd, moves;
  Row row;
  Point from, to;
} BeadMove;

/// A pass over a moving bead's partners. It sums the change in the action or, with `commit`,
/// updates the cached gradients in the lanes of `accept`.
typedef struct {
  bool forces, commit;
  mask accept;
  real energy, squares;
  Point own;  // The change in the moving bead's gradient.
} Pass;

/// The partner lies `at`. `shared` is what a potential of all coordinates adds to the change in
/// each gradient.
INLINE void visit_partner(const Walker* w, const BeadMove* move, uint j, Point partner,
                          PATH real* at, const Point* shared, Pass* pass) {
  const Row row = move->row;
  const mask other = row.mixed ? row.each != (scalar)j : every(true);
  Point pull = origin();
  if (HAS_PAIR) {
    const real sum = add_pair_change(w, row.index, j, hop_between(move->from, move->to), partner,
                                     pass->energy, &pull);
    pass->energy = other ? sum : pass->energy;
  }
  if (!pass->forces) return;
  pull = pick(other, pull, origin());
  pass->own = plus(pass->own, pull);
  const Point step = minus(MANY_BODY ? pick(other, shared[j], origin()) : origin(), pull);
  PATH real* cache = at + (gradients_at(w, move->slice) - move->beads);
  const Point gradient = load(cache, 0);
  if (pass->commit)
    store(cache, 0, pick(pass->accept, plus(gradient, step), gradient));
  else
    pass->squares += square_change(w, j, gradient, step);
}

INLINE void visit_coupled(const Walker* w, const BeadMove* move, Partners partners, Pass* pass) {
  Point shared[MANY_BODY ? PARTICLES : 1];
#if MANY_BODY
  pass->energy = many_body_change(w, move->beads, move->row, move->to, pass->forces, shared);
  for (uint j = 0; pass->forces && j < PARTICLES; j++)
    pass->own = pick(move->row.each == (scalar)j, shared[j], pass->own);
#endif
  if (partners.in_block) {
    UNROLL for (uint n = 0; n + 1 < BLOCK; n++) {
      const uint j = partners.first + (n < move->row.index - partners.first ? n : n + 1);
      if (n % w->shape.team == w->member)
        visit_partner(w, move, j, load(move->beads, j), coordinate(move->beads, j, 0), shared,
                      pass);
    }
    return;
  }
  Feed feed;
  start_feed(&feed, move->beads, move->row.index, move->row.mixed ? 0 : 1, w->member,
             w->shape.team);
  PARTNER_LOOP while (has_more(&feed)) {
    uint j;
    PATH real* at = feed.at;
    const Point partner = take(&feed, &j);
    visit_partner(w, move, j, partner, at, shared, pass);
  }
}

/// Returns this member's share of the change in the slice's action. Every work-item must call it.
INLINE real visit_partners(const Walker* w, const BeadMove* move, Partners partners, bool commit,
                           mask accept) {
  const Row row = move->row;
  Pass pass = {FOURTH_ORDER && move->odd, commit, accept, ZERO, ZERO, origin()};
  if (COUPLED && partners.any && move->moves) visit_coupled(w, move, partners, &pass);
  if (pass.forces && COUPLED) team_sum(w, pass.own.x, DIMENSIONS);
  if (move->moves && w->member == 0) {
    const Field before = external_field(w, row.index, nearest_image(w, move->from));
    const Field after = external_field(w, row.index, nearest_image(w, move->to));
    pass.energy = pass.energy - before.value + after.value;
    if (pass.forces) {
      PATH real* cache = gradients_at(w, move->slice);
      const Point gradient = COUPLED ? load_row(cache, row) : before.gradient;
      const Point step = plus(pass.own, minus(after.gradient, before.gradient));
      if (commit)
        store_row(cache, row, accept, plus(gradient, step));
      else
        pass.squares += square_change(w, row.index, gradient, step);
    }
  }
  const real action = pass.energy * slice_weight(w, move->odd);
  const scalar force_weight = IN_BITS(w->physics.force_weight * w->physics.time_step);
  return pass.forces ? action + pass.squares * force_weight : action;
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
  if (move.moves && w->member == 0) store_row(move.beads, move.row, accept, move.to);
}
