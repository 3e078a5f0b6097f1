// HVX vectors, their pairs and their predicates. QEMU has only 128-byte vectors, so the build with 64-byte
// ones is verified and not run.
// RUN: %S/../Inputs/same-as-host %s %t '-O2 -mhvx -mhvx-length=128b'
// RUN: %S/../Inputs/hexagon-cc -O2 -mhvx -mhvx-length=128b -S %s -o - | FileCheck %s
// RUN: %S/../Inputs/hexagon-cc -O2 -mhvx -mhvx-length=64b -S %s -o - | FileCheck %s

#include "test.h"

#ifdef __HVX_LENGTH__
#define BYTES __HVX_LENGTH__
#else
#define BYTES 128
#endif

typedef uint32_t words __attribute__((vector_size(BYTES)));
typedef uint16_t halves __attribute__((vector_size(BYTES)));
typedef uint32_t word_pair __attribute__((vector_size(2 * BYTES)));

union pair {
  word_pair whole;
  struct {
    words low, high;
  };
};

words first, second;
union pair both;

// CHECK-LABEL: blend:
// CHECK: v{{[0-9]+}}.w = vadd(
TESTED void blend(uint32_t word) {
  words splat = (words){} + (word & 0xffff), is_greater = (words)(first > second);
  first = ((first + splat) & is_greater) | (second >> (word >> 28) & ~is_greater);
}

// CHECK-LABEL: widen_and_swap:
// CHECK: v{{[0-9]+:[0-9]+}}
TESTED void widen_and_swap(int rounds) {
  union pair pair = {__builtin_convertvector((halves)first, word_pair)};
  for (int round = 0; round < rounds; round++) {
    pair = (union pair){.low = pair.high, .high = pair.low ^ second};
    pair.whole += both.whole;
  }
  both = pair;
}

TESTED uint32_t pick(uint32_t word) { return (uint16_t)(first + second)[3] | (word & 0xffff0000); }

static void scramble(void) {
  for (int at = 0; at < BYTES / 4; at++)
    first[at] = random_word(), second[at] = random_word();
}

int main(void) {
  SAMPLE((scramble(), blend(a), first[b % (BYTES / 4)]));
  SAMPLE((scramble(), widen_and_swap(a & 3), both.whole[b % (BYTES / 2)]));
  SAMPLE((scramble(), pick(a)));
  return 0;
}
