// Histograms and curves, taken once in many sweeps and on a few even slices.
// Walkers add to CELLS cells, whose scatter gives the errors. A cell holds fixed-point sums (the
// weight, correlators, structure factors) and then counts, at the CURVE_ offsets.
// Expects HISTOGRAM_BINS, DENSITIES, DENSITY_AXES, PAIR_CORRELATION, CORRELATORS, WAVES.

typedef struct {
  global long* cells;
  Census census;
  uint turn;
  real weight;
} Survey;

INLINE void add_to_curve(const Survey* s, uint number, real value) {
  const Lanes weighted = {where(s->weight != ZERO, s->weight * value)}, none = {ZERO};
  add_by_group(s->cells + number * LIMBS, CELL_WORDS, s->census, s->turn, CELLS, &weighted, &none);
}

/// The first word of each lane's cell, and what a sample of that lane counts.
typedef struct {
  global long* cell[LANES];
  long amount[LANES];
} Counters;

INLINE void add_to_histogram(const Counters* counters, uint first, real bin) {
  const Lanes bins = {bin};
  for (uint lane = 0; lane < LANES; lane++) {
    if (counters->amount[lane] == 0) continue;
    atom_add(counters->cell[lane] + first + (uint)bins.lane[lane], counters->amount[lane]);
  }
}

/// A value's bin along one axis of a histogram; NaN if it has none.
INLINE real bin_of(const Walker* w, uint histogram, uint axis, real value) {
  global const Range* range = w->setup->ranges + histogram;
  const real bin = floor((value - range->low[axis]) * range->inverse_width[axis]);
  return ((bin >= ZERO) & (bin < (scalar)HISTOGRAM_BINS)) ? bin : (real)(NAN);
}

/// After a histogram's bins comes one for all that fell outside.
INLINE real or_outside(real bin, uint bins) { return bin == bin ? bin : (real)((scalar)bins); }

/// Slice `n` of `count` even ones that are spread around the ring.
INLINE uint spread_slice(const Walker* w, uint n, uint count) {
  const uint slice = n * w->shape.slices / count;
  return FOURTH_ORDER ? slice & ~1u : slice;
}

#if DENSITIES > 0
/// For each density two axes: 0 to 2, 3 for the radius, 4 for none.
constant uint density_axes[DENSITIES][2] = {DENSITY_AXES};

INLINE real along(Point p, uint axis) {
  real value = real_sqrt(inner(p, p));
  EACH_AXIS(a) value = a == axis ? p.x[a] : value;
  return value;
}

INLINE void survey_densities(const Walker* w, const Counters* counters) {
  for (uint n = w->item; n < DENSITY_SLICES * PARTICLES; n += w->items) {
    const uint slice = spread_slice(w, n % DENSITY_SLICES, DENSITY_SLICES);
    const Point x = seen_at(w, slice, n / DENSITY_SLICES, frame_of(w, slice));
    uint first = CURVE_DENSITIES;
    UNROLL for (uint d = 0; d < DENSITIES; d++) {
      const bool plane = density_axes[d][1] != 4;
      const uint bins = plane ? HISTOGRAM_BINS * HISTOGRAM_BINS : HISTOGRAM_BINS;
      real bin = bin_of(w, d, 0, along(x, density_axes[d][0]));
      if (plane) bin = bin * HISTOGRAM_BINS + bin_of(w, d, 1, along(x, density_axes[d][1]));
      add_to_histogram(counters, first, or_outside(bin, bins));
      first += bins + 1;
    }
  }
}
#endif

#if PAIR_CORRELATION
INLINE void survey_pairs(const Walker* w, const Counters* counters) {
  PATH real* beads = slice_at(w, 0);
  for (uint i = w->item; i < PARTICLES; i += w->items) {
    for (uint j = 0; j < i; j++) {
      const Point d = nearest_image(w, minus(load(beads, i), load(beads, j)));
      const real bin = bin_of(w, DENSITIES, 0, real_sqrt(inner(d, d)));
      add_to_histogram(counters, CURVE_PAIRS, or_outside(bin, HISTOGRAM_BINS));
    }
  }
}
#endif

