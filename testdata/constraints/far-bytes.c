// hexagon-cext-opt rebuilds a memb_fifo with an extended offset without its tied operand.
// RUN: for level in -Os -O2; do %S/../toolchain/Inputs/hexagon-cc $level -c %s -o %t.o; done
unsigned be32(const unsigned char *p) {
  return (unsigned)p[2000] << 24 | p[2001] << 16 | p[2002] << 8 | p[2003];
}
