// Single-bead Metropolis moves. Beads on even slices share no spring, so they move together, one
// particle after another; then the odd ones do.

#define PER_COLOUR ((STRIP + 1) / 2)
#define BEAD_WORDS (DOUBLE ? DIMENSIONS + 1 : DIMENSIONS == 1 ? 1 : 2)

#define COLOUR_WORDS (PER_COLOUR * BLOCK * BEAD_WORDS)

/// With one strip and few words, a work-item draws a sweep's words during the sweep before. A small
/// ensemble leaves a GPU nothing else to do while it waits for them.
#define DRAWS_AHEAD (ONE_WINDOW && BLOCK == PARTICLES && COLOUR_WORDS <= 2)

typedef struct {
  word words[WHOLE_BLOCKS(2 * COLOUR_WORDS)];
} SweepWords;

INLINE void draw_sweep(const Walker* w, Stream stream, SweepWords* drawn) {
  if (DRAWS_AHEAD) draw(&stream, FOR_BEAD, w->column * STRIP, 0, 2 * COLOUR_WORDS, drawn->words);
}

/// In single precision the last word gives its top to a step, and 21 bits to the decision.
#define STEP_BITS(axis) (DOUBLE ? 32 : (axis) + 1 == DIMENSIONS ? 12 : 16)

INLINE Point bead_step(const word* words, scalar width) {
  Point step;
  EACH_AXIS(a) {
    const word bits = words[DOUBLE ? a : a + 1 == DIMENSIONS ? BEAD_WORDS - 1 : 0];
    const word field =
        a == 1 && DIMENSIONS == 3 ? low_bits(bits, STEP_BITS(a)) : top_bits(bits, STEP_BITS(a));
    step.x[a] = odd_from(field, STEP_BITS(a)) * (width / (scalar)(1UL << STEP_BITS(a)));
  }
  return step;
}

INLINE real bead_threshold(const word* words) {
  const uint bits = DOUBLE ? 32 : 21;
  return uniform_from(low_bits(words[BEAD_WORDS - 1], bits), bits);
}

/// Whether a slice moves in this sweep. The two ends of an odd ring have one colour, and take
/// turns.
INLINE bool slice_moves(const Walker* w, uint slice) {
  const uint slices = w->shape.slices;
  if (WHOLE_STRIPS) return true;
  const uint resting = w->stream.sweep_low % 2 == 0 ? 0 : slices - 1;
  return slice < slices && (slices % 2 == 0 || slices == 1 || slice != resting);
}

/// The bead before `slice` on the path of a particle.
INLINE Point bead_before(const Walker* w, uint particle, const Link* link, uint slice) {
  const Point p = load(slice_at(w, slice == 0 ? w->shape.slices - 1 : slice - 1), particle);
  return slice == 0 ? moved_by_images(w, p, -1, link->images) : p;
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

/// The beads of a particle before and after those of one colour in a strip.
INLINE void load_neighbours(const Walker* w, uint start, uint colour, Row row, const Link* link,
                            const bool moves[PER_COLOUR], Point neighbours[PER_COLOUR + 1]) {
  UNROLL for (uint u = 0; u <= PER_COLOUR; u++) {
    const uint j = 2 * u + colour - 1;
    neighbours[u] = origin();
    if (!moves[min(u, PER_COLOUR - 1u)] && !moves[max(u, 1u) - 1]) continue;
    if (u == 0 && colour == 0) {
      neighbours[u] = bead_before(w, row.index, link, start);
    } else if (j == STRIP || (!WHOLE_STRIPS && start + j == w->shape.slices)) {
      neighbours[u] = bead(w, row, link, start + j);
    } else {
      neighbours[u] = load(strip_slice(w, start, j), row.index);
    }
  }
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

/// Offers a move to the beads of one colour in one strip, for one block of particles.
INLINE void move_beads(Walker* w, Tallies* t, uint start, bool active, uint colour, uint first,
                       const word words[COLOUR_WORDS]) {
  bool moves[PER_COLOUR];
  Block blocks[PER_COLOUR];
  Point to[PER_COLOUR][BLOCK];
  real change[PER_COLOUR][BLOCK];
  uint offered = 0;
  UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
    PATH real* beads = strip_slice(w, start, 2 * u + colour);
    moves[u] = active && slice_moves(w, start + 2 * u + colour);
    offered += moves[u] && w->member == 0;
    UNROLL for (uint b = 0; b < BLOCK; b++) {
      blocks[u].at[b] = moves[u] ? load(beads, first + b) : origin();
    }
  }

  // The other colour stands still, so the springs of the whole block can go first.
  UNROLL for (uint b = 0; b < BLOCK; b++) {
    const Row row = same_row(first + b);
    const Link link = link_of(w, row);
    const Particle particle = particle_of(w, row.index);
    const scalar spring =
        w->shape.slices > 1 && w->member == 0 ? IN_BITS(2 * particle.stiffness) : 0;
    Point sides[PER_COLOUR + 1];
    load_neighbours(w, start, colour, row, &link, moves, sides);
    UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
      const Point from = blocks[u].at[b];
      const Point step = bead_step(words + (u * BLOCK + b) * BEAD_WORDS, particle.bead_step);
      to[u][b] = plus(from, step);
      change[u][b] =
          spring * inner(step, plus(to[u][b], minus(from, plus(sides[u], sides[u + 1]))));
      if (!BOUNDED || !moves[u]) continue;
      const Point old[3] = {sides[u], from, sides[u + 1]};
      change[u][b] += bead_contact_change(w, row, &link, start + 2 * u + colour, old, to[u][b]);
    }
  }
  UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
    PATH real* beads = strip_slice(w, start, 2 * u + colour);
    if (moves[u]) add_outside_changes(w, beads, first, blocks[u].at, to[u], change[u]);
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
      const uint j = 2 * u + colour;
      move[u] = (BeadMove){start + j, strip_slice(w, start, j), colour == 1, moves[u],
                           row,       blocks[u].at[b],          to[u][b]};
      total[u] = change[u][b] + action_change(w, &move[u], partners);
      if (BLOCK > 1) total[u] += change_within(w, &blocks[u], first, b, to[u][b]);
    }
    if (BLOCK == 1) team_sum(w, total, PER_COLOUR);
    UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
      const mask judged = every(moves[u] && leads);
      const mask accept =
          bead_threshold(words + (u * BLOCK + b) * BEAD_WORDS) < real_exp2(-total[u]);
      count_for(w, t, TALLY_BEADS_ACCEPTED, row.index, judged & accept, 1);
      count(t, TALLY_NOT_A_NUMBER, judged & (total[u] != total[u]), 1);
      settle_within(&blocks[u], b, accept, to[u][b]);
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
  COLOUR_LOOP for (uint colour = 0; colour < 2; colour++) {
    NO_UNROLL for (uint window = 0; window < w->shape.strips; window += w->shape.columns) {
      const bool active = FULL_WINDOWS || window + w->column < w->shape.strips;
      const uint start = (window + w->column) * STRIP;
      NO_UNROLL for (uint block = 0; block < PARTICLES; block += BLOCK) {
        word words[WHOLE_BLOCKS(COLOUR_WORDS)];
        draw(&w->stream, FOR_BEAD, start + colour, block, COLOUR_WORDS, words);
        move_beads(w, t, start, active, colour, first_of_block(block, BLOCK),
                   DRAWS_AHEAD ? drawn.words + colour * COLOUR_WORDS : words);
      }
    }
    synchronise();
  }
}