#if WAVES > 0
/// |sum exp(i k x)|^2 for wave vectors given in turns for each length.
INLINE void survey_waves(const Walker* w, const Survey* s) {
  global const scalar* waves = stored_constants(w) + CONSTANTS;
  for (uint n = w->item; n < WAVES; n += w->items) {
    real sine_sum = ZERO, cosine_sum = ZERO;
    for (uint i = 0; i < PARTICLES; i++) {
      const Point x = load(slice_at(w, 0), i);
      real turns = ZERO, sine, cosine;
      EACH_AXIS(a) turns += x.x[a] * waves[3 * n + a];
      sine_and_cosine((turns - nearest_multiple(turns, 1)) * NUMBER(3.141592653589793), &sine,
                      &cosine);
      sine_sum += 2 * sine * cosine;
      cosine_sum += cosine * cosine - sine * sine;
    }
    add_to_curve(s, CURVE_WAVES + n, sine_sum * sine_sum + cosine_sum * cosine_sum);
  }
}
#endif

#if CORRELATORS > 0
/// The walker's last slots hold one number for each slice.
INLINE PATH real* scratch_for(const Walker* w, uint slice) {
  return coordinate(slot_at(w, w->shape.slots - 1 - slice / COORDINATES), 0, slice % COORDINATES);
}

/// Sums each formula over the particles of a slice, and adds its products at each lag, and its
/// mean.
INLINE void survey_correlators(const Walker* w, const Survey* s) {
  const uint unit = FOURTH_ORDER ? 2 : 1, slices = w->shape.slices, lags = w->job->lags;
  const uint origins = min(slices / unit, 32u), spacing = slices / unit / origins * unit;
  NO_UNROLL for (uint c = 0; c < CORRELATORS; c++) {
    for (uint slice = w->item * unit; slice < slices; slice += w->items * unit) {
      const Point frame = frame_of(w, slice);
      // Without its rough mean, a large mean cannot drown the products.
      real sum = (real)(-w->setup->correlator_means[c]);
      for (uint i = 0; i < PARTICLES; i++) sum += correlated(w, c, i, seen_at(w, slice, i, frame));
      *scratch_for(w, slice) = sum;
    }
    synchronise();
    for (uint lag = w->item; lag <= lags; lag += w->items) {
      real sum = ZERO;
      for (uint slice = 0; slice < origins * spacing; slice += spacing) {
        const real here = *scratch_for(w, slice);
        sum +=
            lag < lags ? here * *scratch_for(w, on_ring(w, slice + lag * w->job->lag_step)) : here;
      }
      add_to_curve(s, CURVE_CORRELATORS + c * (MAX_LAGS + 1) + lag, sum / (scalar)origins);
    }
    synchronise();
  }
}
#endif

#if EXCHANGE
/// Counts each particle at the length of its cycle.
INLINE void survey_cycles(const Walker* w, const Counters* counters) {
  for (uint i = w->item; i < PARTICLES; i += w->items) {
    real row = (real)((scalar)i), length = ZERO;
    for (mask going = every(true); any_lane(going);) {
      row = read_row(link_slot(w, SLOT_NEXT), row_in_each_lane(row, i), 0);
      going = going & (row != (scalar)i);
      length += where(going, ONE);
    }
    add_to_histogram(counters, CURVE_CYCLES, length);
  }
}
#endif

INLINE void survey(const Walker* w, Census census, ulong tick, global long* cells) {
  // With fewer walkers than cells, each walker moves on to the next cell now and then.
  census.groups = CELLS;
  const uint turn = census.walkers < CELLS ? (uint)(tick >> w->job->dwell_shift) % CELLS : 0;
  const Survey s = {cells, census, turn, weight_of(w)};
  const Lanes weights = {s.weight};
  Counters counters;
  for (uint lane = 0; lane < LANES; lane++) {
    counters.cell[lane] = cells + (group_of(census, lane) + turn) % CELLS * CELL_WORDS;
    counters.amount[lane] = census.first + lane < census.walkers ? (long)weights.lane[lane] : 0;
  }
  if (w->item == 0) add_to_curve(&s, 0, ONE);
#if DENSITIES > 0
  survey_densities(w, &counters);
#endif
#if PAIR_CORRELATION
  survey_pairs(w, &counters);
#endif
#if WAVES > 0
  survey_waves(w, &s);
#endif
#if EXCHANGE
  survey_cycles(w, &counters);
#endif
#if CORRELATORS > 0
  survey_correlators(w, &s);
#endif
  synchronise();
}
