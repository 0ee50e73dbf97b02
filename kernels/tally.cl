// Sums that lose nothing. A work-item keeps compensated sums over a block of sweeps. They then go
// into fixed-point bins, where the order of the additions cannot matter.
// Expects TALLIES, MEASURED_TALLIES (the rest are counts), CLASSES and the TALLY_ indices.

typedef struct {
  real sum[TALLIES];
  real lost[MEASURED_TALLIES];
} Tallies;

INLINE void clear(Tallies* t) {
  UNROLL for (uint n = 0; n < TALLIES; n++) t->sum[n] = ZERO;
  UNROLL for (uint n = 0; n < MEASURED_TALLIES; n++) t->lost[n] = ZERO;
}

/// Kahan's summation.
INLINE void add_measured(Tallies* t, uint index, real value) {
  const real corrected = value + t->lost[index], total = t->sum[index] + corrected;
  t->lost[index] = corrected - (total - t->sum[index]);
  t->sum[index] = total;
}

INLINE void count(Tallies* t, uint index, mask condition, scalar amount) {
  t->sum[index] = condition ? t->sum[index] + amount : t->sum[index];
}

/// Adds to the count of a particle's class; `first` is the count of the first class.
INLINE void count_for(const Walker* w, Tallies* t, uint first, uint particle, mask condition,
                      scalar amount) {
  const scalar its = particle_of(w, particle).step_class;
  UNROLL for (uint n = 0; n < CLASSES; n++) {
    count(t, first + n, condition & every(CLASSES == 1 || its == (scalar)n), amount);
  }
}

/// Adds to a fixed-point number. A value that does not fit, or is not finite, is counted instead.
static void add_fixed(global long* limbs, widest value, global long* faults) {
  widest digits = value * 0x1p-32f;
  if (!(fabs(digits) < 0x1p20f)) {
    atom_add(faults + (value != value ? FAULT_NOT_A_NUMBER : FAULT_TOO_LARGE), 1L);
    return;
  }
  for (uint n = 0; n < LIMBS && digits != 0; n++) {
    const long whole = (long)digits;
    if (whole != 0) atom_add(limbs + n, whole);
    digits = (digits - (widest)whole) * 0x1p32f;
  }
}

/// The sets of walkers that have their own bins, and where each lane's walker belongs.
typedef struct {
  uint walkers, groups;
  uint first;  // The first lane's walker.
  global long* faults;
} Census;

INLINE uint group_of(Census census, uint lane) {
  return (census.first + lane) * census.groups / census.walkers;
}

/// Adds each lane's value to its group's number. The numbers are `pitch` apart, and `turn`
/// rotates the groups among `cells` of them.
static void add_by_group(global long* first, uint pitch, Census census, uint turn, uint cells,
                         const Lanes* value, const Lanes* correction) {
  widest sum = 0;
  const uint lanes = min((uint)LANES, sub_sat(census.walkers, census.first));
  if (lanes == 0) return;
  const bool together = group_of(census, 0) == group_of(census, lanes - 1);
  for (uint lane = 0; lane < lanes; lane++) {
    sum += (widest)value->lane[lane] + (widest)correction->lane[lane];
    if (lane + 1 < lanes && (together || group_of(census, lane + 1) == group_of(census, lane)))
      continue;
    add_fixed(first + (group_of(census, lane) + turn) % cells * pitch, sum, census.faults);
    sum = 0;
  }
}

/// Ends a block: moves the walker's sums into a bin, of TALLIES numbers for each group.
/// A measurement stands for `period` sweeps.
INLINE void empty_into(const Walker* w, Tallies* t, Census census, uint period, global long* bin) {
  real sums[TALLIES];
  UNROLL for (uint n = 0; n < TALLIES; n++) sums[n] =
      t->sum[n] * (scalar)(n < MEASURED_TALLIES ? period : 1);
  clear(t);
  NO_UNROLL for (uint first = 0; first < TALLIES; first += BOARD_ROWS) {
    const uint rows = min((uint)BOARD_ROWS, TALLIES - first);
    NO_UNROLL for (uint n = 0; n < rows; n++) board_row(w, n)[w->item] = sums[first + n];
    synchronise();
    NO_UNROLL for (uint n = w->item; n < rows; n += w->items) {
      Lanes total = {ZERO}, lost = {ZERO};
      NO_UNROLL for (uint item = 0; item < w->items; item++) {
        const real corrected = board_row(w, n)[item] + lost.all, next = total.all + corrected;
        lost.all = corrected - (next - total.all);
        total.all = next;
      }
      add_by_group(bin + (first + n) * LIMBS, TALLIES * LIMBS, census, 0, census.groups, &total,
                   &lost);
    }
    synchronise();
  }
}
