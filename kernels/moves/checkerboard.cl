// Single-bead Metropolis moves. Beads on even slices share no spring, so they move together, one
// particle after another; then the odd ones do.

#define PER_COLOUR ((STRIP + 1) / 2)
#define BEAD_WORDS (DOUBLE ? DIMENSIONS + 1 : DIMENSIONS == 1 ? 1 : 2)

/// A uniform step. In single precision the last word gives 11 bits to it and 21 to the decision.
INLINE Point bead_step(const word* words, scalar width) {
  Point step;
  EACH_AXIS(a) {
    const real draw = DOUBLE                ? one_to_two(words[a], 0, 32)
                      : a + 1 == DIMENSIONS ? one_to_two(words[BEAD_WORDS - 1], 21, 11)
                                            : one_to_two(words[0], 16 * a, 16);
    step.x[a] = centred(draw, width);
  }
  return step;
}

INLINE real bead_threshold(const word* words) {
  return one_to_two(words[BEAD_WORDS - 1], 0, DOUBLE ? 32 : 21) - ONE;
}

/// Whether a slice moves in this sweep. The two ends of an odd ring have one colour, and take turns.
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

INLINE real bead_contact_change(const Walker* w, const BeadMove* move, const Link* link,
                                Point before, Point after) {
  const uint slices = w->shape.slices;
  const Point from[3] = {before, move->from, after};
  const Point to[3] = {before, move->to, slices == 1 ? move->to : after};
  const real leaving = contact_change(w, move->row, link, move->slice, from + 1, to + 1, true);
  if (slices == 1) return leaving;
  const uint previous = on_ring(w, move->slice + slices - 1);
  return leaving + contact_change(w, move->row, link, previous, from, to, true);
}

/// Offers a move to the beads of one colour in one strip, for one block of particles.
INLINE void move_beads(const Walker* w, Tallies* t, uint start, bool active, uint colour,
                       uint block) {
  const uint first = first_of_block(block, BLOCK);
  word words[WHOLE_BLOCKS(PER_COLOUR * BLOCK * BEAD_WORDS)];
  draw(&w->stream, FOR_BEAD, start, block, PER_COLOUR * BLOCK * BEAD_WORDS, words);

  bool moves[PER_COLOUR];
  Point from[PER_COLOUR][BLOCK], to[PER_COLOUR][BLOCK], step[PER_COLOUR][BLOCK];
  real change[PER_COLOUR][BLOCK];
  UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
    moves[u] = active && slice_moves(w, start + 2 * u);
    UNROLL for (uint b = 0; b < BLOCK; b++) {
      from[u][b] = moves[u] ? load(slice_at(w, start + 2 * u), first + b) : origin();
      step[u][b] =
          bead_step(words + (u * BLOCK + b) * BEAD_WORDS, particle_of(w, first + b).bead_step);
      to[u][b] = plus(from[u][b], step[u][b]);
      change[u][b] = -ZERO;
    }
    if (moves[u]) add_outside_changes(w, start + 2 * u, first, from[u], to[u], change[u]);
  }

  UNROLL for (uint b = 0; b < BLOCK; b++) {
    const Row row = same_row(first + b);
    const Link link = link_of(w, row);
    const scalar spring = w->shape.slices == 1 ? 0 : 2 * particle_of(w, row.index).stiffness;
    BeadMove move[PER_COLOUR];
    real total[PER_COLOUR];
    Point after = moves[0] ? bead_before(w, row.index, &link, start) : origin();
    UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
      const uint slice = start + 2 * u;
      const Point before = after;
      const bool inner_link = WHOLE_STRIPS && u + 1 < PER_COLOUR;
      if (inner_link ? active : moves[u] || (u + 1 < PER_COLOUR && moves[min(u + 1, PER_COLOUR - 1u)]))
        after = inner_link ? load(slice_at(w, slice + 1), row.index) : bead(w, row, &link, slice + 1);
      move[u] = (BeadMove){slice, colour == 1, moves[u], row, from[u][b], to[u][b]};
      total[u] = change[u][b] + action_change(w, &move[u], inside_partners(first));
      if (BOUNDED && moves[u]) total[u] += bead_contact_change(w, &move[u], &link, before, after);
      const Point bend = minus(plus(to[u][b], from[u][b]), plus(before, after));
      if (w->member == 0) total[u] += spring * inner(step[u][b], bend);
    }
    team_sum(w, total, PER_COLOUR);
    UNROLL for (uint u = 0; u < PER_COLOUR; u++) {
      const mask judged = every(moves[u] && w->member == 0);
      const mask accept = bead_threshold(words + (u * BLOCK + b) * BEAD_WORDS) < real_exp(-total[u]);
      count_for(w, t, TALLY_BEADS_ACCEPTED, row.index, judged & accept, 1);
      count(t, TALLY_NOT_A_NUMBER, judged & (total[u] != total[u]), 1);
      if (CACHED_GRADIENTS || LANES > 1 || TEAMS) {
        commit_move(w, move[u], inside_partners(first), accept);
      } else if (moves[u]) {
        store(slice_at(w, move[u].slice), row.index, pick(accept, to[u][b], from[u][b]));
      }
    }
    uint offered = 0;
    UNROLL for (uint u = 0; u < PER_COLOUR; u++) offered += moves[u] && w->member == 0;
    count_for(w, t, TALLY_BEADS_OFFERED, row.index, every(true), (scalar)offered);
    if (TEAMS) synchronise();
  }
}

INLINE void checkerboard_sweep(const Walker* w, Tallies* t) {
  COLOUR_LOOP for (uint colour = 0; colour < 2; colour++) {
    for (uint window = 0; window < w->shape.strips; window += w->shape.columns) {
      const bool active = FULL_WINDOWS || window + w->column < w->shape.strips;
      NO_UNROLL for (uint block = 0; block < PARTICLES; block += BLOCK) {
        move_beads(w, t, (window + w->column) * STRIP + colour, active, colour, block);
      }
    }
    synchronise();
  }
}
