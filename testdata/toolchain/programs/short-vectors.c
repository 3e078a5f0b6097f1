// Vectors that fit in general registers. Stock clang gets the shifts and the count wrong, and crashes on the rest.
// RUN: %S/../Inputs/same-as-host %s %t -O0 -O2 -Os

#include "test.h"

typedef char four_bytes __attribute__((vector_size(4)));
typedef int8_t two_signed_bytes __attribute__((vector_size(2)));
typedef int16_t two_signed_halves __attribute__((vector_size(4)));
typedef uint16_t two_halves __attribute__((vector_size(4)));
typedef uint32_t two_words __attribute__((vector_size(8)));

TESTED uint32_t shift_halves(uint32_t word, uint16_t by) { return (uint32_t)((two_halves)word << by); }

TESTED uint8_t count_equal(uint32_t left, uint32_t right) {
  return __builtin_reduce_add((four_bytes)((four_bytes)left == (four_bytes)right));
}

TESTED uint32_t shift_narrowed(uint64_t words, uint32_t by) {
  return (uint32_t)__builtin_convertvector((two_words)words << (by & 15), two_halves);
}

TESTED uint32_t rotate_halves(uint32_t word, uint16_t by) {
  return (uint32_t)FUNNEL_RIGHT(16, (two_halves)word, (two_halves)word, ((two_halves){by, by}));
}

TESTED uint32_t extend_by_shifts(uint32_t word) { return (uint32_t)((two_signed_halves)word << 8 >> 8); }

TESTED uint32_t extend_by_casts(uint32_t word) {
  two_signed_bytes bytes = __builtin_convertvector((two_halves)word, two_signed_bytes);
  return (uint32_t)__builtin_convertvector(bytes, two_signed_halves);
}

TESTED uint32_t divide_equal_lanes(int16_t half) {
  return (uint32_t)(((two_signed_halves){half, half} >> 11) / 3);
}

int main(void) {
  SAMPLE(shift_halves(a, b % 16));
  SAMPLE(count_equal(a, a ^ (b & c & 0x01010101)));
  SAMPLE(shift_narrowed((uint64_t)a << 32 | b, c));
  SAMPLE(rotate_halves(a, b));
  SAMPLE(extend_by_shifts(a));
  SAMPLE(extend_by_casts(a));
  SAMPLE(divide_equal_lanes(a));
  return 0;
}
