// The combiner inside clang and llc. The program prints the same with it as it does on the host, unoptimised.
//
// RUN: clang-22 -I %S/../toolchain/Inputs %s -o %t.host && %t.host > %t.expected
// RUN: a64=(--target=aarch64-linux-gnu -ffreestanding -I %S/../toolchain/Inputs -ffp-contract=fast -Wno-global-isel)
// RUN: for level in -O2 -O3 -Os '-O2 -fglobal-isel -g' '-O2 -flto'; do \
// RUN:   bitopt cc --bitopt-machine-combiner --bitopt-stats "${a64[@]}" $level -mllvm -verify-machineinstrs \
// RUN:     -static -fuse-ld=lld %s -o %t.a64 2>&1 | FileCheck %s --implicit-check-not=warning; \
// RUN:   qemu-aarch64 %t.a64 | diff %t.expected -; \
// RUN: done
// CHECK: combine - multiply-add
//
// It takes the place of LLVM's pass, and answers to its name.
// RUN: clang "${a64[@]}" -O3 -fno-discard-value-names -fno-ident -S -emit-llvm %s -o %t.ll
// RUN: bitopt llc --bitopt-machine-combiner -O3 -debug-pass=Structure %t.ll -o %t.s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ORDER --implicit-check-not=InstCombiner
// ORDER: AArch64 Conditional Compares
// ORDER-NEXT: bitopt machine combiner
// RUN: bitopt llc --bitopt-machine-combiner -O3 -stop-before=machine-combiner %t.ll -o %t.mir
// RUN: for option in -start-before -stop-after -run-pass; do \
// RUN:   input=%t.mir; [ $option != -stop-after ] || input=%t.ll; \
// RUN:   bitopt llc --bitopt-machine-combiner --bitopt-stats -O3 $option=machine-combiner $input -o %t.out 2>&1 \
// RUN:     | FileCheck %s --check-prefixes=CHECK,FLOAT; \
// RUN: done
// FLOAT: combine - vector-multiply-add
// RUN: diff <(bitopt llc -run-pass=machine-combiner %t.mir -o -) <(llc -run-pass=machine-combiner %t.mir -o -)
//
// The plugin makes the filter's edits, with the same flags on the new instructions.
// RUN: %S/../toolchain/Inputs/same-as-filter %t.mir %t aarch64 bitopt-combine machine-combiner
// RUN: grep -q 'contract nofpexcept FMADD' %t.plugin
//
// RUN: bitopt dump %s --function dot -- "${a64[@]}" | grep -q MADDWrrr
// RUN: bitopt dump %t.ll --function dot | grep -q MADDWrrr

#include "test.h"

typedef uint16_t Halves __attribute__((vector_size(16)));

TESTED uint32_t dot(uint32_t a, uint32_t b, uint32_t c) { return a * b + b * c - c * a + 77; }

TESTED uint64_t long_sum(uint64_t total, uint32_t a, int32_t b) {
  return total - (uint64_t)a * (a >> 3) + (int64_t)b * (int8_t)a;
}

// The upper half of each word must be cleared, although no bit of its lower half changes.
TESTED uint64_t widen(uint64_t word, uint8_t *table) { return table[(uint32_t)word & 3] + (uint64_t)(uint32_t)word; }

TESTED uint32_t late_quotient(uint32_t a, uint32_t b, uint32_t c) { return c - (a / (b | 1) + b) ^ a ^ c; }

TESTED uint32_t checked(int32_t a, int32_t b, int32_t c) {
  int32_t sum;
  return __builtin_add_overflow((int32_t)((uint32_t)a * b), c, &sum) ? a : sum;
}

TESTED uint32_t lanes(Halves *a, Halves *b, Halves *c) {
  *c -= *a * *b;
  return (*c)[1] << 16 | (*c)[6];
}

// Small whole numbers are not rounded, so fusing them changes nothing.
TESTED double fused(double a, double b, double c) { return a * b + c; }

int main(void) {
  uint8_t table[] = {2, 3, 5, 7};
  SAMPLE(dot(a, b, c));
  SAMPLE(long_sum(c, a, b));
  SAMPLE(widen((uint64_t)a << 32 | b, table));
  SAMPLE(late_quotient(a, b >> 20, c));
  SAMPLE(checked(a, b, c));
  SAMPLE(lanes(&(Halves){a, b, c, a, b, c, a}, &(Halves){c, a, b, c, a, b, c}, &(Halves){1, c, 3, 4, 5, 6, b}));
  SAMPLE(fused(a % 1000, b % 1000, c));
  return 0;
}
