// Bridge moves: the checkerboard at a larger scale. Every so many slices stay fixed, and the beads
// between are drawn from the free particle's distribution, so only the potential decides.
//
// A work-item draws the free walk of its strips. The work-items of a segment exchange their walks'
// sums, remove the drift that would miss the far end, and exchange the change in the action.
// Where even short segments would fail, a bridge keeps part of the old shape (Crank-Nicolson).
// Expects OWNED (the most strips that one work-item takes) and ALL_ACTIVE (each has a strip).

#define WALK_WORDS GAUSSIAN_WORDS(STRIP* DIMENSIONS)

/// A work-item's part of one segment.
typedef struct {
  uint start, length;  // In slices. The ends, `start` and `start + length`, stay fixed.
  uint first_column, columns;
  uint offset, strips;  // The work-item's first slice within the segment, and its strips.
  bool folded;          // Its columns are summed in runs of FOLD.
  bool active;
} Segment;

/// The segment of `strips` strips that holds a work-item's column.
INLINE Segment segment_for(const Walker* w, uint start, uint strips, uint slices_left) {
  const uint columns = OWNED > 1 ? 1 : strips, number = w->column / columns;
  const uint skipped = number * strips * STRIP;
  Segment s;
  s.start = start + skipped;
  s.length = min(strips * STRIP, sub_sat(slices_left, skipped));
  s.first_column = number * columns;
  s.columns = OWNED > 1 ? 1 : (s.length + STRIP - 1) / STRIP;
  s.offset = (w->column - s.first_column) * STRIP;
  s.strips = OWNED > 1 ? (s.length + STRIP - 1) / STRIP : 1;
  s.active = ALL_ACTIVE || (s.offset < s.length && w->member < w->shape.team);
  s.folded = FOLDS && columns >= FOLDED_COLUMNS;
  if (!s.active) s.columns = 0;
  return s;
}

/// Leaves the sum of each run of a long segment's columns in its first cell, in `rows` rows of the
/// board. `before` gains the part of its own run that comes before this work-item.
INLINE void fold_rows(const Walker* w, Segment s, uint first_row, uint rows, real* before) {
  if (!s.folded) return;
  const uint place = w->column - s.first_column, first = place / FOLD * FOLD;
  real sums[BLOCK * DIMENSIONS];
  UNROLL for (uint row = 0; row < rows; row++) {
    local const real* cells = board_row(w, first_row + row) + s.first_column + first;
    sums[row] = ZERO;
    UNROLL for (uint n = 0; n < FOLD; n++) {
      if (before && first + n == place) before[row] = sums[row];
      if (first + n < s.columns) sums[row] += cells[n];
    }
  }
  synchronise();
  UNROLL for (uint row = 0; row < rows; row++) {
    if (place == first) board_row(w, first_row + row)[w->item] = sums[row];
  }
  synchronise();
}

/// What is redrawn, and against what odds.
typedef struct {
  Row row;       // The first of a block.
  bool relinks;  // The segment ends the ring, and closes it with `link` in place of the old one.
  Link link;
  real log_odds;  // In bits, of all but the potential and the boundaries.
  enum Purpose purpose;
  uint address;
} Proposal;

INLINE bool in_segment(Segment s, uint offset) {
  return s.active && (WHOLE_SWEEP && !EXCHANGE ? true : offset < s.length);
}

INLINE Row row_in_block(const Proposal* p, uint b) {
  return BLOCK == 1 ? p->row : same_row(p->row.index + b);
}

INLINE void draw_walk(const Walker* w, Segment s, const Proposal* p, uint b,
                      Point position[OWNED][BLOCK][STRIP + 1], Point* end, real* log_threshold) {
  const Particle particle = particle_of(w, p->row.index + b);
  const scalar spread = p->relinks ? rsqrt(2 * particle.stiffness) : particle.link_spread;
  Point walk = origin();
  for (uint n = 0; n < s.strips; n++) {
    const uint offset = s.offset + n * STRIP;
    word words[WHOLE_BLOCKS(WALK_WORDS + 1)];
    real steps[STRIP * DIMENSIONS];
    draw(&w->stream, p->purpose, on_ring(w, s.start + offset), p->address + b, WALK_WORDS + 1,
         words);
    gaussians(words, STRIP * DIMENSIONS, spread, steps);
    if (n == 0) *log_threshold = positive_log2(uniform(words[WALK_WORDS]));
    UNROLL for (uint j = 0; j < STRIP; j++) {
      position[n][b][j] = walk;
      if (in_segment(s, offset + j))
        EACH_AXIS(a) walk.x[a] += steps[j * DIMENSIONS + a];
    }
    if (BOUNDED) position[n][b][STRIP] = walk;
  }
  *end = walk;
  if (SHARED)
    EACH_AXIS(a) board_row(w, b * DIMENSIONS + a)[w->item] = walk.x[a];
}

