// Reads records from standard input, lets the function that each one names work
// on it, and writes it back. record.rs has the same layout. There is no libc.

// functions.h has a line FUNCTION(name) for each generated function.
#define FUNCTION(name) void name(void *);
#include "functions.h"
#undef FUNCTION

static void (*const functions[])(void *) = {
#define FUNCTION(name) name,
#include "functions.h"
};

enum { READ = 63, WRITE = 64, EXIT = 93, WINDOW_WORDS = 40 };

static struct {
  unsigned function;
  unsigned size;
  unsigned window_address;
  unsigned overflow;
  unsigned taken;
  unsigned unused[3];
  unsigned window[WINDOW_WORDS];
  _Alignas(128) char operands[2048];
} record;

// The memory that the instructions access. The linker is told where it goes.
extern char arena[];
__asm__(".pushsection .arena, \"aw\", @nobits\n"
        ".globl arena\n"
        "arena: .space " ARENA_SIZE "\n"
        ".popsection");

#ifdef __hexagon__
static long system_call(long number, long a, void *b, long c) {
  register long r6 __asm__("r6") = number, r0 __asm__("r0") = a,
                   r1 __asm__("r1") = (long)b, r2 __asm__("r2") = c;
  __asm__ volatile("trap0(#1)"
                   : "+r"(r0)
                   : "r"(r6), "r"(r1), "r"(r2)
                   : "memory");
  return r0;
}

static void prepare(void) {
  __asm__ volatile("gp = %0; usr = %1" : : "r"(arena), "r"(0) : "memory");
}

static unsigned overflow(void) {
  unsigned status;
  __asm__ volatile("%0 = usr" : "=r"(status) : : "memory");
  return status & 1;
}
#else
static long system_call(long number, long a, void *b, long c) {
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a,
                   x1 __asm__("x1") = (long)b, x2 __asm__("x2") = c;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
}

static void prepare(void) {}

static unsigned overflow(void) { return 0; }
#endif

void _start(void) {
  while (system_call(READ, 0, &record, 256) > 0) {
    system_call(READ, 0, record.operands, record.size - 256);
    volatile unsigned *window = (void *)(unsigned long)record.window_address;
    for (int word = 0; word < WINDOW_WORDS; ++word)
      window[word] = record.window[word];
    prepare();
    functions[record.function](&record);
    record.overflow = overflow();
    for (int word = 0; word < WINDOW_WORDS; ++word)
      record.window[word] = window[word];
    system_call(WRITE, 1, &record, record.size);
  }
  system_call(EXIT, 0, 0, 0);
}
