//! The facts and the demanded bits: what a rule may rely on, and their renewal between sweeps.
//!
//! Each is solved once, when a sweep first needs it. After that, only what the edits reach is worked out again.

use super::Editor;
use super::worklist::Sweep;
use bittracker::lattice::Cell;
use bittracker::mir::{Cfg, Function, Inst, VReg, Value};
use bittracker::semantics::{low_mask, word_count, word_width};
use bittracker::solver::{Demand, Facts};
use bittracker::target::Role;
use fixedbitset::FixedBitSet;

#[derive(Default)]
pub(super) struct Analyses {
    pub facts: Facts,
    pub has_facts: bool,
    /// Instructions that are new, erased or have a new operand since the facts were renewed.
    edited: Vec<Inst>,
    /// Present from the first relaxed sweep on, but for the time of one.
    idle_demand: Option<IdleDemand>,
    /// Present in a relaxed sweep.
    pub relaxed: Option<Relaxed>,
    /// Registers that have lost a use since the demand was renewed.
    released: Vec<VReg>,
    /// By instruction, where it has been asked for since the cell of its result last changed.
    movements: Vec<std::cell::Cell<Option<Movement>>>,
}

/// How much of an instruction's result is constant or copied from other registers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Movement {
    /// Too little for any sweep to take the instruction for a move.
    None,
    /// Some bits, which may be all that are demanded.
    Partial,
    Whole,
}

struct IdleDemand {
    demand: Demand,
    /// The instructions whose demands on their inputs may have changed.
    stale: Vec<Inst>,
}

pub(super) struct Relaxed {
    pub demand: Demand,
    /// Registers that may have changed in their undemanded bits.
    pub altered: FixedBitSet,
}

impl Analyses {
    /// Notes that `inst` is new, erased or has a new operand.
    pub fn note_edit(&mut self, inst: Inst) {
        self.edited.push(inst);
    }

    /// Makes room for new instructions.
    pub fn grow(&mut self, function: &Function) {
        self.movements.resize_with(function.inst_count(), Default::default);
    }

    /// Notes that an instruction no longer reads `reg`.
    pub fn note_release(&mut self, reg: VReg) {
        self.released.push(reg);
    }
}

