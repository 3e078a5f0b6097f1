// LLVM's scheduler takes the shifts of the two addresses for offsets, and moves the load above the store.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t -O1 -O2 -Os
// RUN: grep -x 1 %t.expected
#include "test.h"

char bytes[8];

TESTED int store_then_load(int i) {
  bytes[2 * i] = 1;
  return bytes[4 * i];
}

int main(void) {
  printf("%d\n", store_then_load(0));
  return 0;
}
