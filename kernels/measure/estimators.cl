// Estimators of the energy, each times beta, and the other numbers of every measurement.
//
// The kinetic energy has several estimators with one mean. The thermodynamic one uses every link.
// A block virial one uses links between every L-th slice, and the gradient at each bead times its
// distance from a smoother path of straight lines. The plain virial one uses no link at all.
// Expects VIRIAL, ESTIMATORS, HEAT_CAPACITY, PRESSURE, OBSERVABLES, PAIR_OBSERVABLES, AREA,
// CLUSTER.

#define THERMODYNAMIC 0
#define FIRST_BLOCK_VIRIAL 1
#define PLAIN_VIRIAL (1 + BLOCK_LEVELS)
#define HEAT_LEVEL 1  // The block virial estimator that the heat capacity uses.

/// One particle's sums over a strip. The gradient's moments are about the strip's first bead.
typedef struct {
  Point first, last;
  real stretch;  // The squared lengths of the links.
  real energy, squares, restored, dilation;
  real virial, bend_virial;
  Point gradient, ramp, bend_gradient, bend_ramp;  // Summed plainly, and times the slice.
  real area, inertia;
} Strip;

/// One measurement, as far as this work-item sees it.
typedef struct {
  real value[MEASURED_TALLIES];
  real area;
} Sample;

INLINE void add_link(const Walker* w, Strip* strip, Point to) {
  const Point step = minus(to, strip->last);
  strip->stretch += inner(step, step);
#if AREA
  UNROLL for (uint a = 0; a < 2; a++) {
    const real from = strip->last.x[a] - w->physics.centre[a];
    strip->area += (a == 0 ? HALF : -HALF) * from * step.x[1 - a];
    strip->inertia += from * (from + step.x[a]);
  }
#endif
  strip->last = to;
}

INLINE void add_bead(const Walker* w, Strip* strip, uint j, uint particle, Point x,
                     const Terms* terms) {
  const bool odd = FOURTH_ORDER && j % 2 == 1;
  const real weight = (real)(FOURTH_ORDER ? (scalar)(odd ? 4 : 2) / 3 : 1);
  const real force_weight = (real)(w->physics.force_weight);
  if (j == 0) strip->first = strip->last = x;
  if (j > 0) add_link(w, strip, x);
  const Point from_first = minus(x, strip->first);
  Point gradient = times(weight, terms->gradient);
  strip->energy += weight * terms->energy;
  strip->restored += weight * terms->restored;
  strip->dilation += weight * terms->dilation;
  if (odd) {
    const Point bend = times(force_weight, terms->bend);
    gradient = plus(gradient, bend);
    strip->squares += force_weight * particle_of(w, particle).inverse_inertia *
                      inner(terms->gradient, terms->gradient);
    strip->dilation += force_weight * terms->bend_dilation;
    strip->bend_virial += inner(from_first, bend);
    strip->bend_gradient = plus(strip->bend_gradient, bend);
    strip->bend_ramp = plus_times(strip->bend_ramp, (real)((scalar)j), bend);
  }
  strip->gradient = plus(strip->gradient, gradient);
  if (j == 0) return;
  strip->virial += inner(from_first, gradient);
  strip->ramp = plus_times(strip->ramp, (real)((scalar)j), gradient);
}

/// A straight piece of the smoother path, and the block of slices that it follows.
typedef struct {
  uint first, length;
  Point start, end;
  Point span;         // From the block's first bead to that of the next.
  scalar own_weight;  // Of the first bead in `start`.
} Line;

/// The first bead of a block, counted on past either end of the ring. Paths must not exchange.
INLINE Point block_start(const Walker* w, Row row, const Link* link, int block, int blocks,
                         uint shift) {
  const int laps = block < 0 ? -1 : block >= blocks;
  const Point p = load(slice_at(w, ((block - laps * blocks) << shift) * STRIP), row.index);
  return moved_by_images(w, p, (scalar)laps, link->images);
}

// A GPU needs the loads of all taps under way at once; a CPU would only compile for longer.
#if LANES == 1
#define TAP_LOOP UNROLL
#else
#define TAP_LOOP NO_UNROLL
#endif

/// The line's ends are weighted means of the first beads of nearby blocks.
INLINE Line line_through(const Walker* w, Row row, const Link* link, uint start, uint level) {
  const bool ring = level + 1 == BLOCK_LEVELS || RESIDENCE == IN_REGISTERS;
  // The blocks of a short ring are single strips.
  const uint shift = ring || (SHORT_RING && !EXCHANGE) ? 0 : w->job->block_shifts[level];
  const uint block = start / STRIP >> shift;
  Line line;
  line.first = ring ? 0 : (block << shift) * STRIP;
  line.length = ring ? w->shape.slices : min((uint)STRIP << shift, w->shape.slices - line.first);
  Point left = load(slice_at(w, line.first), row.index);
  Point right = bead(w, row, link, line.first + line.length);
  line.span = minus(right, left);
  line.own_weight = ring || EXCHANGE ? 1 : w->setup->smoothing[level][0];
  line.start = times((real)(line.own_weight), left);
  line.end = times((real)(line.own_weight), right);
  if (ring || EXCHANGE) return line;
  const int blocks = ((w->shape.strips - 1) >> shift) + 1, taps = blocks / 2;
  TAP_LOOP for (int n = 1; n <= MAX_TAPS; n++) {
    if ((SHORT_RING || LANES > 1) && n > taps) break;
    const real weight = (real)(w->setup->smoothing[level][n]);
    const Point before = block_start(w, row, link, block - min(n, taps), blocks, shift);
    const Point after = block_start(w, row, link, block + 1 + min(n, taps), blocks, shift);
    line.start = plus_times(line.start, weight, plus(before, right));
    line.end = plus_times(line.end, weight, plus(left, after));
    left = before;
    right = after;
  }
  return line;
}

