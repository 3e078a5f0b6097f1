// Rescheduling fires on code as clang selects it, and leaves the loop no shift.
// RUN: cc() { bitopt cc --target=hexagon-unknown-linux-musl -O2 -S %s -o - "$@"; }
// RUN: cc --bitopt-verify --bitopt-stats 2> %t.stats | FileCheck %s --implicit-check-not=lsr
// RUN: grep '3 reschedule *- carry-unshuffled' %t.stats
// RUN: not grep warning %t.stats
// RUN: cc -mllvm -hexagon-loop-resched=false | grep lsr

// CHECK-COUNT-2: memh({{.*}}) = r{{[0-9]+}}.h
void spread(const unsigned long long *restrict from, short *restrict to, int count) {
  unsigned long long four = *from++;
  short a = four, b = four >> 16, c = four >> 32, d = four >> 48;
#pragma nounroll
  do {
    to[0] = a, to[2] = b, to[4] = c, to[6] = d;
    to += 8;
    four = *from++;
    a = four, b = four >> 16, c = four >> 32, d = four >> 48;
  } while (--count);
}
