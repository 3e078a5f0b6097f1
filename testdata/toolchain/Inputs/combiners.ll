define i32 @field(i32 %x) {
  %shifted = lshr i32 %x, 3
  %field = and i32 %shifted, 31
  ret i32 %field
}

define void @inline_copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.inline(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}

define void @unoptimised(ptr %to, ptr %from) noinline optnone {
  call void @llvm.memcpy.inline(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}

define half @inverse_root(half %x) {
  %root = call contract half @llvm.sqrt(half %x)
  %inverse = fdiv contract half 1.0, %root
  ret half %inverse
}
