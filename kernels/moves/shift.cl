// Moves of whole paths: small shifts, jumps and reflections between wells, changes of a path's
// winding around the box, the same shifts and jumps for all particles at once, and kinks.
// Expects COLLECTIVE and TUNNELS.

/// Slice k goes from x to sign * x + offset + twist * k / slices, with `twist` in box lengths,
/// unless the map has kinks.
typedef struct {
  real sign;
  Point offset, twist;
  bool small;  // A plain shift, whose step is adapted.
  real log_threshold;
  Kinks kinks;
} Map;

INLINE bool has_kinks(const Map* map) { return TUNNELS && map->kinks.count > 0; }

INLINE Point mapped(const Walker* w, const Map* map, uint slice, Point p) {
  if (has_kinks(map)) return kinked(&map->kinks, slice, p);
  return moved_by_images(w, plus_times(map->offset, map->sign, p),
                         (scalar)slice / (scalar)w->shape.slices, map->twist);
}

/// Each map is as likely as its inverse. The kinds take turns.
INLINE void draw_map(const Walker* w, uint turn, uint first, uint count, Map* map) {
  const bool all = count > 1;
  word words[8];
  draw(&w->stream, FOR_SHIFT, all, first, 7, words);
  const scalar step = all ? w->setup->collective_step : particle_of(w, first).shift_step;
  global const Wells* wells = wells_of(w, first);
  *map = (Map){ONE, origin(), origin(), true, positive_log2(uniform(words[3]))};
  EACH_AXIS(a) map->offset.x[a] = (uniform(words[a]) - HALF) * step;
  if (turn % 2 == 1 && wells->count > 1) {
    Point from, to;
    two_wells(wells, words + 4, &from, &to);
    const mask reflects = every(!PERIODIC) & (uniform(words[6]) < HALF);
    map->sign = reflects ? -ONE : ONE;
    map->offset = plus_times(plus_times(to, -map->sign, from), NUMBER(0.25), map->offset);
    map->small = false;
  }
  if (PERIODIC && !all && turn % 4 == 2) {
    const real axis = choice(words[4], DIMENSIONS), way = uniform(words[5]) < HALF ? -ONE : ONE;
    EACH_AXIS(a) map->twist.x[a] = where(axis == (scalar)a, way);
    map->offset = moved_by_images(w, map->offset, -(scalar)0.5f, map->twist);
    map->small = false;
  }
  // Along an axis that nothing depends on, going back to the origin saves precision.
  if (w->job->free_axes != 0 && (all || !COUPLED) && map->small) {
    const Point centre = centre_of_mass(w, 0, first, count);
    EACH_AXIS(a)
      if (w->job->free_axes >> a & 1) map->offset.x[a] = -centre.x[a];
  }
}

/// Returns false if the particle or its ring has no room for kinks. Every work-item must call it.
INLINE bool draw_kinks(const Walker* w, uint turn, uint particle, const Link* link, Map* map) {
  if (!PERIODIC && wells_of(w, particle)->count == 1) return false;
  word words[WHOLE_BLOCKS(6 + MAX_KINKS)];
  draw(&w->stream, FOR_KINKS, 0, particle, 6 + MAX_KINKS, words);
  Kinks* k = &map->kinks;
  shape_kinks(w, particle, turn, words, k);
  if ((k->mirrors ? 4 : 2) * k->reach >= w->shape.slices) return false;
  const mask fits = place_kinks(w, k, same_row(particle), link, words + 5);
  const real odds = placement_odds(w, k, same_row(particle), link);
  map->log_threshold = fits ? positive_log2(uniform(words[4])) + odds : (real)(INFINITY);
  map->twist = k->mirrors ? origin() : images_in(w, times((real)((scalar)k->count), k->across));
  map->small = false;
  return true;
}

