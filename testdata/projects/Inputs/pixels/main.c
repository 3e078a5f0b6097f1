// A freestanding program for Hexagon Linux. It exits with 0 if the other two files compute what they should.

unsigned checksum(const unsigned *words, int count);
unsigned brightness(unsigned pixel);
unsigned top_byte(unsigned word);

static volatile unsigned pixel = 0x12345678;
static unsigned words[] = {0x01020304, 0xf0e0d0c0, 0x7fff8001};

void _start(void) {
  int is_wrong = brightness(pixel) != 10 + 51 + 24 || top_byte(pixel) != 0x12 || checksum(words, 3) != 0x170;
  register long exit_call __asm__("r6") = 93, status __asm__("r0") = is_wrong;
  __asm__ volatile("trap0(#1)" : : "r"(exit_call), "r"(status));
}
