// The mask of the first function gets no source line. The next name begins with the one after it.
extern "C" {
int mask(int x) {
  int f = (x << 20) >> 24;
  return f & ~1;
}

int report(int, int, int, int, int, int);

int stbi_loadf_from_memory(unsigned word) {
  return report((word >> 24) | (word >> 8 & 0xf000) | (word << 8 & 0x3c0000) | word << 28, 1, 2, 3, 4, 5) + 1;
}

int stbi_loadf(int word) { return word + 1; }
}

namespace video {
unsigned green(unsigned pixel) {
  unsigned shifted = pixel >> 5;
  return shifted;
}
} // namespace video
