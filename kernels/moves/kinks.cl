// Tunnelling. Under a high barrier a path crosses between wells in short, rare kinks. Bridges
// cannot make them: only kinks that lie far apart have much weight. These maps put in, take out or
// move kinks anywhere on the ring, and keep the rest of the path's shape.
//
// A pair of kinks has the stretch between them mirrored into another well. In a box a set of kinks
// can also carry the path once around it, from each well to the next.

#define MAX_KINKS (PERIODIC ? MAX_WELLS : 2)

typedef struct {
  uint count;             // Zero for a map without kinks.
  bool mirrors, inverts;  // Through the barrier's plane, or else through `pass`.
  uint between;           // One if the kinks lie halfway after their slices.
  uint reach;             // Slices to either side of a kink that it bends.
  scalar rate, size;      // Its shape is size / (1 + 2^(-rate * slices)), centred and cut to fit.
  real at[MAX_KINKS];     // Slices; a pair is in order.
  Point pass, across;     // A point on the barrier, and the way from one well to the next.
  real inverse_square;    // Of that way's length.
  Point enter, leave;     // How far the mirrored stretch's first and last bead move.
} Kinks;

/// How much of its way a kink has gone on a slice.
INLINE real progress(const Kinks* k, real at, uint slice) {
  const scalar half_link = (scalar)k->between / 2, end = (scalar)k->reach - half_link;
  const real past = (scalar)slice - half_link - at;
  const real inside = (real_recip(ONE + real_exp2(-k->rate * past)) - HALF) * k->size + HALF;
  return past <= -end ? ZERO : past >= end ? ONE : inside;
}

INLINE real first_mirrored(const Kinks* k) { return k->at[0] + (scalar)k->reach; }
INLINE real last_mirrored(const Kinks* k) {
  return k->at[1] + (scalar)k->between - (scalar)k->reach;
}

/// From a point to its mirror image.
INLINE Point to_mirror(const Kinks* k, Point p) {
  const Point through = times((real)(2), minus(k->pass, p));
  if (DIMENSIONS == 1 || k->inverts) return through;
  return times(inner(through, k->across) * k->inverse_square, k->across);
}

/// Both maps keep volumes. A pair undoes itself, and a set is undone by one that goes the other
/// way.
INLINE Point kinked(const Kinks* k, uint slice, Point p) {
  if (PERIODIC && !k->mirrors) {
    real share = ZERO;
    NO_UNROLL for (uint n = 0; n < k->count; n++) share += progress(k, k->at[n], slice);
    return plus_times(p, share, k->across);
  }
  const mask before = (scalar)slice<first_mirrored(k), after = (scalar)slice> last_mirrored(k);
  const real share = progress(k, before ? k->at[0] : k->at[1], slice);
  const Point bent = plus_times(p, before ? share : ONE - share, pick(before, k->enter, k->leave));
  return pick(before | after, bent, plus(p, to_mirror(k, p)));
}

/// The weight, in bits, with which a slice is taken for a kink's: by how near the barrier the path
/// passes there, before or after the map.
INLINE real closeness(const Walker* w, const Kinks* k, Row row, const Link* link, uint slice,
                      bool mapped) {
  Point sum = origin();
  NO_UNROLL for (uint end = slice; end <= slice + k->between; end++) {
    const Point p = bead(w, row, link, end);
    sum = plus(sum, mapped ? kinked(k, end, p) : p);
  }
  real off = inner(plus_times(k->pass, (real)(k->between ? -0.5f : -1), sum), k->across) *
             k->inverse_square;
  if (PERIODIC) off -= nearest_multiple(off, 1);
  const scalar sharpness = 4 * particle_of(w, row.index).stiffness * k->rate;
  return fmax(-sharpness * inner(k->across, k->across) * off * off, (real)(-60));
}

/// The bead of a particle on a slice that differs between lanes.
INLINE Point bead_in_each_lane(const Walker* w, uint particle, real slice) {
  const Lanes slices = {slice};
  Point p;
  EACH_AXIS(a) {
    Lanes value;
    for (uint lane = 0; lane < LANES; lane++) {
      PATH real* beads = slice_at(w, (uint)slices.lane[lane]);
      value.lane[lane] = ((PATH scalar*)coordinate(beads, particle, a))[lane];
    }
    p.x[a] = value.all;
  }
  return p;
}

/// The slices whose weights this work-item adds up: from `x` to before `y`.
INLINE uint2 own_slices(const Walker* w) {
  const uint slices = w->shape.slices, each = (slices + w->items - 1) / w->items;
  return min((uint2)(w->item, w->item + 1) * each, slices);
}

