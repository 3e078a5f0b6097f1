//! Reads the small tree of instructions that only a root needs, and writes the one that takes its place.

use super::opcodes::result_class;
use super::profit::with_timing;
use crate::rewrite::Builder;
use bittracker::mir::{Function, Inst, MiFlags, Operand, RegFlags, VReg};
use bittracker::target::{Opcode, OpcodeFlags, Role};
use smallvec::{SmallVec, smallvec};

/// How many instructions that only move bits may stand between a result and its user.
const REACH: usize = 6;

/// The explicit inputs of `inst`.
pub(super) fn inputs(function: &Function, inst: Inst) -> &[Operand] {
    let info = function.info(inst);
    function.operands(inst).get(info.results.into()..info.operands.len()).unwrap_or_default()
}

/// The input of the root on `side`, and then its other one.
pub(super) fn sides(b: &Builder, side: usize) -> Option<[Operand; 2]> {
    let inputs = inputs(b.function, b.inst);
    Some([*inputs.get(side)?, *inputs.get(1 - side)?])
}

/// The instructions that die when the root stops reading `operand`: its definition, and as long as that only moves
/// bits, the definition of what it reads. Each could be done at the root instead.
pub(super) fn feeders(b: &Builder, operand: Operand) -> impl Iterator<Item = Inst> {
    let feeder =
        move |operand: &Operand| b.editor.single_use_def(operand.input()?).filter(|&def| can_sink(b, def));
    let source = move |&def: &Inst| {
        if b.function.role(def) == Role::Ordinary && b.editor.moved_result(def).is_none() {
            return None;
        }
        b.function.operands(def).iter().rev().find_map(feeder)
    };
    std::iter::successors(feeder(&operand), source).take(REACH)
}

/// The feeder whose result is `operand` itself, and that does more than pass it on.
pub(super) fn producer(b: &Builder, operand: Operand) -> Option<Inst> {
    let def = feeders(b, operand).last()?;
    let (value, result) = (operand.input()?, b.editor.sole_result(def)?);
    let is_alike = b.editor.is_wide(value) == b.editor.is_wide(result.into());
    (value == result.into() || is_alike && b.editor.can_stand_for(result.into(), value)).then_some(def)
}

fn can_sink(b: &Builder, inst: Inst) -> bool {
    let function = b.function;
    let is_steady = |operand: &Operand| match *operand {
        Operand::Physical { name, .. } => function.target().is_zero_register(function.text(name)),
        _ => true,
    };
    function.block_of(inst) == function.block_of(b.inst)
        && b.editor.is_arithmetic(inst)
        && inputs(function, inst).iter().all(is_steady)
        && (!function.info(inst).flags.intersects(OpcodeFlags::RAISES)
            || with_timing(b, |it| it.lets_float_sink(function, inst)))
}

fn physical(b: &Builder, name: &str, flags: RegFlags) -> Operand {
    let name =
        b.function.find_text(name).expect("the back end lists the physical registers that its rules use");
    Operand::Physical { name, flags, tied: None }
}

pub(super) fn zero(b: &Builder, width: u32) -> Operand {
    physical(b, if width > 32 { "xzr" } else { "wzr" }, RegFlags::empty())
}

/// Adds an instruction that writes a new register, and returns a read of that.
pub(super) fn compute(b: &Builder, opcode: Opcode, inputs: &[Operand]) -> Option<Operand> {
    let reg = b.new_reg_in(result_class(opcode)?);
    assign(b, opcode, reg, inputs);
    Some(Operand::read(reg))
}

/// Adds the instruction that writes the result of the root.
pub(super) fn finish(b: &Builder, opcode: Opcode, inputs: &[Operand]) {
    assign(b, opcode, b.result, inputs);
}

fn assign(b: &Builder, opcode: Opcode, reg: VReg, inputs: &[Operand]) {
    let mut operands: SmallVec<[Operand; 6]> = smallvec![Operand::write(reg)];
    operands.extend(inputs.iter().map(|&operand| match operand {
        Operand::Reg { value, flags, .. } => Operand::Reg { value, flags, tied: None },
        _ => operand,
    }));
    if b.function.target().info(opcode).implicit_uses == ["fpcr"] {
        operands.push(physical(b, "fpcr", RegFlags::IMPLICIT));
    }
    b.push(opcode, &operands);
}

/// The flags of an instruction that does the work of the root and of `inner`. The root's licences cover its result, but
/// a flag that can make poison must hold of both.
pub(super) fn fused_flags(b: &Builder, inner: Inst) -> MiFlags {
    let [own, inner] = [b.inst, inner].map(|inst| b.function.mi_flags(inst));
    own.intersection(inner).union(own.difference(MiFlags::POISON_GENERATING.union(MiFlags::NO_FP_EXCEPT)))
}

/// Whether `inst` has all of `flags`.
pub(super) fn allows(b: &Builder, inst: Inst, flags: MiFlags) -> bool {
    b.function.mi_flags(inst).intersection(flags) == flags
}
