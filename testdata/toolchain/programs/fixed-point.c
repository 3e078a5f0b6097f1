// The products and clamps of codecs, as portable C spells them, at random and at their extremes.
// RUN: %S/../Inputs/same-as-host %s %t -O1 -O2 -O3 -Os '-O2 -fPIC'
// RUN: bitopt cc --target=hexagon-unknown-linux-musl -mv67 -O2 -ffreestanding -I%S/../Inputs -S %s -o - | FileCheck %s

#include "test.h"

// CHECK-LABEL: q15:
// CHECK: mpy(r{{[0-9]+}},r{{[0-9]+}}):<<1
TESTED int32_t q15(int32_t x, int16_t c) { return (uint32_t)(c * (x >> 16)) * 2 + (c * (x & 0xffff) >> 15); }

TESTED int32_t q14_rounded(int32_t x, int16_t c) {
  return (uint32_t)(c * (int16_t)(x >> 14)) + ((c * (x & 0x3fff) + 0x2000) >> 14);
}

// CHECK-LABEL: doubled:
// CHECK: :sat
TESTED int32_t doubled(int16_t a, int16_t b) { return a * b == 0x40000000 ? INT32_MAX : a * b * 2; }

// CHECK-LABEL: pixel:
// CHECK: satub
TESTED uint8_t pixel(uint8_t y, uint8_t v) {
  int sum = (y * 19077 >> 8) + (v * 26149 >> 8) - 14234;
  return (sum & ~16383) == 0 ? sum >> 6 : sum < 0 ? 0 : 255;
}

// CHECK-LABEL: reduce:
// CHECK-NOT: mpyu
// CHECK: .size
TESTED int32_t reduce(int64_t a) {
  int32_t t = (int32_t)((uint64_t)a * 58728449);
  return (int32_t)(((uint64_t)a - (uint64_t)((int64_t)t * 8380417)) >> 32);
}

static int32_t extreme(uint32_t bits) { return bits & 1 ? INT32_MIN : bits & 2 ? INT32_MAX : -1; }

int main(void) {
  SAMPLE(q15(a, b));
  SAMPLE(q15(extreme(a), extreme(b) >> 16));
  SAMPLE(q14_rounded(a, b));
  SAMPLE(q14_rounded(extreme(a) >> 2, extreme(b) >> 16));
  SAMPLE(doubled(a, b));
  SAMPLE(doubled(extreme(a) >> 16, extreme(b) >> 16));
  SAMPLE(pixel(a, b));
  SAMPLE(reduce((uint64_t)a << 32 | b));
  return 0;
}
