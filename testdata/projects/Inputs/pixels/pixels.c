// Bit fields, spelt with intrinsics so that they reach the machine passes as they are written.

#define shift __builtin_HEXAGON_S2_lsr_i_r
#define mask __builtin_HEXAGON_A2_andir

unsigned top_byte(unsigned word) { return __builtin_HEXAGON_A2_zxth(shift(word, 24)); }

// checksum.c has a function of the same name.
__attribute__((noinline)) static unsigned field(unsigned pixel) {
  unsigned red = mask(shift(pixel, 11), 31);
  unsigned green = mask(shift(pixel, 5), 63);
  unsigned blue = mask(mask(pixel, 255), 31);
  return red + green + blue;
}

unsigned brightness(unsigned pixel) { return field(pixel); }
