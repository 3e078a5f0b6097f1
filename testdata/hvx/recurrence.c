// Stock clang vectorises these loops with more lanes than their dependences allow. The last one is safe.
// RUN: hvx='-mhvx -mhvx-length=128B -fvectorize'
// RUN: %S/../toolchain/Inputs/same-as-host %s %t "-O2 $hvx" "-O2 -flto $hvx -Wl,-mllvm,-hexagon-autohvx"
// RUN: remarks() { "$@" --target=hexagon -mv68 $hvx -O2 -ffreestanding -I %S/../toolchain/Inputs -c %s \
// RUN:   -Rpass=loop-vectorize 2>&1 | grep 'vectorized loop'; }
// RUN: remarks bitopt cc | FileCheck %s --implicit-check-not=recurrence.c
// RUN: remarks clang-22 | grep -c recurrence.c | grep -x 3
#include "test.h"

enum { COUNT = 600 };

TESTED void two_back(uint32_t *y, const uint32_t *restrict x, int n) {
  for (int i = 2; i < n; i++)
    y[i] = y[i - 2] * 3 + x[i];
}

// A vector of words would be safe, but the bytes ask for four times as many lanes.
TESTED void with_bytes(uint32_t *y, const uint8_t *restrict x, int n) {
  for (int i = 32; i < n; i++)
    y[i] = y[i - 32] + x[i];
}

// CHECK: recurrence.c:[[@LINE+2]]
TESTED void a_vector_back(uint32_t *y, const uint32_t *restrict x, int n) {
  for (int i = 32; i < n; i++)
    y[i] = y[i - 32] + x[i];
}

int main(void) {
  static uint32_t x[COUNT], y[COUNT];
#pragma clang loop vectorize(disable)
  for (int i = 0; i < COUNT; i++)
    x[i] = y[i] = random_word();
  two_back(y, x, COUNT);
  with_bytes(y, (const uint8_t *)x, COUNT);
  a_vector_back(y, x, COUNT);
  printf("%x %x\n", y[COUNT - 2], y[COUNT - 1]);
  return 0;
}
