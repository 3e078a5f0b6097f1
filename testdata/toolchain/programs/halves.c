// Words that are joined from two parts. Stock clang takes the first two for whole halves.
// RUN: %S/../Inputs/same-as-host %s %t -O0 -O2 -Os

#include "test.h"

typedef uint16_t four_halves __attribute__((vector_size(8)));
typedef int16_t two_halves __attribute__((vector_size(4)));

TESTED uint32_t with_high(uint32_t x, uint32_t y) { return (x & 0x0ffff000) | y >> 16; }
TESTED uint32_t with_low(uint32_t x, uint32_t y) { return (x & 0x0ffff000) | (y & 0xffff); }

// The mask appears only during instruction selection.
TESTED uint32_t by_shifts(uint32_t x, uint32_t y) { return (x << 20 | y >> 12) >> 4; }

// These are selected as the same instructions, and rightly.
TESTED uint64_t quotients(uint64_t x, uint32_t y) { return (uint64_t)((four_halves)x / 7) + (uint32_t)((two_halves)y / 10); }
TESTED uint32_t intrinsics(uint32_t x, uint32_t y) {
#ifdef __hexagon__
  return __builtin_HEXAGON_A2_combine_hh(x, y) ^ __builtin_HEXAGON_A2_combine_hl(y, x);
#else
  return ((x & 0xffff0000) | y >> 16) ^ ((y & 0xffff0000) | (x & 0xffff));
#endif
}

int main(void) {
  SAMPLE(with_high(a, b));
  SAMPLE(with_low(a, b));
  SAMPLE(by_shifts(a, b));
  SAMPLE(quotients((uint64_t)a << 32 | b, c));
  SAMPLE(intrinsics(a, b));
  return 0;
}
