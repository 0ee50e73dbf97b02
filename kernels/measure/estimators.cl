// Estimators of the energy, each times beta, and the other numbers of every measurement.
//
// The kinetic energy has several estimators with one mean. The thermodynamic one uses every link.
// A block virial one uses links between every L-th slice, and the gradient at the beads between,
// times their distance from the straight line. The plain virial one uses no link at all.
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

/// Turns one particle's sums over the strip that starts at `start` into estimators.
INLINE void add_strip(const Walker* w, const uint levels[BLOCK_LEVELS], Sample* sample, uint start,
                      uint particle, Strip* strip) {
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
    const uint span_slices = RESIDENCE == IN_REGISTERS ? 2 * STRIP : levels[level];
    const uint first = start & ~(span_slices - 1),
               length = min(span_slices, w->shape.slices - first);
    const real inverse = real_recip((real)((scalar)length));
    const Point near = load(slice_at(w, first), particle);
    const Point span = minus(bead(w, row, &link, first + length), near);
    const Point slope = times(inverse, span);
    const Point gap =
        plus_times(minus(strip->first, near), (real)(-(scalar)(start - first)), slope);
    const real spring = own.stiffness * inner(slope, span);
    const real virial = strip->virial + inner(gap, strip->gradient) - inner(slope, strip->ramp);
    kinetic[FIRST_BLOCK_VIRIAL + level] =
        tau * HALF * virial + (start == first ? half_axes - spring : ZERO);
    if (level != HEAT_LEVEL) continue;
    heat_slope = tau * (strip->bend_virial + inner(gap, strip->bend_gradient) -
                        inner(slope, strip->bend_ramp)) +
                 (start == first ? 2 * spring - half_axes : ZERO);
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

INLINE void measure_strip(Walker* w, const uint levels[BLOCK_LEVELS], Sample* sample, uint start,
                          uint block) {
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
    add_strip(w, levels, sample, start, first + b, &strips[b]);
    if (!BOUNDED) continue;
    NO_UNROLL for (uint slice = start; slice < min(start + STRIP, w->shape.slices); slice++) {
      add_contacts(w, sample, slice, first + b);
    }
  }
}
