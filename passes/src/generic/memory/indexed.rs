//! Accesses that also give their base plus an offset. They hide their addresses from other patterns, so they
//! are made in the last phase of a round.

use super::MemoryOp;
use crate::generic::inspect::FEW;
use crate::rewrite::{Builder, Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, Use, VReg};
use bittracker::target::generic::*;
use bittracker::target::{RegClass, Role, Type};

/// `sum`, which is `base` plus `offset`, could be a result of the access `root`.
struct Chance {
    root: MemoryOp,
    base: VReg,
    offset: i64,
    sum: VReg,
}

/// Whether the read at `at` happens only after the root has run.
fn is_later(b: &Builder, at: Use) -> bool {
    match b.function.operands(at.inst).get(at.operand + 1) {
        Some(&Operand::Block(from)) if b.function.role(at.inst) == Role::Phi => {
            b.editor.cfg().inst_dominates_edge(b.function, b.inst, from, b.function.block_of(at.inst))
        }
        _ => at.inst != b.inst && b.editor.cfg().inst_dominates(b.function, b.inst, at.inst),
    }
}

/// Whether the read at `at` is the root's, or is over when the root runs.
fn is_earlier(b: &Builder, at: Use) -> bool {
    at.inst == b.inst
        || b.function.role(at.inst) != Role::Phi && b.editor.cfg().inst_dominates(b.function, at.inst, b.inst)
}

impl Chance {
    fn new(b: &Builder, sum: VReg) -> Option<Self> {
        let ((base, offset), root) = (b.step(sum)?, b.memory_op(b.inst)?);
        let is_possible = root.is_plain
            && offset != 0
            && b.target().indexes(b.function, root.access, offset)
            && root.value != base
            && b.def_by(base, G_FRAME_INDEX).is_none();
        if !is_possible {
            return None;
        }
        let mut users = b.few_uses(sum)?;
        users.retain(|at| at.inst != b.inst || at.operand != 1);
        let folds = |&at: &Use| b.folds(at, offset) == Some(true);
        let chance = Self { root, base, offset, sum };
        let pays = users.iter().all(|&at| is_later(b, at))
            && !users.iter().all(folds)
            && b.few_uses(base)?.iter().all(|&at| chance.can_spare_base(b, at));
        pays.then_some(chance)
    }

    /// The sum takes the register of the base. So the user at `at`, and each access into which it is
    /// folded, must be done with that. Nor may such an access be one that could make a pair with the root.
    fn can_spare_base(&self, b: &Builder, at: Use) -> bool {
        let own = if self.root.pointer == self.sum { self.offset } else { 0 };
        let is_partner = |at: Use, offset: i64| {
            b.addressed(at).is_some_and(|other| {
                (other.opcode, other.bits) == (self.root.opcode, self.root.bits)
                    && offset.abs_diff(own) == u64::from(other.bits / 8)
                    && b.target().pairs(other.access)
            })
        };
        let result = b.function.results(at.inst).next();
        match result.and_then(|result| Some((result, b.step(result)?.1))) {
            Some((result, _)) if result == self.sum => true,
            Some((result, offset)) => {
                let is_done =
                    |&at: &Use| b.addressed(at).is_none() || is_earlier(b, at) && !is_partner(at, offset);
                is_earlier(b, at) && b.few_uses(result).is_some_and(|uses| uses.iter().all(is_done))
            }
            None => is_earlier(b, at) && !is_partner(at, 0),
        }
    }

    fn take(self, editor: &mut Editor, rule: &Rule) -> bool {
        let Self { root, base, offset, sum } = self;
        let (function, value) = (editor.function(), root.value);
        let mut sequence = Sequence::new(function);
        let distance = RegClass::generic(Type::scalar(function.width(sum)));
        let distance = sequence.compute(G_CONSTANT, distance, &[Operand::Imm(offset)]);
        let moved = sequence.new_reg(function.class(sum));
        let (opcode, [first, second]) = match root.opcode {
            G_STORE => (G_INDEXED_STORE, [Operand::write(moved), Operand::read(value)]),
            G_ZEXTLOAD => (G_INDEXED_ZEXTLOAD, [value, moved].map(Operand::write)),
            G_SEXTLOAD => (G_INDEXED_SEXTLOAD, [value, moved].map(Operand::write)),
            _ => (G_INDEXED_LOAD, [value, moved].map(Operand::write)),
        };
        let is_before = Operand::Imm((root.pointer == sum).into());
        let operands = [first, second, Operand::read(base), Operand::read(distance), is_before];
        sequence.push_access(opcode, &operands, root.inst);
        sequence.change_access(root.access);
        let is_made = editor.replace(rule, root.inst, &sequence);
        if is_made {
            editor.replace_reg(rule, sum, moved);
        }
        is_made
    }
}

/// Makes the access `inst` indexed if `find` sees a chance, given its address.
fn index(editor: &mut Editor, rule: &Rule, inst: Inst, find: fn(&Builder, VReg) -> Option<Chance>) -> bool {
    let Some(b) = Builder::new(editor, inst).filter(Builder::is_legalized) else { return false };
    // An address that only this access uses has no successor, and need not be kept.
    let Some(pointer) = b.reads(inst).last().filter(|&pointer| !b.has_one_use(pointer)) else { return false };
    find(&b, pointer).is_some_and(|chance| chance.take(editor, rule))
}

pub(super) fn after(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    index(editor, rule, inst, |b, pointer| {
        // Only the sum may use the pointer after the access.
        let uses = || b.function.real_uses(pointer).take(FEW);
        let is_step = |at: &Use| b.function.opcode(at.inst) == G_PTR_ADD && at.operand == 1;
        if !uses().any(|at| is_step(&at)) || uses().filter(|&at| !is_earlier(b, at)).nth(1).is_some() {
            return None;
        }
        let mut steps = b.few_uses(pointer)?;
        steps.retain(|at| is_step(at));
        steps.into_iter().find_map(|at| Chance::new(b, b.function.results(at.inst).next()?))
    })
}

pub(super) fn before(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    index(editor, rule, inst, Chance::new)
}
