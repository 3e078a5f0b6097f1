// Bit fields, bytes and halves, under each way of compiling that changes what the passes are given.
// RUN: %S/../Inputs/same-as-host %s %t -O1 -O2 '-O2 -g' -Os '-O2 -fPIC' '-O2 -flto' \
// RUN:   '-O2 --bitopt-late-passes=hexagon-bit-simplify'

#include "test.h"

TESTED uint16_t pack_565(uint8_t red, uint8_t green, uint8_t blue) {
  return (red >> 3) << 11 | (green >> 2) << 5 | blue >> 3;
}

TESTED uint32_t load_unaligned(const uint8_t *bytes) {
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

uint8_t buffer[16];
uint16_t halves[4];

TESTED void store_big_endian(uint8_t *bytes, uint64_t value) {
  for (int at = 0; at < 8; at++)
    bytes[at] = value >> (56 - 8 * at);
}

TESTED uint32_t through_globals(uint32_t word, int at) {
  halves[0] = word >> 16;
  halves[1] = 0x7f;
  ((volatile uint16_t *)halves)[2] = word;
  return halves[at & 3];
}

struct header {
  unsigned kind : 3;
  int offset : 13;
  unsigned flag : 1;
  unsigned long long length : 40;
};

TESTED void fill_header(struct header *header, uint32_t a, uint32_t b) {
  *header = (struct header){a, (int32_t)a >> 19, b >> 7, (uint64_t)b << 5};
}

TESTED int64_t through_the_stack(uint32_t a, uint32_t b) {
  struct header header;
  fill_header(&header, a, b);
  return header.kind + header.offset * 3 + header.flag + (int64_t)header.length + ((uintptr_t)&header & 7);
}

TESTED int32_t widen(int8_t small, uint16_t medium, uint64_t wide) {
  return (int16_t)small + (medium & 0xffff) + (int16_t)(wide >> 32) * (int16_t)(wide >> 48);
}

TESTED uint32_t shift_out(uint32_t crc, uint32_t data, int count) {
  uint32_t sum = 0;
  for (int step = 0; step < count; step++) {
    sum += crc & 0xff;
    crc = crc >> 8 ^ data * step;
  }
  return sum;
}

int main(void) {
  SAMPLE(pack_565(a, b, c));
  SAMPLE((store_big_endian(buffer + 1, (uint64_t)a << 32 | b), load_unaligned(buffer + c % 8)));
  SAMPLE(through_globals(a, b));
  SAMPLE(through_the_stack(a, b));
  SAMPLE(widen(a, b, (uint64_t)c << 32 | a));
  SAMPLE(shift_out(a, b, c & 15));
  return 0;
}
