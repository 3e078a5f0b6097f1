//! Results that need no instruction: the facts show them to be constant or to be in a register already, or they
//! are undefined.

use super::shifts::SHIFTS;
use super::{Draft, Pattern};
use crate::Rule;
use bittracker::mir::{Inst, Operand, VReg};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Role};

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(Rule::new("shift-too-far", "a shift by its width or more is poison"), SHIFTS, shift_too_far),
    Pattern::new(
        Rule::new("undefined-input", "the result may be anything, as its input may"),
        SPOILT,
        undefined,
    ),
    Pattern::whole(
        Rule::new("known-results", "each result is a constant or one of the inputs"),
        &[],
        known_results,
    ),
    Pattern::new(
        Rule::new("one-choice", "every choice is the same register"),
        &[G_PHI, G_SELECT],
        one_choice,
    ),
    Pattern::new(Rule::new("needless-freeze", "the input is never poison"), &[G_FREEZE], needless_freeze),
    Pattern::whole(Rule::new("repeated", "the block has already computed this"), &[], repeated),
    Pattern::new(
        Rule::new("known-used-bits", "the demanded bits are constant, or those of an input"),
        &[],
        used_bits,
    )
    .relaxed(),
];

/// Those that can give any value if one input can.
const SPOILT: &[Opcode] = &[G_ANYEXT, G_TRUNC, G_BITCAST, G_INTTOPTR, G_PTRTOINT, G_ADD, G_SUB, G_XOR];

fn shift_too_far(d: &Draft) -> Option<VReg> {
    let [_, amount] = d.inputs()?;
    (d.constant(amount)? >= d.width().into()).then(|| d.undefined(d.ty))
}

fn undefined(d: &Draft) -> Option<VReg> {
    let are_equal = d.inputs().is_some_and(|[a, b]| a == b);
    (d.reads(d.inst).any(|input| d.is_undefined(input)) && !are_equal).then(|| d.undefined(d.ty))
}

/// Whether `d` is one that could be replaced by what it is known to compute.
fn is_foldable(d: &Draft) -> bool {
    let is_literal = matches!(d.opcode, G_CONSTANT | G_FCONSTANT | G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC);
    !is_literal && d.ty.bits() <= 64 && d.editor.is_removable(d.inst)
}

/// An input or a constant that has the wanted bits of `result`.
fn stand_in(d: &Draft, result: VReg) -> Option<VReg> {
    let (ty, cell, wanted) = (d.type_of(result), d.editor.facts().cell(result), d.editor.demanded(result));
    if wanted & cell.naming(result) & 1 << wanted.trailing_zeros().min(63) != 0 || ty.bits() > 64 {
        return None;
    }
    let is_same =
        |&input: &VReg| d.type_of(input) == ty && d.editor.can_stand_for(input.into(), result.into());
    let mut inputs = d.reads(d.inst).take(if d.opcode == G_PHI { 0 } else { 4 });
    let constant = || {
        let lane = |at: u32| cell.ones() >> (at * ty.lane_bits());
        match d.opcode {
            _ if wanted & !cell.constants() != 0 => None,
            _ if ty.is_vector() => {
                let lanes: Vec<_> = (0..ty.lanes()).map(|at| d.int(ty.lane(), lane(at))).collect();
                Some(d.typed(G_BUILD_VECTOR, ty, &lanes))
            }
            G_FNEG | G_FABS | G_FCOPYSIGN if matches!(ty.bits(), 16 | 32 | 64) => {
                Some(d.make(G_FCONSTANT, ty, [Operand::Imm(cell.ones() as i64)]))
            }
            _ => Some(d.int(ty, cell.ones())),
        }
    };
    inputs.find(is_same).or_else(constant)
}

fn known_results(d: &Draft) -> Option<()> {
    let mut read = d.function.results(d.inst).filter(|&result| d.function.use_count(result) > 0).peekable();
    read.peek().filter(|_| is_foldable(d))?;
    read.try_for_each(|result| stand_in(d, result).map(|new| d.give(result, new)))
}

fn used_bits(d: &Draft) -> Option<VReg> {
    d.editor.sole_result(d.inst).filter(|_| is_foldable(d)).and_then(|result| stand_in(d, result))
}

fn one_choice(d: &Draft) -> Option<VReg> {
    if d.opcode == G_SELECT {
        let [condition, then, otherwise] = d.inputs()?;
        let decided = d.constant(condition).map(|value| if value == 0 { otherwise } else { then });
        return decided.or((then == otherwise).then_some(then));
    }
    let mut inputs = d.reads(d.inst).filter(|&input| input != d.result);
    let first = inputs.next().filter(|_| !d.selector.diverges())?;
    (inputs.all(|input| input == first) && d.editor.is_available(first, d.inst)).then_some(first)
}

fn needless_freeze(d: &Draft) -> Option<VReg> {
    let [input] = d.inputs()?;
    d.is_settled(input).then_some(input)
}

impl Draft<'_, '_> {
    /// Whether `reg` is certainly neither poison nor undefined.
    pub fn is_settled(&self, reg: VReg) -> bool {
        matches!(
            self.def(reg),
            Some((_, G_CONSTANT | G_FCONSTANT | G_FREEZE | G_FRAME_INDEX | G_GLOBAL_VALUE))
        )
    }

    /// Whether the two registers are one, or equal constants.
    pub fn are_same(&self, a: VReg, b: VReg) -> bool {
        let are_literals = || self.def_by(a, G_CONSTANT).and(self.def_by(b, G_CONSTANT)).is_some();
        a == b
            || are_literals()
                && self.type_of(a) == self.type_of(b)
                && self.cell(a).is_some_and(|it| Some(it) == self.cell(b))
    }
}

/// Repetitions in other blocks are left to LLVM's later pass, since the selector folds only within a block.
fn repeated(d: &Draft) -> Option<()> {
    let function = d.function;
    let is_plain =
        d.editor.is_pure(d.inst) && function.role(d.inst) == Role::Ordinary && d.opcode != G_FREEZE;
    let input = d.reads(d.inst).find(|&input| is_plain && d.def_by(input, G_CONSTANT).is_none())?;
    let agree = |(a, b): (&Operand, &Operand)| match (a.input().zip(b.input()), a.defined().zip(b.defined()))
    {
        (Some((a, b)), _) => d.are_same(a.reg, b.reg),
        (_, Some((a, b))) => function.class(a) == function.class(b),
        _ => a == b,
    };
    let is_twin = |&other: &Inst| {
        let (own, others) = (function.operands(d.inst), function.operands(other));
        function.opcode(other) == d.opcode
            && function.block_of(other) == function.block_of(d.inst)
            && function.precedes(other, d.inst)
            && function.marks(other).without(d.marks()).bits() == 0
            && own.len() == others.len()
            && own.iter().zip(others).all(agree)
    };
    let twins = d.few_uses(input)?.into_iter().map(|at| at.inst).filter(is_twin);
    let twin = twins.reduce(|a, b| if function.precedes(a, b) { a } else { b })?;
    function.results(d.inst).zip(function.results(twin)).for_each(|(old, new)| d.give(old, new));
    Some(())
}
