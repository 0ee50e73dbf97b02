// The number type. On a CPU it is a vector with one walker in each lane; on a GPU, one number.
// Expects DOUBLE and LANES.

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double widest;
#else
typedef float widest;
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

#if LANES == 1
#define PACKED(name) name
#else
#define PACKED(name) PASTE(name, LANES)
#endif

#if DOUBLE
typedef double scalar;
typedef PACKED(double) real;
#define to_real PACKED(convert_double)
#define NUMBER(text) ((real)(text))
#else
typedef float scalar;
typedef PACKED(float) real;
#define to_real PACKED(convert_float)
#define NUMBER(text) ((real)(text##f))
#endif

/// The outcome of a comparison.
#if DOUBLE && LANES > 1
typedef PACKED(long) mask;
#else
typedef PACKED(int) mask;
#endif

#define ZERO ((real)(0))
#define ONE ((real)(1))
#define HALF NUMBER(0.5)
/// Moves count actions in bits, because 2^x and log2 are the functions that hardware has.
#define IN_BITS(action) ((action) * (scalar)1.4426950408889634)

typedef union {
  real all;
  scalar lane[LANES];
} Lanes;

INLINE mask every(bool condition) { return (mask)(condition ? (LANES == 1 ? 1 : -1) : 0); }

INLINE bool any_lane(mask condition) {
#if LANES == 1
  return condition;
#else
  return any(condition);
#endif
}

INLINE real where(mask condition, real value) { return condition ? value : ZERO; }
