// Stands in for Csmith's own header, which needs a C library. A program prints one digest of its variables.

#include <float.h>
#include <limits.h>
#include <stdint.h>

// What Csmith's checked arithmetic expects.
#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
float fabsf(float);
double fabs(double);
#include <csmith/safe_math.h>

int printf(const char *, ...);

static uint64_t crc32_context;

__attribute__((noinline)) static void digest(uint64_t value) {
  crc32_context = (crc32_context ^ crc32_context >> 31) * 0x100000001b3 + value;
}

#ifndef __hexagon__
// The linker gives this its address.
extern char cpu_milliseconds[];
int setitimer(int, const void *, void *);
#define CPU_MILLISECONDS (long)cpu_milliseconds
#elif !defined CPU_MILLISECONDS
#define CPU_MILLISECONDS 2000
#endif

// Has the kernel end the program once it has had that much CPU. Unlike a wall clock, a busy machine cannot
// trip it.
__attribute__((noinline)) static void platform_main_begin(void) {
  // A program that has gone astray must not renew its limit.
  static volatile int calls;
  if (calls++)
    __builtin_trap();
  enum { SYS_SETITIMER = 103, ITIMER_VIRTUAL = 1 };
  long timer[] = {0, 0, CPU_MILLISECONDS / 1000, CPU_MILLISECONDS % 1000 * 1000};
#ifdef __hexagon__
  register long r6 __asm__("r6") = SYS_SETITIMER;
  register long r0 __asm__("r0") = ITIMER_VIRTUAL, r1 __asm__("r1") = (long)timer, r2 __asm__("r2") = 0;
  __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r6), "r"(r1), "r"(r2) : "memory");
#else
  long r0 = setitimer(ITIMER_VIRTUAL, timer, 0);
#endif
  if (r0 != 0)
    __builtin_trap();
}

#define crc32_gentab()
#define transparent_crc(value, name, verbose) digest(value)
// Only floats come here. The sign and payload of a NaN are the compiler's to choose.
#define transparent_crc_bytes(address, size, name, verbose)                                                  \
  digest(*(address) == *(address) ? (union {                                                                 \
                                      float value;                                                           \
                                      uint32_t bits;                                                         \
                                    }){*(address)}                                                           \
                                        .bits                                                                \
                                  : 1)
#define platform_main_end(sum, verbose) printf("%llx\n", (unsigned long long)(sum))

// Knowing every use of every variable, the compiler would fold most of a program away before the passes ran.
#define static
