// The driver of native.rs. For each call it reads the arguments and the memory, and prints the memory and the
// result.

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

typedef uint32_t Function(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
extern Function *calls[];

int main(void) {
  void *memory =
      mmap((void *)BASE, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  for (Function **call = calls; *call; call++) {
    uint64_t x[7];
    if (read(0, x, sizeof x) != sizeof x || read(0, memory, SIZE) != SIZE)
      return 1;
    alarm(10);
    uint32_t result = (*call)(x[0], x[1], x[2], x[3], x[4], x[5], x[6]);
    if (write(1, memory, SIZE) != SIZE || write(1, &result, sizeof result) != sizeof result)
      return 1;
  }
}
