// The wells of the external potential, as places for a move to aim at.

INLINE Point well_at(const Walker* w, real number) {
  Point well = origin();
  NO_UNROLL for (uint n = 0; n < w->job->wells; n++) EACH_AXIS(a) well.x[a] =
      number == (scalar)n ? (real)(w->setup->wells[n][a]) : well.x[a];
  return well;
}

/// Two wells at random, from two words; different ones if there are several.
INLINE void two_wells(const Walker* w, const word* words, Point* from, Point* to) {
  const uint wells = w->job->wells;
  const real first = choice(words[0], wells), other = choice(words[1], wells - 1);
  *from = well_at(w, first);
  *to = well_at(w, (other < first) | every(wells == 1) ? other : other + ONE);
}
