; On Hexagon too, a rewritten access keeps its `pcsections`.
; RUN: llc -O2 -stop-before=hexagon-bit-simplify %s -o - | bitopt -o %t.mir
; RUN: FileCheck %s < %t.mir
; RUN: %verify %t.mir
target triple = "hexagon"

; CHECK-LABEL: name: unaligned
; CHECK-COUNT-4: L2_loadalignh_{{.*}}, pcsections !0 ::
define i64 @unaligned(ptr %p) {
  %a = load i64, ptr %p, align 2, !pcsections !0
  ret i64 %a
}

; CHECK-LABEL: name: upper_half
; CHECK: S2_storerf_io {{.*}}, pcsections !0 ::
define void @upper_half(ptr %p, i32 %x) {
  %a = ashr i32 %x, 16
  %b = trunc i32 %a to i16
  store i16 %b, ptr %p, !pcsections !0
  ret void
}

!0 = !{!"atomics"}
