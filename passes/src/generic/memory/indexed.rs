//! Accesses that also give their base plus an offset. They hide their addresses from other patterns, so they
//! are made in the last phase of a round.

use super::Transfer;
use crate::generic::Draft;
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

/// Whether the read at `at` happens only after the root has run.
fn is_later(d: &Draft, at: Use) -> bool {
    match d.function.operands(at.inst).get(at.operand + 1) {
        Some(&Operand::Block(from)) if d.function.role(at.inst) == Role::Phi => {
            d.editor.cfg().inst_dominates_edge(d.function, d.inst, from, d.function.block_of(at.inst))
        }
        _ => at.inst != d.inst && d.editor.cfg().inst_dominates(d.function, d.inst, at.inst),
    }
}

/// Whether the read at `at` is the root's, or is over when the root runs.
fn is_earlier(d: &Draft, at: Use) -> bool {
    at.inst == d.inst
        || d.function.role(at.inst) != Role::Phi && d.editor.cfg().inst_dominates(d.function, at.inst, d.inst)
}

impl Chance {
    fn new(d: &Draft, transfer: Transfer, sum: VReg) -> Option<Self> {
        let (base, offset) = d.step(sum)?;
        let is_possible = transfer.is_plain
            && offset != 0
            && d.selector.indexes(d.function, transfer.access, offset)
            && transfer.value != base
            && d.def_by(base, G_FRAME_INDEX).is_none();
        let mut readers = d.few_uses(sum).filter(|_| is_possible)?;
        readers.retain(|at| at.inst != d.inst || at.operand != 1);
        let folds = |&at: &Use| d.folds(at, offset) == Some(true);
        let chance = Self { transfer, base, offset, sum };
        let pays = readers.iter().all(|&at| is_later(d, at))
            && !readers.iter().all(folds)
            && d.few_uses(base)?.iter().all(|&at| chance.can_spare_base(d, at));
        pays.then_some(chance)
    }

    /// The sum takes the register of the base. So the reader at `at`, and each access into which it is
    /// folded, must be done with that. Nor may such an access be one that could make a pair with the root.
    fn can_spare_base(&self, d: &Draft, at: Use) -> bool {
        let own = if self.transfer.pointer == self.sum { self.offset } else { 0 };
        let is_partner = |at: Use, offset: i64| {
            d.addressed(at).is_some_and(|other| {
                (other.opcode, other.bits) == (self.transfer.opcode, self.transfer.bits)
                    && offset.abs_diff(own) == u64::from(other.bits / 8)
                    && d.selector.pairs(other.access)
            })
        };
        let result = d.function.results(at.inst).next();
        match result.and_then(|result| Some((result, d.step(result)?.1))) {
            Some((result, _)) if result == self.sum => true,
            Some((result, offset)) => {
                let is_done =
                    |&at: &Use| d.addressed(at).is_none() || is_earlier(d, at) && !is_partner(at, offset);
                is_earlier(d, at) && d.few_uses(result).is_some_and(|uses| uses.iter().all(is_done))
            }
            None => is_earlier(d, at) && !is_partner(at, 0),
        }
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
