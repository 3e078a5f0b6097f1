// The counter for AArch64 code that counts its own instructions. It is reported when the program ends.

#include <stdio.h>

unsigned long executed;

__attribute__((destructor)) static void report(void) { fprintf(stderr, "executed %lu\n", executed); }