impl Editor<'_> {
    /// The facts, during a walk.
    #[inline]
    pub fn facts(&self) -> &Facts {
        &self.analyses.facts
    }

    pub(crate) fn renew_facts(&mut self) {
        let (function, analyses) = (&*self.function, &mut self.analyses);
        let cfg = self.cfg.get_or_init(|| Cfg::new(function));
        if !analyses.has_facts {
            (analyses.facts, analyses.has_facts, analyses.idle_demand) =
                (Facts::new(function, cfg), true, None);
            analyses.edited.clear();
            analyses.movements.clear();
            analyses.grow(function);
            self.worklist.add_all(function);
        } else if !analyses.edited.is_empty() {
            analyses.facts.update(function, cfg, analyses.edited.drain(..));
            for &reg in analyses.facts.changed() {
                if let Some(def) = function.def(reg) {
                    analyses.movements[def.index()].set(None);
                }
                self.worklist.reg_changed(function, reg, Sweep::ALL);
            }
            if let Some(idle) = &mut analyses.idle_demand {
                idle.stale.extend_from_slice(analyses.facts.revisited());
            }
        }
    }

    pub(super) fn begin_relaxed_sweep(&mut self) {
        self.renew_facts();
        let (function, analyses) = (&*self.function, &mut self.analyses);
        let demand = match analyses.idle_demand.take() {
            None => Demand::new(function, self.cfg.get_or_init(|| Cfg::new(function)), &analyses.facts),
            Some(IdleDemand { demand, stale }) if stale.is_empty() => demand,
            Some(IdleDemand { mut demand, stale }) => {
                demand.update(function, &analyses.facts, stale, analyses.released.iter().copied());
                for &reg in demand.changed() {
                    self.worklist.reg_changed(function, reg, self.worklist.relaxed());
                }
                demand
            }
        };
        analyses.released.clear();
        analyses.relaxed = Some(Relaxed { demand, altered: FixedBitSet::new() });
    }

    pub(super) fn end_relaxed_sweep(&mut self) {
        self.follow_altered_bits();
        let demand = self.analyses.relaxed.take().map(|relaxed| relaxed.demand);
        self.analyses.idle_demand = demand.map(|demand| IdleDemand { demand, stale: Vec::new() });
    }

    #[inline(always)]
    pub(super) fn movement(&self, inst: Inst) -> Movement {
        self.analyses.movements[inst.index()].get().unwrap_or_else(|| self.find_movement(inst))
    }

    #[inline(never)]
    fn find_movement(&self, inst: Inst) -> Movement {
        let movement = self.sole_result(inst).map_or(Movement::None, |reg| {
            if self.function.width(reg) > 64 {
                let is_opaque = !self.function.is_defined(inst) && self.function.role(inst) != Role::Phi;
                return if is_opaque { Movement::None } else { Movement::Whole };
            }
            let cell = self.facts().cell(reg);
            match borrowed_bits(cell, reg) {
                0 => Movement::None,
                _ if !self.is_removable(inst) => Movement::None,
                bits if bits == cell.mask() => Movement::Whole,
                _ if self.is_anchored(reg) => Movement::None,
                _ => Movement::Partial,
            }
        });
        self.analyses.movements[inst.index()].set(Some(movement));
        movement
    }

    /// The bits of `value` that a rewrite of its definition must keep. They include all that [`Editor::trusted`] may
    /// have shown to an earlier rule.
    #[inline]
    pub fn demanded(&self, value: impl Into<Value>) -> u64 {
        let value = value.into();
        match &self.analyses.relaxed {
            Some(relaxed) if !self.is_anchored(value.reg) => relaxed.demand.of_value(self.function, value),
            _ => low_mask(self.function.width(value)),
        }
    }

    /// The bits of `reg` that its users demand. Other rules trust more of a load, so one that keeps only these must
    /// have the sweep to itself.
    pub(crate) fn bits_read(&self, reg: VReg) -> u64 {
        self.analyses.relaxed.as_ref().map_or(u64::MAX, |relaxed| relaxed.demand.mask(reg))
    }

    /// [`Editor::demanded`] for each 64-bit word of a `value` of any width, from the lowest up.
    pub fn demanded_words(&self, value: impl Into<Value>) -> impl Iterator<Item = u64> {
        let (function, value) = (&*self.function, value.into());
        let relaxed = if self.is_anchored(value.reg) { None } else { self.analyses.relaxed.as_ref() };
        (0..word_count(function.width(value))).map(move |index| match relaxed {
            Some(relaxed) => relaxed.demand.word(function, value, index),
            None => low_mask(word_width(function.width(value), index)),
        })
    }

    /// What a new user of `value` may rely on. Its other bits are unvisited, as are all those of a wide register.
    pub fn trusted(&self, value: impl Into<Value>) -> Cell {
        let value = value.into();
        let (cell, mask) = (self.facts().value(self.function, value), self.trusted_mask(value));
        if cell.mask() & !mask == 0 { cell } else { cell.restricted(mask) }
    }

    /// The same for each 64-bit word of a `value` of any width, from the lowest up.
    pub fn trusted_words(&self, value: impl Into<Value>) -> impl Iterator<Item = Cell> {
        let (function, value) = (&*self.function, value.into());
        let demand = self.limiting_demand(value.reg);
        (0..).zip(self.facts().words(function, value)).map(move |(index, cell)| match demand {
            Some(demand) => cell.restricted(demand.word(function, value, index)),
            None => cell,
        })
    }

    /// The positions that [`Editor::trusted`] leaves as the facts have them.
    pub(super) fn trusted_mask(&self, value: Value) -> u64 {
        self.limiting_demand(value.reg).map_or(u64::MAX, |demand| demand.of_value(self.function, value))
    }

    /// The demand, if only the demanded bits of `reg` are sure to keep their values.
    #[inline]
    fn limiting_demand(&self, reg: VReg) -> Option<&Demand> {
        let relaxed = self.analyses.relaxed.as_ref()?;
        (relaxed.altered.contains(reg.index()) || !self.is_anchored(reg)).then_some(&relaxed.demand)
    }

    /// Passes `demand` the position of each input of `inst`, and the bits of it that the demanded bits of the results
    /// depend on.
    pub fn input_demands(&self, inst: Inst, demand: impl FnMut(usize, u64)) {
        let results =
            |reg| self.analyses.relaxed.as_ref().map_or(u64::MAX, |relaxed| relaxed.demand.mask(reg));
        Demand::of_inputs(
            self.function,
            self.facts(),
            &mut self.transfer.borrow_mut(),
            inst,
            results,
            demand,
        );
    }

    /// The same for the input at one position.
    pub(crate) fn input_demand(&self, inst: Inst, position: usize) -> u64 {
        let mut demanded = 0;
        self.input_demands(inst, |at, mask| demanded |= if at == position { mask } else { 0 });
        demanded
    }
}

/// The positions in a `cell` of `reg` that are constant or copied from another register.
#[inline]
pub(super) fn borrowed_bits(cell: &Cell, reg: VReg) -> u64 {
    let borrowed = cell.layers().iter().filter(|layer| layer.reg != reg);
    borrowed.fold(cell.constants(), |mask, layer| mask | layer.mask)
}
