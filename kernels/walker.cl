// A work-item's view of its walker, and where the walker's beads lie in memory.
// Expects DIMENSIONS, PARTICLES, STRIP, RESIDENCE, TILED, PADDED, WHOLE_STRIPS, ALIKE, CONSTANTS.

#define COORDINATES (PARTICLES * DIMENSIONS)
#define EACH_AXIS(axis) UNROLL for (uint axis = 0; axis < DIMENSIONS; axis++)

#if RESIDENCE == IN_REGISTERS
#define PATH private
#elif RESIDENCE == IN_LOCAL_MEMORY
#define PATH local
#else
#define PATH global
#endif

typedef struct {
  real x[DIMENSIONS];
} Point;

typedef struct {
  Shape shape;
  PATH real* paths;  // The work-group's.
  uint pack;         // This walker's place in the work-group.
  uint column, member;
  uint item, items;   // Among the work-items of this walker.
  local real* board;  // Rows of one number for each of them.
  uint board_pitch;
  Stream stream;
  Physics physics;
  Particle first_particle;
  scalar constants[CONSTANTS + 1];
  global const Job* job;
  global const Setup* setup;
  global const Particle* particles;
  global const scalar* tables;
} Walker;

INLINE Particle particle_of(const Walker* w, uint index) {
  return ALIKE ? w->first_particle : w->particles[index];
}

INLINE global const Wells* wells_of(const Walker* w, uint particle) {
  return (global const Wells*)(w->particles + PARTICLES) + particle;
}

/// The formulas' constants, and after them the wave vectors.
INLINE global const scalar* stored_constants(const Walker* w) {
  return (global const scalar*)wells_of(w, PARTICLES);
}

/// A work-item's place among those of its walker.
typedef struct {
  uint column, columns, member, team;
} Crew;

/// Gives the work-item another place, and returns the one that it had. (A copy of the whole view
/// would do too, but compilers then keep both in memory.)
INLINE Crew change_crew(Walker* w, Crew crew) {
  const Crew before = {w->column, w->shape.columns, w->member, w->shape.team};
  w->column = crew.column;
  w->shape.columns = crew.columns;
  w->member = crew.member;
  w->shape.team = crew.team;
  return before;
}

/// For work that a work-item does without its team.
INLINE Crew leave_team(Walker* w) {
  return change_crew(w, (Crew){w->column, w->shape.columns, 0, 1});
}

INLINE uint species_of(const Walker* w, uint index) {
  return SPECIES == 1 ? 0 : (uint)w->particles[index].species;
}

// A slot holds one slice. Tiled, neighbouring work-items read neighbouring addresses of global
// memory; padded, they read different banks of local memory.
#define TILE 32
#define COORDINATE_STEP (TILED ? TILE : 1)

INLINE uint slot_offset(Shape shape, uint pack, uint slot) {
  if (!TILED) return pack * shape.pitch + slot * COORDINATES + (PADDED ? slot / STRIP : 0);
  const uint place = pack * shape.slots + slot;
  return place / TILE * (TILE * COORDINATES) + place % TILE;
}

INLINE uint slot_of_slice(Shape shape, uint slice) {
  return TILED ? slice % STRIP * shape.strips + slice / STRIP : slice;
}

INLINE uint swept_strips(const Walker* w) {
  return WHOLE_STRIPS ? w->shape.strips : (w->shape.swept + STRIP - 1) / STRIP;
}

/// The slots after the positions.
INLINE uint extra_slot(Shape shape, uint number) { return shape.strips * STRIP + number; }

INLINE PATH real* slot_at(const Walker* w, uint slot) {
  return w->paths + slot_offset(w->shape, w->pack, slot);
}

INLINE PATH real* slice_at(const Walker* w, uint slice) {
  return slot_at(w, slot_of_slice(w->shape, slice));
}

/// The gradients of the potential on an odd slice, kept for the fourth-order action.
INLINE PATH real* gradients_at(const Walker* w, uint slice) {
  return slot_at(w, extra_slot(w->shape, LINK_SLOTS + slice / 2));
}

