// One measurement of a walker: the energy's estimators, and every other observable that is a
// number.

/// The user's formulas and the densities see a free cluster from the slice's centre of mass.
INLINE Point frame_of(const Walker* w, uint slice) {
  return CLUSTER ? centre_of_mass(w, slice, 0, PARTICLES) : origin();
}

INLINE Point seen_at(const Walker* w, uint slice, uint particle, Point frame) {
  const Point p = load(slice_at(w, slice), particle);
  return CLUSTER ? minus(p, frame) : nearest_image(w, p);
}

/// The user's formulas, on the first slice of a strip. That slice is even, where the fourth-order
/// action needs no correction.
INLINE void add_observables(const Walker* w, Sample* sample, uint slice) {
#if OBSERVABLES + PAIR_OBSERVABLES > 0
  const Point frame = frame_of(w, slice);
  NO_UNROLL for (uint i = w->member; i < PARTICLES; i += w->shape.team) {
    const Point x = seen_at(w, slice, i, frame);
    add_particle_observables(w, i, x, sample->value + TALLY_OBSERVABLES);
#if PAIR_OBSERVABLES > 0
    for (uint j = 0; j < i; j++) {
      const Point d = nearest_image(w, minus(x, seen_at(w, slice, j, frame)));
      add_pair_observables(w, i, j, inner(d, d), sample->value + TALLY_OBSERVABLES + OBSERVABLES);
    }
#endif
  }
#endif
}

/// Quantities of the whole walker that one work-item can find alone.
INLINE void add_topology(const Walker* w, Sample* sample) {
  sample->value[TALLY_WEIGHT] = ONE;
#if EXCHANGE
  sample->value[TALLY_CLOSED] = weight_of(w);
#endif
#if WINDING
  Point winding = origin();
  for (uint i = 0; i < PARTICLES; i++) {
    const Point images = load(link_slot(w, SLOT_IMAGES), i);
    winding = moved_by_images(w, winding, particle_of(w, i).inertia, images);
  }
  sample->value[TALLY_FLOW] = inner(winding, winding);
#endif
#if CLUSTER
  const Point frame = frame_of(w, 0);
  for (uint i = 0; i < PARTICLES; i++) {
    const Point x = seen_at(w, 0, i, frame);
    sample->value[TALLY_ESCAPED] += where(inner(x, x) > w->setup->reach_squared, ONE);
  }
#endif
}

/// The product of two estimators of the whole walker's energy, for the heat capacity.
INLINE void add_energy_product(const Walker* w, Sample* sample) {
#if HEAT_CAPACITY
  real plain = sample->value[TALLY_POTENTIAL], quiet = plain;
  UNROLL for (uint species = 0; species < SPECIES; species++) {
    const real* kinetic = sample->value + TALLY_KINETIC + species * ESTIMATORS;
    plain += kinetic[THERMODYNAMIC];
    quiet += kinetic[VIRIAL ? FIRST_BLOCK_VIRIAL + HEAT_LEVEL : THERMODYNAMIC];
  }
#if CUTOFF
  quiet += sample->value[TALLY_RESTORED];
#endif
  const scalar reference = w->setup->reference;
  const real product = (walker_sum(w, plain) - reference) * (walker_sum(w, quiet) - reference);
  if (w->item == 0) sample->value[TALLY_ENERGY_PRODUCT] = product;
#endif
}

INLINE void measure(Walker* w, Tallies* t) {
  const real weight = weight_of(w);
  if (EXCHANGE && !SHARED && !any_lane(weight != ZERO)) return;
  Sample sample;
  UNROLL for (uint n = 0; n < MEASURED_TALLIES; n++) sample.value[n] = ZERO;
  sample.area = ZERO;
  NO_UNROLL for (uint window = 0; window < w->shape.strips; window += w->shape.columns) {
    const uint start = (window + w->column) * STRIP;
    if ((!(FULL_WINDOWS && WHOLE_STRIPS) && start >= w->shape.slices) || !any_lane(weight != ZERO))
      continue;
    NO_UNROLL for (uint block = w->member * MEASURE_BLOCK; block < PARTICLES;
                   block += w->shape.team * MEASURE_BLOCK) {
      measure_strip(w, &sample, start, block);
    }
    add_observables(w, &sample, start);
  }
#if OBSERVABLES + PAIR_OBSERVABLES > 0
  UNROLL for (uint n = 0; n < OBSERVABLES + PAIR_OBSERVABLES; n++) {
    sample.value[TALLY_OBSERVABLES + n] *= 1 / (scalar)w->shape.strips;
  }
#endif
  if (w->item == 0) add_topology(w, &sample);
  add_energy_product(w, &sample);
#if AREA
  const real area = walker_sum(w, sample.area);
  if (w->item == 0) sample.value[TALLY_FLOW] = area * area;
#endif
  UNROLL for (uint n = 0; n < MEASURED_TALLIES; n++) {
    add_measured(t, n,
                 EXCHANGE ? where(weight != ZERO, weight * sample.value[n]) : sample.value[n]);
  }
  synchronise();
}
