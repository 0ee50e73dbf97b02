// Starts paths, and copies them between the device's layout and the plain one of result files:
// [walker][slice, then the link slots][particle][axis]. A work-item takes one coordinate of a pack.

/// An oscillator's ring around the origin: x(k + 1) = memory * x(k) + noise, closed on itself.
INLINE void draw_ring(const Stream* stream, Shape shape, global real* first, uint pack,
                      uint coordinate, Particle particle, real centre) {
  real x = ZERO;
  scalar decay = 1;
  for (uint slice = 0; slice < shape.slices; slice++) {
    word words[4];
    real noise[2];
    draw(stream, FOR_START, slice, coordinate / DIMENSIONS, 2, words);
    gaussians(words, 2, particle.start_spread, noise);
    first[slot_offset(shape, pack, slot_of_slice(shape, slice))] = x;
    x = x * particle.start_memory + noise[0];
    decay *= particle.start_memory;
  }
  x /= 1 - decay;
  for (uint slice = 0; slice < shape.slices; slice++) {
    first[slot_offset(shape, pack, slot_of_slice(shape, slice))] += x + centre;
    x *= particle.start_memory;
  }
}

/// Carries the middle half of a ring along `way`, with a kink at each end.
INLINE void add_kinks(Shape shape, global real* first, uint pack, scalar rate, real way) {
  for (uint slice = 0; slice < shape.slices; slice++) {
    const scalar inside = (scalar)shape.slices / 4 - fabs((scalar)slice - (scalar)shape.slices / 2);
    first[slot_offset(shape, pack, slot_of_slice(shape, slice))] +=
        way * clamp(inside * rate / 6 + 0.5f, (scalar)0, (scalar)1);
  }
}

/// For a start, `plain` holds the particles, then `starts` configurations, which the groups of
/// walkers take in turn, and then the way of the last one's kinks. The work-groups from
/// `first_group` of the ensemble on lie at `first_place`.
kernel void arrange(global real* paths, global scalar* plain, Shape shape, uint arrangement,
                    uint first_place, uint group_count, uint first_group, uint walkers, uint groups,
                    uint starts, uint2 key, uint stage, uint point) {
  const uint number = get_global_id(0) / COORDINATES, coordinate = get_global_id(0) % COORDINATES;
  if (number >= group_count * shape.packs) return;
  const uint pack = number % shape.packs;
  const Census census = {walkers, groups, (first_group * shape.packs + number) * LANES, 0};
  global real* first = paths + coordinate * COORDINATE_STEP +
                       ((size_t)first_place + number / shape.packs) * shape.group_pitch;
  const uint link_slots = PERIODIC || EXCHANGE ? LINK_SLOTS : 0, rows = shape.slices + link_slots;

  if (arrangement == ARRANGE_START) {
    global const Particle* particles = (global const Particle*)plain;
    global const scalar* positions = (global const scalar*)(particles + PARTICLES);
    Lanes centre, way;
    for (uint lane = 0; lane < LANES; lane++) {
      const uint start = group_of(census, lane) % starts;
      centre.lane[lane] = positions[start * COORDINATES + coordinate];
      way.lane[lane] = start + 1 == starts ? positions[starts * COORDINATES + coordinate] : 0;
    }
    const Stream stream = {
        {key.x, key.y}, census.first | stage << 20, coordinate % DIMENSIONS, point << 12};
    draw_ring(&stream, shape, first, pack, coordinate, particles[coordinate / DIMENSIONS],
              centre.all);
    add_kinks(shape, first, pack, particles[0].kink_rate, way.all);
    for (uint n = 0; n < link_slots; n++) {
      first[slot_offset(shape, pack, extra_slot(shape, n))] =
          (real)((scalar)(n == SLOT_NEXT ? coordinate / DIMENSIONS : 0));
    }
    return;
  }

  // The lanes that fill up the last pack are no part of the result; they copy the first walker.
  const uint own = walkers - first_group * shape.packs * LANES;
  for (uint row = 0; row < rows; row++) {
    const uint slot =
        row < shape.slices ? slot_of_slice(shape, row) : extra_slot(shape, row - shape.slices);
    global scalar* lanes = (global scalar*)(first + slot_offset(shape, pack, slot));
    for (uint lane = 0; lane < LANES; lane++) {
      const uint walker = number * LANES + lane;
      global scalar* other =
          plain + ((size_t)(walker < own ? walker : 0) * rows + row) * COORDINATES + coordinate;
      if (arrangement == ARRANGE_FROM_PLAIN)
        lanes[lane] = *other;
      else if (walker < own)
        *other = lanes[lane];
    }
  }
}
