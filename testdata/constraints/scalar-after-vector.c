// LLVM's packetizer puts the two stores in one packet, where the vector is written last.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t '-O2 -mhvx -mhvx-length=128B'
// RUN: grep -x '1 7' %t.expected
#include "test.h"

typedef int vector __attribute__((vector_size(128), aligned(128), may_alias));

TESTED void fill_then_patch(int *words, vector pattern, int patch) {
  *(vector *)words = pattern;
  words[1] = patch;
}

int main(void) {
  static vector words, pattern = {1, 2, 3};
  fill_then_patch((int *)&words, pattern, 7);
  printf("%d %d\n", words[0], words[1]);
  return 0;
}
