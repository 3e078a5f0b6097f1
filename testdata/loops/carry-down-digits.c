// LLVM's software pipeliner hands the wrong carry to the next digit.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t -O2 -O3 '-O2 -flto' '-O2 -flto=thin'
// RUN: grep -x f262e713 %t.expected
//
// The remark names the loop, and says why it was put back.
// RUN: bitopt cc --target=hexagon-unknown-linux-musl -O2 -gline-tables-only -c %s -Rpass-missed=bitopt \
// RUN:   --bitopt-pass-remarks-output=%t.yaml 2>&1 | FileCheck %s
// RUN: grep -A1 "Pass: *'loop-check-pipeliner'" %t.yaml | grep "Name: *'refuted'"
// CHECK: carry-down-digits.c:[[#@LINE+10]]:3: remark: the loop at bb.{{[0-9]+}} was put back,
// CHECK-SAME: since what the pipeliner made of it differs from it: with a trip count of
//
// A build that keeps its own clang is checked too.
// RUN: clang --target=hexagon-unknown-linux-musl -O2 -c %s -Rpass-missed=bitopt $(bitopt flags) 2>&1 \
// RUN:   | grep 'was put back'
int printf(const char *, ...);

__attribute__((noinline)) void halve(unsigned *top, int n, unsigned k) {
  unsigned keep = (1u << k) - 1, in = 0;
  while (n-- > 0) {
    unsigned out = *top & keep;
    *top = *top >> k | in << (28 - k);
    in = out;
    top--;
  }
}

int main(void) {
  unsigned h = 0, s = 1, d[9];
  for (int n = 1; n < 10; n++)
    for (unsigned k = 1; k < 28; k++) {
      for (int i = 0; i < n; i++)
        d[i] = (s = s * 1103515245 + 12345) >> 4;
      halve(d + n - 1, n, k);
      for (int i = 0; i < n; i++)
        h = h * 31 + d[i];
    }
  printf("%x\n", h);
  return 0;
}
