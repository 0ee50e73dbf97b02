// What the functions generated from the user's formulas return. They follow this file:
//   external_field, external_bend, pair_terms, wall_distances, many_body_value, many_body_gradient,
//   many_body_bend, add_particle_observables, add_pair_observables and correlated.
// A bend is the matrix of second derivatives times a vector. The compiler drops unused results.

typedef struct {
  real value;
  Point gradient;
} Field;

/// A pair potential and its first two derivatives by the squared distance.
typedef struct {
  real value, slope, curvature;
  real shift;  // The value at the cutoff.
} Radial;
