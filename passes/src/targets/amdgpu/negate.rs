//! Moves a negation into the operation before it. Most vector instructions can negate an input by a
//! *modifier*, but one with two inputs then needs the long encoding.

use super::float_unit::is_inline;
use super::{MAX_LEGACY, MEDIAN, MIN_LEGACY, RECIPROCAL, intrinsic, median};
use crate::generic::floats::Format;
use crate::generic::opcodes::{EXTREMES, is_float};
use crate::rewrite::Builder;
use bittracker::mir::{Inst, MiFlags, Operand, VReg};
use bittracker::target::Opcode;
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// How many users may grow by a modifier.
const GROWTH: usize = 4;
/// A value with more users is not looked at.
const USERS: u32 = 32;

/// How an operation passes a negation to its inputs.
#[derive(Clone, Copy)]
enum Symmetry {
    /// Each input is negated.
    Odd,
    /// One of the two factors is, and the addend if there is one.
    Product,
    /// The inputs are exchanged.
    Difference,
    /// Each input is negated, and the opcode becomes this.
    Mirror(Opcode),
}

pub(super) fn into_source(b: &Builder) -> Option<()> {
    let (source, format) = (b.float_negation(b.result)?, b.format(b.result)?);
    let (def, _) = b.def(source)?;
    let inputs: SmallVec<[VReg; 3]> = b.reads(def).collect();
    let is_shared = !b.has_one_use(source);
    let flags = b.function.mi_flags(def);
    let ignores_zeros = flags.intersects(MiFlags::NSZ) || !is_shared && b.flags().intersects(MiFlags::NSZ);
    let is_whole = b
        .function
        .operands(def)
        .iter()
        .all(|it| it.used() == it.input() && it.used().is_none_or(|it| it.sub.is_none()));
    let symmetry = symmetry(b, def, &inputs, format, ignores_zeros)?;
    if !is_whole || !pays(b, source) {
        return None;
    }

    let mut opcode = b.function.opcode(def);
    let negated = |&reg: &VReg| b.float_negated(reg);
    let inputs: SmallVec<[VReg; 3]> = match (symmetry, &inputs[..]) {
        (Symmetry::Odd, all) => all.iter().map(negated).collect(),
        (Symmetry::Mirror(opposite), all) => {
            opcode = opposite;
            all.iter().map(negated).collect()
        }
        (Symmetry::Difference, &[x, y]) => [y, x].into_iter().collect(),
        (Symmetry::Product, [x, y, addend @ ..]) => {
            let factors = b.float_negation(*x).map_or_else(|| [*x, negated(y)], |x| [x, *y]);
            factors.into_iter().chain(addend.iter().map(negated)).collect()
        }
        _ => return None,
    };
    let name = (opcode == G_INTRINSIC).then(|| b.function.operands(def)[1]);
    let result = b.with_flags(
        b.make(opcode, b.ty, name.into_iter().chain(inputs.into_iter().map(Operand::read))),
        flags,
    );
    b.replace(b.result, result);
    if is_shared {
        b.absorb(def);
        b.replace(source, b.op(G_FNEG, &[result]));
    }
    Some(())
}

fn symmetry(
    b: &Builder,
    def: Inst,
    inputs: &[VReg],
    format: Format,
    ignores_zeros: bool,
) -> Option<Symmetry> {
    let opcode = b.function.opcode(def);
    let mut pairs = EXTREMES.iter().chain(&[[MIN_LEGACY, MAX_LEGACY]]);
    if let Some(&[min, max]) = pairs.find(|pair| pair.contains(&opcode)) {
        let inline = |bits| is_inline(b.function, format, bits);
        let grows = |&input: &VReg| {
            b.constant(input).is_some_and(|bits| inline(bits) && !inline(bits ^ format.sign()))
        };
        // The legacy pair breaks a tie between zeros in opposite ways.
        let holds = min != MIN_LEGACY || ignores_zeros || inputs.iter().any(|&input| b.is_never_zero(input));
        return (holds && !inputs.iter().any(grows)).then_some(Symmetry::Mirror(if opcode == min {
            max
        } else {
            min
        }));
    }
    let (symmetry, holds) = match (opcode, intrinsic(b, def)) {
        // Opposite terms add up to +0, and a legacy product with a zero is +0, whatever the signs.
        (G_FADD, _) | (_, Some("rcp.legacy")) => (Symmetry::Odd, ignores_zeros),
        (G_FSUB, _) => (Symmetry::Difference, ignores_zeros),
        (G_FMA | G_FMAD, _) | (_, Some("fmul.legacy" | "fma.legacy")) => (Symmetry::Product, ignores_zeros),
        (G_FMUL, _) => (Symmetry::Product, true),
        (G_FPEXT | G_FPTRUNC | G_FCANONICALIZE | G_FSIN | RECIPROCAL, _)
        | (G_INTRINSIC_TRUNC | G_INTRINSIC_ROUND | G_INTRINSIC_ROUNDEVEN | G_FRINT | G_FNEARBYINT, _)
        | (_, Some("rcp" | "sin")) => (Symmetry::Odd, true),
        (MEDIAN, _) | (_, Some("fmed3")) => {
            let are_numbers = inputs.iter().all(|&input| median::reads_number(b, def, input));
            (Symmetry::Odd, are_numbers && (ignores_zeros || median::has_no_tie_of_zeros(b, inputs)))
        }
        _ => return None,
    };
    holds.then_some(symmetry)
}

/// If `source` has other users, they will read a negation of the new result.
fn pays(b: &Builder, source: VReg) -> bool {
    if b.has_one_use(source) {
        !users_negate(b, b.result, 0)
    } else {
        !users_negate(b, b.result, GROWTH) && users_negate(b, source, GROWTH) && is_beside(b, source)
    }
}

/// The root's result will be made where `source` is. That must not be in a loop that the root comes after.
fn is_beside(b: &Builder, source: VReg) -> bool {
    b.function.def(source).is_some_and(|def| b.function.block_of(def) == b.function.block_of(b.inst))
}

/// Whether each user of `reg` but the root takes a modifier, and at most `growth` get longer by it.
fn users_negate(b: &Builder, reg: VReg, growth: usize) -> bool {
    let users = || b.function.real_uses(reg).map(|at| at.inst).filter(|&inst| inst != b.inst);
    let is_long = |inst| b.reads(inst).count() > 2 || b.width() == 64;
    b.function.use_count(reg) <= USERS
        && users().all(|inst| takes_modifier(b, inst))
        && users().filter(|&inst| !is_long(inst)).count() <= growth
}

fn takes_modifier(b: &Builder, inst: Inst) -> bool {
    match b.function.opcode(inst) {
        G_INTRINSIC => {
            intrinsic(b, inst).is_some_and(|name| !name.starts_with("interp.") && name != "div.scale")
        }
        G_FDIV | G_FREM | G_FCOPYSIGN => false,
        G_FSIN | G_FCOS | G_FEXP2 | G_FLOG2 | G_FFLOOR | G_FCEIL | G_FFREXP | G_IS_FPCLASS => true,
        MEDIAN | MIN_LEGACY | MAX_LEGACY | RECIPROCAL => true,
        G_SITOFP | G_UITOFP => false,
        opcode => is_float(opcode),
    }
}
