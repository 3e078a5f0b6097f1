// The accumulator of a halfword multiply is read whole. LLVM's pass drops the addition, and returns 7.
// RUN: %S/../Inputs/hexagon-cc -O0 -c %S/../Inputs/runtime.c -o %t.runtime.o
// RUN: %S/../Inputs/hexagon-cc -O2 %s %t.runtime.o -o %t.hexagon
// RUN: qemu-hexagon %t.hexagon | FileCheck %s
//
// With -flto it is the linker that must load the plugin, even if only the compiler was told of LTO.
// RUN: %S/../Inputs/hexagon-cc -O2 -flto=thin -c %s -o %t.o
// RUN: %S/../Inputs/hexagon-cc -O2 %t.o %t.runtime.o -o %t.hexagon
// RUN: qemu-hexagon %t.hexagon | FileCheck %s

// CHECK: f gives 65543

#include "test.h"

TESTED int f(int a, int b, int c) { return __builtin_HEXAGON_M2_mpy_acc_ll_s0(a + 0x10000, b, c); }

volatile int one = 1;

int main(void) {
  printf("f gives %d\n", f(one, one + 1, one + 2));
  return 0;
}
