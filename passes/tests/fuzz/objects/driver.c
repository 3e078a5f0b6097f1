// Makes the calls that calls.rs describes, and prints what each leaves. There is no C library.
//
// Generated functions take any number for an address, so all memory but the driver's own is mapped.

#include <stdint.h>

enum { READ = 63, WRITE = 64, EXIT = 93, SETITIMER = 103, MMAP = 222, MOST_LINES = 4096 };

// The linker gives these their values.
extern char driver_start[], driver_end[];
extern void *const functions[];

typedef struct {
  uint32_t function, arguments[6];
} Call;

static struct {
  uint32_t count, result;
  struct {
    uint32_t address, words[4];
  } lines[MOST_LINES];
} phase;

static long system_call(long number, long a, long b, long c, long d) {
  register long r6 __asm__("r6") = number, r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c,
                   r3 __asm__("r3") = d, r4 __asm__("r4") = -1, r5 __asm__("r5") = 0;
  __asm__ volatile("trap0(#1)" : "+r"(r0) : "r"(r6), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5) : "memory");
  return r0;
}

static void leave(int status) { system_call(EXIT, status, 0, 0, 0); }

static int receive(void *to, long size) { return system_call(READ, 0, (long)to, size, 0) == size; }

static void map(uint32_t start, uint32_t end) {
  enum { READ_WRITE = 3, PRIVATE_FIXED_ANONYMOUS_UNRESERVED = 0x4032 };
  if (system_call(MMAP, start, end - start, READ_WRITE, PRIVATE_FIXED_ANONYMOUS_UNRESERVED) != (long)start)
    leave(2);
}

static void begin_phase(void) {
  if (!receive(&phase, 8) || phase.count > MOST_LINES || !receive(phase.lines, phase.count * 20))
    leave(1);
  for (uint32_t line = 0; line < phase.count; line++)
    for (int word = 0; word < 4; word++)
      ((volatile uint32_t *)phase.lines[line].address)[word] = phase.lines[line].words[word];
}

static void end_phase(uint64_t value) {
  static uint32_t report[2 + 4 * MOST_LINES];
  report[0] = value, report[1] = value >> 32;
  for (uint32_t line = 0; line < phase.count; line++)
    for (int word = 0; word < 4; word++)
      report[2 + 4 * line + word] = ((volatile uint32_t *)phase.lines[line].address)[word];
  system_call(WRITE, 1, (long)report, 8 + 16 * phase.count, 0);
}

uint32_t callee(uint32_t argument) {
  end_phase(argument);
  begin_phase();
  return phase.result;
}

// Calls `function` with its stack pointer at `entry_stack`, so that its stack objects lie at known addresses.
uint64_t enter(const uint32_t *arguments, void *function);
__asm__("enter: allocframe(#8)\n memw(r29+#0) = r16\n r16 = r29\n r29 = ##entry_stack\n r6 = r1\n"
        "r5 = memw(r0+#20)\n r4 = memw(r0+#16)\n r3 = memw(r0+#12)\n r2 = memw(r0+#8)\n r1 = memw(r0+#4)\n"
        "r0 = memw(r0+#0)\n callr r6\n r29 = r16\n r16 = memw(r29+#0)\n dealloc_return\n");

// The stack that QEMU gives is about to be mapped over.
_Alignas(8) char own_stack[4096];
__asm__(".globl _start\n_start: r29 = ##own_stack + 4096\n jump serve\n");

void serve(void) {
  map(0, (uint32_t)driver_start);
  map((uint32_t)driver_end, 0);
  for (Call call; receive(&call, sizeof call);) {
    // A function that runs away ends the program after 0.2 s of CPU.
    static const long timer[] = {0, 0, 0, 200000};
    system_call(SETITIMER, 1, (long)timer, 0, 0);
    begin_phase();
    end_phase(enter(call.arguments, functions[call.function]));
  }
  leave(0);
}
