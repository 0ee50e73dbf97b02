// Exchange, by a worm at a fixed number of particles. Opening breaks the link that closes one row.
// That row's end is the head, and the start that it was tied to is the tail. The tail ties itself
// to a row by a new bridge: the head's row, which closes the worm, or another, whose old successor
// becomes the tail. So the tail can hop around the box, and the winding changes when it closes.
// Expects EXCHANGING, a list of {first, count, is_fermion} for each species that exchanges.

typedef struct {
  uint first, count, fermions;
} Identical;

constant Identical identical[] = {EXCHANGING};

/// The walker's work-items, regrouped so that all of them work on one short segment.
INLINE Crew crew_for(const Walker* w, uint strips) {
  if (!TEAMS) return (Crew){w->column, w->shape.columns, 0, 1};
  return (Crew){w->item % strips, strips, w->item / strips, min(w->items / strips, 16u)};
}

/// The free particle's weights of bridges from each row, `length` slices back, to two points.
/// Returns their sums, and picks a row in proportion to its weight for the first point.
INLINE real weigh_bridges(const Walker* w, local real* weights, Identical kind, uint length,
                          Point end, real draw, real* picked) {
  const scalar stiffness = particle_of(w, kind.first).stiffness / (scalar)length;
  PATH real* anchors = slice_at(w, w->shape.slices - length);
  for (uint n = w->item; n < kind.count; n += w->items) {
    const Point span = nearest_image(w, minus(load(anchors, kind.first + n), end));
    weights[n] = real_exp2(IN_BITS(-stiffness) * inner(span, span));
  }
  synchronise();
  const real total = sum_of(weights, kind.count, 1), threshold = draw * total;
  real running = ZERO;
  *picked = (real)((scalar)kind.first);
  _Pragma("unroll 4") for (uint n = 0; n + 1 < kind.count; n++) {
    running += weights[n];
    *picked += where(running < threshold, ONE);
  }
  synchronise();
  return total;
}

/// The images that tie a row to the nearest copy of another row's start.
INLINE Point nearest_tie(const Walker* w, Row row, uint length, Point start) {
  return images_in(w, minus(load_row(slice_at(w, w->shape.slices - length), row), start));
}

typedef struct {
  Proposal proposal;
  Row head, next;  // The worm's head afterwards, and the row's successor now.
  mask opens, closes, swaps;
} Relinking;

/// Proposes to open a closed walker, or to tie the tail of an open one.
INLINE void propose_relinking(const Walker* w, local real* weights, Identical kind, uint length,
                              mask open, const word* words, Relinking* r) {
  PATH real* starts = slice_at(w, 0);
  const Row tail = link_of(w, r->head).next;
  real picked, unused;
  const real onward =
      weigh_bridges(w, weights, kind, length, load_row(starts, tail), uniform(words[1]), &picked);
  const Row row = row_in_each_lane(open ? picked : r->head.each, kind.first);
  const Link old = link_of(w, row);
  const Point successor = load_row(starts, old.next);
  const real back = weigh_bridges(w, weights, kind, length, successor, ZERO, &unused);
  r->next = old.next;
  r->opens = !open;
  r->closes = open & (row.each == r->head.each);
  r->swaps = open & !r->closes;

  // Only a link to the nearest copy can be made again, so only such a link can be undone.
  const Point astray = minus(nearest_tie(w, row, length, successor), old.images);
  const mask reversible = r->closes | (inner(astray, astray) == ZERO);
  const real broken = (real)(w->setup->open_weight * (scalar)kind.count);
  const real before = r->closes ? broken : back, after = open ? onward : broken;
  const mask possible = reversible & (before > NUMBER(1e-30)) & (after > NUMBER(1e-30));
  r->proposal.row = row;
  r->proposal.link = (Link){tail, nearest_tie(w, row, length, load_row(starts, tail)), r->opens};
  r->proposal.log_odds =
      possible ? positive_log2(after) - positive_log2(before) : (real)(-INFINITY);
}

