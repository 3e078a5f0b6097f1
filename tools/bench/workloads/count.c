// Linked into every program. At its exit it adds a line to ./packets: how many packets QEMU has executed.

#include <stdio.h>

// The assembler has no name for QEMU's counter, so the transfer from c20 to r0 is given as a word.
static unsigned executed(void) {
  register unsigned r0 __asm__("r0");
  __asm__ volatile(".word 0x6a14c000" : "=r"(r0));
  return r0;
}

__attribute__((destructor)) static void record(void) {
  unsigned packets = executed();
  FILE *file = fopen("packets", "a");
  if (file) {
    fprintf(file, "%u\n", packets);
    fclose(file);
  }
}
