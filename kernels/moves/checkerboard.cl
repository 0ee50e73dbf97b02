// Single-bead Metropolis moves. Beads on even slices share no spring, so they move together, one
// particle after another; then the odd ones do.

#define PER_COLOUR ((STRIP + 1) / 2)
#define BEAD_WORDS (DOUBLE ? DIMENSIONS + 1 : 1)

#define COLOUR_WORDS (PER_COLOUR * BLOCK * BEAD_WORDS)

/// Where a colour would waste part of a Philox block, a work-item with one strip draws for both.
/// It does so a sweep ahead: a small ensemble leaves a GPU nothing else to do while it waits.
#define DRAWS_AHEAD (ONE_WINDOW && BLOCK == PARTICLES && COLOUR_WORDS % 4 != 0 && COLOUR_WORDS < 8)

typedef struct {
  word words[WHOLE_BLOCKS(2 * COLOUR_WORDS)];
} SweepWords;

INLINE void draw_sweep(const Walker* w, Stream stream, SweepWords* drawn) {
  if (DRAWS_AHEAD) draw(&stream, FOR_BEAD, w->column * STRIP, 0, 2 * COLOUR_WORDS, drawn->words);
}

/// A step in a cube of width 1, as likely as its negative. In single precision the axes share the
/// top 11 bits of the bead's word, and the decision has the other 21.
INLINE Point unit_step(const Walker* w, const word* words) {
  Point step;
  EACH_AXIS(a) {
    const uint first = 11 * a / DIMENSIONS, end = 11 * (a + 1) / DIMENSIONS;
    step.x[a] = DOUBLE
                    ? uniform(words[a]) - HALF
                    : uniform_within(words[0] >> 9, 12 + first, end - first, w->physics.one, -0.5f);
  }
  return step;
}

/// Steps of few bits would keep a bead on a grid, were their width the same in every sweep.
INLINE scalar step_width(const Walker* w, Particle particle) {
  if (DOUBLE || DIMENSIONS == 1) return particle.bead_step;
  return particle.bead_step * (1 + ((scalar)(golden_turn(&w->stream) >> 16) * 0x1p-19f - 0.0625f));
}

INLINE real bead_threshold(const Walker* w, const word* words) {
  return DOUBLE ? uniform(words[BEAD_WORDS - 1])
                : uniform_within(words[0], 0, 21, w->physics.one, 0);
}

/// A work-item's strip. An odd ring cannot be two-coloured, so its first and its last slice take
/// turns to stand still, and the strips move along by `lead`.
typedef struct {
  uint start, lead;
  bool active;
} Stretch;

/// Slice `j` of a stretch. Past the ring's end that is spare memory.
INLINE PATH real* stretch_slice(const Walker* w, Stretch s, uint j) {
  if (WHOLE_STRIPS || j + 1 < STRIP) return strip_slice(w, s.start, s.lead + j);
  const uint slice = s.start + s.lead + j;
  return slice_at(w, WHOLE_SWEEP ? slice : min(slice, w->shape.strips * STRIP - 1));
}

/// A particle's bead on slice `j` of a stretch, from -1 to STRIP, also across the ring's end.
INLINE Point neighbour(const Walker* w, Stretch s, int j, uint particle, const Link* link) {
  const uint slices = w->shape.slices, slice = s.start + s.lead + j;
  if (!s.active) return origin();
  if (j >= 0 && j < STRIP && (WHOLE_SWEEP || j != w->shape.swept % STRIP))
    return load(stretch_slice(w, s, j), particle);
  const int laps = j < 0 ? -(s.start + s.lead == 0) : slice >= slices;
  const Point p = load(slice_at(w, laps < 0 ? slices - 1 : laps > 0 ? 0 : slice), particle);
  return moved_by_images(w, p, (scalar)laps, link->images);
}

/// `old` holds the bead between its two neighbours.
INLINE real bead_contact_change(const Walker* w, Row row, const Link* link, uint slice,
                                const Point old[3], Point to) {
  const uint slices = w->shape.slices;
  const Point trial[3] = {old[0], to, slices == 1 ? plus(to, minus(old[2], old[1])) : old[2]};
  const real leaving = contact_change(w, row, link, slice, old + 1, trial + 1, true);
  if (slices == 1) return leaving;
  return leaving + contact_change(w, row, link, on_ring(w, slice + slices - 1), old, trial, true);
}

/// The beads of a block on one slice. They take their turns in registers, and each pair's potential
/// is kept from the turn of its first particle for that of its second.
typedef struct {
  Point at[BLOCK];
  real pair[BLOCK][BLOCK];
  real trial[BLOCK];
} Block;

INLINE real pair_value(const Walker* w, uint i, uint j, Point p, Point q) {
  const Point d = nearest_image(w, minus(p, q));
  return pair_between(w, i, j, inner(d, d)).value;
}

INLINE real change_within(const Walker* w, Block* block, uint first, uint b, Point to) {
  real change = ZERO;
  UNROLL for (uint c = 0; c < BLOCK; c++) {
    if (c == b) continue;
    if (c > b) block->pair[b][c] = pair_value(w, first + b, first + c, block->at[b], block->at[c]);
    block->trial[c] = pair_value(w, first + b, first + c, to, block->at[c]);
    change = change - (c > b ? block->pair[b][c] : block->pair[c][b]) + block->trial[c];
  }
  return change * slice_weight(w, false);
}

INLINE void settle_within(Block* block, uint b, mask accept, Point to) {
  block->at[b] = pick(accept, to, block->at[b]);
  UNROLL for (uint c = 0; c < BLOCK; c++) {
    if (c > b) block->pair[b][c] = accept ? block->trial[c] : block->pair[b][c];
  }
}

