// Wherever llc's output is cut, within a document, bitopt says so.
// RUN: clang-22 --target=hexagon -O2 -S -emit-llvm %s -o - | llc-22 -stop-before=hexagon-bit-simplify -o %t.mir
// RUN: cut_at() { sed "/$1/q" %t.mir | head -c -$2 | { bitopt 2>&1 || echo "exit $?"; }; }
// RUN: { cut_at define 1; cut_at frameInfo 1; cut_at A2_addi 1; cut_at A2_addi 5; cut_at PS_jmpret 1; } \
// RUN:   | FileCheck %s

// CHECK:      error: <stdin>:{{[0-9]+:[0-9]+}}: the file is cut off: it ends inside the IR module
// CHECK:      exit 1
// CHECK-COUNT-4: the file is cut off: it ends inside the function 'first'
// CHECK:      exit 1

// The very last marker may be missing, as people often leave it out.
// RUN: head -n -1 %t.mir | bitopt -o /dev/null

int first(int x) { return x + 1; }
int second(int x) { return x + 2; }
