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

#define crc32_gentab()
#define transparent_crc(value, name, verbose) digest(value)
#define platform_main_begin()
#define platform_main_end(sum, verbose) printf("%llx\n", (unsigned long long)(sum))

// Knowing every use of every variable, the compiler would fold most of a program away before the passes ran.
#define static