/// Adds up the segment's walks, and those before this work-item's, in runs of `run` columns.
INLINE void add_walks(const Walker* w, Segment s, uint b, uint run, Point* before, Point* total) {
  local const real* ends = board_row(w, b * DIMENSIONS) + s.first_column;
  const int runs = (s.columns + run - 1) / run, own = (w->column - s.first_column) / run;
  _Pragma("unroll 4") for (int n = 0; n < runs; n++) {
    EACH_AXIS(a) {
      const real other = (ends + a * w->board_pitch)[n * (int)run];
      total->x[a] += other;
      if (n < own) before->x[a] += other;
    }
  }
}

/// Bends the walk to meet the segment's ends. Across a broken link each side hangs free instead.
INLINE void tie_walk(const Walker* w, Segment s, const Proposal* p, uint b,
                     Point position[OWNED][BLOCK][STRIP + 1], Point before, Point end) {
  if (!s.active) return;
  Point total = end;
  if (SHARED) {
    total = origin();
    if (s.folded)
      add_walks(w, s, b, FOLD, &before, &total);
    else
      add_walks(w, s, b, 1, &before, &total);
  }
  const Row row = row_in_block(p, b);
  const Link link = p->relinks ? p->link : link_of(w, row);
  const uint slices = w->shape.slices, last = s.start + s.length;
  const real renewal = (real)(p->relinks ? 1 : particle_of(w, row.index).renewal);
  const Point near = bead(w, row, &link, s.start), far = bead(w, row, &link, last);
  const Point drift = minus(times(renewal, minus(far, near)), total);
  const mask hangs = link.broken & every(s.start < slices && last >= slices);
  const Point slope = times(where(!hangs, real_recip((real)((scalar)s.length))), drift);
  const Point base = plus_times(before, renewal, near);
  for (uint n = 0; n < s.strips; n++) {
    const uint offset = s.offset + n * STRIP;
    const Point line = plus_times(base, (real)((scalar)offset), slope);
    UNROLL for (uint j = 0; j < STRIP + BOUNDED; j++) {
      const uint slice = s.start + offset + j;
      Point x = plus(position[n][b][j], plus_times(line, (real)((scalar)j), slope));
      PATH real* beads = slice_after(w, on_ring(w, s.start + offset), j);
      if (in_segment(s, offset + j))
        x = plus_times(x, ONE - renewal, bead_in(w, row, &link, slice, beads));
      if (EXCHANGE && slice >= slices) x = pick(hangs, plus(x, drift), x);
      position[n][b][j] = BOUNDED && slice == last ? far : BOUNDED && slice == s.start ? near : x;
    }
  }
}

/// The move of the bead on slice `j` of a work-item's strip `n`.
INLINE BeadMove bridge_bead(const Walker* w, Segment s, Row row, const Link* link, uint n, uint j,
                            Point to) {
  const uint offset = s.offset + n * STRIP + j, slice = s.start + offset;
  BeadMove move = {on_ring(w, slice),
                   slice_after(w, on_ring(w, slice - j), j),
                   j % 2 == 1,
                   in_segment(s, offset) && (j > 0 || offset > 0),
                   row_on(w, row, link, slice),
                   origin(),
                   as_stored(w, link, slice, to)};
  if (move.moves) move.from = load_row(move.beads, move.row);
  return move;
}

INLINE real bridge_contact_change(const Walker* w, Segment s, Row row, const Link* old_link,
                                  const Link* link, uint offset, const Point to[2]) {
  if (!in_segment(s, offset)) return ZERO;
  const uint slice = s.start + offset;
  return contacts(w, row, link, slice, to[0], to[1], true).action -
         contacts(w, row, old_link, slice, bead(w, row, old_link, slice),
                  bead(w, row, old_link, slice + 1), true)
             .action;
}

