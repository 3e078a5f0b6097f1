// Jump tables and computed gotos: blocks that no branch names, and symbols that have no name.
// RUN: %S/../Inputs/same-as-host %s %t -O2 '-O2 -fPIC' -Oz

#include "test.h"

TESTED uint32_t dispatch(uint32_t code, uint32_t word) {
  uint32_t result = 0;
  switch (code >> 4 & 15) {
  case 0:
    result = (uint8_t)word;
    break;
  case 1:
    result = word >> 24;
    break;
  case 2:
    word = word << 16 | word >> 16;
    __attribute__((fallthrough));
  case 3:
    result = word & 0x7f;
    break;
  case 5:
    return (int16_t)word;
  case 6:
  case 9:
    result = word * word >> 23;
    break;
  case 7:
    result = __builtin_bswap32(word) & 0xf0;
    break;
  }
  return result & 0xff;
}

TESTED uint32_t interpret(uint32_t program, uint32_t value) {
  void *const steps[] = {&&narrow, &&widen, &&rotate, &&stir};
  int left = 16;
next:
  if (!left--)
    return value;
  goto *steps[program >> 2 * left & 3];
narrow:
  value = (uint16_t)value;
  goto next;
widen:
  value = (int8_t)(value >> 3);
  goto next;
rotate:
  value = value << 7 | value >> 25;
  goto next;
stir:
  value ^= program;
  goto next;
}

int main(void) {
  SAMPLE(dispatch(a, b));
  SAMPLE(interpret(a, b));
  return 0;
}
