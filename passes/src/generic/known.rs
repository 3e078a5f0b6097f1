//! Results that need no instruction: the facts show them to be constant or to be in a register already, or they
//! are undefined.

use crate::rewrite::{Builder, Rule};
use bittracker::mir::{Operand, Use, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::generic::*;
use bittracker::target::{Opcode, OpcodeFlags, OpcodeInfo, Role};

pub(super) const RULES: &[Rule] = &[
    Rule::new("undefined-input", "the result may be anything, as its input may").on(SPOILT).builds(undefined),
    Rule::new("undefined-choice", "one value of the undefined input decides the result")
        .on(DECIDED)
        .builds(decided),
    Rule::new("known-results", "each result is a constant or one of the inputs")
        .canonicalising("the number of computed values")
        .when(computes)
        .builds_all(known_results),
    Rule::new("one-choice", "every choice is the same register").on(&[G_PHI, G_SELECT]).builds(one_choice),
    Rule::new("repeated", "the block has already computed this").when(can_repeat).builds_all(repeated),
    Rule::new("known-used-bits", "the demanded bits are constant, or those of an input")
        .canonicalising("the number of computed values")
        .when(computes)
        .relaxed()
        .builds(used_bits),
];

/// How many uses of an input are looked through before value numbering is asked.
const FEW: u32 = 8;

/// Those that can give any value if one input can.
const SPOILT: &[Opcode] = &[G_ANYEXT, G_TRUNC, G_BITCAST, G_INTTOPTR, G_PTRTOINT, G_ADD, G_SUB, G_XOR];

fn undefined(b: &Builder) -> Option<VReg> {
    if !b.reads(b.inst).any(|input| b.is_undefined(input)) || b.inputs().is_some_and(|[x, y]| x == y) {
        return None;
    }
    Some(b.undefined(b.ty))
}

/// Those whose result is known for some value of an input.
const DECIDED: &[Opcode] = &[
    G_AND, G_OR, G_MUL, G_ZEXT, G_SEXT, G_ABS, G_SHL, G_LSHR, G_ASHR, G_UDIV, G_SDIV, G_UREM, G_SREM,
    G_SELECT,
];

fn decided(b: &Builder) -> Option<VReg> {
    let position = b.reads(b.inst).position(|input| b.is_undefined(input))?;
    match (b.opcode, position) {
        (G_SELECT, 0) => b.reads(b.inst).last(),
        (G_OR, _) => Some(b.int(b.ty, u64::MAX)),
        (G_AND | G_MUL, _) | (_, 0) => Some(b.int(b.ty, 0)),
        _ => None,
    }
}

/// Whether `opcode` has results, and is not itself the way to spell a constant.
fn computes(opcode: Opcode, info: &OpcodeInfo) -> bool {
    let is_literal = matches!(opcode, G_CONSTANT | G_FCONSTANT | G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC);
    opcode.is_generic() && info.results > 0 && !is_literal && opcode != G_IMPLICIT_DEF
}

/// Whether a demanded bit of `result` is new, so that no input and no constant can stand in.
#[inline]
fn is_news(b: &Builder, result: VReg) -> bool {
    b.editor.facts().cell(result).naming(result) & b.editor.demanded(result) != 0
}

/// An input or a constant that has the demanded bits of `result`.
fn stand_in(b: &Builder, result: VReg) -> Option<VReg> {
    let (ty, cell) = (b.type_of(result), b.editor.facts().cell(result));
    if is_news(b, result) || !b.editor.is_removable(b.inst) {
        return None;
    }
    let is_same =
        |&input: &VReg| b.type_of(input) == ty && b.editor.can_stand_for(input.into(), result.into());
    // LLVM's later passes learn from an assertion, even of bits that nothing demands yet.
    let stays = matches!(b.opcode, G_PHI | G_ASSERT_ZEXT | G_ASSERT_SEXT | G_ASSERT_ALIGN);
    if !stays && let Some(input) = b.reads(b.inst).take(4).find(is_same) {
        return Some(input);
    }
    if ty.bits() > 64 {
        return wide_constant(b, result);
    }
    if b.editor.demanded(result) & !cell.constants() != 0 {
        return None;
    }
    Some(match b.opcode {
        _ if ty.is_vector() => {
            let lane = |at: u32| b.int(ty.lane(), cell.ones() >> (at * ty.lane_bits()));
            b.typed(G_BUILD_VECTOR, ty, &(0..ty.lanes()).map(lane).collect::<Vec<_>>())
        }
        G_FNEG | G_FABS | G_FCOPYSIGN if matches!(ty.bits(), 16 | 32 | 64) => {
            b.make(G_FCONSTANT, ty, [Operand::Imm(cell.ones() as i64)])
        }
        _ => b.int(ty, cell.ones()),
    })
}

/// A constant with the bits of `result`, a vector of more than 64 bits.
fn wide_constant(b: &Builder, result: VReg) -> Option<VReg> {
    let ty = b.type_of(result);
    if ty.lane_bits() > 64 {
        return None;
    }
    let lane =
        |at: u32| b.editor.facts().field(b.function, result.into(), at * ty.lane_bits(), ty.lane_bits());
    let values: Vec<_> = (0..ty.lanes()).map(|at| lane(at).as_constant()).collect::<Option<_>>()?;
    let runs = values.chunk_by(|x, y| x == y).flat_map(|run| vec![b.int(ty.lane(), run[0]); run.len()]);
    Some(b.typed(G_BUILD_VECTOR, ty, &runs.collect::<Vec<_>>()))
}

fn known_results(b: &Builder) -> Option<()> {
    let is_used = |&result: &VReg| b.function.use_count(result) > 0;
    if is_used(&b.result) && is_news(b, b.result) {
        return None;
    }
    let mut used = b.function.results(b.inst).filter(is_used).peekable();
    used.peek()?;
    used.try_for_each(|result| stand_in(b, result).map(|new| b.replace(result, new)))
}

fn used_bits(b: &Builder) -> Option<VReg> {
    // If all are demanded, the exact sweep has looked already.
    if b.editor.demanded(b.result) == low_mask(b.ty.bits()) {
        return None;
    }
    stand_in(b, b.editor.sole_result(b.inst)?)
}

fn one_choice(b: &Builder) -> Option<VReg> {
    if b.opcode == G_SELECT {
        let [condition, then, otherwise] = b.inputs()?;
        let decided = b.constant(condition).map(|value| if value == 0 { otherwise } else { then });
        return decided.or((then == otherwise).then_some(then));
    }
    let mut inputs = b.reads(b.inst).filter(|&input| input != b.result);
    let first = inputs.next()?;
    let is_only = inputs.all(|input| input == first);
    (is_only && !b.target().diverges() && b.editor.is_available(first, b.inst)).then_some(first)
}

fn can_repeat(opcode: Opcode, info: &OpcodeInfo) -> bool {
    let is_plain = info.role == Role::Ordinary && !info.flags.intersects(OpcodeFlags::LOAD);
    opcode.is_generic()
        && info.results > 0
        && is_plain
        && !matches!(opcode, G_FREEZE | G_CONSTANT | G_FCONSTANT)
}

/// Repetitions in other blocks are left to LLVM's later pass, since the selector folds only within a block.
fn repeated(b: &Builder) -> Option<()> {
    let function = b.function;
    // A twin reads the same registers, unless they are constants.
    let may_be_twin = |at: Use| {
        at.inst != b.inst
            && function.opcode(at.inst) == b.opcode
            && function.block_of(at.inst) == function.block_of(b.inst)
    };
    let may_be_shared = |input| function.use_count(input) > FEW || function.real_uses(input).any(may_be_twin);
    let mut inputs = b.reads(b.inst).filter(|&input| b.defining_opcode(input) != G_CONSTANT).peekable();
    if inputs.peek().is_none() || !inputs.all(may_be_shared) || !b.editor.is_pure(b.inst) {
        return None;
    }
    let twin = b.editor.same_computation(b.inst, |earlier| {
        let have_one_class = |(own, other)| function.class(own) == function.class(other);
        function.block_of(earlier) == function.block_of(b.inst)
            && function.mi_flags(earlier).difference(b.flags()).bits() == 0
            && function.results(b.inst).zip(function.results(earlier)).all(have_one_class)
    })?;
    function.results(b.inst).zip(function.results(twin)).for_each(|(old, new)| b.replace(old, new));
    Some(())
}
