// The structures that the host fills in and the kernels read. Both compile this file.
// Expects the types `uint` and `scalar`. A structure holds only one of them, so it is a flat array.

#define MAX_CLASSES 4  // Sets of particles that have their own step sizes.
#define MAX_WELLS 8
#define BLOCK_LEVELS 3  // Block lengths of the virial estimator; the last is the whole ring.
#define MAX_TAPS 4      // Neighbours on each side that smooth the end of a block.
#define LIMBS 4         // 32-bit digits of a fixed-point sum; half of them follow the point.
#define LINK_SLOTS 4    // Slots after the last strip that hold the permutation and the images.
#define BIN_BITS 8  // A phase has at most 2^8 bins, which double in length when it outgrows them.
#define FOLDED_COLUMNS 16  // From this many columns on, a segment sums them in two steps,
#define FOLD 8             // and first in runs of this many.
#define MAX_HISTOGRAMS 8
#define MAX_CORRELATORS 64

/// Values that could not be added to a sum are counted.
enum Fault { FAULT_NOT_A_NUMBER, FAULT_TOO_LARGE, FAULTS };

enum Arrangement { ARRANGE_START, ARRANGE_TO_PLAIN, ARRANGE_FROM_PLAIN };

/// How a walker's ring is laid over work-items and memory.
typedef struct {
  uint slices;
  uint swept;        // Of them, those that one sweep covers. The rest take turns to stand still.
  uint strips;       // Runs of STRIP slices; the last may be short.
  uint columns;      // Work-items along the ring.
  uint team;         // Work-items that share a column and divide its partners.
  uint packs;        // Packs of LANES walkers in a work-group.
  uint slots;        // Slices' worth of memory for a pack: positions, links, forces, scratch.
  uint pitch;        // Numbers of type `real` between one pack and the next.
  uint group_pitch;  // The same between work-groups.
} Shape;

/// What one ensemble does in one flush. A tick is a sweep, counted from the start of its phase.
typedef struct {
  uint sweep_low, sweep_high, tick_low, tick_high;  // Where the flush starts.
  uint sweeps, sweeps_per_launch;
  uint source;  // The buffer that holds the paths at the start.
  uint place;   // The ensemble's position in the path buffers.
  uint stage, point;
  uint bin_shift;  // A bin of the output has 1 << bin_shift ticks.
  uint block_mask, measure_mask, shift_mask, survey_mask;  // The longest periods, less one.
  uint kink_shift;    // Kinks are offered with one in 1 << kink_shift shifts.
  uint stagger_mask;  // Work-groups measure in this many turns, plus one, however short the bins.
  uint surveying, dwell_shift;
  uint segment;  // Strips between the fixed slices of a bridge.
  uint worm_length, worm_moves;
  uint free_axes;
  uint block_shifts[BLOCK_LEVELS - 1];  // A block has 1 << shift strips.
  uint lags, lag_step;
  uint faults, tallies, curves;  // Offsets in the output.
  uint numbers;  // Offset of Physics, Setup, particles, their wells, constants and wave vectors.
} Job;

/// Numbers that the inner loops need.
typedef struct {
  scalar time_step;
  scalar force_weight;  // time_step^2 / 9
  scalar box[3], inverse_box[3];
  scalar cutoff_squared, hard_core;
  scalar centre[3];
  scalar one;  // A GPU instruction holds one constant, so a second one is better read from here.
} Physics;

typedef struct {
  scalar low[2], inverse_width[2];
} Range;

/// Numbers that are read once in a while.
typedef struct {
  scalar collective_step;
  scalar open_weight;    // Of a broken link, against an unstretched one.
  scalar reference;      // About beta times the energy; keeps the heat capacity's product small.
  scalar reach_squared;  // A particle this far from its cluster has evaporated.
  scalar smoothing[BLOCK_LEVELS - 1][MAX_TAPS + 1];  // The weights of a bead and its neighbours.
  Range ranges[MAX_HISTOGRAMS];
  scalar correlator_means[MAX_CORRELATORS];
} Setup;

typedef struct {
  scalar mass;  // As formulas see it.
  scalar inertia, inverse_inertia;
  scalar stiffness;  // inertia / (2 time_step)
  scalar species, step_class;
  scalar bead_step, shift_step;       // Full widths of uniform steps.
  scalar renewal;                     // The share of a segment's old shape that a bridge replaces.
  scalar link_spread;                 // The standard deviation of the noise that it adds to a link.
  scalar kink_rate;                   // Its frequency times the time step, in bits.
  scalar start_memory, start_spread;  // The oscillator whose ring a path starts as.
} Particle;

/// Of one particle.
typedef struct {
  scalar count;
  scalar along[3];  // Different places on each axis of a box.
  scalar at[MAX_WELLS][3];
} Wells;
