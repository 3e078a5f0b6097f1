// Loops that become widening reductions and saturating truncations on AArch64. ../combiners.test runs them.

#include "test.h"

#define REDUCTION(name, result, element, count, term)                                                        \
  TESTED result name(const element *x, const element *y) {                                                   \
    result sum = 0;                                                                                          \
    for (int at = 0; at < count; at++)                                                                       \
      sum += term;                                                                                           \
    return sum;                                                                                              \
  }

REDUCTION(bytes, uint32_t, uint8_t, 16, x[at])
REDUCTION(signed_bytes, int32_t, int8_t, 32, x[at])
REDUCTION(few_bytes, uint16_t, uint8_t, 8, x[at])
REDUCTION(halves, int64_t, int16_t, 16, x[at])
REDUCTION(words, uint64_t, uint32_t, 8, x[at])
REDUCTION(dot, uint32_t, uint8_t, 32, x[at] * y[at])
REDUCTION(signed_dot, int32_t, int8_t, 8, x[at] * y[at])
REDUCTION(mixed_dot, int32_t, int8_t, 16, x[at] * (uint8_t)y[at])

TESTED uint64_t clamp(const int16_t *from) {
  union {
    uint8_t lanes[8];
    uint64_t all;
  } to;
  for (int at = 0; at < 8; at++)
    to.lanes[at] = from[at] > 255 ? 255 : from[at] < 0 ? 0 : from[at];
  return to.all;
}

TESTED double fifth_power(double x) { return __builtin_powi(x, 5) + __builtin_powi(2, -3); }

// Each word is zero, random, or at one end of the range of bytes.
static const void *fresh(uint32_t style) {
  static uint32_t buffers[2][8], turn;
  uint32_t *words = buffers[turn ^= 1];
  for (int at = 0; at < 8; at++) {
    uint32_t choices[] = {random_word(), random_word() & 0x81ff01ff, 0xffffffff, 0x80808080};
    words[at] = choices[style & 3];
  }
  return words;
}

int main(void) {
  SAMPLE(bytes(fresh(a), 0));
  SAMPLE(signed_bytes(fresh(a), 0));
  SAMPLE(few_bytes(fresh(a), 0));
  SAMPLE(halves(fresh(a), 0));
  SAMPLE(words(fresh(a), 0));
  SAMPLE(dot(fresh(a), fresh(a)));
  SAMPLE(signed_dot(fresh(a), fresh(a)));
  SAMPLE(mixed_dot(fresh(a), fresh(a)));
  SAMPLE(clamp(fresh(a)));
  SAMPLE(8 * fifth_power(a & 255));
}
