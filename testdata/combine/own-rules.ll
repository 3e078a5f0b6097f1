; A target's rules see only that target's code. On AMDGPU this negation moves into the minimum, whose inputs take
; it for free; on AArch64 that would be one more instruction.
; RUN: combined() { llc -O2 -global-isel -mtriple=$1 -mcpu=$2 -stop-before=$3-prelegalizer-combiner %s -o - | bitopt; }
; RUN: combined aarch64 generic aarch64 | FileCheck %s --check-prefix=AARCH64
; RUN: combined amdgcn gfx900 amdgpu | FileCheck %s --check-prefix=AMDGPU

; AARCH64: G_FMINNUM
; AARCH64-NEXT: G_FNEG
; AMDGPU: G_FMAXNUM
define float @negated_minimum(float %a, float %b) {
  %m = call float @llvm.minnum.f32(float %a, float %b)
  %n = fneg float %m
  ret float %n
}
