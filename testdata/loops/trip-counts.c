// Loops to which LLVM's hardware-loop pass gives a wrong count.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t -O1 -O2 -Os
// RUN: FileCheck %s < %t.expected
#include "test.h"

volatile unsigned seen;

// A count of 0 stands for 2^32 here, but the hardware runs such a loop once.
TESTED int from_zero(const char *text, unsigned limit) {
  const char *at = text;
  do {
    if (*at == '!')
      break;
    at++;
  } while (--limit);
  return at - text;
}

// The counter steps over its bound, and the other exit ends the loop.
TESTED int over_the_bound(const char *text, unsigned bound) {
  int steps = 0;
#pragma nounroll
  for (unsigned i = 0; i != bound; i += 4, steps++)
    if (seen = i, text[steps] == '!')
      break;
  return steps;
}

// The distance to the bound does not fit a signed number.
TESTED int far_below(unsigned i, unsigned bound) {
  int steps = 0;
#pragma nounroll
  do {
    seen = i, steps++;
    i += 1 << 28;
  } while (i < bound);
  return steps;
}

// Nor does it from the other side.
TESTED int far_above(int i, int bound) {
  int steps = 0;
#pragma nounroll
  do {
    seen = i, steps++;
    i += 1 << 28;
  } while (i < bound);
  return steps;
}

// CHECK: 6 6 12 1
int main(void) {
  const char *text = "please!";
  printf("%d %d %d %d\n", from_zero(text, 0), over_the_bound(text, 10), far_below(0, 0xc0000000),
         far_above(0x60000000, -0x70000000));
  return 0;
}
