// C, IR and bitcode are compiled first. Source lines are shown, and debug instructions are not.
// RUN: bitopt dump %s -- -DSHIFT=20 | FileCheck --implicit-check-not=DBG_ %s
// RUN: bitopt explain %s %1 -- -DSHIFT=20 | FileCheck %s
// RUN: cc() { clang-22 --target=hexagon -O2 -DSHIFT=20 -emit-llvm %s "$@"; }
// RUN: cc -g -S -o %t.ll; bitopt dump %t.ll | FileCheck --implicit-check-not=DBG_ %s
// RUN: cc -c -o %t.bc; bitopt dump %t.bc | FileCheck --check-prefix=BARE --implicit-check-not=sources.c %s
// RUN: bitopt dump %s --format json -- -DSHIFT=20 > %t.json; not grep DBG_ %t.json
// RUN: /usr/bin/python3 -B %S/../../tools/page/validate.py < %t.json
// RUN: grep -F '"text":"  return word >> SHIFT;"' %t.json
// RUN: not bitopt dump %s 2>&1 | grep "undeclared identifier 'SHIFT'"

unsigned top(unsigned word) {
  // CHECK: sources.c:[[@LINE+4]] return word >> SHIFT;
  // CHECK-NEXT: %1:intregs = S2_lsr_i_r %0, 20
  // CHECK: [31:12]=0 [11:0]=%0[31:20]
  // BARE: %1: [31:12]=0 [11:0]=%0[31:20]
  return word >> SHIFT;
}
