//! Makes the low and the high field of a word with one `bitsplit`.

use super::opcodes::{BITSPLIT, COPY};
use super::roots;
use crate::common::copy_propagation::propagate_result;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::target::Role;
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS, ISUB_HI, ISUB_LO};

pub(super) const SPLIT: Rule =
    Rule::new("bit-split", "two results are the low and the high field of one word")
        .when(|_, info| roots::may_compute(info, INT_REGS))
        .on_moves()
        .relaxed()
        .edits(split);

/// How many users of the word are asked for the other field.
const USERS: usize = 8;

/// Rewrites `inst` together with an earlier instruction.
fn split(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = roots::moved_into(editor, inst, INT_REGS) else { return false };
    let function = editor.function();
    let zeros = (editor.facts().cell(reg).zeros() as u32).leading_ones();
    let mut inputs = function.operands(inst).iter().filter_map(Operand::input);
    let (Some(word), None, 1..32) = (inputs.next(), inputs.next(), zeros) else { return false };
    if function.use_count(word.reg) < 2 || !editor.is_in(word, INT_REGS) {
        return false;
    }
    let bits = editor.trusted(word);
    let holds = |reg: VReg, low: u32, width: u32| {
        let field = Cell::constant(0, 32).with(&bits.slice(low, width), 0);
        editor.demanded(reg) & !field.agreement(editor.facts().cell(reg)) == 0
    };
    let (width, is_low) = match 32 - zeros {
        width if holds(reg, 0, width) => (width, true),
        width if holds(reg, zeros, width) => (zeros, false),
        _ => return false,
    };
    let mut users = function.real_uses(word.reg).take(USERS).map(|at| at.inst);
    let partner = users.find_map(|other| {
        let result = editor.moved_result(other).filter(|&it| editor.is_in(it, INT_REGS))?;
        let is_other_field = if is_low { holds(result, width, 32 - width) } else { holds(result, 0, width) };
        let is_earlier = other != inst && editor.cfg().inst_dominates(function, other, inst);
        (is_other_field && is_earlier && function.role(other) == Role::Ordinary).then_some((other, result))
    });
    drop(users);
    let Some((earlier, other)) = partner else { return false };
    let mut sequence = Sequence::new(function);
    let pair = sequence.compute(BITSPLIT, DOUBLE_REGS, &[Operand::read(word), Operand::Imm(width.into())]);
    let fields = if is_low { [reg, other] } else { [other, reg] };
    for (field, sub) in fields.into_iter().zip([ISUB_LO, ISUB_HI]) {
        sequence.push(COPY, &[Operand::write(field), Operand::read(Value { reg: pair, sub: Some(sub) })]);
    }
    let changed = editor.replace_at(rule, &[inst, earlier], earlier, &sequence);
    if changed {
        fields.into_iter().for_each(|field| propagate_result(editor, field));
    }
    changed
}
