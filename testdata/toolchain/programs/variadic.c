// For linux-musl a variadic function saves its registers by state that MIR text does not carry.
// RUN: %S/../Inputs/same-as-host %s %t -O2 '-Os -g'

#include "test.h"
#include <stdarg.h>

struct triple {
  uint32_t words[3];
};

TESTED uint64_t gather(unsigned shape, ...) {
  va_list rest;
  va_start(rest, shape);
  uint64_t sum = shape & 0xff;
  for (int at = 0; at < 8; at++)
    sum = sum * 3 + (shape >> at & 1 ? va_arg(rest, uint64_t) >> 32 : (uint16_t)va_arg(rest, uint32_t));
  va_end(rest);
  return sum;
}

TESTED uint32_t after_named(struct triple named, int16_t first, uint64_t second, ...) {
  va_list rest, again;
  va_start(rest, second);
  va_copy(again, rest);
  uint32_t word = va_arg(rest, uint32_t) >> 16;
  struct triple unnamed = va_arg(rest, struct triple);
  word ^= va_arg(again, uint32_t) << 24;
  va_end(again);
  va_end(rest);
  return word + (uint16_t)first + (uint8_t)(second >> 40) + named.words[1] + unnamed.words[2];
}

int main(void) {
  SAMPLE(gather(0, a, b, c, a, b, c, a, b));
  SAMPLE(gather(0x45, (uint64_t)a << 20, b, (uint64_t)c << 31, a, b, c, (uint64_t)b << 9, a));
  SAMPLE(after_named((struct triple){{a, b, c}}, c, (uint64_t)a * b, c, (struct triple){{c, a, b}}));
  return 0;
}
