; Two functions alike, in each of which the mask is redundant. Only a bit-level pass can see that.

target triple = "hexagon-unknown-linux-musl"

define i32 @victim(i32 %word) {
  %byte = call i32 @llvm.hexagon.S2.lsr.i.r(i32 %word, i32 24)
  %same = call i32 @llvm.hexagon.A2.zxth(i32 %byte)
  ret i32 %same
}

define i32 @bystander(i32 %word) {
  %byte = call i32 @llvm.hexagon.S2.lsr.i.r(i32 %word, i32 24)
  %same = call i32 @llvm.hexagon.A2.zxth(i32 %byte)
  ret i32 %same
}