/// Redraws a segment for each particle of a block. Returns where the last one was accepted.
INLINE mask redraw(const Walker* w, Tallies* t, Segment s, const Proposal* p) {
  Point position[OWNED][BLOCK][STRIP + 1], end[BLOCK];
  real log_threshold[BLOCK], change[BLOCK];
  UNROLL for (uint b = 0; b < BLOCK; b++)
      draw_walk(w, s, p, b, position, &end[b], &log_threshold[b]);
  synchronise();
  real folded[BLOCK * DIMENSIONS] = {ZERO};
  fold_rows(w, s, 0, BLOCK * DIMENSIONS, folded);
  UNROLL for (uint b = 0; b < BLOCK; b++) {
    Point before;
    EACH_AXIS(a) before.x[a] = folded[b * DIMENSIONS + a];
    tie_walk(w, s, p, b, position, before, end[b]);
    change[b] = s.offset == 0 && w->member == 0 ? log_threshold[b] - p->log_odds : ZERO;
  }
  if (BLOCK > 1) {
    for (uint n = 0; n < s.strips; n++) {
      UNROLL for (uint j = 0; j < STRIP; j++) {
        Hop hops[BLOCK];
        BeadMove move;
        UNROLL for (uint b = 0; b < BLOCK; b++) {
          const Link link = link_of(w, row_in_block(p, b));
          move = bridge_bead(w, s, row_in_block(p, b), &link, n, j, position[n][b][j]);
          hops[b] = hop_between(move.from, move.to);
        }
        if (move.moves) add_outside_changes(w, move.beads, p->row.index, hops, change);
      }
    }
  }

  mask accept;
  const Partners partners = inside_partners(p->row.index);
  UNROLL for (uint b = 0; b < BLOCK; b++) {
    const Row row = row_in_block(p, b);
    const Link old_link = link_of(w, row), link = p->relinks ? p->link : old_link;
    for (uint n = 0; n < s.strips; n++) {
      UNROLL for (uint j = 0; j < STRIP; j++) {
        const BeadMove move = bridge_bead(w, s, row, &link, n, j, position[n][b][j]);
        change[b] += action_change(w, &move, partners);
        if (BOUNDED)
          change[b] += bridge_contact_change(w, s, row, &old_link, &link, s.offset + n * STRIP + j,
                                             &position[n][b][j]);
      }
    }
    team_sum(w, &change[b], 1);
    if (SHARED) {
      local real* changes = board_row(w, BLOCK * DIMENSIONS + b);
      changes[w->item] = change[b];
      synchronise();
      fold_rows(w, s, BLOCK * DIMENSIONS + b, 1, 0);
      change[b] = s.folded ? sum_of(changes + s.first_column, (s.columns + FOLD - 1) / FOLD, FOLD)
                           : sum_of(changes + s.first_column, s.columns, 1);
    }
    accept = change[b] < ZERO;
    for (uint n = 0; n < s.strips; n++) {
      UNROLL for (uint j = 0; j < STRIP; j++) {
        commit_move(w, bridge_bead(w, s, row, &link, n, j, position[n][b][j]), partners, accept);
      }
    }
    if (TEAMS && BLOCK > 1) synchronise();
    const mask judged = every(s.active && s.offset == 0 && w->member == 0);
    const scalar beads = (scalar)(s.length - 1);
    count(t, TALLY_NOT_A_NUMBER, judged & (change[b] != change[b]), 1);
    if (p->purpose != FOR_BRIDGE) continue;
    count_for(w, t, TALLY_BEADS_OFFERED, row.index, judged, beads);
    count_for(w, t, TALLY_BEADS_ACCEPTED, row.index, judged & accept, beads);
  }
  return accept;
}

INLINE void bridge_sweep(const Walker* w, Tallies* t, uint strips) {
  // The fixed slices move on by the golden section of a segment, and stay even if they must.
  const uint slices = w->shape.slices, swept = WHOLE_STRIPS ? slices : w->shape.swept;
  const uint parity = FOURTH_ORDER ? 2 : 1, period = min(strips * STRIP, swept) + slices - swept;
  const uint turn = mul_hi(golden_turn(&w->stream), period / parity);
  const uint segments = OWNED > 1 ? 1 : w->shape.columns / strips;
  const uint window = swept_strips(w) <= w->shape.columns ? swept : segments * strips * STRIP;
  NO_UNROLL for (uint done = 0; done < swept; done += window) {
    const Segment s = segment_for(w, turn * parity + done, strips, min(window, swept - done));
    NO_UNROLL for (uint block = 0; block < PARTICLES; block += BLOCK) {
      const Row row = same_row(first_of_block(block, BLOCK));
      const Proposal p = {row, false, {row, origin(), every(false)}, ZERO, FOR_BRIDGE, block};
      redraw(w, t, s, &p);
    }
  }
  synchronise();
}
