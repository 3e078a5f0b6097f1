; llc's -mv5, -mv55 and the rest choose the processor as -mcpu does. rol needs V60, and -= mpyi V66.
; RUN: for version in 5 55 60 66 67t; do \
; RUN:   bitopt llc -O2 -mv$version %s -o $version.s; \
; RUN:   bitopt llc -O2 -mcpu=hexagonv$version %s -o - | diff - $version.s; \
; RUN: done
; RUN: not grep -E 'rol|-= mpyi' 5.s 55.s
; RUN: grep rol 60.s && not grep -e '-= mpyi' 60.s
; RUN: bitopt llc -O2 %s -o - | grep rol

; MIR does not record these flags, so the filter takes them too, and dump notices them among llc's.
; RUN: llc-22 -O2 -mv55 -stop-before=hexagon-bit-simplify %s -o in.mir
; RUN: bitopt in.mir | grep S6_rol
; RUN: bitopt -mv55 in.mir | not grep S6_rol
; RUN: bitopt dump --after all %s -- -mv60 | grep S6_rol
; RUN: bitopt dump --after all %s -- -mv55 | not grep S6_rol

target triple = "hexagon"
define i32 @f(i32 %x, i32 %y, i32 %z) {
  %a = call i32 @llvm.hexagon.S2.asl.i.r(i32 %x, i32 7)
  %b = call i32 @llvm.hexagon.S2.lsr.i.r(i32 %x, i32 25)
  %c = or i32 %a, %b
  %m = mul i32 %y, %z
  %d = sub i32 %c, %m
  ret i32 %d
}
