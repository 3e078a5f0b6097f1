// Each tap is a PHI that takes the value of the one before. LLVM's pipeliner crashes on this chain.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t -O2 '-O3 -mv67'
#include "test.h"

static inline uint32_t rotate(uint32_t x, int n) { return x >> n | x << (32 - n); }

TESTED uint64_t filter(uint32_t *restrict y, const uint32_t *restrict x, int n, uint32_t k, uint32_t s) {
  uint32_t t0 = k * 2, t1 = 0, t2 = k;
  for (int i = n - 1; i >= 0; i--) {
    uint32_t out = (((rotate(x[i], 1) + x[i + 1]) >> s) ^ t1) * t2 + k, in = x[i + 1];
    y[i] = out;
    t2 = t1;
    t1 = t0;
    t0 = in;
  }
  return t0 + 3 * t1 + 3 * t2;
}

int main(void) {
  uint32_t x[13], y[12] = {0};
  for (int i = 0; i < 13; i++)
    x[i] = random_word();
  for (int n = 0; n <= 12; n++) {
    uint32_t digest = filter(y, x, n, 77, 3);
    for (int i = 0; i < 12; i++)
      digest = digest * 31 + y[i];
    printf("%x\n", digest);
  }
  return 0;
}
