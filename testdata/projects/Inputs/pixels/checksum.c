// Adds the top bytes of some words.

__attribute__((noinline)) static unsigned field(unsigned word) {
  return __builtin_HEXAGON_A2_zxth(__builtin_HEXAGON_A2_zxtb(__builtin_HEXAGON_S2_lsr_i_r(word, 24)));
}

unsigned checksum(const unsigned *words, int count) {
  unsigned sum = 0;
  for (int at = 0; at < count; at++)
    sum += field(words[at]);
  return sum;
}
