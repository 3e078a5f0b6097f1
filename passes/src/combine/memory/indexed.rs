//! Accesses that also give their base plus an offset. They hide their addresses from other patterns, so they are
//! made in the last phase of a round.

use super::Transfer;
use crate::combine::Draft;
use crate::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, Use, VReg};
use bittracker::target::generic::*;
use bittracker::target::{RegClass, Role, Type};

/// `sum`, which is `base` plus `offset`, could be a result of `transfer`.
struct Chance {
    transfer: Transfer,
    base: VReg,
    offset: i64,
    sum: VReg,
}

impl Chance {
    fn new(d: &Draft, transfer: Transfer, sum: VReg) -> Option<Self> {
        let (base, offset) = d.step(sum)?;
        let home = d.function.block_of(d.inst);
        let comes_later = |at: &Use| match d.function.operands(at.inst).get(at.operand + 1) {
            Some(&Operand::Block(from)) if d.function.role(at.inst) == Role::Phi => from == home,
            _ => d.function.block_of(at.inst) == home && d.function.precedes(d.inst, at.inst),
        };
        let folds = |at: &Use| {
            let pointer = d.type_of(sum);
            d.addressed(*at).is_some_and(|it| d.selector.folds_offset(d.function, pointer, it.access, offset))
        };
        let mut readers = d.few_uses(sum)?;
        readers.retain(|at| at.inst != d.inst || at.operand != 1);
        // The sum takes the register of the base, so a base that lives on would have to be copied.
        let is_earlier = |at: &Use| {
            d.function.def(sum) == Some(at.inst)
                || d.function.role(at.inst) != Role::Phi
                    && d.function.block_of(at.inst) == home
                    && !d.function.precedes(d.inst, at.inst)
        };
        let pays = transfer.is_plain
            && offset != 0
            && d.selector.indexes(d.function, transfer.access, offset)
            && transfer.value != base
            && d.def_by(base, G_FRAME_INDEX).is_none()
            && readers.iter().all(comes_later)
            && !readers.iter().all(folds)
            && d.few_uses(base)?.iter().all(is_earlier);
        pays.then_some(Self { transfer, base, offset, sum })
    }

    fn take(self, editor: &mut Editor, rule: &Rule) -> bool {
        let Self { transfer, base, offset, sum } = self;
        let (function, value) = (editor.function(), transfer.value);
        let mut sequence = Sequence::new(function);
        let distance = RegClass::generic(Type::scalar(function.width(sum)));
        let distance = sequence.compute(G_CONSTANT, distance, &[Operand::Imm(offset)]);
        let moved = sequence.new_reg(function.class(sum));
        let (opcode, [first, second]) = match transfer.opcode {
            G_STORE => (G_INDEXED_STORE, [Operand::write(moved), Operand::read(value)]),
            G_ZEXTLOAD => (G_INDEXED_ZEXTLOAD, [value, moved].map(Operand::write)),
            G_SEXTLOAD => (G_INDEXED_SEXTLOAD, [value, moved].map(Operand::write)),
            _ => (G_INDEXED_LOAD, [value, moved].map(Operand::write)),
        };
        let is_before = Operand::Imm((transfer.pointer == sum).into());
        let operands = [first, second, Operand::read(base), Operand::read(distance), is_before];
        sequence.push_access(opcode, &operands, transfer.inst);
        sequence.change_access(transfer.access);
        let is_made = editor.replace(rule, transfer.inst, &sequence);
        if is_made {
            editor.replace_reg(rule, sum, moved);
        }
        is_made
    }
}

pub(super) fn after(editor: &mut Editor, rule: &Rule, inst: Inst) -> Option<bool> {
    let chance = {
        let d = &Draft::new(editor, inst).filter(Draft::is_legalized)?;
        let transfer = d.transfer(inst)?;
        let sum = |at: Use| d.function.results(at.inst).next().filter(|_| at.operand == 1);
        d.few_uses(transfer.pointer)?.into_iter().find_map(|at| Chance::new(d, transfer, sum(at)?))?
    };
    Some(chance.take(editor, rule))
}

pub(super) fn before(editor: &mut Editor, rule: &Rule, inst: Inst) -> Option<bool> {
    let chance = {
        let d = &Draft::new(editor, inst).filter(Draft::is_legalized)?;
        let transfer = d.transfer(inst)?;
        Chance::new(d, transfer, transfer.pointer)?
    };
    Some(chance.take(editor, rule))
}
