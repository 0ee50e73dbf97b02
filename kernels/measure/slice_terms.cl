// The potential on one slice and its derivatives, for a block of MEASURE_BLOCK particles.

typedef struct {
  real energy;                   // The particle's share: half of each of its pairs.
  real restored;                 // Its share of what shifting the pair potential took out.
  Point gradient;                // Of the potential.
  Point bend;                    // Of sum |grad V|^2 / m.
  real dilation, bend_dilation;  // Of both, the share of the derivative by ln(length).
} Terms;

INLINE Point acceleration_of(const Walker* w, uint slice, uint particle) {
  return times((real)(particle_of(w, particle).inverse_inertia),
               load(gradients_at(w, slice), particle));
}

/// Adds one pair to its first particle, and to the second unless that is null.
INLINE void add_pair(const Walker* w, uint i, uint j, Point separation, Point acceleration,
                     bool bends, Terms* first, Terms* second) {
  const Point d = nearest_image(w, separation);
  const real squared = inner(d, d);
  if (out_of_range(w, squared, squared)) return;
  const Radial pair = pair_between(w, i, j, squared);
  const Point bend = plus_times(times(4 * pair.slope, acceleration),
                                8 * pair.curvature * inner(d, acceleration), d);
  UNROLL for (uint side = 0; side < 2; side++) {
    Terms* terms = side == 0 ? first : second;
    const scalar way = side == 0 ? 1 : -1;
    if (!terms) continue;
    terms->energy += HALF * pair.value;
    terms->restored += HALF * pair.shift;
    terms->gradient = plus_times(terms->gradient, 2 * way * pair.slope, d);
    terms->dilation += pair.slope * squared;
    if (!bends) continue;
    terms->bend = plus_times(terms->bend, (real)(way), bend);
    terms->bend_dilation += HALF * inner(d, bend);
  }
}

#if MANY_BODY
INLINE void add_many_body(const Walker* w, uint slice, uint first, bool bends, Terms* terms) {
  Point x[PARTICLES], gradients[PARTICLES], along[PARTICLES], bent[PARTICLES];
  for (uint j = 0; j < PARTICLES; j++) x[j] = load(slice_at(w, slice), j);
  real energy, unused;
  many_body_gradient(stored_constants(w), w->tables, x, 0, &energy, gradients);
  if (bends) {
    for (uint j = 0; j < PARTICLES; j++) along[j] = acceleration_of(w, slice, j);
    many_body_bend(stored_constants(w), w->tables, x, along, &unused, bent);
  }
  UNROLL for (uint b = 0; b < MEASURE_BLOCK; b++) {
    terms[b].energy += energy / PARTICLES;
    terms[b].gradient = plus(terms[b].gradient, gradients[first + b]);
    if (bends) terms[b].bend = plus_times(terms[b].bend, (real)(2), bent[first + b]);
  }
}
#endif

/// `bends` needs the cached gradients to be up to date.
INLINE void slice_terms(const Walker* w, uint slice, PATH real* beads, uint first, bool bends,
                        Point x[MEASURE_BLOCK], Terms terms[MEASURE_BLOCK]) {
  Point along[MEASURE_BLOCK];
  UNROLL for (uint b = 0; b < MEASURE_BLOCK; b++) {
    x[b] = load(beads, first + b);
    const Point inside = nearest_image(w, x[b]);
    const Field field = external_field(w, first + b, inside);
    terms[b] = (Terms){field.value, ZERO, field.gradient, origin(), ZERO, ZERO};
    along[b] = origin();
    if (!bends) continue;
    along[b] = COUPLED ? acceleration_of(w, slice, first + b)
                       : times((real)(particle_of(w, first + b).inverse_inertia), field.gradient);
    terms[b].bend = times((real)(2), external_bend(w, first + b, inside, along[b]));
  }
#if MANY_BODY
  add_many_body(w, slice, first, bends, terms);
#endif
  if (!HAS_PAIR) return;
  UNROLL for (uint b = 1; b < MEASURE_BLOCK; b++) {
    UNROLL for (uint c = 0; c < b; c++) {
      add_pair(w, first + b, first + c, minus(x[b], x[c]), minus(along[b], along[c]), bends,
               &terms[b], &terms[c]);
    }
  }
  if (MEASURE_BLOCK == PARTICLES) return;
  Feed feed;
  start_feed(&feed, beads, first, MEASURE_BLOCK, 0, 1);
  PARTNER_LOOP while (has_more(&feed)) {
    uint j;
    const Point partner = take(&feed, &j), its = bends ? acceleration_of(w, slice, j) : origin();
    UNROLL for (uint b = 0; b < MEASURE_BLOCK; b++) {
      add_pair(w, first + b, j, minus(x[b], partner), minus(along[b], its), bends, &terms[b], 0);
    }
  }
}

/// Computes the cached gradients afresh, so that rounding in their updates never adds up.
INLINE void refresh_gradients(const Walker* w) {
  for (uint slice = 2 * w->column + 1; slice < w->shape.slices; slice += 2 * w->shape.columns) {
    NO_UNROLL for (uint block = w->member * MEASURE_BLOCK; block < PARTICLES;
                   block += w->shape.team * MEASURE_BLOCK) {
      const uint first = first_of_block(block, MEASURE_BLOCK);
      Point x[MEASURE_BLOCK];
      Terms terms[MEASURE_BLOCK];
      slice_terms(w, slice, slice_at(w, slice), first, false, x, terms);
      UNROLL for (uint b = 0; b < MEASURE_BLOCK; b++) {
        if (first + b >= block) store(gradients_at(w, slice), first + b, terms[b].gradient);
      }
    }
  }
  synchronise();
}
