// The functions that formulas and moves call.

// NVIDIA's plain functions are single instructions, and its native ones add tests for denormals.
#if DOUBLE || defined(cl_nv_pragma_unroll) || defined(__NV_CL_C_VERSION)
#define quick_exp2 exp2
#define real_sqrt sqrt
#define real_rsqrt rsqrt
#define real_recip(x) (ONE / (x))
#else
#define quick_exp2 native_exp2
#define real_sqrt native_sqrt
#define real_rsqrt native_rsqrt
#define real_recip native_recip
#endif
#if DOUBLE
#define real_log log
#define quick_log2 log2
#else
#define real_log native_log
#define quick_log2 native_log2
#endif
#define real_fabs fabs
#define real_sign sign
#define real_floor floor
#define real_cbrt cbrt
#define real_erf erf
#define real_erfc erfc
#define real_tan tan
#define real_asin asin
#define real_acos acos
#define real_atan atan
#define real_sinh sinh
#define real_cosh cosh
#define real_tanh tanh
#define real_pow pow
#define real_atan2 atan2

// Unlike fmin and fmax, these hand a NaN on.
INLINE real real_fmin(real a, real b) { return ((a < b) | (a != a)) ? a : b; }
INLINE real real_fmax(real a, real b) { return ((a > b) | (a != a)) ? a : b; }

/// Adding and then subtracting this rounds to a whole number.
#if DOUBLE
#define ROUNDER NUMBER(6755399441055744.0)
#else
#define ROUNDER NUMBER(12582912.0)
#endif

INLINE real nearest_multiple(real x, scalar inverse_unit) {
  const real shifted = x * inverse_unit + ROUNDER;
  return shifted - ROUNDER;
}

// Single precision in vector lanes: polynomials, which stay in registers where the library's
// functions are calls. Each is good to 2e-7.
#define POLYNOMIALS (!DOUBLE && LANES > 1)
#if POLYNOMIALS
#define bits_of PACKED(as_int)
#define from_bits PACKED(as_float)

INLINE real real_exp2(real x) {
  x = x < -127.0f ? (real)(-127.0f) : x;
  x = x > 128.0f ? (real)(128.0f) : x;
  const real shifted = x + (ROUNDER + 127.0f);
  const real f = x - (shifted - (ROUNDER + 127.0f));
  real p = f * 1.3264727e-3f + 9.6715129e-3f;
  p = p * f + 5.5507337e-2f;
  p = p * f + 2.4022242e-1f;
  p = p * f + 6.9314698e-1f;
  p = p * f + 1.0f;
  return p * from_bits(bits_of(shifted) << 23);
}

/// The logarithm of a positive, normal number.
INLINE real positive_log(real x) {
  const mask exponent = (bits_of(x) - 0x3f3504f3) >> 23;
  const real f = from_bits(bits_of(x) - (exponent << 23)) - 1.0f;
  real p = f * 0.0873475061f - 0.143074831f;
  p = p * f + 0.149179888f;
  p = p * f - 0.165705141f;
  p = p * f + 0.199620713f;
  p = p * f - 0.25001755f;
  p = p * f + 0.333339502f;
  p = p * f - 0.499999916f;
  return (p * f + 1.0f) * f + to_real(exponent) * 0.69314718f;
}

INLINE real positive_log2(real x) { return IN_BITS(positive_log(x)); }

/// Sine and cosine of an angle within a quarter turn of zero.
INLINE void sine_and_cosine(real x, real* sine, real* cosine) {
  const real s = x * x;
  *sine =
      (((2.59356975e-06f * s - 0.000198035713f) * s + 0.00833297313f) * s - 0.166666552f) * s * x +
      x;
  *cosine =
      ((((-2.60192521e-07f * s + 2.47586568e-05f) * s - 0.00138883418f) * s + 0.0416666361f) * s -
       0.499999994f) *
          s +
      1.0f;
}

/// Half turns are taken out first, and each changes the sign.
INLINE real sine_or_cosine(real x, bool cosine) {
  const real shifted = x * 0.318309886f + ROUNDER, halves = shifted - ROUNDER;
  x = fma(halves, (real)(8.74227766e-8f), fma(halves, (real)(-3.14159274f), x));
  real values[2];
  sine_and_cosine(real_fmax(real_fmin(x, (real)(1.6f)), (real)(-1.6f)), values, values + 1);
  return from_bits(bits_of(values[cosine]) ^ bits_of(shifted) << 31);
}

#define real_sin(x) sine_or_cosine(x, false)
#define real_cos(x) sine_or_cosine(x, true)
#else
#define real_sin sin
#define real_cos cos
#define real_exp2 quick_exp2
#define positive_log real_log
#define positive_log2 quick_log2

INLINE void sine_and_cosine(real x, real* sine, real* cosine) {
#if DOUBLE
  *sine = sin(x);
  *cosine = cos(x);
#else
  *sine = native_sin(x);
  *cosine = native_cos(x);
#endif
}
#endif

/// A cubic spline on an even grid, or its derivative; formula/emit.hpp gives the layout.
INLINE real table_value(global const scalar* tables, uint first, uint knots, uint order, real x) {
  const scalar scale = tables[first + 1];
  const real u = (x - tables[first]) * scale + ONE;
  real whole = floor(u);
  whole = whole > ZERO ? whole : ZERO;
  const Lanes cell = {whole < (scalar)knots ? whole : (real)((scalar)knots)};
  const real t = u - cell.all;
  Lanes c[4];
  for (uint lane = 0; lane < LANES; lane++) {
    global const scalar* from = tables + first + 4 + 4 * (uint)cell.lane[lane];
    UNROLL for (uint n = 0; n < 4; n++) c[n].lane[lane] = from[n];
  }
  if (order == 0) return c[0].all + t * (c[1].all + t * (c[2].all + t * c[3].all));
  if (order == 1) return (c[1].all + t * (2 * c[2].all + t * 3 * c[3].all)) * scale;
  if (order == 2) return (2 * c[2].all + t * 6 * c[3].all) * (scale * scale);
  return 6 * c[3].all * (scale * scale * scale);
}
