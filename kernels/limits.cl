// Small kernels that find a device's limits, and check its random numbers. They follow random.cl.

#define BLOCKS_IN_A_ROUND 4

/// Draws `rounds` times BLOCKS_IN_A_ROUND blocks in each lane, and keeps their exclusive or.
kernel void draw_blocks(global word* out, uint2 key, uint rounds) {
  Stream stream = {{key.x, key.y}, get_global_id(0) * LANES, 0, 0};
  word sum = 0;
  for (; stream.sweep_low < rounds; stream.sweep_low++) {
    word words[4 * BLOCKS_IN_A_ROUND];
    draw(&stream, FOR_START, 0, 0, 4 * BLOCKS_IN_A_ROUND, words);
    UNROLL for (uint n = 0; n < 4 * BLOCKS_IN_A_ROUND; n++) sum ^= words[n];
  }
  out[get_global_id(0)] = sum;
}

/// The block of counter 0 (plus the lane's number) and key 0, as [word][lane].
kernel void first_block(global word* out) {
  const Stream stream = {{0, 0}, 0, 0, 0};
  word words[4];
  draw(&stream, FOR_START, 0, 0, 4, words);
  for (uint n = 0; n < 4; n++) out[n] = words[n];
}

kernel void copy(global const float4* from, global float4* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}
