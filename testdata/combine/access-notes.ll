; An access keeps `pcsections` and `mmra` when it is extended, narrowed, split or indexed. Accesses that have them are
; not merged. llc writes `mmra` but cannot read it, so it sees the result without.
; RUN: llc -O2 -global-isel -stop-before=aarch64-prelegalizer-combiner %s -o - | bitopt -o %t.mir
; RUN: FileCheck %s < %t.mir
; RUN: sed -E 's/, mmra ![0-9]+//' %t.mir > %t.read.mir
; RUN: llc -O2 -global-isel -x mir -start-after=aarch64-prelegalizer-combiner -stop-after=legalizer %t.read.mir -o - \
; RUN:   | bitopt | FileCheck %s --check-prefix=LEGAL
target triple = "aarch64-linux-gnu"

; CHECK-LABEL: name: extended
; CHECK: G_ZEXTLOAD {{.*}}, pcsections !0, mmra !1 :: (load monotonic (s8)
define i32 @extended(ptr %p) {
  %a = load atomic i8, ptr %p monotonic, align 1, !pcsections !0, !mmra !1
  %b = zext i8 %a to i32
  ret i32 %b
}

; CHECK-LABEL: name: narrowed
; CHECK: G_ZEXTLOAD {{.*}}, pcsections !0 :: (load (s8)
define i32 @narrowed(ptr %p) {
  %a = load i32, ptr %p, !pcsections !0
  %b = and i32 %a, 255
  ret i32 %b
}

; CHECK-LABEL: name: split
; CHECK-COUNT-2: G_LOAD {{.*}}, pcsections !0, mmra !1 ::
; CHECK-COUNT-2: G_STORE {{.*}}, pcsections !0, mmra !1 ::
define void @split(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 24, i1 false), !pcsections !0, !mmra !1
  ret void
}

; CHECK-LABEL: name: not_merged
; CHECK: LOAD {{[^,]*}} :: (load (s8)
; CHECK: LOAD {{.*}}, pcsections !0 :: (load (s8)
define i16 @not_merged(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load i8, ptr %q, !pcsections !0
  %low = zext i8 %a to i16
  %wide = zext i8 %b to i16
  %high = shl i16 %wide, 8
  %r = or i16 %low, %high
  ret i16 %r
}

; LEGAL-LABEL: name: indexed
; LEGAL: G_INDEXED_STORE {{.*}}, pcsections !0 ::
define ptr @indexed(ptr %p, i32 %x) {
  store i32 %x, ptr %p, !pcsections !0
  %q = getelementptr i8, ptr %p, i64 4
  ret ptr %q
}

!0 = !{!"atomics"}
!1 = !{!"scope", !"local"}
