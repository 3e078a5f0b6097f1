// RUN: clang-22 --target=hexagon -mv68 -mhvx -O2 -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// RUN: llc-22 -stop-before=hexagon-bit-simplify %t.ll -o %t.mir
// RUN: FileCheck %s < %t.mir
// RUN: %S/Inputs/round-trip.sh %t.mir

// CHECK-DAG: :hvxwr =
// CHECK-DAG: :hvxqr =
// CHECK-DAG: .vsub_hi
// CHECK-DAG: %const.0

typedef short Halves __attribute__((vector_size(128)));
typedef int Words __attribute__((vector_size(256)));

void widen(Words *out, const Halves *a, const Halves *b) {
  const Halves ramp = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  Words sum = __builtin_convertvector(*a > *b, Words) & __builtin_convertvector(*a + ramp, Words);
  *out = sum * *out;
}