/// Returns this work-item's share of the change in the action, or with `commit`, moves the path.
INLINE real visit_path(const Walker* w, const Map* map, uint particle, bool alone, bool commit,
                       mask accept) {
  const Row row = same_row(particle);
  const Link link = link_of(w, row);
  const Partners partners = {alone, false, 0};
  const uint slices = w->shape.slices, pairs = (slices + 1) / 2;
  real change = ZERO;
  NO_UNROLL for (uint window = 0; window < pairs; window += w->shape.columns) {
    UNROLL for (uint j = 0; j < 2; j++) {
      const uint slice = 2 * (window + w->column) + j;
      BeadMove move = {slice, slice_at(w, slice), j == 1, slice < slices, row, origin(), origin()};
      // The rest of a team must not read a bead while its first member writes it.
      if (commit && w->member > 0 && !(CACHED_GRADIENTS && move.odd)) continue;
      if (move.moves) move.from = load(move.beads, particle);
      move.to = mapped(w, map, slice, move.from);
      if (commit) {
        commit_move(w, move, partners, accept);
        continue;
      }
      change += action_change(w, &move, partners);
      if (!(BOUNDED || has_kinks(map)) || !move.moves) continue;
      const Point from[2] = {move.from, bead(w, row, &link, slice + 1)};
      const Point to[2] = {move.to, mapped(w, map, slice + 1, from[1])};
      if (BOUNDED) change += contact_change(w, row, &link, slice, from, to, alone);
      if (!has_kinks(map) || w->member > 0) continue;
      const Point before = minus(from[1], from[0]), after = minus(to[1], to[0]);
      change += inner(minus(after, before), plus(after, before)) *
                IN_BITS(particle_of(w, particle).stiffness);
    }
  }
  return change;
}

/// Records a twist, and takes a path that has left the box back by whole box lengths.
INLINE void rewrap(const Walker* w, uint particle, Point twist) {
  const Point strayed = images_in(w, load(slice_at(w, 0), particle));
  synchronise();
  for (uint slice = w->item; slice < w->shape.slices; slice += w->items) {
    PATH real* beads = slice_at(w, slice);
    store(beads, particle, moved_by_images(w, load(beads, particle), -1, strayed));
  }
  for (uint i = w->item; i < PARTICLES; i += w->items) {
    const Link link = link_of(w, same_row(i));
    Point images =
        pick(link.next.each == (scalar)particle, plus(link.images, strayed), link.images);
    if (i == particle) images = plus(images, minus(twist, strayed));
    store(link_slot(w, SLOT_IMAGES), i, images);
  }
  synchronise();
}

/// Shifts each path in turn, offers each kinks, and then shifts all together.
INLINE void shift_paths(const Walker* w, Tallies* t, uint turn) {
  const uint kink_turn = turn >> w->job->kink_shift;
  const bool kinks = TUNNELS && kink_turn << w->job->kink_shift == turn;
  const uint singles = (kinks ? 2 : 1) * PARTICLES;
  NO_UNROLL for (uint n = 0; n < singles + COLLECTIVE; n++) {
    const bool alone = !COLLECTIVE || n < singles;
    const uint first = alone ? n % PARTICLES : 0, end = alone ? first + 1 : PARTICLES;
    const Link link = link_of(w, same_row(first));
    Map map;
    draw_map(w, turn, first, end - first, &map);
    if (TUNNELS && alone && n >= PARTICLES && !draw_kinks(w, kink_turn, first, &link, &map))
      continue;
    real change = ZERO;
    NO_UNROLL for (uint i = first; i < end; i++) {
      change += visit_path(w, &map, i, alone, false, every(false));
    }
    change = walker_sum(w, change);
    if (PERIODIC && !has_kinks(&map)) {
      const Point twist = moved_by_images(w, origin(), 1, map.twist);
      change += inner(twist, moved_by_images(w, twist, 2, link.images)) *
                IN_BITS(particle_of(w, first).stiffness / (scalar)w->shape.slices);
    }
    // A path that is part of a longer cycle cannot move alone.
    const mask possible = every(!alone || (has_kinks(&map) && map.kinks.mirrors)) |
                          ((link.next.each == (scalar)first) & !link.broken);
    const mask accept = possible & (change + map.log_threshold < ZERO);
    NO_UNROLL for (uint i = first; i < end; i++) {
      visit_path(w, &map, i, alone, true, accept);
      synchronise();
    }
    if (PERIODIC && alone) rewrap(w, first, pick(accept, map.twist, origin()));

    const mask judged = possible & every(w->item == 0), adapts = judged & every(map.small);
    count(t, TALLY_NOT_A_NUMBER, judged & (change != change), 1);
    count(t, TALLY_BEADS_SHIFTED, judged, (scalar)((end - first) * w->shape.slices));
    if (alone) {
      count_for(w, t, TALLY_SHIFTS_OFFERED, first, adapts, 1);
      count_for(w, t, TALLY_SHIFTS_ACCEPTED, first, adapts & accept, 1);
    } else {
      count(t, TALLY_SHIFTS_OFFERED + CLASSES, adapts, 1);
      count(t, TALLY_SHIFTS_ACCEPTED + CLASSES, adapts & accept, 1);
    }
  }
}
