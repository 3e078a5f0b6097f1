//! Value numbering: finds an earlier register with the same bits, or an earlier instruction that computes the same.
//!
//! Both are found by a hash of bits, which only proposes: the bits are then compared. Nearly every hash occurs once in a
//! function, so the first value with each goes into one flat table, which lasts from round to round. Only its rivals go
//! into a table that follows the dominator tree. That one is made anew in each sweep, so they stay on the work list.

use super::Editor;
use super::worklist::Sweep;
use bittracker::lattice::Cell;
use bittracker::mir::{Block, Cfg, Inst, Operand, Value};
use bittracker::target::OpcodeFlags;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// No table is ever iterated in a way that lets its order reach the output.
#[derive(Default)]
pub(super) struct Numbering {
    first: FxHashMap<u64, Value>,
    rivals: ScopedTable,
    sweep: Sweep,
}

impl Numbering {
    pub fn start_sweep(&mut self, sweep: Sweep) {
        self.rivals.path.clear();
        self.rivals.local.clear();
        self.sweep = sweep;
    }
}

/// Each block starts from a copy of its dominator's table, which a persistent map makes cheap.
#[derive(Default)]
struct ScopedTable {
    /// The present block, and those of its dominators that have more blocks to come. The present block's table is still
    /// that of its dominator.
    path: Vec<(Block, im::HashMap<u64, Value, FxBuildHasher>)>,
    /// What the present block adds. Most blocks dominate no other, and so never write to a table.
    local: FxHashMap<u64, Value>,
}

impl ScopedTable {
    /// Moves to `block`. Blocks should come in the order of [`Cfg::dominator_order`].
    fn enter(&mut self, cfg: &Cfg, block: Block) {
        let Some((left, table)) = self.path.last_mut() else {
            return self.path.push((block, im::HashMap::default()));
        };
        if *left == block {
            return;
        }
        let added = std::mem::take(&mut self.local);
        if cfg.dominates(*left, block) {
            table.extend(added);
        }
        while self.path.pop_if(|top| !cfg.dominates(top.0, block)).is_some() {}
        // A table that nothing shares is changed in place.
        let inherited =
            match self.path.pop_if(|top| cfg.dominated(top.0).last() == cfg.dominated(block).last()) {
                Some((_, table)) => table,
                None => self.path.last().map(|top| top.1.clone()).unwrap_or_default(),
            };
        self.path.push((block, inherited));
    }

    fn get(&mut self, cfg: &Cfg, block: Block, key: u64) -> Option<Value> {
        if self.path.is_empty() {
            return None;
        }
        self.enter(cfg, block);
        self.local.get(&key).or_else(|| self.path.last()?.1.get(&key)).copied()
    }
}

