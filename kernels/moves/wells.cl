// A particle's wells, as places for a move to aim at.

INLINE Point well_at(global const Wells* wells, real number) {
  Point well = origin();
  NO_UNROLL for (uint n = 0; n < (uint)wells->count; n++) EACH_AXIS(a) well.x[a] =
      number == (scalar)n ? (real)(wells->at[n][a]) : well.x[a];
  return well;
}

/// Two wells at random, from two words; different ones if there are several.
INLINE void two_wells(global const Wells* wells, const word* words, Point* from, Point* to) {
  const uint count = (uint)wells->count;
  const real first = choice(words[0], count), other = choice(words[1], count - 1);
  *from = well_at(wells, first);
  *to = well_at(wells, (other < first) | every(count == 1) ? other : other + ONE);
}