/// Puts the kinks anywhere, to make new ones, or with equal odds by weight, to find old ones.
/// Returns whether they fit on the ring.
INLINE mask place_kinks(const Walker* w, Kinks* k, Row row, const Link* link, const word* words) {
  const uint2 own = own_slices(w);
  real weight = ZERO, found[MAX_KINKS];
  NO_UNROLL for (uint slice = own.x; slice < own.y; slice++) weight +=
      real_exp2(closeness(w, k, row, link, slice, false));
  real running = sum_before(w, weight);
  const real total = walker_sum(w, weight), last = (real)((scalar)(w->shape.slices - 1));
  UNROLL for (uint n = 0; n < MAX_KINKS; n++) found[n] = ZERO;
  NO_UNROLL for (uint slice = own.x; slice < own.y; slice++) {
    running += real_exp2(closeness(w, k, row, link, slice, false));
    UNROLL for (uint n = 0; n < MAX_KINKS; n++) found[n] +=
        where(running < uniform(words[n]) * total, ONE);
  }
  const mask anywhere = uniform(words[MAX_KINKS]) < HALF;
  mask fits = every(true);
  NO_UNROLL for (uint n = 0; n < k->count; n++) {
    const real by_weight = fmin(walker_sum(w, found[n]), last);
    k->at[n] = anywhere ? choice(words[n], w->shape.slices) : by_weight;
    fits = fits & (k->at[n] >= (scalar)k->reach) & (k->at[n] + (scalar)k->reach <= last);
  }
  if (PERIODIC && !k->mirrors) return fits;

  const real earlier = fmin(k->at[0], k->at[1]);
  k->at[1] = fmax(k->at[0], k->at[1]);
  k->at[0] = earlier;
  fits = fits & (first_mirrored(k) <= last_mirrored(k));
  const Point first = bead_in_each_lane(w, row.index, where(fits, first_mirrored(k)));
  const Point final = bead_in_each_lane(w, row.index, where(fits, last_mirrored(k)));
  k->enter = to_mirror(k, first);
  k->leave = to_mirror(k, final);
  return fits;
}

/// The odds, in bits, of placing these kinks on the path before the map, over those after it.
INLINE real placement_odds(const Walker* w, const Kinks* k, Row row, const Link* link) {
  const uint2 own = own_slices(w);
  real odds = ZERO;
  NO_UNROLL for (uint mapped = 0; mapped < 2; mapped++) {
    real total = ZERO, chosen = ZERO;
    NO_UNROLL for (uint slice = own.x; slice < own.y; slice++) {
      const real bits = closeness(w, k, row, link, slice, mapped);
      total += real_exp2(bits);
      NO_UNROLL for (uint n = 0; n < k->count; n++) chosen +=
          where(k->at[n] == (scalar)slice, bits);
    }
    const real mean = walker_sum(w, total) / (scalar)w->shape.slices;
    const real by_weight = walker_sum(w, chosen) - (scalar)k->count * positive_log2(mean);
    const real either = fmax(by_weight, ZERO) + positive_log2(ONE + real_exp2(-fabs(by_weight)));
    odds += mapped ? -either : either;
  }
  return odds;
}

/// Kinks without their places. The shape is that in a quartic double well, and its rate varies
/// from turn to turn to suit other barriers.
INLINE void shape_kinks(const Walker* w, uint particle, uint turn, const word* words, Kinks* k) {
  const uint axis = turn / 4 % DIMENSIONS;
  global const Wells* wells = wells_of(w, particle);
  k->mirrors = !PERIODIC || turn / 2 % 2 == 0;
  k->count = k->mirrors ? 2 : (uint)wells->along[axis];
  k->inverts = turn % 3 == 0;
  k->between = turn % 2;
  k->rate = w->particles[particle].kink_rate * (0.8f + 0.2f * (scalar)(turn % 5));
  k->reach = (uint)fmin(ceil(6 / k->rate), (scalar)w->shape.slices);
  k->size = 1 / (2 / (1 + exp2(-k->rate * ((scalar)k->reach - (scalar)k->between / 2))) - 1);

  Point from, to, lap = origin();
  two_wells(wells, words, &from, &to);
  EACH_AXIS(a) lap.x[a] = where(every(a == axis), uniform(words[2]) < HALF ? -ONE : ONE);
  lap = moved_by_images(w, origin(), 1, lap);
  k->across = k->mirrors ? minus(to, from) : times((real)(1 / (scalar)k->count), lap);
  if (PERIODIC && k->mirrors)
    k->across = pick(every(wells->count == 1) | (uniform(words[3]) < HALF), plus(k->across, lap),
                     k->across);
  k->inverse_square = ONE / fmax(inner(k->across, k->across), NUMBER(1e-30));
  k->pass = plus_times(from, HALF, k->across);
  // No map moves slice 0, so the way back has the same barrier.
  const Point start = load(slice_at(w, 0), particle);
  if (PERIODIC) k->pass = plus(start, nearest_image(w, minus(k->pass, start)));
}
