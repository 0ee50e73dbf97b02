// Hard walls and hard cores. A link whose ends lie d and d' from a wall has the weight 1 - exp(-q)
// with q = 2 m d d' / tau: the share of free paths between them that do not touch it. A core has
// Cao and Berne's weight, 1 - f exp(-q), where f and q allow for its curvature.
// Expects WALLS and HARD_CORE.

#define BOUNDED (WALLS > 0 || HARD_CORE)

typedef struct {
  real action;    // In bits.
  real energy;    // beta times the derivative of the action by beta
  real capacity;  // beta^2 times the derivative of that energy, as an energy, by beta
  real dilation;  // The derivative of the action by the logarithm of all lengths, plus twice that
                  // energy.
} Contact;

/// A link's ends, as a boundary sees them.
typedef struct {
  real near, far;  // Their distances from it.
  real facing;     // 1 + cos(angle between them); 2 at a wall.
  real missed;     // 1 - f
  real q_lever,
      f_lever;  // The derivatives of ln(q) - 2 and of ln(f) by the logarithm of all lengths.
} Approach;

INLINE void add_contact(Contact* sum, mask counts, scalar stiffness, Approach a) {
  const real q = real_fmin(2 * stiffness * a.facing * a.near * a.far, NUMBER(60.0));
  const real decay = real_exp2(IN_BITS(-q)), touching = (ONE - a.missed) * decay;
  const real series = q * (ONE - q * (HALF - q * (ONE / 6 - q * (ONE / 24))));
  const real clear =
      a.missed * decay + (q < (DOUBLE ? NUMBER(1e-3) : NUMBER(0.05)) ? series : ONE - decay);
  const real odds = touching / clear, energy = q * odds;
  const mask inside = (a.near > ZERO) & (a.far > ZERO) & (clear > NUMBER(1e-30));
  sum->action += where(counts, inside ? -positive_log2(clear) : (real)(INFINITY));
  sum->energy += where(counts, energy);
  sum->capacity += where(counts, energy * (q + energy - 2));
  sum->dilation += where(counts, odds * a.f_lever - energy * a.q_lever);
}

/// For two particles that are `start` and `end` apart at the two ends of a link.
INLINE Approach core_approach(const Walker* w, Point start, Point end) {
  const scalar core = w->physics.hard_core;
  const Point p = nearest_image(w, start), q = nearest_image(w, end);
  const real first = real_sqrt(inner(p, p)), second = real_sqrt(inner(q, q));
  // Ends that are nearest to different images face each other across the box.
  const Point crossed = minus(images_in(w, start), images_in(w, end));
  const real cosine =
      DIMENSIONS == 1 ? (inner(p, q) > ZERO ? ONE : -ONE) : inner(p, q) / (first * second);
  Approach a = {first - core,
                second - core,
                real_fabs(ONE + (inner(crossed, crossed) > ZERO ? -cosine : cosine)),
                ZERO,
                ZERO,
                ZERO};
  a.q_lever = core / a.near + core / a.far;
  if (DIMENSIONS == 1) return a;
  // In two dimensions f is the square root of its value in three.
  a.missed = a.near * a.far / (first * second);
  if (DIMENSIONS == 2) a.missed /= ONE + real_sqrt(real_fabs(ONE - a.missed));
  a.f_lever = (core / (first + second - core) - ONE) * ((scalar)(DIMENSIONS - 1) / 2);
  return a;
}

/// This member's share of the terms on the link that leaves `slice` (below twice the ring's length)
/// on the path of `row`, were its ends at `start` and `end`. A broken link has none.
INLINE Contact contacts(const Walker* w, Row row, const Link* link, uint slice, Point start,
                        Point end, bool cores) {
  Contact sum = {ZERO, ZERO, ZERO, ZERO};
  const bool closes = slice + 1 == w->shape.slices;
  const mask whole = closes ? !link->broken : every(true);
  const Particle own = particle_of(w, row.index);
#if WALLS > 0
  if (w->member == 0) {
    real near[WALLS], far[WALLS];
    wall_distances(w, row.index, nearest_image(w, start), near);
    wall_distances(w, row.index, nearest_image(w, end), far);
    UNROLL for (uint n = 0; n < WALLS; n++) {
      add_contact(&sum, whole, own.stiffness,
                  (Approach){near[n], far[n], (real)(2), ZERO, ZERO, ZERO});
    }
  }
#endif
  if (!HARD_CORE || !cores) return sum;
  const Row self = row_on(w, row, link, slice);
  const uint here = on_ring(w, slice);
  for (uint j = w->member; j < PARTICLES; j += w->shape.team) {
    if (!self.mixed && j == self.index) continue;
    const Link its = link_of(w, same_row(j));
    const Approach approach = core_approach(w, minus(start, load(slice_at(w, here), j)),
                                            minus(end, bead(w, same_row(j), &its, here + 1)));
    const scalar other = particle_of(w, j).stiffness;
    const mask counts = whole & (self.each != (scalar)j) & (closes ? !its.broken : every(true));
    add_contact(&sum, counts, own.stiffness * other / (own.stiffness + other), approach);
  }
  return sum;
}

/// The change in those terms when the ends of a link move.
INLINE real contact_change(const Walker* w, Row row, const Link* link, uint slice,
                           const Point from[2], const Point to[2], bool cores) {
  return contacts(w, row, link, slice, to[0], to[1], cores).action -
         contacts(w, row, link, slice, from[0], from[1], cores).action;
}
