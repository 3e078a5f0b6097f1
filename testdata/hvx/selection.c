// LLVM would select wrong instructions for each of these loops, or crash.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t '-O2 -mv60 -mhvx -mhvx-length=128B -fvectorize' '-O2 -mv68 -mhvx -fvectorize'
#include "vector-loop.h"

LOOP(low_bit, int32_t, int16_t, (a[i] & 1) * -64 + b[i])
LOOP(absolute_byte, uint8_t, int8_t, a[i] < 0 ? -a[i] : a[i])
LOOP(signed_field, int16_t, int32_t, ((int32_t)((uint32_t)a[i] << 4) >> 4) > b[i])

int main(void) {
  try_low_bit(), try_absolute_byte(), try_signed_field();
  return 0;
}