/// Takes a slice number below twice the ring's length back onto the ring.
INLINE uint on_ring(const Walker* w, uint slice) { return min(slice, slice - w->shape.slices); }

/// Slice `j` of the strip that starts at `start`.
INLINE PATH real* strip_slice(const Walker* w, uint start, uint j) {
  return TILED ? slice_at(w, start + j) : slice_at(w, start) + j * COORDINATES;
}

/// The slice that lies `j`, at most STRIP, after any slice on the ring. Such a run of slices spans
/// two strips and perhaps the ring's end, so three addresses serve all of it.
INLINE PATH real* slice_after(const Walker* w, uint slice, uint j) {
  if (TILED || !(PADDED || WHOLE_STRIPS)) return slice_at(w, on_ring(w, slice + j));
  const uint within = slice % STRIP, left = w->shape.slices - slice;
  const int own = slot_offset(w->shape, w->pack, slice);
  const int next = slot_offset(w->shape, w->pack, on_ring(w, slice - within + STRIP)) +
                   (within - STRIP) * COORDINATES;
  const int wrapped = slot_offset(w->shape, w->pack, 0) - left * COORDINATES;
  const int first = !WHOLE_STRIPS && j >= left ? wrapped : j < STRIP - within ? own : next;
  return w->paths + first + j * COORDINATES;
}

INLINE PATH real* coordinate(PATH real* slot, uint particle, uint axis) {
  // Two additions, so that the second becomes a constant in the instruction.
  return slot + (int)particle * (DIMENSIONS * COORDINATE_STEP) + axis * COORDINATE_STEP;
}

INLINE Point load(PATH real* slot, uint particle) {
  Point p;
  EACH_AXIS(a) p.x[a] = *coordinate(slot, particle, a);
  return p;
}

INLINE void store(PATH real* slot, uint particle, Point p) {
  EACH_AXIS(a) *coordinate(slot, particle, a) = p.x[a];
}

INLINE Point origin(void) {
  Point p;
  EACH_AXIS(a) p.x[a] = ZERO;
  return p;
}

/// p + factor * q
INLINE Point plus_times(Point p, real factor, Point q) {
  EACH_AXIS(a) p.x[a] += factor * q.x[a];
  return p;
}

INLINE Point plus(Point p, Point q) {
  EACH_AXIS(a) p.x[a] += q.x[a];
  return p;
}

INLINE Point minus(Point p, Point q) {
  EACH_AXIS(a) p.x[a] -= q.x[a];
  return p;
}

INLINE Point times(real factor, Point p) {
  EACH_AXIS(a) p.x[a] *= factor;
  return p;
}

INLINE Point pick(mask condition, Point p, Point q) {
  EACH_AXIS(a) p.x[a] = condition ? p.x[a] : q.x[a];
  return p;
}

INLINE real inner(Point p, Point q) {
  real sum = p.x[0] * q.x[0];
  UNROLL for (uint a = 1; a < DIMENSIONS; a++) sum += p.x[a] * q.x[a];
  return sum;
}

/// How many box lengths, along each axis, lie between `p` and its image nearest the origin.
INLINE Point images_in(const Walker* w, Point p) {
  EACH_AXIS(a) p.x[a] = PERIODIC ? nearest_multiple(p.x[a], w->physics.inverse_box[a]) : ZERO;
  return p;
}

INLINE Point moved_by_images(const Walker* w, Point p, scalar sign, Point images) {
  if (PERIODIC)
    EACH_AXIS(a) p.x[a] += images.x[a] * (sign * w->physics.box[a]);
  return p;
}

INLINE Point nearest_image(const Walker* w, Point p) {
  return moved_by_images(w, p, -1, images_in(w, p));
}

/// The mean position of `count` particles on a slice, weighted by mass.
INLINE Point centre_of_mass(const Walker* w, uint slice, uint first, uint count) {
  Point sum = origin();
  scalar total = 0;
  for (uint i = first; i < first + count; i++) {
    sum = plus_times(sum, (real)(particle_of(w, i).inertia), load(slice_at(w, slice), i));
    total += particle_of(w, i).inertia;
  }
  return times((real)(1 / total), sum);
}
