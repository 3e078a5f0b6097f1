//! What the rules in Rust look for, and other code that is worth running, in the notation of `syntax.rs`: one pattern
//! on each line, grouped by its types.

use super::algebra;
use super::syntax::{Node, parse};
use crate::numbers::one_of;
use crate::stage::Stage;
use bitopt_rules::Rewrite;
use bittracker::target::Type;
use fastrand::Rng;

/// For integers and vectors of them alike.
const LANEWISE: &str = "
    (add|sub|mul|and|or|xor|smin|smax|umin|umax x y)
    (add|sub|mul|and|or|xor x C)
    (add|sub|mul|and|or|xor x 0)
    (add|sub|mul|and|or|xor x -1)
    (add|sub|and|or|xor|smin|umax x x)
    (add|sub|mul|and|or|xor|udiv|sdiv|urem|srem C D)
    (shl|lshr|ashr x K)
    (shl|lshr|ashr x (and:T y w-1))
    (abs|ctpop|ctlz|cttz|bitreverse|freeze|copy x)
    (freeze (add|sub|shl|or x K))
    (uaddsat|saddsat|usubsat|ssubsat x y)
    (zext|sext|anyext (trunc:N x))
    (zext|sext|anyext (trunc:N (lshr|ashr x J)))
    (trunc:N (trunc (add|mul|xor:W x y)))
    (trunc:N (add|sub|mul|and|or|xor x C))
    (ashr|lshr (shl x K) K)
    (shl (ashr|lshr x K) K)
    (or|add|xor (shl x K) (lshr y w-K))
    (or|add|xor (shl x K) (lshr x w-K))
    (or (shl|lshr x (and:T=n y w-1)) (lshr|shl z (sub:T w n)))
    (and|or (and|or x M) C)
    (and (zext x:N) M)
    (or|add|xor (and x M) (and x -M-1))
    (or|add|xor (and x M) (and y -M-1))
    (and|or|xor (shl|lshr|ashr x K) (shl|lshr|ashr y K))
    (xor (and|or x y) y)
    (xor (xor x -1) -1)
    (xor:B (icmp x y) -1)
    (xor:B (and|or (icmp x y) (or|and (icmp x C) (icmp z y))) -1)
    (icmp.eq|ne (sub|xor x y) 0)
    (icmp (and|or|lshr x K) C)
    (icmp (zext|sext x:N) C)
    (icmp (zext|sext x:N) (zext|sext y:N))
    (add|sub (sub 0 x) y)
    (sub (add x C) C)
    (add|sub (sub|add x C) D)
    (add|sub C (sub|add D x))
    (add|mul|and|or|xor (add|mul|and|or|xor x C) y)
    (zext|sext|anyext C:N)
    (trunc:N C)
    (udiv|sdiv|urem|srem x C)
    (udiv|sdiv|urem|srem x S+3)
    (udiv|sdiv|urem|srem x 2^K)
    (udiv|sdiv (mul x S+3) S+3)
    (udiv|urem (lshr x K) S+7)
    (urem|udiv x (shl 1 (and:T y w-1)))
    (umulh|smulh x 2^K)
    (select c x y)
    (select (icmp x C) x C)
    (select c x x)
";

