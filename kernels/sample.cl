// The kernel that runs the sweeps. A work-group takes its walkers from one global buffer, sweeps
// and measures them many times, and leaves them in the other.
// Expects CHECKERBOARD, SHIFTS, SURVEYS and, where the slices are known, FIXED_SHAPE.

INLINE void run_sweeps(Walker* w, Census census, uint done, uint sweeps, global long* output,
                       local real* weights) {
  const Job job = *w->job;
  Tallies t;
  clear(&t);
  w->stream.sweep_low = job.sweep_low + done;
  w->stream.sweep_high = (job.sweep_high + (w->stream.sweep_low < done)) | job.point << 12;
#if CHECKERBOARD
  SweepWords ahead;
  draw_sweep(w, w->stream, &ahead);
#endif
  const uint turn = census.first / (LANES * w->shape.packs) & job.stagger_mask;
  const ulong start = upsample(job.tick_high, job.tick_low);
  for (ulong first = start + done, end = first + sweeps; first != end;) {
    // Blocks and the time between measurements grow with the bins, up to their limits.
    const uint bin_mask = (uint)((1UL << (64 - clz(first >> BIN_BITS))) - 1);
    const uint block_mask = job.block_mask & bin_mask,
               measure_mask = job.measure_mask & (bin_mask | job.stagger_mask);
    const uint length = (uint)min(end - first, block_mask + 1 - (first & block_mask));
    NO_UNROLL for (uint tick = (uint)first; tick != (uint)first + length; tick++) {
      // Whole paths may have been reflected, and the worm borrows the cache's memory.
      const bool stale =
          EXCHANGE || tick == (uint)first || (tick - 1 & min(job.shift_mask, 7u)) == 0;
      if (CACHED_GRADIENTS && stale) refresh_gradients(w);
      if (((tick + turn) & measure_mask) == 0) measure(w, &t);
#if SURVEYS
      if (job.surveying && (tick & job.survey_mask) == 0)
        survey(w, census, first, output + job.curves);
#endif
#if CHECKERBOARD
      checkerboard_sweep(w, &t, &ahead);
#else
      bridge_sweep(w, &t, job.segment);
#endif
#if SHIFTS
      if ((tick & job.shift_mask) == 0) shift_paths(w, &t, tick >> popcount(job.shift_mask));
#endif
#if EXCHANGE
      worm_sweep(w, &t, weights);
#endif
      w->stream = next_sweep(w->stream);
    }
    const uint bin = (uint)((first >> job.bin_shift) - (start >> job.bin_shift));
    empty_into(w, &t, census, measure_mask + 1,
               output + job.tallies + bin * census.groups * TALLIES * LIMBS);
    first += length;
  }
}

/// `group_offset` is the chunk's first work-group. Each job has `job_groups` of them on this
/// device, starting from number `first_group` of its ensemble.
kernel void sample(global real* ping, global real* pong, global const Job* restrict jobs,
                   global const scalar* restrict numbers, global const scalar* restrict tables,
                   global long* output, local real* memory, Shape any_shape, uint2 key,
                   uint walkers, uint groups, uint first_group, uint job_groups, uint group_offset,
                   uint launch) {
#ifdef FIXED_SHAPE
  const Shape shape = FIXED_SHAPE;
#else
  const Shape shape = any_shape;
#endif
  const uint group = (get_group_id(0) + group_offset) % job_groups;
  global const Job* job = jobs + (get_group_id(0) + group_offset) / job_groups;
  const uint done = launch * job->sweeps_per_launch;
  if (done >= job->sweeps) return;
  const size_t place = ((size_t)job->place * job_groups + group) * shape.group_pitch;
  const bool from_pong = (job->source + launch) % 2 == 1;
  global const real* in = (from_pong ? pong : ping) + place;
  global real* out = (from_pong ? ping : pong) + place;

  Walker w;
  w.shape = shape;
  if (!TEAMS) w.shape.team = 1;
  if (!SHARED) w.shape.columns = 1;
  if (ONE_WINDOW) w.shape.columns = swept_strips(&w);
  w.items = w.shape.columns * w.shape.team;
  const uint id = get_local_id(0), size = w.items * shape.packs,
             pack = shape.packs == 1 ? 0 : id / w.items;
  w.pack = pack;
  w.item = id - pack * w.items;
  w.column = TEAMS ? w.item % w.shape.columns : w.item;
  w.member = TEAMS ? w.item / w.shape.columns : 0;
  w.board = memory + pack * w.items;
  w.board_pitch = size;
  local real* weights = memory + BOARD_ROWS * size;
  const Census census = {walkers, groups, ((first_group + group) * shape.packs + pack) * LANES,
                         output + job->faults};
  w.stream = (Stream){{key.x, key.y}, census.first | job->stage << 20, 0, 0};
  w.job = job;
  w.physics = *(global const Physics*)(numbers + job->numbers);
  w.setup = (global const Setup*)((global const Physics*)(numbers + job->numbers) + 1);
  w.particles = (global const Particle*)(w.setup + 1);
  w.first_particle = w.particles[0];
  w.tables = tables;
  UNROLL for (uint n = 0; n < CONSTANTS; n++) { w.constants[n] = stored_constants(&w)[n]; }

  // Each work-item copies its own walker if it has one to itself; otherwise all copy together.
  const uint from = SHARED ? id : pack * shape.pitch, step = SHARED ? size : 1;
  const uint count = SHARED ? shape.group_pitch : shape.pitch;
#if RESIDENCE == IN_REGISTERS
  real own[FIXED_PITCH];
  w.paths = own;
  w.pack = 0;
  UNROLL for (uint n = 0; n < FIXED_PITCH; n++) own[n] = in[from + n];
#else
#if RESIDENCE == IN_LOCAL_MEMORY
  w.paths = weights + (EXCHANGE ? PARTICLES * shape.packs : 0);
#else
  w.paths = out;
#endif
  // Several loads are under way at once, or a large walker would wait for each in turn.
  const uint end = (SHARED ? 0 : from) + count, together = SHARED ? 8 : 1;
  for (uint first = from; first < end; first += together * step) {
    real values[8];
    UNROLL for (uint n = 0; n < together; n++) values[n] = in[min(first + n * step, end - 1)];
    UNROLL for (uint n = 0; n < together; n++) {
      if (first + n * step < end) w.paths[first + n * step] = values[n];
    }
  }
  synchronise();
#endif

  run_sweeps(&w, census, done, min(job->sweeps_per_launch, job->sweeps - done), output,
             weights + pack * PARTICLES);

#if RESIDENCE == IN_REGISTERS
  UNROLL for (uint n = 0; n < FIXED_PITCH; n++) out[from + n] = own[n];
#elif RESIDENCE == IN_LOCAL_MEMORY
  for (uint n = from; n < end; n += step) out[n] = w.paths[n];
#endif
}
