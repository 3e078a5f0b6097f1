// LLVM's hardware-loop pass moves a compare from the PHI to the stepped value, and ignores its subregister.
// RUN: %S/../toolchain/Inputs/same-as-host %s %t -O1 -O2 -Os
// RUN: grep -x '11' %t.expected
int printf(const char *, ...);
volatile long long out;
__attribute__((noinline)) int walk(long long at) {
  int steps = 0;
  long long was;
  do {
    out = was = at;
    steps++;
    at += 4;
  } while (was >> 32 != 0);
  return steps;
}
int main(void) {
  printf("%d\n", walk(-40));
  return 0;
}
