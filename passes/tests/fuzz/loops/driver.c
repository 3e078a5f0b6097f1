// Calls generated loops, on the host or on Hexagon, and prints a digest of what each does.
// Standard input holds the index of the first to call, as four bytes.

#include "loops.h"

int printf(const char *, ...);

enum { WORDS = 1024, MARGIN = 64 };

volatile u32 turns;
volatile u64 seen;

#ifdef __hexagon__
static long system_call(long number, long first, void *second, long third) {
  register long r6 __asm__("r6") = number;
  register long r0 __asm__("r0") = first, r1 __asm__("r1") = (long)second, r2 __asm__("r2") = third;
  __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r6), "r"(r1), "r"(r2) : "memory");
  return r0;
}

static u32 first_index(void) {
  enum { READ = 63 };
  u32 index;
  return system_call(READ, 0, &index, sizeof index) == sizeof index ? index : 0;
}

// A loop that runs away ends the program after half a second of CPU.
static void limit_time(void) {
  enum { SETITIMER = 103, VIRTUAL = 1 };
  static long timer[] = {0, 0, 0, 500000};
  system_call(SETITIMER, VIRTUAL, timer, 0);
}
#else
static u32 first_index(void) { return 0; }
static void limit_time(void) {}
#endif

static u64 mix(u64 digest, u64 value) { return (digest ^ digest >> 31) * 0x100000001b3 + value; }

static u64 try_loop(const Test *test) {
  static _Alignas(128) u64 to[WORDS], from[WORDS];
  u64 digest = 0, state = 1;
  for (int at = 0; at < WORDS; at++) {
    to[at] = state = mix(state, 0x9e3779b97f4a7c15);
    from[at] = state = mix(state, 1);
    // Saturation and rounding go wrong at the ends of ranges.
    static const u16 edges[] = {0, 0x8000, 0x8000, 0x7fff, 0xffff, 0x00ff, 0x8080, 0x7f01};
    for (int half = 0; half < 4 && at % 4 == 0; half++)
      from[at] = from[at] << 16 | edges[state >> (40 + 3 * half) & 7];
  }
  for (int call = 0; call < test->count; call++) {
    u64 a = test->arguments[call][0], b = test->arguments[call][1];
    turns = seen = 0;
    const u64 *source = test->overlaps ? to + MARGIN + call % 5 - 2 : from + MARGIN;
    digest = mix(digest, test->loop(to + MARGIN, source, a, b, a, b));
    digest = mix(mix(digest, turns), seen);
    for (int at = 0; at < WORDS; at++)
      digest = mix(digest, to[at]);
  }
  return digest;
}

int main(void) {
  for (const Test *test = tests + first_index(); test->loop; test++) {
    limit_time();
    printf("%llx\n", try_loop(test));
  }
  return 0;
}