/// Offers a move to the beads of one colour in a stretch, for one block of particles. The spare
/// slices of a short last strip go through the motions too, which is cheaper than a branch.
INLINE void move_beads(Walker* w, Tallies* t, Stretch s, uint colour, uint first,
                       const word words[COLOUR_WORDS]) {
  bool moves[PER_COLOUR];
  PATH real* beads[PER_COLOUR];
  Block blocks[PER_COLOUR];
  Hop hops[PER_COLOUR][BLOCK];
  real change[PER_COLOUR][BLOCK];
  uint offered = 0;
  UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
    const uint j = 2 * u + colour;
    beads[u] = stretch_slice(w, s, j);
    moves[u] = s.active &&
               (WHOLE_SWEEP || j < w->shape.swept % STRIP || s.start + STRIP <= w->shape.swept);
    offered += moves[u] && w->member == 0;
    UNROLL for (uint b = 0; b < BLOCK; b++) {
      blocks[u].at[b] = s.active ? load(beads[u], first + b) : origin();
    }
  }

  // The other colour stands still, so the springs of the whole block can go first.
  UNROLL for (uint b = 0; b < BLOCK; b++) {
    const Row row = same_row(first + b);
    const Link link = link_of(w, row);
    const Particle particle = particle_of(w, row.index);
    const real width = (real)(step_width(w, particle));
    const real spring =
        width * (w->shape.slices > 1 && w->member == 0 ? IN_BITS(2 * particle.stiffness) : 0);
    Point sides[PER_COLOUR + 1];
    UNROLL for (uint u = 0; u <= PER_COLOUR; u++) {
      sides[u] = neighbour(w, s, 2 * u + colour - 1, row.index, &link);
    }
    UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
      const Point from = blocks[u].at[b];
      const Point step = unit_step(w, words + (u * BLOCK + b) * BEAD_WORDS);
      Point pull = plus(sides[u], sides[u + 1]);
      EACH_AXIS(a) pull.x[a] = fma(from.x[a], (real)(-2), pull.x[a]);
      hops[u][b] = (Hop){from, plus_times(from, width, step), times(width, step)};
      change[u][b] = -spring * inner(step, plus_times(pull, -width, step));
      if (!BOUNDED || !moves[u]) continue;
      const Point old[3] = {sides[u], from, sides[u + 1]};
      change[u][b] +=
          bead_contact_change(w, row, &link, s.start + s.lead + 2 * u + colour, old, hops[u][b].to);
    }
  }
  UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
    if (s.active) add_outside_changes(w, beads[u], first, hops[u], change[u]);
    if (BLOCK > 1) team_sum(w, change[u], BLOCK);
  }

  // A team shares the partners outside a block, and then each member judges the block alike.
  const bool leads = w->member == 0;
  const Crew team = leave_team(w);
  if (BLOCK == 1) change_crew(w, team);
  const Partners partners = {BLOCK == 1, false, 0};
  UNROLL for (uint b = 0; b < BLOCK; b++) {
    const Row row = same_row(first + b);
    BeadMove move[PER_COLOUR];
    real total[PER_COLOUR];
    UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
      move[u] = (BeadMove){s.start + s.lead + 2 * u + colour,
                           beads[u],
                           colour == 1,
                           CACHED_GRADIENTS ? moves[u] : s.active,
                           row,
                           blocks[u].at[b],
                           hops[u][b].to};
      total[u] = change[u][b] + action_change(w, &move[u], partners);
      if (BLOCK > 1) total[u] += change_within(w, &blocks[u], first, b, hops[u][b].to);
    }
    if (BLOCK == 1) team_sum(w, total, PER_COLOUR);
    UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
      const mask judged = every(moves[u] && leads);
      const real odds = real_exp2(-total[u]);
      const mask accept =
          every(moves[u]) & (bead_threshold(w, words + (u * BLOCK + b) * BEAD_WORDS) < odds);
      count_for(w, t, TALLY_BEADS_ACCEPTED, row.index, judged & accept, 1);
      count(t, TALLY_NOT_A_NUMBER, judged & (odds != odds), 1);
      settle_within(&blocks[u], b, accept, hops[u][b].to);
      commit_move(w, move[u], partners, BLOCK > 1 ? accept & every(leads) : accept);
    }
    count_for(w, t, TALLY_BEADS_OFFERED, row.index, every(true), (scalar)offered);
  }
  change_crew(w, team);
  if (TEAMS) synchronise();
}

/// `ahead` holds this sweep's words, and is left with those of the next.
INLINE void checkerboard_sweep(Walker* w, Tallies* t, SweepWords* ahead) {
  const SweepWords drawn = *ahead;
  draw_sweep(w, next_sweep(w->stream), ahead);
  const uint lead = WHOLE_STRIPS ? 0 : w->stream.sweep_low & (w->shape.slices - w->shape.swept);
  COLOUR_LOOP for (uint colour = 0; colour < 2; colour++) {
    NO_UNROLL for (uint window = 0; window < swept_strips(w); window += w->shape.columns) {
      const Stretch s = {(window + w->column) * STRIP, lead,
                         FULL_WINDOWS || window + w->column < swept_strips(w)};
      if (s.active) fetch_slice(w, t, stretch_slice(w, s, colour));
      NO_UNROLL for (uint block = 0; block < PARTICLES; block += BLOCK) {
        word words[WHOLE_BLOCKS(COLOUR_WORDS)];
        draw(&w->stream, FOR_BEAD, s.start + colour, block, COLOUR_WORDS, words);
        move_beads(w, t, s, colour, first_of_block(block, BLOCK),
                   DRAWS_AHEAD ? drawn.words + colour * COLOUR_WORDS : words);
      }
    }
    synchronise();
  }
}
