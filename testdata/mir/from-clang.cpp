// What llc writes for exceptions, inline assembly, jump tables, atomics and the like, in each of its styles.
// RUN: clang-22 --target=hexagon -mv67 -O2 -g -fPIC -fno-discard-value-names -S -emit-llvm %s -o debug.ll
// RUN: opt-22 -strip-debug debug.ll | opt-22 -passes=debugify -o debugified.bc
// RUN: lower() { llc-22 -stop-before=hexagon-bit-simplify "$@" -o %t.mir && %S/Inputs/round-trip.sh %t.mir; }
// RUN: lower debug.ll
// RUN: FileCheck %s < %t.mir
// RUN: lower debugified.bc -simplify-mir

// CHECK-DAG: EH_LABEL
// CHECK-DAG: (landing-pad)
// CHECK-DAG: (tied-def
// CHECK-DAG: %jump-table.0
// CHECK-DAG: %fixed-stack.0
// CHECK-DAG: target-flags(
// CHECK-DAG: load acquire
// CHECK-DAG: DBG_VALUE

struct Large {
  int words[9];
};
int may_throw(int);
void fill(char *, long long);
extern int shared[];
extern __thread int local;

int everything(int x, short y, Large large, float scale) {
  alignas(16) char buffer[32];
  fill(buffer, x);
  try {
    x = may_throw(x & 255);
  } catch (int thrown) {
    return thrown;
  }
  asm volatile("%0 = add(%1,#1) // ; \"quoted\", {" : "=r"(x) : "r"(y), "0"(x) : "memory", "r7");
  switch (x) {
  case 0: may_throw(1);
  case 1: may_throw(4);
  case 2: may_throw(5); break;
  case 3: may_throw(9);
  case 4: may_throw(2);
  case 5: may_throw(11);
  }
  return __atomic_load_n(shared + 3, __ATOMIC_ACQUIRE) + local + large.words[2] + int(scale * 2.5f);
}
