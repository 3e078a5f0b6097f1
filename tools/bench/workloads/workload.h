// What the workloads share. Each is one C file that drives a library and prints digests of its results.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                     \
  do {                                                                                                       \
    if (!(condition)) {                                                                                      \
      fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                                \
      exit(1);                                                                                               \
    }                                                                                                        \
  } while (0)

static inline uint32_t random_word(void) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return state ^ state >> 16;
}

static inline void fill_random(void *to, size_t size) {
  for (size_t at = 0; at < size; at++)
    ((uint8_t *)to)[at] = random_word();
}

// Letters, with many repeats of what came shortly before.
static inline void fill_compressible(uint8_t *to, size_t size) {
  for (size_t at = 0; at < size;) {
    uint32_t choice = random_word();
    size_t back = 1 + (choice >> 20), length = 3 + (choice >> 8 & 15);
    if (choice & 3 || back > at)
      to[at++] = 'a' + (choice >> 8 & choice >> 13 & 31);
    else
      for (; length-- && at < size; at++)
        to[at] = to[at - back];
  }
}

static inline void print_digest(const char *name, const void *data, size_t size) {
  uint32_t digest = 0;
  for (size_t at = 0; at < size; at++)
    digest = digest * 1000003 + ((const uint8_t *)data)[at];
  printf("%s %zu %08x\n", name, size, digest);
}
