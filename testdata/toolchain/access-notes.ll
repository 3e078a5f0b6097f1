; An access that the plugin rewrites keeps its pcsections and mmra notes.
; RUN: bitopt llc -O2 -stop-before=bitopt-simplify %s -o - | FileCheck %s --check-prefix=BEFORE
; RUN: bitopt llc -O2 -verify-machineinstrs -stop-after=bitopt-simplify %s -o - | FileCheck %s
; BEFORE: S2_storerh_io {{.*}}, pcsections !{{[0-9]+}}, mmra !{{[0-9]+}}
; CHECK:  S2_storerf_io {{.*}}, pcsections !{{[0-9]+}}, mmra !{{[0-9]+}}

target triple = "hexagon"

define void @high_half(ptr %to, i32 %word) {
  %high = call i32 @llvm.hexagon.S2.lsr.i.r(i32 %word, i32 16)
  %half = trunc i32 %high to i16
  store i16 %half, ptr %to, !pcsections !0, !mmra !1
  ret void
}

!0 = !{!"section"}
!1 = !{!"prefix", !"suffix"}
