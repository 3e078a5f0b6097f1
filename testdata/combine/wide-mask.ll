; A register of 128 bits has facts, as one of 64 has.
; RUN: llc -O2 -global-isel -stop-before=aarch64-prelegalizer-combiner %s -o - | bitopt --verify 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=G_AND --implicit-check-not=undecided
; CHECK-COUNT-2: G_LSHR
target triple = "aarch64-linux-gnu"
define <2 x i32> @two(<2 x i32> %x) {
  %s = lshr <2 x i32> %x, splat (i32 24)
  %m = and <2 x i32> %s, splat (i32 255)
  ret <2 x i32> %m
}
define <4 x i32> @four(<4 x i32> %x) {
  %s = lshr <4 x i32> %x, splat (i32 24)
  %m = and <4 x i32> %s, splat (i32 255)
  ret <4 x i32> %m
}
