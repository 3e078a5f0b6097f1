// LLVM's hexagon-vc would cut, widen or saturate each of these products.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t '-O2 -mv68 -mhvx -fvectorize'
#include "test.h"

enum { COUNT = 256 };

#define LOOP(name, Out, In, value)                                                                           \
  TESTED void name(Out *restrict o, const In *a, const In *b, int k) {                                       \
    for (int i = 0; i < COUNT; i++)                                                                          \
      o[i] = value;                                                                                          \
  }                                                                                                          \
  static void try_##name(void) {                                                                             \
    static _Alignas(128) Out o[COUNT];                                                                       \
    static _Alignas(128) In a[COUNT], b[COUNT];                                                              \
    uint32_t digest = 0;                                                                                     \
    for (int i = 0; i < COUNT; i++)                                                                          \
      a[i] = random_word(), b[i] = random_word();                                                            \
    a[7] = b[7] = (In)(1u << (8 * sizeof(In) - 1));                                                          \
    name(o, a, b, INT32_MIN);                                                                                \
    for (int i = 0; i < COUNT; i++)                                                                          \
      digest = digest * 31 + o[i];                                                                           \
    printf("%s %x\n", #name, digest);                                                                        \
  }

LOOP(wide_result, int32_t, int16_t, (a[i] * b[i]) >> 8)
LOOP(wrapping_product, uint32_t, uint32_t, (a[i] * b[i]) >> 15)
LOOP(q15, int16_t, int16_t, (a[i] * b[i] + 0x4000) >> 15)
LOOP(q31, int32_t, int32_t, ((int64_t)a[i] * b[i]) >> 31)
LOOP(q31_by_a_scalar, int32_t, int32_t, ((int64_t)a[i] * k + (1 << 30)) >> 31)
LOOP(high_word, int32_t, int32_t, ((int64_t)a[i] * b[i]) >> 32)

int main(void) {
  try_wide_result(), try_wrapping_product(), try_q15(), try_q31(), try_q31_by_a_scalar(), try_high_word();
  return 0;
}
