// Defines a loop over random arrays, and `try_name`, which prints a digest of its results.
#include "test.h"

enum { COUNT = 256 };

#define LOOP(name, Out, In, value)                                                                           \
  TESTED void name(Out *restrict o, const In *a, const In *b, int k) {                                       \
    for (int i = 0; i < COUNT; i++)                                                                          \
      o[i] = value;                                                                                          \
  }                                                                                                          \
  static void try_##name(void) {                                                                             \
    static _Alignas(128) Out o[COUNT];                                                                       \
    static _Alignas(128) In a[COUNT], b[COUNT];                                                              \
    uint32_t digest = 0;                                                                                     \
    for (int i = 0; i < COUNT; i++)                                                                          \
      a[i] = random_word(), b[i] = random_word();                                                            \
    a[7] = b[7] = (In)(1u << (8 * sizeof(In) - 1));                                                          \
    name(o, a, b, INT32_MIN);                                                                                \
    for (int i = 0; i < COUNT; i++)                                                                          \
      digest = digest * 31 + o[i];                                                                           \
    printf("%s %x\n", #name, digest);                                                                        \
  }
