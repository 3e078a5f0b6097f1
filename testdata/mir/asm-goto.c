// llc cannot read back the labels that it writes for asm goto, but bitopt must keep them.
// RUN: clang-22 --target=hexagon -O2 -S -emit-llvm %s -o - | llc-22 -stop-before=hexagon-bit-simplify -o %t.mir
// RUN: bitopt --passes=none %t.mir | cmp - %t.mir
// RUN: bitopt --reprint -verify-machineinstrs %t.mir | FileCheck %s

// CHECK: INLINEASM_BR &"if (p0) jump ${1:l}", {{.*}}, %bb.[[OUT:[0-9]+]]
// CHECK: bb.[[OUT]] {{.*}}inlineasm-br-indirect-target

int leave(int x) {
  asm goto("if (p0) jump %l1" : : "r"(x) : : out);
  return x + 1;
out:
  return 3;
}
