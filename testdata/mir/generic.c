// Generic MIR as llc writes it, at each stage and for each target.
// RUN: for case in "aarch64-linux-gnu -g" "amdgcn-amd-amdhsa -gline-tables-only"; do read -r target debug <<<"$case"; \
// RUN:   clang-22 --target=$target -nogpulib -Wno-unused-command-line-argument -O2 $debug -fno-discard-value-names \
// RUN:     -S -emit-llvm %s -o %t.ll; \
// RUN:   for pass in legalizer regbankselect instruction-select; do \
// RUN:     llc-22 -O2 -global-isel -stop-before=$pass %t.ll -o %t.mir; \
// RUN:     %S/Inputs/round-trip.sh %t.mir $target; \
// RUN:   done; \
// RUN: done

typedef int words __attribute__((vector_size(16)));
typedef short halves __attribute__((vector_size(8)));

extern int table[16];
int other(int);

words shuffle(words a, words b) { return __builtin_shufflevector(a, b, 0, 5, -1, 2) + 3; }
halves narrow(halves a, halves *p) { return a > *p; }
float scale(float a, double b) { return a < 0.1f ? a * 255.0f : (float)(b / 3.3); }
float special(float a) { return a > 1 ? __builtin_inff() : __builtin_nanf("0x1234"); }
_Float16 half(_Float16 a) { return a + (_Float16)1.5; }
unsigned __int128 wide(unsigned __int128 a) { return a ^ ((unsigned __int128)5 << 100); }
int ordered(volatile short *p, _Atomic int *q) { return *p + ++*q; }

int choose(int n, signed char c) {
  switch (n) {
  case 0: return other(c);
  case 1: return table[c & 15];
  case 2: return __builtin_clz(c);
  case 3: return other(n) / 7;
  case 4: return table[3] << c;
  }
  return 0;
}
