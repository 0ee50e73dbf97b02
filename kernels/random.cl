// Random numbers by address: Philox4x32-10 of (walker, purpose, bead, sweep), keyed by the seed.

typedef PACKED(uint) word;

enum Purpose { FOR_START, FOR_BEAD, FOR_BRIDGE, FOR_SHIFT, FOR_WORM_CHOICE, FOR_WORM_PATH };

/// The parts of an address that hold for a whole sweep.
typedef struct {
  uint key[2];
  uint walker;  // Of the first lane, with the stage from bit 20 on.
  uint sweep_low, sweep_high;  // With the scan point from bit 12 of `sweep_high` on.
} Stream;

#if LANES > 1
// Random123's rounds on vectors. Each word lies in the low half of a 64-bit lane, where the
// processor multiplies it without shuffles; the high half is ignored.
typedef PACKED(ulong) roomy_word;
struct r123array4xLanes {
  roomy_word v[4];
};
struct r123array2xLanes {
  roomy_word v[2];
};
#define PHILOX_M4xLanes_0 PHILOX_M4x32_0
#define PHILOX_M4xLanes_1 PHILOX_M4x32_1
#define PHILOX_WLanes_0 PHILOX_W32_0
#define PHILOX_WLanes_1 PHILOX_W32_1
#define PHILOX4xLanes_DEFAULT_ROUNDS PHILOX4x32_DEFAULT_ROUNDS

INLINE roomy_word mulhiloLanes(ulong a, roomy_word b, roomy_word* high) {
  const roomy_word product = a * (b & 0xffffffffUL);
  *high = product >> 32;
  return product;
}

// clang-format off
_philox4xWbumpkey_tpl(Lanes)
_philox4xWround_tpl(Lanes, roomy_word)
_philoxNxW_tpl(4, 2, Lanes, roomy_word)
// clang-format on

constant ulong lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#endif

/// One block. Each lane adds its number to the first word of the counter.
INLINE void philox_block(const uint key[2], const uint counter[4], word out[4]) {
#if LANES > 1
  const struct r123array2xLanes keys = {{(roomy_word)(key[0]), (roomy_word)(key[1])}};
  const struct r123array4xLanes counters = {{PASTE(vload, LANES)(0, lane_numbers) + counter[0],
                                             (roomy_word)(counter[1]), (roomy_word)(counter[2]),
                                             (roomy_word)(counter[3])}};
  const struct r123array4xLanes block = philox4xLanes_R(10, counters, keys);
#else
  const philox4x32_key_t keys = {{key[0], key[1]}};
  const philox4x32_ctr_t counters = {{counter[0], counter[1], counter[2], counter[3]}};
  const philox4x32_ctr_t block = philox4x32_R(10, counters, keys);
#endif
  UNROLL for (uint n = 0; n < 4; n++) out[n] = PACKED(convert_uint)(block.v[n]);
}

#define WHOLE_BLOCKS(words) (((words) + 3) / 4 * 4)

/// Fills `out`, of WHOLE_BLOCKS(count) words. `slice` has 16 bits and `particle` has 9.
INLINE void draw(const Stream* stream, enum Purpose purpose, uint slice, uint particle, uint count,
                 word* out) {
  UNROLL for (uint block = 0; 4 * block < count; block++) {
    const uint counter[4] = {stream->walker | (uint)purpose << 26,
                             slice | particle << 16 | block << 25, stream->sweep_low,
                             stream->sweep_high};
    philox_block(stream->key, counter, out + 4 * block);
  }
}

/// Uniform between 1 and 2, from `count` bits of a word, starting at bit `first`. The values are
/// the middles of their intervals, so a step and its reverse are equally likely.
INLINE real one_to_two(word bits, uint first, uint count) {
#if DOUBLE
  return to_real(bits >> first & 0xffffffffu >> (32 - count)) / (scalar)(1UL << count) +
         (1 + 0.5 / (scalar)(1UL << count));
#else
  const uint end = first + count;
  const word placed = end > 23 ? bits >> (end - 23) : bits << (23 - end);
  return PACKED(as_float)((placed & ((1u << count) - 1) << (23 - count)) |
                          (0x3f800000u | 1u << (22 - count)));
#endif
}

#define FINE_BITS (DOUBLE ? 32 : 22)

/// Uniform between 0 and 1.
INLINE real uniform(word bits) { return one_to_two(bits, 32 - FINE_BITS, FINE_BITS) - ONE; }

/// Uniform between -width / 2 and width / 2.
INLINE real centred(real one_two, scalar width) { return (one_two - NUMBER(1.5)) * width; }

/// Words for this many Gaussians, an even number.
#define GAUSSIAN_WORDS(count) (DOUBLE ? (count) : (count) / 2)

/// Box and Muller's transform, on a half turn with a random sign.
INLINE void gaussians(const word* words, uint count, scalar spread, real* out) {
  UNROLL for (uint n = 0; n < count; n += 2) {
    const word first = words[DOUBLE ? n : n / 2], second = words[DOUBLE ? n + 1 : n / 2];
    const real squared = positive_log(uniform(first)) * (-2 * spread * spread);
    const real radius = real_sqrt(real_fabs(squared));
#if DOUBLE
    const real signed_radius = to_real(second & 1) != ZERO ? -radius : radius;
#else
    const real signed_radius = PACKED(as_float)(PACKED(as_uint)(radius) ^ second << 31);
#endif
    const real turn = one_to_two(second, 1, DOUBLE ? 31 : 9);
    real sine, cosine;
    small_angle(turn * NUMBER(3.141592653589793) - NUMBER(4.71238898038469), &sine, &cosine);
    out[n] = signed_radius * cosine;
    out[n + 1] = signed_radius * sine;
  }
}