/// Turns one particle's sums over the strip that starts at `start` into estimators.
INLINE void add_strip(const Walker* w, Sample* sample, uint start, uint particle, Strip* strip) {
  const Row row = same_row(particle);
  const Link link = link_of(w, row);
  const Particle own = particle_of(w, particle);
  const scalar tau = w->physics.time_step, half_axes = (scalar)DIMENSIONS / 2;
  const uint links = WHOLE_STRIPS ? STRIP : min((uint)STRIP, w->shape.slices - start);
  add_link(w, strip, bead(w, row, &link, start + links));
  const real squares = tau * strip->squares;
  real kinetic[ESTIMATORS];
  kinetic[THERMODYNAMIC] = half_axes * (scalar)links - own.stiffness * strip->stretch;
  real heat_slope = own.stiffness * strip->stretch - kinetic[THERMODYNAMIC];
#if VIRIAL
  UNROLL for (uint level = 0; level < BLOCK_LEVELS; level++) {
    const Line line = line_through(w, row, &link, start, level);
    const Point slope = times(real_recip((real)((scalar)line.length)), minus(line.end, line.start));
    const Point gap =
        plus_times(minus(strip->first, line.start), (real)(-(scalar)(start - line.first)), slope);
    const real spring = own.stiffness * inner(slope, line.span);
    const real virial = strip->virial + inner(gap, strip->gradient) - inner(slope, strip->ramp);
    const scalar freedom = half_axes * line.own_weight;
    kinetic[FIRST_BLOCK_VIRIAL + level] =
        tau * HALF * virial + (start == line.first ? freedom - spring : ZERO);
    if (level != HEAT_LEVEL) continue;
    heat_slope = tau * (strip->bend_virial + inner(gap, strip->bend_gradient) -
                        inner(slope, strip->bend_ramp)) +
                 (start == line.first ? 2 * spring - freedom : ZERO);
  }
  Point from_centre = strip->first;
  EACH_AXIS(a) from_centre.x[a] -= w->physics.centre[a];
  kinetic[PLAIN_VIRIAL] = tau * HALF * (strip->virial + inner(from_centre, strip->gradient));
#endif
  UNROLL for (uint species = 0; species < SPECIES; species++) {
    if (species != species_of(w, particle)) continue;
    UNROLL for (uint n = 0; n < ESTIMATORS; n++) {
      sample->value[TALLY_KINETIC + species * ESTIMATORS + n] += kinetic[n] + squares;
    }
  }
  sample->value[TALLY_POTENTIAL] += tau * strip->energy + 2 * squares;
#if CUTOFF
  sample->value[TALLY_RESTORED] += tau * strip->restored;
#endif
#if PRESSURE
  sample->value[TALLY_DILATION] += tau * strip->dilation + 2 * squares;
#endif
#if HEAT_CAPACITY
  sample->value[TALLY_HEAT_SLOPE] += heat_slope + 6 * squares;
#endif
#if AREA
  sample->area += own.inertia * strip->area;
  sample->value[TALLY_INERTIA] += own.inertia * strip->inertia;
#endif
}

INLINE void add_contacts(Walker* w, Sample* sample, uint slice, uint particle) {
  const Row row = same_row(particle);
  const Link link = link_of(w, row);
  const Point start = load(slice_at(w, slice), particle), end = bead(w, row, &link, slice + 1);
  const Crew team = leave_team(w);
  const Contact walls = contacts(w, row, &link, slice, start, end, false);
  const Contact all = contacts(w, row, &link, slice, start, end, true);
  change_crew(w, team);
  UNROLL for (uint species = 0; species < SPECIES; species++) {
    if (species != species_of(w, particle)) continue;
    sample->value[TALLY_KINETIC + species * ESTIMATORS] += HALF * (walls.energy + all.energy);
  }
#if PRESSURE
  sample->value[TALLY_DILATION] += HALF * all.dilation;
#endif
#if HEAT_CAPACITY
  sample->value[TALLY_HEAT_SLOPE] += HALF * (walls.capacity + all.capacity);
#endif
}

INLINE void measure_strip(Walker* w, Sample* sample, uint start, uint block) {
  const uint first = first_of_block(block, MEASURE_BLOCK);
  Strip strips[MEASURE_BLOCK];
  UNROLL for (uint b = 0; b < MEASURE_BLOCK; b++) {
    const Point none = origin();
    strips[b] = (Strip){none, none, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO,
                        ZERO, none, none, none, none, ZERO, ZERO};
  }
  UNROLL for (uint j = 0; j < STRIP; j++) {
    if (!WHOLE_STRIPS && j > 0 && start + j >= w->shape.slices) continue;
    Point x[MEASURE_BLOCK];
    Terms terms[MEASURE_BLOCK];
    slice_terms(w, start + j, strip_slice(w, start, j), first, FOURTH_ORDER && j % 2 == 1, x,
                terms);
    UNROLL for (uint b = 0; b < MEASURE_BLOCK; b++) {
      add_bead(w, &strips[b], j, first + b, x[b], &terms[b]);
    }
  }
  UNROLL for (uint b = 0; b < MEASURE_BLOCK; b++) {
    if (first + b < block) continue;
    add_strip(w, sample, start, first + b, &strips[b]);
    if (!BOUNDED) continue;
    NO_UNROLL for (uint slice = start; slice < min(start + STRIP, w->shape.slices); slice++) {
      add_contacts(w, sample, slice, first + b);
    }
  }
}
