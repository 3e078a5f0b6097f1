// As much of a C library as test programs need to run on Hexagon Linux: a start, printf, and the functions
// that the compiler calls by itself. Build it with -O0 -ffreestanding, so that none of them calls itself.

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

enum { SYS_WRITE = 64, SYS_EXIT = 93 };

static void system_call(long number, long first, long second, long third) {
  register long r6 __asm__("r6") = number;
  register long r0 __asm__("r0") = first, r1 __asm__("r1") = second, r2 __asm__("r2") = third;
  __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r6), "r"(r1), "r"(r2) : "memory");
}

int main(int, char **);

void _start(void) {
  char *arguments[] = {"test", NULL};
  system_call(SYS_EXIT, main(1, arguments), 0, 0);
}

void *memmove(void *to, const void *from, size_t size) {
  for (size_t step = 0; step < size; step++) {
    size_t at = (uintptr_t)to < (uintptr_t)from ? step : size - 1 - step;
    ((char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *, const void *, size_t) __attribute__((alias("memmove")));
void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *, const void *, size_t)
    __attribute__((alias("memmove")));

void *memset(void *to, int byte, size_t size) {
  while (size--)
    ((char *)to)[size] = byte;
  return to;
}

uint64_t __hexagon_udivdi3(uint64_t dividend, uint64_t divisor) {
  uint64_t quotient = 0;
  for (int bit = 63; bit >= 0; bit--)
    if (dividend >> bit >= divisor) {
      dividend -= divisor << bit;
      quotient |= 1ull << bit;
    }
  return quotient;
}

static uint64_t magnitude(int64_t number) { return number < 0 ? -(uint64_t)number : (uint64_t)number; }

int64_t __hexagon_divdi3(int64_t a, int64_t b) {
  uint64_t quotient = __hexagon_udivdi3(magnitude(a), magnitude(b));
  return (a < 0) == (b < 0) ? quotient : -quotient;
}

uint64_t __hexagon_umoddi3(uint64_t a, uint64_t b) { return a - __hexagon_udivdi3(a, b) * b; }
int64_t __hexagon_moddi3(int64_t a, int64_t b) { return a - __hexagon_divdi3(a, b) * b; }
uint32_t __hexagon_udivsi3(uint32_t a, uint32_t b) { return __hexagon_udivdi3(a, b); }
uint32_t __hexagon_umodsi3(uint32_t a, uint32_t b) { return __hexagon_umoddi3(a, b); }
int32_t __hexagon_divsi3(int32_t a, int32_t b) { return __hexagon_divdi3(a, b); }
int32_t __hexagon_modsi3(int32_t a, int32_t b) { return __hexagon_moddi3(a, b); }

static void put(char character) { system_call(SYS_WRITE, 1, (long)&character, 1); }

static void put_number(uint64_t number, unsigned base, const char *digits) {
  if (number >= base)
    put_number(number / base, base, digits);
  put(digits[number % base]);
}

// Knows %s, and %d, %u, %x and %X with an optional l or ll. It always returns 0.
int printf(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  for (; *format; format++) {
    if (*format != '%') {
      put(*format);
      continue;
    }
    int longs = 0;
    while (*++format == 'l')
      longs++;
    if (*format == 's') {
      for (const char *text = va_arg(rest, const char *); *text; text++)
        put(*text);
    } else if (*format == 'd') {
      int64_t number = longs == 2 ? va_arg(rest, int64_t) : va_arg(rest, int32_t);
      if (number < 0)
        put('-');
      put_number(magnitude(number), 10, "0123456789");
    } else {
      uint64_t number = longs == 2 ? va_arg(rest, uint64_t) : va_arg(rest, uint32_t);
      put_number(number, *format == 'u' ? 10 : 16, *format == 'X' ? "0123456789ABCDEF" : "0123456789abcdef");
    }
  }
  va_end(rest);
  return 0;
}
