// Rotations by amounts that have more than five bits. Stock clang gets most of the 32-bit ones wrong.
// RUN: %S/../Inputs/same-as-host %s %t -O0 -O2 -Os

#include "test.h"

typedef uint32_t single __attribute__((vector_size(4)));
typedef uint32_t pair __attribute__((vector_size(8)));
typedef uint32_t eight __attribute__((vector_size(32)));

TESTED uint32_t all_but(uint32_t bit) { return ~(1u << (bit & 31)); }
TESTED uint32_t clear(uint32_t word, uint32_t bit) { return word & ~(1u << bit % 32); }
TESTED uint8_t clear_in_byte(uint8_t byte, uint8_t bit) { return byte & ~(1 << (bit - 32)); }
TESTED uint64_t clear_in_pair(uint64_t bits, uint32_t bit) { return bits & ~(1ull << (bit & 63)); }
TESTED uint32_t left(uint32_t word, uint32_t by) { return __builtin_rotateleft32(word, by); }
TESTED uint32_t right(uint32_t word, uint32_t by) { return word >> (by & 31) | word << (-by & 31); }
TESTED uint8_t left_in_byte(uint8_t byte, uint32_t by) { return __builtin_rotateleft8(byte, by); }
TESTED uint16_t right_in_half(uint16_t half, uint32_t by) { return __builtin_rotateright16(half, by); }
TESTED uint64_t left_in_pair(uint64_t bits, uint32_t by) { return __builtin_rotateleft64(bits, by); }
TESTED uint32_t funnel_left(uint32_t high, uint32_t low, uint32_t by) {
  return FUNNEL_LEFT(32, high, low, by);
}
TESTED uint32_t funnel_right(uint32_t high, uint32_t low, uint32_t by) {
  return FUNNEL_RIGHT(32, high, low, by);
}

TESTED uint8_t funnel_in_byte(uint8_t high, uint8_t low, uint8_t by) {
  return FUNNEL_LEFT(8, high, low, by);
}
TESTED uint16_t funnel_in_half(uint16_t high, uint16_t low, uint16_t by) {
  return FUNNEL_RIGHT(16, high, low, by);
}
TESTED uint16_t all_but_in_half(uint32_t bit) { return ~(uint16_t)(1u << (bit & 31)); }

// As a bit reader joins two words. Only instruction selection sees a funnel shift here.
TESTED uint32_t straddle(uint32_t high, uint32_t low, uint32_t position) {
  uint32_t by = position ^ 32;
  return high << by | low >> (32 - by);
}

TESTED uint32_t left_in_lanes(uint32_t word, uint32_t by, uint32_t other) {
  pair two = {word, ~word};
  two = FUNNEL_LEFT(32, two, two, ((pair){by, other}));
  eight many = {word, by, other, ~word, ~by, ~other, 1, 2};
  return __builtin_reduce_xor(two) + __builtin_reduce_xor(FUNNEL_RIGHT(32, many, ~many, many + by));
}

TESTED uint32_t left_in_one_lane(const single *word, const single *by) {
  return FUNNEL_LEFT(32, *word, *word, *by)[0];
}

int main(void) {
  SAMPLE(all_but(a));
  SAMPLE(clear(a, b));
  SAMPLE(clear_in_byte(a, 32 + b % 8));
  SAMPLE(clear_in_pair((uint64_t)a << 32 | b, c));
  SAMPLE(left(a, b));
  SAMPLE(right(a, b));
  SAMPLE(left_in_byte(a, b));
  SAMPLE(right_in_half(a, b));
  SAMPLE(left_in_pair((uint64_t)a << 32 | b, c));
  SAMPLE(funnel_left(a, b, c));
  SAMPLE(funnel_right(a, b, c));
  SAMPLE(funnel_in_byte(a, b, c));
  SAMPLE(funnel_in_half(a, b, c));
  SAMPLE(all_but_in_half(a));
  SAMPLE(straddle(a, b, 33 + c % 31));
  SAMPLE(left_in_lanes(a, b, c));
  SAMPLE(left_in_one_lane(&(single){a}, &(single){b}));
  return 0;
}
