// Variables, lines and demangled names stand for registers, instructions and symbols.
// RUN: try() { bitopt "$@" 2>&1 || echo "exit $?"; }

// A variable's name stands beside its register, and a function's name beside its symbol.
// RUN: bitopt dump %s video::top | FileCheck --check-prefix=TOP %s
//      TOP: function _ZN5video3topEj  ; video::top(unsigned int)
//      TOP: ; word = %0: ?
//      TOP: ; high = %1: [31:12]=0 [11:0]=%0[31:20]
//      TOP: function _ZN5video3topEy  ; video::top(unsigned long long)
//  TOP-NOT: function
// RUN: names() { bitopt dump %s --function "$1" | sed -n 's/^function \([^ ]*\).*/\1/p' | xargs; }
// RUN: test "$(names 'video::top(unsigned long long)')" = _ZN5video3topEy
// RUN: test "$(names twice)" = "_Z5twiceIiET_S0_ _Z5twiceIsET_S0_"
// RUN: test "$(names 'twice<short>')" = _Z5twiceIsET_S0_
// RUN: bitopt dump %s high --format json > high.json
// RUN: /usr/bin/python3 -B %S/../../tools/page/validate.py < high.json
// RUN: grep -F '"variables":["high"]' high.json | grep -F '"demangled":"video::top(unsigned int)"'

// RUN: bitopt explain %s high | FileCheck --check-prefix=HIGH %s
// RUN: bitopt explain %s:62 | FileCheck --check-prefix=HIGH %s
// RUN: bitopt explain %s variables.cpp:62 | FileCheck --check-prefix=HIGH %s
//      HIGH: %1 in video::top(unsigned int), bb.0
// HIGH-NEXT: unsigned high = word >> 20;
//      HIGH: holds high
// HIGH-NEXT: known [31:12]=0 [11:0]=%0[31:20]
// RUN: bitopt explain %s 'high[3]' | grep -F '[3]=%0[23]'
// RUN: bitopt dump %s:62 | FileCheck --check-prefix=ONE --implicit-check-not=COPY %s
// ONE: S2_lsr_i_r %0, 20

// The optimiser leaves no register with `green`, so the file is compiled again. Other inputs cannot be.
// RUN: try explain %s green | FileCheck --check-prefix=GREEN %s
// GREEN: note: no register holds 'green' in the optimised code, so this is the code that -fextend-variable-liveness gives
// GREEN: known [31:6]=0 [5:0]=%0[10:5]
// RUN: bitopt dump %s -o lowered.mir
// RUN: { try explain lowered.mir green; try explain lowered.mir limit; try explain lowered.mir hihg; \
// RUN:   try explain lowered.mir variables.cpp:1; try explain lowered.mir other.c:1; try explain lowered.mir top; \
// RUN:   try dump lowered.mir video::tip; try explain lowered.mir; } | FileCheck --check-prefix=ODD %s
//      ODD: no register holds 'green': it is in memory, or was optimised away
// ODD-NEXT: exit 1
// ODD-NEXT: In unpack(unsigned int, unsigned char*), limit is the constant 63.
// ODD-NEXT: there is no variable or register 'hihg'; did you mean 'high'
// ODD-NEXT: exit 1
// ODD-NEXT: no instruction comes from variables.cpp:1; the nearest line that has one is 62
// ODD-NEXT: exit 1
// ODD-NEXT: the debug information places no instruction in other.c
// ODD-NEXT: exit 1
// ODD-NEXT: it is a function, which --function chooses
// ODD-NEXT: exit 1
// ODD-NEXT: has no function 'video::tip'; did you mean
// ODD-NEXT: exit 1
// ODD-NEXT: name what to explain
// ODD-NEXT: exit 2

// The mask has no location, and does not stand under the line of the shift.
// RUN: bitopt dump %S/Inputs/page.cpp mask | FileCheck --check-prefix=MASK %s
//      MASK: S2_asl_i_r
// MASK-NEXT: ; no source line
// MASK-NEXT: A2_tfrsi -2

namespace video {
unsigned top(unsigned word) {
  unsigned high = word >> 20;
  return high;
}

unsigned top(unsigned long long pair) { return pair >> 40; }
} // namespace video

void unpack(unsigned pixels, unsigned char *to) {
  unsigned limit = 63;
  unsigned green = pixels >> 5 & limit;
  *to = green;
}

template <typename T> T twice(T value) { return value + value; }
template int twice(int);
template short twice(short);
