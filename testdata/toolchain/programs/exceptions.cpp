// Landing pads open with labels and are entered without a branch. There is no unwinder to run this with.
// RUN: bitopt c++ --target=hexagon-unknown-linux-musl -O2 -g -mllvm -verify-machineinstrs -S %s -o - 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning

unsigned may_throw(unsigned);

struct Guard {
  unsigned short saved;
  ~Guard() { may_throw(saved); }
};

// CHECK-LABEL: _Z7attemptyh:
// CHECK: call __cxa_begin_catch
// CHECK: GCC_except_table
unsigned attempt(unsigned long long wide, unsigned char tries) {
  unsigned state = wide >> 32 & 0xff;
  for (; tries; tries--) {
    try {
      Guard guard{static_cast<unsigned short>(wide >> 16)};
      state = may_throw(state) & 0xffff;
      state = may_throw(state >> 8) >> 24;
    } catch (short code) {
      state = (state & 0xffff) | code << 16;
    }
  }
  return state;
}
