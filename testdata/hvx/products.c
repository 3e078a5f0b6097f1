// LLVM's hexagon-vc would cut, widen or saturate each of these products.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t '-O2 -mv68 -mhvx -fvectorize'
#include "vector-loop.h"

LOOP(wide_result, int32_t, int16_t, (a[i] * b[i]) >> 8)
LOOP(wrapping_product, uint32_t, uint32_t, (a[i] * b[i]) >> 15)
LOOP(q15, int16_t, int16_t, (a[i] * b[i] + 0x4000) >> 15)
LOOP(q31, int32_t, int32_t, ((int64_t)a[i] * b[i]) >> 31)
LOOP(q31_by_a_scalar, int32_t, int32_t, ((int64_t)a[i] * k + (1 << 30)) >> 31)
LOOP(high_word, int32_t, int32_t, ((int64_t)a[i] * b[i]) >> 32)
LOOP(mixed_halfwords, int16_t, int16_t, (((int64_t)a[i] * (uint16_t)b[i]) >> 32) + 2)
LOOP(mixed_words, int32_t, int32_t, ((int64_t)a[i] * (uint32_t)b[i]) >> 32)
LOOP(word_by_halfword, int32_t, int32_t, ((int64_t)a[i] * (uint16_t)b[i]) >> 16)
LOOP(unsigned_words, uint32_t, uint32_t, ((uint64_t)a[i] * b[i]) >> 31)

int main(void) {
  try_wide_result(), try_wrapping_product(), try_q15(), try_q31(), try_q31_by_a_scalar(), try_high_word();
  try_mixed_halfwords(), try_mixed_words(), try_word_by_halfword(), try_unsigned_words();
  return 0;
}
