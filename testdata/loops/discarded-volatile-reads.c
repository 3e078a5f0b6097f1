// LLVM's packetizer puts two writes of r0 in one packet when both results are dead. No processor takes that packet.
// RUN: for level in -O1 -O2 -Os; do \
// RUN:   bitopt cc --target=hexagon-unknown-linux-musl -mv67 -G0 -fno-pic $level -c %s -o %t.o; \
// RUN:   llvm-objdump-22 -d %t.o | FileCheck %s --implicit-check-not='<unknown>'; \
// RUN: done
struct {
  int first, second;
} state;
int flag;
volatile int *where;

// CHECK-LABEL: <poll>:
// CHECK-COUNT-4: memw
void poll(void) {
  if (!flag)
    (void)*where;
  (void)*(volatile int *)&state.second;
}

// CHECK-LABEL: <pair_and_word>:
// CHECK: memd
void pair_and_word(volatile long long *pair, volatile int *word) {
  (void)*word;
  (void)*pair;
}