INLINE void apply_relinking(const Walker* w, Tallies* t, Identical kind, const Relinking* r,
                            mask accept) {
  const Proposal* p = &r->proposal;
  PATH real* next = link_slot(w, SLOT_NEXT);
  write_row(next, r->head, 0, accept & r->swaps, r->next.each);
  write_row(next, p->row, 0, accept, p->link.next.each);
  if (PERIODIC) {
    PATH real* images = link_slot(w, SLOT_IMAGES);
    const Point before = pick(r->opens, origin(), load(link_slot(w, SLOT_TURNS), 0));
    const Point turns = plus(before, minus(p->link.images, load_row(images, p->row)));
    store_row(link_slot(w, SLOT_TURNS), same_row(0), accept, turns);
    store_row(images, p->row, accept, p->link.images);
    count(t, TALLY_REWINDINGS, accept & r->closes & (inner(turns, turns) > ZERO), 1);
  }
  PATH real* head = worm_field(w, WORM_HEAD);
  PATH real* odd = worm_field(w, WORM_ODD);
  *head = accept ? where(!r->closes, r->head.each + ONE) : *head;
  *odd = (accept & r->swaps & every(kind.fermions)) ? ONE - *odd : *odd;
  count(t, TALLY_SWAPS, accept & r->swaps, 1);
  count(t, TALLY_CLOSINGS, accept & r->closes, 1);
}

/// Turns a closed walker along imaginary time, which changes no weight, so that the worm works at
/// another time. The cached gradients, which are stale by now, lend their memory.
INLINE void rotate_closed(const Walker* w) {
  const uint slices = w->shape.slices, turn = slices * 3 / 16 * 2;
  const mask closed = *worm_field(w, WORM_HEAD) == ZERO;
  for (uint n = w->item; n < turn * PARTICLES && any_lane(closed); n += w->items) {
    const Row row = same_row(n / turn);
    const Link link = link_of(w, row);
    store(gradients_at(w, 2 * (n % turn)), row.index, bead(w, row, &link, slices + n % turn));
  }
  synchronise();
  for (uint n = w->item; n < COORDINATES && any_lane(closed); n += w->items) {
    for (uint slice = 0; slice < slices; slice++) {
      const uint later = slice + turn;
      PATH real* from = later < slices ? slice_at(w, later) : gradients_at(w, 2 * (later - slices));
      PATH real* to = coordinate(slice_at(w, slice), 0, n);
      *to = closed ? *coordinate(from, 0, n) : *to;
    }
  }
  synchronise();
}

/// The moves take turns: relink, redraw the head, relink, redraw the tail.
INLINE void worm_sweep(Walker* w, Tallies* t, local real* weights) {
  const uint slices = w->shape.slices, kinds = sizeof(identical) / sizeof(identical[0]);
  const Identical kind = identical[w->stream.sweep_low % kinds];
  const uint longest = w->job->worm_length, strips = (longest + STRIP - 1) / STRIP;
  const Crew usual = change_crew(w, crew_for(w, strips));
  NO_UNROLL for (uint move = 0; move < w->job->worm_moves; move++) {
    const bool relinks = move % 2 == 0;
    word words[4];
    draw(&w->stream, FOR_WORM_CHOICE, 0, move, 2, words);
    const real head = *worm_field(w, WORM_HEAD) - ONE;
    const mask closed = head < ZERO;
    const mask open = (head >= (scalar)kind.first) & (head < (scalar)(kind.first + kind.count));
    Relinking r;
    r.head = row_in_each_lane(open ? head : choice(words[0], kind.count) + (scalar)kind.first,
                              kind.first);
    r.proposal = (Proposal){r.head, relinks, link_of(w, r.head), ZERO, FOR_WORM_PATH, move};
    if (relinks) propose_relinking(w, weights, kind, longest, open, words, &r);
    // Barriers can be skipped only by a whole work-group.
    if (!relinks && (!SHARED || w->shape.packs == 1) && !any_lane(open)) continue;
    r.proposal.log_odds =
        (relinks ? open | closed : open) ? r.proposal.log_odds : (real)(-INFINITY);

    const uint length = relinks ? longest : min(longest, w->job->segment * STRIP);
    const uint start = move % 4 == 3 ? slices - min(length, 2u) : slices - length;
    const Segment s = segment_for(w, start, strips, length);
    const mask accept = redraw(w, t, s, &r.proposal);
    synchronise();
    if (relinks && w->item == 0) apply_relinking(w, t, kind, &r, accept);
    synchronise();
  }
  change_crew(w, usual);
  if (2 * longest < slices) rotate_closed(w);
}
