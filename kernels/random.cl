// Random numbers by address: Philox4x32-10 of (walker, purpose, bead, sweep), keyed by the seed.

typedef PACKED(uint) word;

enum Purpose {
  FOR_START,
  FOR_BEAD,
  FOR_BRIDGE,
  FOR_SHIFT,
  FOR_WORM_CHOICE,
  FOR_WORM_PATH,
  FOR_KINKS
};

/// The parts of an address that hold for a whole sweep.
typedef struct {
  uint key[2];
  uint walker;                 // Of the first lane, with the stage from bit 20 on.
  uint sweep_low, sweep_high;  // With the scan point from bit 12 of `sweep_high` on.
} Stream;

INLINE Stream next_sweep(Stream stream) {
  stream.sweep_high += ++stream.sweep_low == 0;
  return stream;
}

/// A share of 2^32 that moves on by the golden section in each sweep, and so covers all evenly.
INLINE uint golden_turn(const Stream* stream) { return stream->sweep_low * 2654435769u; }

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

// A few bits become a number by being put under the exponent of 2^23, which needs no conversion.
#define RAISE ((scalar)(DOUBLE ? 0 : 1 << 23))

INLINE real raised(word field) {
#if DOUBLE
  return to_real(field);
#else
  return PACKED(as_float)(field | 0x4b000000u);
#endif
}

INLINE word low_bits(word bits, uint count) { return bits & 0xffffffffu >> (32 - count); }

/// Uniform between `low` and `low + 1`, from `count` of a word's low 23 bits, starting at `first`.
/// They stay in place, under the exponent of `one`.
INLINE real uniform_within(word bits, uint first, uint count, float one, float low) {
  const float scale = (float)(1u << (23 - first - count)), middle = 0.5f / (float)(1u << count);
  const word number = bits & ((1u << count) - 1) << first | as_uint(one);
  return to_real(PACKED(as_float)(number) * scale - (scale - low - middle));
}

#define FINE_BITS (DOUBLE ? 32 : 22)

/// Uniform between 0 and 1: the middles of 2^FINE_BITS intervals.
INLINE real uniform(word bits) {
  const scalar unit = 1 / (scalar)(1UL << FINE_BITS);
  return raised(bits >> (32 - FINE_BITS)) * unit - (RAISE - (scalar)0.5f) * unit;
}

/// The whole number below `count` that a uniform draw picks.
INLINE real choice(word bits, uint count) { return floor(uniform(bits) * (scalar)count); }

/// Words for this many Gaussians, an even number.
#define GAUSSIAN_WORDS(count) (DOUBLE ? (count) : (count) / 2)

/// Box and Muller's transform. In single precision the angle has the 10 bits that the radius
/// leaves.
INLINE void gaussians(const word* words, uint count, scalar spread, real* out) {
  const scalar variance = 2 * spread * spread, turn = (scalar)6.283185307179586;
  UNROLL for (uint n = 0; n < count; n += 2) {
    const word first = words[DOUBLE ? n : n / 2], second = words[DOUBLE ? n + 1 : n / 2];
    const real squared = real_fabs(positive_log(uniform(first))) * variance + NUMBER(1e-36);
    real radius = LANES > 1 ? real_sqrt(squared) : squared * real_rsqrt(squared), sine, cosine;
#if POLYNOMIALS
    // Half a turn, and a sign.
    radius = PACKED(as_float)(PACKED(as_uint)(radius) ^ second << 31);
    sine_and_cosine(uniform_within(second << 13, 14, 9, 1, -0.5f) * (turn / 2), &sine, &cosine);
#else
    // Where on the circle the evenly spaced angles start does not matter.
    const uint bits = DOUBLE ? 32 : 10;
    const scalar unit = turn / (scalar)(1UL << bits);
    sine_and_cosine(
        fma(raised(low_bits(second, bits)), (real)(unit), (real)(-(RAISE * unit + turn / 2))),
        &sine, &cosine);
#endif
    out[n] = radius * cosine;
    out[n + 1] = radius * sine;
  }
}
