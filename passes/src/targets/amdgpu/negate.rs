//! Moves a negation into the operation before it. Most vector instructions can negate an input by a
//! *modifier*, but one with two inputs then needs the long encoding.

use super::float_unit::is_inline;
use super::{MAX_LEGACY, MEDIAN, MIN_LEGACY, RECIPROCAL, intrinsic, median};
use crate::generic::Draft;
use crate::generic::floats::{EXTREMES, Format, is_float};
use bittracker::mir::{Inst, Marks, Operand, VReg};
use bittracker::target::Opcode;
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// How many readers may grow by a modifier.
const GROWTH: usize = 4;
/// A value with more readers is not looked at.
const READERS: u32 = 32;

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

pub(super) fn into_source(d: &Draft) -> Option<()> {
    let (source, format) = (d.float_negation(d.result)?, d.format(d.result)?);
    let (def, _) = d.def(source)?;
    let inputs: SmallVec<[VReg; 3]> = d.reads(def).collect();
    let is_shared = !d.has_one_use(source);
    let marks = d.function.marks(def);
    let ignores_zeros = marks.has(Marks::NSZ) || !is_shared && d.marks().has(Marks::NSZ);
    let is_whole = d
        .function
        .operands(def)
        .iter()
        .all(|it| it.used() == it.input() && it.used().is_none_or(|it| it.sub.is_none()));
    let symmetry =
        symmetry(d, def, &inputs, format, ignores_zeros).filter(|_| is_whole && pays(d, source))?;
    let mut opcode = d.function.opcode(def);
    let negated = |&reg: &VReg| d.float_negated(reg);
    let inputs: SmallVec<[VReg; 3]> = match (symmetry, &inputs[..]) {
        (Symmetry::Odd, all) => all.iter().map(negated).collect(),
        (Symmetry::Mirror(opposite), all) => {
            opcode = opposite;
            all.iter().map(negated).collect()
        }
        (Symmetry::Difference, &[a, b]) => [b, a].into_iter().collect(),
        (Symmetry::Product, [a, b, addend @ ..]) => {
            let factors = d.float_negation(*a).map_or_else(|| [*a, negated(b)], |a| [a, *b]);
            factors.into_iter().chain(addend.iter().map(negated)).collect()
        }
        _ => return None,
    };
    let name = d.function.operands(def).get(1).copied().filter(|_| opcode == G_INTRINSIC);
    let result =
        d.marked(d.make(opcode, d.ty, name.into_iter().chain(inputs.into_iter().map(Operand::read))), marks);
    d.give(d.result, result);
    if is_shared {
        d.absorb(def);
        d.give(source, d.op(G_FNEG, &[result]));
    }
    Some(())
}

fn symmetry(d: &Draft, def: Inst, inputs: &[VReg], format: Format, ignores_zeros: bool) -> Option<Symmetry> {
    let opcode = d.function.opcode(def);
    let mut pairs = EXTREMES.iter().chain(&[[MIN_LEGACY, MAX_LEGACY]]);
    if let Some(&[min, max]) = pairs.find(|pair| pair.contains(&opcode)) {
        let inline = |bits| is_inline(d.function, format, bits);
        let grows = |&input: &VReg| {
            d.constant(input).is_some_and(|bits| inline(bits) && !inline(bits ^ format.sign()))
        };
        // The legacy pair breaks a tie between zeros in opposite ways.
        let holds = min != MIN_LEGACY || ignores_zeros || inputs.iter().any(|&input| d.is_never_zero(input));
        return (holds && !inputs.iter().any(grows)).then_some(Symmetry::Mirror(if opcode == min {
            max
        } else {
            min
        }));
    }
    let (symmetry, holds) = match (opcode, intrinsic(d, def)) {
        // Opposite terms add up to +0, and a legacy product with a zero is +0, whatever the signs.
        (G_FADD, _) | (_, Some("rcp.legacy")) => (Symmetry::Odd, ignores_zeros),
        (G_FSUB, _) => (Symmetry::Difference, ignores_zeros),
        (G_FMA | G_FMAD, _) | (_, Some("fmul.legacy" | "fma.legacy")) => (Symmetry::Product, ignores_zeros),
        (G_FMUL, _) => (Symmetry::Product, true),
        (G_FPEXT | G_FPTRUNC | G_FCANONICALIZE | G_FSIN | RECIPROCAL, _)
        | (G_INTRINSIC_TRUNC | G_INTRINSIC_ROUND | G_INTRINSIC_ROUNDEVEN | G_FRINT | G_FNEARBYINT, _)
        | (_, Some("rcp" | "sin")) => (Symmetry::Odd, true),
        (MEDIAN, _) | (_, Some("fmed3")) => {
            let are_numbers = inputs.iter().all(|&input| median::reads_number(d, def, input));
            (Symmetry::Odd, are_numbers && (ignores_zeros || median::has_no_tie_of_zeros(d, inputs)))
        }
        _ => return None,
    };
    holds.then_some(symmetry)
}

/// If `source` has other readers, they will read a negation of the new result.
fn pays(d: &Draft, source: VReg) -> bool {
    if d.has_one_use(source) {
        !readers_negate(d, d.result, 0)
    } else {
        !readers_negate(d, d.result, GROWTH) && readers_negate(d, source, GROWTH) && is_beside(d, source)
    }
}

/// The root's result will be made where `source` is. That must not be in a loop that the root comes after.
fn is_beside(d: &Draft, source: VReg) -> bool {
    d.function.def(source).is_some_and(|def| d.function.block_of(def) == d.function.block_of(d.inst))
}

/// Whether each reader of `reg` but the root takes a modifier, and at most `growth` get longer by it.
fn readers_negate(d: &Draft, reg: VReg, growth: usize) -> bool {
    let readers = || d.function.real_uses(reg).map(|at| at.inst).filter(|&inst| inst != d.inst);
    let is_long = |inst| d.reads(inst).count() > 2 || d.width() == 64;
    d.function.use_count(reg) <= READERS
        && readers().all(|inst| takes_modifier(d, inst))
        && readers().filter(|&inst| !is_long(inst)).count() <= growth
}

fn takes_modifier(d: &Draft, inst: Inst) -> bool {
    match d.function.opcode(inst) {
        G_INTRINSIC => {
            intrinsic(d, inst).is_some_and(|name| !name.starts_with("interp.") && name != "div.scale")
        }
        G_FDIV | G_FREM | G_FCOPYSIGN => false,
        G_FSIN | G_FCOS | G_FEXP2 | G_FLOG2 | G_FFLOOR | G_FCEIL | G_FFREXP | G_IS_FPCLASS => true,
        MEDIAN | MIN_LEGACY | MAX_LEGACY | RECIPROCAL => true,
        G_SITOFP | G_UITOFP => false,
        opcode => is_float(opcode),
    }
}
