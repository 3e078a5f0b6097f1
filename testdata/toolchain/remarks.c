// Remarks reach clang's own options, with their source lines, and asking for them does not change the code.
// RUN: cc() { bitopt cc --target=hexagon-unknown-linux-musl -O2 -c %s "$@"; }
// RUN: cc -Rpass=bitopt -fno-caret-diagnostics -o %t.remarks.o 2>&1 | FileCheck %s
// RUN: cc -fsave-optimization-record -foptimization-record-passes=bitopt -o %t.o
// RUN: FileCheck %s --check-prefix=YAML < %t.opt.yaml
// RUN: cc -o %t.plain.o 2>&1 | not grep .
// RUN: cmp %t.plain.o %t.remarks.o

unsigned top_byte(unsigned word) {
  unsigned byte = __builtin_HEXAGON_S2_lsr_i_r(word, 24);
  // CHECK: remarks.c:[[@LINE+4]]:10: remark: {{.*}}A2_zxth{{.*}} [-Rpass=bitopt]
  // YAML: --- !Passed
  // YAML-NEXT: Pass: bitopt
  // YAML: Line: [[@LINE+1]], Column: 10
  return __builtin_HEXAGON_A2_zxth(byte);
}
