// What the test programs share. It is the same for Hexagon and for the host.

#include <stdint.h>

int printf(const char *, ...);

// A function that is compiled on its own, knowing nothing of its arguments.
#define TESTED __attribute__((noinline, weak))

static inline uint32_t random_word(void) {
  static uint32_t state = 0x2545f491;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

// Prints a digest of `expression` over 200 random choices of the words a, b and c.
#define SAMPLE(expression)                                                                                   \
  do {                                                                                                       \
    uint64_t digest = 0;                                                                                     \
    for (int round = 0; round < 200; round++) {                                                              \
      __attribute__((unused)) uint32_t a = random_word(), b = random_word(), c = random_word();              \
      digest = (digest ^ digest >> 31) * 0x100000001b3 + (uint64_t)(expression);                             \
    }                                                                                                        \
    printf("%s: %llx\n", #expression, (unsigned long long)digest);                                           \
  } while (0)

// Funnel shifts of lanes of so many bits. Clang 21 has no built-in functions for them.
#if __has_builtin(__builtin_elementwise_fshl)
#define FUNNEL_LEFT(bits, high, low, by) __builtin_elementwise_fshl(high, low, by)
#define FUNNEL_RIGHT(bits, high, low, by) __builtin_elementwise_fshr(high, low, by)
#else
#define FUNNEL_LEFT(bits, high, low, by) ((high) << (by) % bits | (low) >> 1 >> (bits - 1 - (by) % bits))
#define FUNNEL_RIGHT(bits, high, low, by) ((low) >> (by) % bits | (high) << 1 << (bits - 1 - (by) % bits))
#endif
