// The two pointers arrive in one pair. If the loads read its halves, LLVM merges them into one load.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t -O1 -O2 -Os
// RUN: grep -x 6 %t.expected
#include "test.h"

struct aligned {
  _Alignas(8) int x;
  int y;
};

struct pointers {
  _Alignas(8) struct aligned *first;
  int *second;
};

TESTED int difference(struct pointers p) { return p.first->x - p.second[1]; }

int main(void) {
  static struct aligned first = {10, 1};
  static int second[] = {2, 4};
  printf("%d\n", difference((struct pointers){&first, second}));
  return 0;
}
