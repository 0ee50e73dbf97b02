// Hard walls and hard cores. A link whose ends lie d and d' from a boundary has the weight
// 1 - exp(-q) with q = 2 m d d' / tau: the share of free paths between them that do not touch it.
// Expects WALLS and HARD_CORE.

#define BOUNDED (WALLS > 0 || HARD_CORE)

typedef struct {
  real action;    // In bits.
  real energy;    // beta times the derivative of the action by beta
  real capacity;  // beta^2 times the derivative of that energy, as an energy, by beta
  real dilation;  // The derivative of the action by the logarithm of all lengths.
} Contact;

INLINE void add_contact(Contact* sum, mask counts, scalar stiffness, real near, real far,
                        real leverage) {
  const real q = real_fmin(4 * stiffness * near * far, NUMBER(60.0));
  const real touching = real_exp2(IN_BITS(-q));
  const real series = q * (ONE - q * (HALF - q * (ONE / 6 - q * (ONE / 24))));
  const real clear = q < (DOUBLE ? NUMBER(1e-3) : NUMBER(0.05)) ? series : ONE - touching;
  const real energy = q * touching / clear;
  const mask inside = (near > ZERO) & (far > ZERO);
  sum->action += where(counts, inside ? -positive_log2(clear) : (real)(INFINITY));
  sum->energy += where(counts, energy);
  sum->capacity += where(counts, energy * (q + energy - 2));
  sum->dilation -= where(counts, energy * leverage);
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
      add_contact(&sum, whole, own.stiffness, near[n], far[n], ZERO);
    }
  }
#endif
  if (!HARD_CORE || !cores) return sum;
  const Row self = row_on(w, row, link, slice);
  const uint here = on_ring(w, slice);
  const scalar core = w->physics.hard_core;
  for (uint j = w->member; j < PARTICLES; j += w->shape.team) {
    if (!self.mixed && j == self.index) continue;
    const Link its = link_of(w, same_row(j));
    const Point a = nearest_image(w, minus(start, load(slice_at(w, here), j)));
    const Point b = nearest_image(w, minus(end, bead(w, same_row(j), &its, here + 1)));
    const real near = real_sqrt(inner(a, a)) - core, far = real_sqrt(inner(b, b)) - core;
    const scalar other = particle_of(w, j).stiffness;
    const mask counts = whole & (self.each != (scalar)j) & (closes ? !its.broken : every(true));
    add_contact(&sum, counts, own.stiffness * other / (own.stiffness + other), near, far,
                2 + core / near + core / far);
  }
  return sum;
}

/// The change in those terms when the ends of a link move.
INLINE real contact_change(const Walker* w, Row row, const Link* link, uint slice,
                           const Point from[2], const Point to[2], bool cores) {
  return contacts(w, row, link, slice, to[0], to[1], cores).action -
         contacts(w, row, link, slice, from[0], from[1], cores).action;
}
