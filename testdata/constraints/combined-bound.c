// LLVM's hardware-loop pass rebuilds the bound's definition with one number, and A2_combineii takes two.
// RUN: for level in -O1 -O2 -Os; do %S/../toolchain/Inputs/hexagon-cc $level -c %s -o %t.o; done
volatile long long out;
void count(long long from) {
  for (long long i = from; i <= 0xffffffff; i += 2)
    out = i;
}
