// Inline assembly: its operands may be tied, early-clobbered, pairs or memory, and it may branch. The host
// runs the same computation written in C.
// RUN: %S/../Inputs/same-as-host %s %t -O2 '-O2 -g' -Os

#include "test.h"

#ifdef __hexagon__
#define EITHER(assembly, c) __asm__ assembly
#else
#define EITHER(assembly, c) c
#endif

TESTED uint32_t tied_to_a_half(uint64_t wide, uint32_t word) {
  uint32_t high = wide >> 32;
  EITHER(("%0 += add(%1,#3)" : "+r"(high) : "r"(word & 0xff)), high += (word & 0xff) + 3);
  return (high & 0xffff) ^ (uint32_t)(wide >> 32);
}

TESTED uint32_t clobbered_early(uint16_t half, uint32_t word) {
  uint32_t result;
  EITHER(("%0 = not(%1)\n\t%0 = xor(%0,%2)" : "=&r"(result) : "r"((uint32_t)half), "r"(word >> 16)),
         result = ~(uint32_t)half ^ word >> 16);
  return result >> 8;
}

TESTED uint32_t in_pairs(uint32_t low, uint32_t high) {
  uint64_t pair = (uint64_t)(high & 0xffff) << 32 | low;
  EITHER(("%0 = asl(%1,#20)" : "=r"(pair) : "r"(pair)), pair <<= 20);
  return pair >> 32;
}

TESTED uint32_t in_memory(uint32_t *cell, uint32_t word) {
  *cell = word & 0xff;
  EITHER(volatile("memw(%0+#0) = %1" : : "r"(cell), "r"(~word) : "memory"), *cell = ~word);
  return *cell & 0xfff;
}

// llc cannot read the labels of `asm goto` back from MIR text.
#ifndef NO_ASM_GOTO
TESTED uint32_t branches(uint32_t selector, uint32_t word) {
  uint32_t result = word & 0xff;
  EITHER(goto("{ p0 = tstbit(%0,#3)\n\tif (p0.new) jump:nt %l1 }" : : "r"(selector) : "p0" : taken),
         if (selector & 8) goto taken);
  result = (int16_t)word;
taken:
  return result & 0xffff;
}

TESTED uint32_t branches_with_a_result(uint32_t word) {
  uint32_t result;
  EITHER(goto("%0 = swiz(%1)\n\t{ p0 = tstbit(%0,#0)\n\tif (p0.new) jump:nt %l2 }" : "=r"(result) : "r"(word) : "p0" : odd),
         if ((result = __builtin_bswap32(word)) & 1) goto odd);
  return (uint8_t)(result >> 8);
odd:
  return (int16_t)(result >> 16);
}
#endif

int main(void) {
  uint32_t cell;
  SAMPLE(tied_to_a_half((uint64_t)a << 32 | b, c));
  SAMPLE(clobbered_early(a, b));
  SAMPLE(in_pairs(a, b));
  SAMPLE(in_memory(&cell, a));
#ifndef NO_ASM_GOTO
  SAMPLE(branches(a, b));
  SAMPLE(branches_with_a_result(a));
#endif
  return 0;
}
