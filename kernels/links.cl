// The links that close the rings. A row holds one particle's beads on all slices, without jumps.
// Its last bead is tied to the first bead of the row `next`, moved by whole box lengths.
// While a worm is open, one of these links is broken. Expects PERIODIC and EXCHANGE.

/// SLOT_TURNS holds how the winding has changed since the worm opened.
enum LinkSlot { SLOT_IMAGES, SLOT_NEXT, SLOT_WORM, SLOT_TURNS };
enum WormField {
  WORM_HEAD,
  WORM_ODD
};  // The broken link's row plus one; the permutation's parity.

/// A particle's number. With exchange it can differ between lanes, within one species.
typedef struct {
  uint index;  // The row, or where `mixed`, some row of its species.
  bool mixed;
  real each;
} Row;

typedef struct {
  Row next;
  Point images;
  mask broken;
} Link;

INLINE Row same_row(uint index) {
  const Row row = {index, false, (real)((scalar)index)};
  return row;
}

INLINE Row row_in_each_lane(real each, uint of_its_species) {
#if LANES == 1
  return same_row((uint)each);
#else
  const Row row = {of_its_species, true, each};
  return row;
#endif
}

INLINE real read_row(PATH real* slot, Row row, uint axis) {
  if (!row.mixed) return *coordinate(slot, row.index, axis);
  const Lanes rows = {row.each};
  Lanes value;
  for (uint lane = 0; lane < LANES; lane++)
    value.lane[lane] = ((PATH scalar*)coordinate(slot, (uint)rows.lane[lane], axis))[lane];
  return value.all;
}

INLINE void write_row(PATH real* slot, Row row, uint axis, mask condition, real value) {
  if (LANES == 1) {
    if (any_lane(condition)) *coordinate(slot, row.index, axis) = value;
    return;
  }
  const Lanes rows = {row.each}, merged = {condition ? value : read_row(slot, row, axis)};
  if (!row.mixed) {
    *coordinate(slot, row.index, axis) = merged.all;
    return;
  }
  for (uint lane = 0; lane < LANES; lane++)
    ((PATH scalar*)coordinate(slot, (uint)rows.lane[lane], axis))[lane] = merged.lane[lane];
}

INLINE Point load_row(PATH real* slot, Row row) {
  Point p;
  EACH_AXIS(a) p.x[a] = read_row(slot, row, a);
  return p;
}

INLINE void store_row(PATH real* slot, Row row, mask condition, Point p) {
  EACH_AXIS(a) write_row(slot, row, a, condition, p.x[a]);
}

INLINE PATH real* link_slot(const Walker* w, enum LinkSlot which) {
  return slot_at(w, extra_slot(w->shape, which));
}

INLINE PATH real* worm_field(const Walker* w, enum WormField field) {
  return coordinate(link_slot(w, SLOT_WORM), field, 0);
}

INLINE Link link_of(const Walker* w, Row row) {
  Link link = {row, origin(), every(false)};
  if (PERIODIC) link.images = load_row(link_slot(w, SLOT_IMAGES), row);
  if (EXCHANGE) {
    link.next = row_in_each_lane(read_row(link_slot(w, SLOT_NEXT), row, 0), row.index);
    link.broken = *worm_field(w, WORM_HEAD) == row.each + ONE;
  }
  return link;
}

/// The row that holds a path's bead, on a slice counted on past the end of the ring.
INLINE Row row_on(const Walker* w, Row row, const Link* link, uint slice) {
  return EXCHANGE && slice >= w->shape.slices ? link->next : row;
}

/// That bead, continuous with the beads of `row`; `beads` is its slice.
INLINE Point bead_in(const Walker* w, Row row, const Link* link, uint slice, PATH real* beads) {
  const Point stored = load_row(beads, row_on(w, row, link, slice));
  return slice >= w->shape.slices ? moved_by_images(w, stored, 1, link->images) : stored;
}

INLINE Point bead(const Walker* w, Row row, const Link* link, uint slice) {
  return bead_in(w, row, link, slice, slice_at(w, on_ring(w, slice)));
}

INLINE Point as_stored(const Walker* w, const Link* link, uint slice, Point p) {
  return slice >= w->shape.slices ? moved_by_images(w, p, -1, link->images) : p;
}

/// What a measurement counts for: nothing while a worm is open, and the sign for fermions.
INLINE real weight_of(const Walker* w) {
  if (!EXCHANGE) return ONE;
  return where(*worm_field(w, WORM_HEAD) == ZERO, ONE - 2 * *worm_field(w, WORM_ODD));
}
