// A later rule would turn the base of a memb_fifo into A2_addi, on which LLVM's amode-opt stops.
// RUN: for level in -O2; do %S/../toolchain/Inputs/hexagon-cc $level -c %s -o %t.o; done
typedef unsigned long long __attribute__((aligned(1))) unaligned;
char *volatile mark;
unsigned long long field(char **cursor) {
  char *p = *cursor;
  mark = p + 4;
  return *(unaligned *)(p + __builtin_HEXAGON_A2_tfrsi(8) + 1);
}
