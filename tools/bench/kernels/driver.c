// Calls each kernel on random and extreme inputs, and prints a digest of its output and the packets of one
// call. names.h has a line KERNEL(name) for each.

#include "../workloads/workload.h"

typedef void Kernel(void *to, const void *left, const void *right, int k);

const int blocks = 8;
static _Alignas(128) uint8_t to[17 << 10], left[17 << 10], right[17 << 10];

// The assembler has no name for QEMU's counter, so the transfer from c20 to r0 is given as a word.
static unsigned executed(void) {
  register unsigned r0 __asm__("r0");
  __asm__ volatile(".word 0x6a14c000" : "=r"(r0) : : "memory");
  return r0;
}

static void fill(uint8_t *bytes, int is_extreme) {
  static const uint8_t ends[] = {0, 0, 1, 127, 128, 254, 255, 255};
  for (size_t at = 0; at < sizeof to; at++)
    bytes[at] = is_extreme ? ends[random_word() & 7] : random_word();
}

static void try_kernel(const char *name, Kernel *kernel) {
  uint32_t digest = 0, packets = 0;
  for (int round = 0; round < 8; round++) {
    fill(to, 0), fill(left, round & 1), fill(right, round & 2);
    int k = random_word() >> 9;
    packets = executed();
    kernel(to, left, right, k);
    packets = executed() - packets;
    for (size_t at = 0; at < sizeof to; at++)
      digest = digest * 1000003 + to[at];
  }
  printf("%s %u %u\n", name, digest, packets);
}

int main(void) {
#define KERNEL(name)                                                                                         \
  Kernel kernel_##name;                                                                                      \
  try_kernel(#name, kernel_##name);
#include "names.h"
  return 0;
}
