// The `restrict` of a function that is inlined into a loop holds for one call, and says nothing of the next.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t -O2 -O3
#include "test.h"

static inline void step(uint32_t *restrict to, const uint32_t *restrict from, uint32_t k) {
  *to = ((*from * k >> 3) * k >> 5) * k + 1;
}

TESTED void smear(uint32_t *to, const uint32_t *from, int n, uint32_t k) {
#pragma nounroll
  for (int i = 0; i < n; i++)
    step(to + i, from + i, k);
}

int main(void) {
  uint32_t words[12] = {12345};
  smear(words + 1, words, 11, 0x9e3779b9);
  printf("%x\n", words[11]);
  return 0;
}
