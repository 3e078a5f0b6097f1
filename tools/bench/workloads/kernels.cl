// Kernels for AMDGPU, from graphics, physics and hashing. They need no device library.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

static uint item(void) { return __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x(); }

kernel void gravity(global float4 *pull, global const float4 *bodies, uint count) {
  float4 self = bodies[item()], sum = 0;
  for (uint other = 0; other < count; other++) {
    float4 d = self - bodies[other];
    float inverse = __builtin_amdgcn_rsqf(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
    sum += d * -(bodies[other].w * inverse * inverse * inverse);
  }
  pull[item()] = sum;
}

kernel void quadratic(global float2 *roots, global const float4 *terms) {
  float4 t = terms[item()];
  float root = __builtin_amdgcn_sqrtf(t.y * t.y - 4 * t.x * t.z), scale = __builtin_amdgcn_rcpf(t.x + t.x);
  roots[item()] = (float2)(-((t.y + root) * scale), -__builtin_fmaxf((t.y - root) * scale, t.w));
}

kernel void conjugate_product(global double2 *a, global const double2 *b, uint halve) {
  double2 x = a[item()], y = b[item()];
  double scale = halve ? 0.125 : 256.0;
  a[item()] = (double2)((x.x * y.x - x.y * y.y) * scale, -(x.x * y.y + x.y * y.x));
}

kernel void limit_gain(global half *samples, global const half *limits) {
  half sample = samples[item()], limit = limits[item()];
  samples[item()] = __builtin_amdgcn_fmed3f(sample * (half)1.5f, limit, 0.25f);
}

kernel void blend(global uint *under, global const uint *over) {
  uint a = under[item()], b = over[item()], alpha = b >> 24, mixed = 0xff000000;
  for (int shift = 0; shift < 24; shift += 8)
    mixed |= ((a >> shift & 255) * (255 - alpha) + (b >> shift & 255) * alpha) / 255 << shift;
  under[item()] = mixed;
}

kernel void unpack_normals(global float4 *normals, global const int *packed) {
  int word = packed[item()];
  normals[item()] = (float4)(word << 22 >> 22, word << 12 >> 22, word << 2 >> 22, (uint)word >> 30) * 0x1p-9f;
}

kernel void transpose(global short *to, global const short *from, uint width, uint height) {
  to[item() % width * height + item() / width] = from[item()];
}

kernel void xoroshiro(global ulong2 *states, global uint *dice, uint throws) {
  ulong2 s = states[item()];
  for (uint turn = 0; turn < throws; turn++) {
    dice[item() * throws + turn] = (uint)((s.x + s.y) >> 40) % 6;
    s.y ^= s.x;
    s = (ulong2)((s.x << 24 | s.x >> 40) ^ s.y ^ s.y << 16, s.y << 37 | s.y >> 27);
  }
  states[item()] = s;
}
