// LLVM's hardware-loop pass turns compare(phi, n - step) into compare(phi + step, n). For cmpb and cmph, which
// narrow-compare would make, that is wrong when the byte or halfword wraps.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t -O1 -O2 -Os
// RUN: grep -x '256 10' %t.expected
int printf(const char *, ...);
volatile unsigned char port;
volatile int steps;

// A size of 0 stands for 256.
__attribute__((noinline)) void up(unsigned char at, unsigned char size) {
  unsigned char last = size - 1;
  for (;; at++) {
    port = at;
    steps++;
    if (at >= last) break;
  }
}

__attribute__((noinline)) void down(unsigned char at, unsigned char below) {
  unsigned char least = below + 1;
  do {
    port = at;
    steps++;
  } while (at-- > least);
}

int main(void) {
  up(0, 0);
  int first = steps;
  steps = 0;
  down(9, 255);
  printf("%d %d\n", first, steps);
  return 0;
}
