//! Removes the forms that the [constraints](super::constraints) forbid, where the input has them. Those that
//! mislead only `hwloops` stay, since the plugin checks what that pass does.

use super::opcodes::*;
use super::roots::accesses_memory;
use crate::rewrite::{BuiltIn, Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, Use, Value};
use bittracker::target::hexagon::{HEXAGON, INT_REGS};
use bittracker::target::{Opcode, Role};
use smallvec::SmallVec;

pub(super) fn pass() -> BuiltIn {
    BuiltIn::new("repair", "avoid the forms that LLVM's later passes get wrong", [&[REPAIR][..]])
}

const REPAIR: Rule = Rule::new("repair", "a later pass of LLVM's gets this form wrong")
    .enabling()
    .when(|opcode, info| {
        accesses_memory(info) || info.role == Role::Phi || [MUXII, MPYSMI, ADDASL].contains(&opcode)
    })
    .edits(|editor, _, inst| repair(editor, inst));

fn repair(editor: &mut Editor, inst: Inst) -> bool {
    let mut changed = false;
    // A store's value comes last, and is the operand to change where it clashes with the address.
    for operand in (0..editor.function().operands(inst).len()).rev() {
        let (function, at) = (editor.function(), Use { inst, operand });
        let Some(value) = function.operands(inst)[operand].input().filter(|_| editor.is_forbidden(at)) else {
            continue;
        };
        let (opcode, info) = (function.opcode(inst), function.info(inst));
        let has_far_address = info.name.ends_with("_ur") || info.name.starts_with("L2_loadb");
        if has_far_address && operand == usize::from(info.results) {
            return compute_address(editor, at) || changed;
        } else if opcode == MUXII {
            return load_number(editor, inst, const { named("C2_muxir") });
        } else if opcode == MPYSMI {
            return load_number(editor, inst, const { named("M2_mpyi") });
        } else if value.sub.is_some() {
            changed |= read_through(editor, at, COPY, value);
        } else {
            changed |= read_through(editor, at, ASL, value);
        }
    }
    changed
}

/// Makes `at` read `value` from a copy, which stands right after its definition. The register allocator removes a
/// `COPY`, and no later pass sees through a shift by 0.
fn read_through(editor: &mut Editor, at: Use, opcode: Opcode, value: Value) -> bool {
    let function = editor.function();
    let (Some(def), Some(class)) = (function.def(value.reg), editor.class_of(value)) else { return false };
    let mut sequence = Sequence::new(function);
    let copy = match opcode {
        COPY => sequence.compute(COPY, class, &[Operand::read(value)]),
        _ => sequence.compute(opcode, INT_REGS, &[Operand::read(value), Operand::Imm(0)]),
    };
    let is_placed = match function.role(def) {
        Role::Phi => editor.insert(&REPAIR, def, &sequence),
        _ => editor.append(&REPAIR, def, &sequence),
    };
    is_placed && editor.replace_read(&REPAIR, at, copy.into())
}

/// Computes the address of an access at `(index << shift) + number`, or at `index + number`, outside it.
fn compute_address(editor: &mut Editor, Use { inst, operand: index }: Use) -> bool {
    let function = editor.function();
    let old = function.info(inst).name;
    let Some(opcode) = HEXAGON.opcode(&format!("{}2{}io", &old[..1], &old[2..old.len() - 2])) else {
        return false;
    };
    let mut operands = SmallVec::<[Operand; 5]>::from_slice(function.operands(inst));
    let mut sequence = Sequence::new(function);
    if old.ends_with("_ur") {
        operands[index] = Operand::read(sequence.compute(ASL, INT_REGS, &operands[index..index + 2]));
        operands.remove(index + 1);
    }
    // An offset must be aligned, where the number need not be.
    if operands[index + 1].imm().is_some() || old.contains("loadb") {
        let number =
            operands[index + 1].imm().map_or(operands[index + 1], |it| Operand::Imm((it as i32).into()));
        operands[index] = Operand::read(sequence.compute(ADDI, INT_REGS, &[operands[index], number]));
        operands[index + 1] = Operand::Imm(0);
    }
    sequence.push_access(opcode, &operands, inst);
    editor.replace(&REPAIR, inst, &sequence)
}

/// Gives the number in the third operand of `inst` a register, for which `opcode` is the form.
fn load_number(editor: &mut Editor, inst: Inst, opcode: Opcode) -> bool {
    let function = editor.function();
    let mut operands = SmallVec::<[Operand; 4]>::from_slice(function.operands(inst));
    let mut sequence = Sequence::new(function);
    operands[2] = Operand::read(sequence.compute(TFRSI, INT_REGS, &[operands[2]]));
    sequence.push(opcode, &operands);
    editor.replace(&REPAIR, inst, &sequence)
}
