//! The types of the vector registers, as LLVM spells them in the names of opcodes.

/// The integer vectors that have a multiply. All but the first two have one by a lane.
pub(super) const INTEGER_VECTORS: [&str; 6] = ["v8i8", "v16i8", "v4i16", "v8i16", "v2i32", "v4i32"];

/// The floating-point scalars, each with its spelling in an operation by a lane.
pub(super) const FLOATS: [(&str, &str); 3] = [("H", "v1i16"), ("S", "v1i32"), ("D", "v1i64")];

/// The floating-point vectors, likewise.
pub(super) const FLOAT_VECTORS: [(&str, &str); 5] =
    [("v4f16", "v4i16"), ("v8f16", "v8i16"), ("v2f32", "v2i32"), ("v4f32", "v4i32"), ("v2f64", "v2i64")];
