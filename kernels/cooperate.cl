// Sums over the work-items of one walker, always in the same order.
// Expects SHARED (a walker has several work-items) and TEAMS (a column has several).

INLINE void synchronise(void) {
#if SHARED
  barrier(RESIDENCE == IN_GLOBAL_MEMORY ? CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE
                                        : CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE local real* board_row(const Walker* w, uint row) { return w->board + row * w->board_pitch; }

INLINE real sum_of(local const real* values, uint count, uint step) {
  real sum = ZERO;
  _Pragma("unroll 4") for (int n = 0; n < (int)count; n++) sum += values[n * (int)step];
  return sum;
}

/// Replaces each value by its sum over the members of a team.
INLINE void team_sum(const Walker* w, real* values, uint count) {
  if (!TEAMS) return;
  UNROLL for (uint n = 0; n < count; n++) board_row(w, BOARD_TEAM + n)[w->item] = values[n];
  synchronise();
  UNROLL for (uint n = 0; n < count; n++) {
    values[n] = sum_of(board_row(w, BOARD_TEAM + n) + w->column, w->shape.team, w->shape.columns);
  }
  synchronise();
}

/// The sum over the work-items of the walker that come before this one.
INLINE real sum_before(const Walker* w, real value) {
  if (!SHARED) return ZERO;
  board_row(w, 0)[w->item] = value;
  synchronise();
  value = sum_of(board_row(w, 0), w->item, 1);
  synchronise();
  return value;
}

/// The sum over all work-items of the walker.
INLINE real walker_sum(const Walker* w, real value) {
  if (!SHARED) return value;
  const uint fold = 16;
  local real* row = board_row(w, 0);
  row[w->item] = value;
  synchronise();
  if (w->item < fold && w->items > fold)
    row[w->item] = sum_of(row + w->item, (w->items - w->item + fold - 1) / fold, fold);
  synchronise();
  value = sum_of(row, min(w->items, fold), 1);
  synchronise();
  return value;
}