const SCALAR: &str = "
    (and (add|sub|mul|and|or|xor x y) 2^J-1)
    (and (lshr|ashr x K) 2^J-1)
    (lshr|ashr (shl x K) J)
    (lshr|ashr (and x 2^J-2^K) K)
    (lshr|ashr (and x M) K)
    (sext_inreg (lshr|ashr|shl x K) #J-K)
    (sext_inreg (sext_inreg|assert_sext|assert_zext x #K) #J)
    (sext_inreg (assert_sext|sext_inreg x #J) #K)
    (sext_inreg (sext|zext x:N) #J)
    (sext_inreg C #J)
    (and (assert_zext x #K) 2^J-1)
    (and (sext_inreg x #J) 2^K-1)
    (or (shl (lshr x K) K) (and x 2^K-1))
    (and (lshr (or (and x 2^K-1) (shl y K)) K) 2^J-1)
    (icmp.eq|ne (and (or x (shl y K)) 2^K-1) (and x 2^K-1))
    (fshl|fshr x y K)
    (rotl|rotr x K)
    (rotl|rotr (rotl|rotr x K) y)
    (ctlz_zero_undef|cttz_zero_undef|ctlz|cttz|ctpop (or x C))
    (ctlz|cttz|ctpop|abs|bitreverse C)
    (shl|lshr|ashr C K)
    (bswap:32 (bswap|freeze x))
    (add (constant_fold_barrier C) D)
    (zext|sext (icmp.ne|eq (and x 1) 0))
    (zext (icmp.eq|ne (lshr x w-1) 1))
    (zext (icmp.ne|eq (zext c:B) 0))
    (uaddo|saddo|usubo|ssubo|umulo|smulo x y)
    (uaddo|saddo|usubo|ssubo|umulo|smulo x 0)
    (uaddo|saddo|umulo|smulo C D)
    (umulo|smulo x 2)
    (uaddo|saddo (lshr x 1) (lshr y K))
    (uadde|usube x y c:B)
    (sdiv x y) (srem x y)
    (urem x y) (udiv x y)
    (umulh|smulh x y)
    (add|sub|mul|and|or|xor|shl|lshr|udiv (select c C D) K)
    (sub|shl|udiv|srem C (select c K J))
    (select c 0 2^K)
    (select 1 x y)
    (select (xor c -1) x y)
    (select:B c c (icmp (add|shl x K) y))
    (select:B c 1 (icmp (add|shl x K) y))
    (select:B c (icmp (add|shl x K) y) c)
    (select:B c (icmp (add|shl x K) y) 0)
    (select:B c (icmp (add|shl x K) y) 1)
    (select:B c 0 (icmp (add|shl x K) y))
    (and|or:B (icmp x C) (icmp x D))
    (and|or:B (icmp (add x S) K) (icmp x J))
    (and|or:B (icmp x y) (icmp y x))
    (uadde|usube x y 0:B)
    (shl|lshr|udiv|srem (implicit_def) x)
    (merge_values (unmerge_values.0:H x) (unmerge_values.1:H x))
    (merge_values (unmerge_values.1:H x) (unmerge_values.0:H x))
    (unmerge_values.0|1:H (merge_values a:H b))
    (unmerge_values.0|1:H C)
    (unmerge_values.0|1:H (implicit_def))
    (unmerge_values.0|1:H x)
    (unmerge_values.0|1:H (zext|sext|anyext x:N))
    (trunc:H (lshr|ashr (merge_values a:H b) J))
    (add|sub|and|or|xor|mul x (implicit_def))
    (select (implicit_def) x y)
    (zext|sext|anyext (implicit_def:N))
";

/// Lanes and scalars here are whole bytes, so that they can be in memory.
const MEMORY: &str = "
    (zext|sext|anyext (load:N p))
    (zext|sext (load:N=a p)) (sext|zext|anyext:64 a) (add:N a 1)
    (zext|sext:W (zextload|sextload.N p))
    (and (load p) 2^J-1)
    (and (load p) 255)
    (and (zextload|sextload|load.N p) 2^J-1)
    (and (zextload|sextload|load.N p) 65535)
    (sext_inreg (load p) #J)
    (sext_inreg (load|zextload|sextload.N p) #8)
    (sext_inreg (trunc (sextload.N:W p)) #16)
    (trunc:N (lshr (load p) J))
    (or:16 (zext (load:8 p)) (shl (zext (load:8 (ptr_add p 1))) 8))
    (or:16 (shl (zextload.8 (ptr_add p S)) 8) (zextload.8 (ptr_add p S+1)))
    (or:32 (zextload.16 (ptr_add p S)) (shl (zextload.16 (ptr_add p S+2)) 16))
    (or:64 (shl (zextload.32 p) 32) (zextload.32 (ptr_add p 4)))
    (or:32 (or (zextload.8 p) (shl (zextload.8 (ptr_add p 1)) 8)) \
        (or (shl (zextload.8 (ptr_add p 2)) 16) (shl (zextload.8 (ptr_add p 3)) 24)))
    (or:32 (or (or (shl (zext (load:8 p)) 24) (shl (zext (load:8 (ptr_add p 1))) 16)) \
        (shl (zext (load:8 (ptr_add p 2))) 8)) (zext (load:8 (ptr_add p 3))))
    (load p) (ptr_add p S)
    (store x p) (ptr_add p S)
    (zextload|sextload.N (ptr_add=q p S)) (ptrtoint:64 q)
    (store x (ptr_add=q p S)) (ptrtoint:64 q)
    (store x p) (load p)
    (store (trunc:N x) p) (load (ptr_add p 1))
    (load (ptr_add (ptr_add p S) 8))
    (ptr_add (ptr_add p C) D)
    (load (ptr_add p (add (and x 63) S)))
    (load (ptr_add (ptr_add p S) (and x 63)))
    (load (ptr_add p 0))
    (store x (ptr_add p 516)) (store y (ptr_add p 520)) (store z (ptr_add p 524)) (store x (ptr_add p 528))
    (load (ptr_add (global_value) S))
    (load (inttoptr (ptrtoint p)))
    (ptrtoint (inttoptr x))
    (add:64 (ptrtoint p) x)
    (ptr_add (inttoptr C) D)
    (ptr_add 0 x)
    (and:64 (ptrtoint (ptrmask p -16)) 2^J-1)
    (load (memcpy|memmove|memset))
    (select:P (icmp p:P q) p q)
";

const VECTOR: &str = "
    (build_vector _)
    (build_vector a)
    (build_vector (extract_vector_elt x I))
    (build_vector (unmerge_values.I x))
    (build_vector (extract_vector_elt x I) (implicit_def))
    (extract_vector_elt:L (build_vector _) 1)
    (build_vector=v _) (build_vector (add (extract_vector_elt v I) 1))
    (extract_vector_elt:L (load p) 1)
    (extract_vector_elt:L (load p) (and y 1))
    (extract_vector_elt:L (load p) (and y 15))
    (extract_vector_elt:L (insert_vector_elt x a 1) K)
    (insert_vector_elt (insert_vector_elt (implicit_def) a 0) b 1)
    (insert_vector_elt (insert_vector_elt (build_vector _) a 1) b 1)
    (insert_vector_elt (insert_vector_elt x a 1) b (and y 1))
    (insert_vector_elt x (extract_vector_elt:L x 1) 1)
    (extract_vector_elt:L (shuffle_vector x y) 1)
    (extract_vector_elt:L (add x (shuffle_vector x y)) 0)
    (shuffle_vector:H x:T y)
    (shuffle_vector x y)
    (shuffle_vector x (implicit_def))
    (shuffle_vector (build_vector _) (build_vector _))
    (shuffle_vector a:H b)
    (concat_vectors (build_vector:H _) (build_vector _))
    (concat_vectors (build_vector:H _) (implicit_def))
    (concat_vectors (unmerge_values.0:H x) (unmerge_values.1:H x))
    (unmerge_values.0|1:L (build_vector _))
    (unmerge_values.0|1:L (bitcast (bitcast:S (build_vector _))))
    (unmerge_values.0|1:H (concat_vectors a:H b))
    (bitcast (bitcast:S x))
    (trunc:L (bitcast:S (build_vector _)))
    (trunc:L (lshr:S (bitcast (build_vector _)) w))
    (build_vector (trunc (bitcast:S=a x)) (trunc (lshr:S a w)))
    (build_vector (trunc (bitcast:S x)) (implicit_def))
";

const FLOAT: &str = "
    (fadd|fsub|fmul x (fneg y))
    (fmul|fdiv (fneg x) (fneg y))
    (fma (fneg x) (fneg y) z)
    (fneg|fabs (fabs|fneg x))
    (fabs (lshr x 1))
    (fadd|fsub|fmul|fdiv (fconstant) (fconstant))
    (fneg|fabs (fconstant))
    (fma (fconstant) (fconstant) (fconstant))
    (fadd|fsub|fmul|fdiv (select c (fconstant) (fconstant)) (fconstant))
    (and|or:B (fcmp x y) (fcmp y x))
    (fminnum|fmaxnum|fminimum|fmaximum x (fconstant.nan))
    (select (fcmp x (fconstant=k)) x k)
    (select (fcmp x (fconstant=k)) k x)
    (select (fcmp x y) x y)
    (xor:B (and|or (fcmp x y) (fcmp z (fconstant))) -1)
    (fsub z (fneg (fmul x y)))
    (fadd (fma x y (fmul u v)) z)
    (fadd|fsub:W (fpext (fmul x y)) z)
    (fsub:W z (fpext (fmul x y)))
    (fsub:W (fpext (fneg (fmul x y))) z)
    (fadd:W (fma a b (fpext (fmul x y))) z)
    (fadd:W (fpext (fma x y (fmul u v))) z)
    (fneg (fadd|fsub|fmul|fminnum|fmaxnum x y))
    (fneg (fminnum|fmaxnum|fmul x (fconstant)))
    (fneg (fcanonicalize|intrinsic_trunc|frint|fnearbyint x))
    (fneg:W (fpext x))
    (fneg (fptrunc x:W))
    (fmul x (select c (fconstant.power) (fconstant.power)))
";

const SUMS: &str = "
    (add|sub (mul x y) z)
    (add|sub z (mul x y))
    (add|sub (mul x y) S)
    (add|sub z (copy (mul x y)))
    (sub x (add (mul y z) z))
    (sub (mul x x) (add y z))
    (add|and|or|xor|mul (add|and|or|xor|mul (add|and|or|xor|mul (mul x x) y) z) _)
";

const SCALAR_SUMS: &str = "
    (add|sub:W (mul (zext|sext x) (zext|sext y)) z)
    (add|sub z (mul (lshr x J) (and y 2^K-1)))
    (or (mul (shl x K) y) (and z 2^K-1))
    (add:W (zext (mul x y)) z)
    (or (mul (shl x 8) y) (lshr z w-8))
    (shl (and x 2^K-1) J)
    (add|sub|and|or|xor (add|sub|and|or|xor y (shl|lshr|ashr|rotr=s x K)) s)
    (select (icmp.ult x y) (sub x y) z)
    (sext (icmp x y))
    (or (shl x K) (lshr y w-K))
";

const LANE_SUMS: &str = "
    (add|sub z (mul x (shuffle_vector.splat y y)))
    (sub (mul x (shuffle_vector.splat y y)) z)
";

const FLOAT_SUMS: &str = "
    (fadd|fsub (fmul x y) z)
    (fadd|fsub z (fmul x y))
    (fsub (fneg (fmul x y)) z)
    (fadd|fmul (fadd|fmul (fadd|fmul (fdiv x y) y) z) _)
    (fneg (fma x y z))
    (fneg (fadd (fmul x y) z))
";

const FLOAT_LANE_SUMS: &str = "
    (fmul x (shuffle_vector.splat y y))
    (fadd|fsub z (fmul x (shuffle_vector.splat y y)))
    (fadd|fsub:L c (fmul a (extract_vector_elt y 1)))
";

const AARCH64_VECTOR: &str = "
    (or (and x (build_vector M+I)) (and y (build_vector -M-1-I)))
    (or (and x z) (and y (xor z -1)))
    (mul (zext|sext x:N) (zext|sext y:N))
    (mul (and x 4294967295) (lshr y 32))
    (mul (ashr|lshr x 32) S)
    (build_vector (zext|sext|anyext (extract_vector_elt:16 v:V I)))
    (build_vector (zext|sext|anyext (unmerge_values.I:16 v:V)))
    (store 0 p)
";

const AMDGPU_WORD: &str = "
    (load (ptr_add p (shl (zext:64 (and:32 x 15)) 2)))
    (ptr_add p (shl (zext:64 x:32) 5))
    (shl:64 (zext|sext|anyext (lshr x J)) K)
    (fmul x (shl (add|or (and y 31) 96) 23))
    (fmul x (shl (add (and y 31) 127) 23))
    (fadd (fma x y (fmul u v)) z)
    (fadd|fsub (fpext (fmul:16 a b)) z)
    (fadd (fma x y (fpext (fmul:16 a b))) z)
    (fneg (intrinsic.rcp x))
    (intrinsic.rcp (intrinsic.sqrt x))
    (uitofp|sitofp (and (lshr x 8) 255))
    (mul:64 (zext|sext x:32) (zext|sext y:32))
    (fneg (intrinsic.fmed3 x y z))
    (fneg (intrinsic.fmul.legacy x y))
    (fptrunc:16 (intrinsic.fmed3 (fpext a:16) (fpext b:16) (fpext c:16)))
    (fptrunc:16 (intrinsic.fmed3 (fpext a:16) (fpext b:16) (fconstant)))
";

const fn vector(lanes: u32, bits: u32) -> Type {
    Type::scalar(bits).with_lanes(lanes)
}

const SCALARS: [Type; 6] =
    [vector(1, 8), vector(1, 16), vector(1, 32), vector(1, 32), vector(1, 64), vector(1, 64)];
const VECTORS: [Type; 5] = [vector(2, 32), vector(4, 16), vector(8, 8), vector(2, 16), vector(4, 8)];
const WIDE: [Type; 5] = [vector(4, 32), vector(2, 64), vector(8, 16), vector(16, 8), vector(1, 128)];

/// Patterns, and lists of the types that they take.
type Family = (&'static str, &'static [&'static [Type]]);

const fn first(types: &'static [Type], count: usize) -> &'static [Type] {
    types.split_at(count).0
}

/// The scalars that may be floats, and that have whole bytes below them.
const LARGER: &[Type] = SCALARS.split_at(1).1;

const GENERAL: [Family; 5] = [
    (LANEWISE, &[&SCALARS, &SCALARS, &SCALARS, first(&VECTORS, 4), &WIDE]),
    (SCALAR, &[&SCALARS, &SCALARS, &SCALARS, &[vector(1, 128)]]),
    (MEMORY, &[LARGER]),
    (VECTOR, &[&VECTORS, first(&WIDE, 4)]),
    (FLOAT, &[LARGER, LARGER, first(&VECTORS, 1), first(&WIDE, 2)]),
];

/// What the machine combiner looks for, once it is selected.
const MACHINE: [Family; 5] = [
    (SUMS, &[&SCALARS, &SCALARS, first(&VECTORS, 3), first(&WIDE, 4)]),
    (SCALAR_SUMS, &[LARGER]),
    (LANE_SUMS, &[first(&VECTORS, 3), first(&WIDE, 3)]),
    (FLOAT_SUMS, &[LARGER, first(&VECTORS, 2), first(&WIDE, 2)]),
    (FLOAT_LANE_SUMS, &[first(&VECTORS, 2), first(&WIDE, 3)]),
];

const AARCH64: [Family; 3] = [
    (AARCH64_VECTOR, &[first(&WIDE, 2), first(&VECTORS, 1)]),
    ("(vecreduce_add:32 (zext|sext:W x:T))", &[&[vector(4, 16)]]),
    ("(fpowi x S:32)", &[&[vector(1, 32), vector(1, 64)]]),
];
const AMDGPU: [Family; 1] = [(AMDGPU_WORD, &[&[vector(1, 32)]])];

#[derive(Clone)]
pub enum Pattern {
    Listed(Listed),
    Algebraic(&'static Rewrite),
}

#[derive(Clone)]
pub struct Listed {
    pub nodes: Vec<Node>,
    /// Those that `T` may be.
    pub types: Vec<Type>,
    /// Whether `N` may be one bit.
    pub allows_bits: bool,
    /// Whether `x` is of type `T`.
    pub takes_x: bool,
}

pub fn draw(rng: &mut Rng, stage: &Stage) -> Pattern {
    let families = match rng.u8(..10) {
        0 if stage.target().name() == "aarch64" => AARCH64.to_vec(),
        0 => AMDGPU.to_vec(),
        5.. if !stage.is_generic => MACHINE.to_vec(),
        1..=3 => return Pattern::Algebraic(algebra::draw(rng)),
        _ => [GENERAL, MACHINE].concat(),
    };
    let lines =
        families.iter().flat_map(|&(lines, types)| lines.trim().lines().map(move |line| (line, types)));
    let (line, types) = one_of(rng, &lines.collect::<Vec<_>>());
    let allows_bits = !line.contains("load") && !line.contains("store");
    let is_apt = |ty: &Type| {
        let has_half = if ty.is_vector() { ty.lanes() > 2 } else { ty.bits() > 8 };
        (ty.lane_bits() < 64 && ty.bits() <= 64 || !line.contains(":W")) && (has_half || !line.contains(":H"))
    };
    Pattern::Listed(Listed {
        nodes: parse(&mut { line }),
        types: types.concat().into_iter().filter(is_apt).collect(),
        allows_bits,
        takes_x: !line.contains(':') && !line.contains("ptr"),
    })
}