/// These are for the rules of an exact sweep.
impl Editor<'_> {
    /// A register, or part of one, that holds the bits of `value` before `inst`: their origin, or else one that has been
    /// [recorded](Editor::record_bits).
    pub(crate) fn same_bits(&self, value: Value, inst: Inst) -> Option<Value> {
        let cell = self.facts().word(self.function, value, 0);
        let holds = |other: Value| self.is_available(other.reg, inst) && self.can_stand_for(other, value);
        if let Some(layer) = cell.layers().iter().find(|layer| !layer.splat || cell.layers().len() == 1)
            && let Ok(low) = u32::try_from(if layer.splat { 0 } else { layer.offset })
            && let Some(origin) = self.part(layer.reg, low, self.function.width(value))
            && holds(origin)
        {
            return Some(origin);
        }
        self.look_up(self.hash_bits(value), inst, holds)
    }

    /// Offers `value`, which `inst` writes, to later instructions.
    pub(crate) fn record_bits(&self, value: Value, inst: Inst) {
        self.record(self.hash_bits(value), value, inst);
    }

    /// An instruction that dominates the pure `inst`, applies the same opcode to the same bits, and passes `accept`. If
    /// there is none, `inst` is offered to later instructions.
    pub(crate) fn same_computation(&self, inst: Inst, accept: impl Fn(Inst) -> bool) -> Option<Inst> {
        let function = &*self.function;
        let (first, rest) = function.operands(inst).split_first()?;
        let result = first.defined()?;
        let hash = |operand: &Operand| match *operand {
            Operand::Reg { .. } => operand.input().map_or(0, |value| self.hash_bits(value)),
            _ => FxBuildHasher.hash_one(operand),
        };
        // A sum does not depend on the order of the inputs.
        let sum = rest.iter().map(hash).fold(0, u64::wrapping_add);
        let key = FxBuildHasher.hash_one((function.opcode(inst), function.width(result), sum));
        let is_twin = |other: Value| {
            self.is_available(other.reg, inst)
                && function.def(other.reg).is_some_and(|def| self.computes_the_same(def, inst) && accept(def))
        };
        let twin = self.look_up(key, inst, is_twin);
        if twin.is_none() {
            self.record(key, result.into(), inst);
        }
        function.def(twin?.reg)
    }

    fn computes_the_same(&self, first: Inst, second: Inst) -> bool {
        let function = &*self.function;
        let (left, right) = (function.operands(first), function.operands(second));
        let are_equal =
            |(a, b): (&Operand, &Operand)| match (a.input().zip(b.input()), a.defined().zip(b.defined())) {
                (Some((a, b)), _) => {
                    function.class(a.reg).ty() == function.class(b.reg).ty() && self.can_stand_for(a, b)
                }
                (_, Some((a, b))) => function.class(a).ty() == function.class(b).ty(),
                _ => a == b,
            };
        let are_crossed = || {
            function.info(first).flags.intersects(OpcodeFlags::COMMUTES)
                && left.len() == 3
                && left.iter().zip([&right[0], &right[2], &right[1]]).all(are_equal)
        };
        function.opcode(first) == function.opcode(second)
            && left.len() == right.len()
            && (left.iter().zip(right).all(are_equal) || are_crossed())
    }

    fn look_up(&self, key: u64, inst: Inst, fits: impl Fn(Value) -> bool) -> Option<Value> {
        let candidates = {
            let numbering = &mut *self.numbering.borrow_mut();
            let first = *numbering.first.get(&key)?;
            [numbering.rivals.get(self.cfg(), self.function.block_of(inst), key), Some(first)]
        };
        candidates.into_iter().flatten().find(|&candidate| fits(candidate))
    }

    fn record(&self, key: u64, value: Value, inst: Inst) {
        let (function, numbering) = (&*self.function, &mut *self.numbering.borrow_mut());
        if numbering.first.is_empty() {
            numbering.first.reserve(function.regs().len() / 2);
        }
        let first = numbering.first.entry(key).or_insert(value);
        match function.def(first.reg).filter(|&def| def != inst) {
            None => *first = value,
            // An edit has made `inst` the twin of one that an earlier round recorded.
            Some(later) if self.cfg().inst_dominates(function, inst, later) => {
                *first = value;
                self.worklist.add(function, later, numbering.sweep);
            }
            Some(_) => {
                numbering.rivals.enter(self.cfg(), function.block_of(inst));
                numbering.rivals.local.insert(key, value);
                self.worklist.add(function, inst, numbering.sweep);
            }
        }
    }

    fn hash_bits(&self, value: Value) -> u64 {
        let hash =
            |cell: &Cell| if cell.valued() == 0 { FxBuildHasher.hash_one(value) } else { fingerprint(cell) };
        if value.sub.is_none() && self.function.width(value) <= 64 {
            return hash(self.facts().cell(value.reg));
        }
        self.facts().words(self.function, value).fold(0, |sum, cell| sum.rotate_left(7) ^ hash(&cell))
    }
}

/// A hash that is equal for equal cells, however their layers are grouped: it is built on the value that the cell has
/// when each origin holds a hash of its own name.
fn fingerprint(cell: &Cell) -> u64 {
    let mut sample = cell.ones();
    for layer in cell.layers() {
        let origin = FxBuildHasher.hash_one((layer.reg, layer.reg.index() as u64 ^ 0x9e37_79b9_7f4a_7c15));
        let bits = origin.rotate_right(layer.offset as u32);
        let bits = if layer.splat { (bits & 1).wrapping_neg() } else { bits };
        sample |= if layer.inverted { !bits } else { bits } & layer.mask;
    }
    let lowest_name = cell.bit((!cell.constants()).trailing_zeros());
    FxBuildHasher.hash_one((cell.width(), cell.constants(), sample, lowest_name))
}
