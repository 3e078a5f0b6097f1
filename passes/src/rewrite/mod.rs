//! The one editor. A rule says what it would like; the editor checks it, prices it, asks the observer, and
//! keeps def-use chains, flags, debug uses and facts right.
//!
//! A pass works in one of two phases, and the facts are renewed between phases.
//!
//! - In an [exact](Editor::walk) phase every register keeps its value, so every fact stays true.
//! - In a [relaxed](Editor::walk_relaxed) phase a register may change in bits that nobody demands. All facts
//!   then describe the function as the phase found it, and a rule may rely only on the bits that
//!   [`Editor::trusted`] shows, because those keep their values whatever else changes.

mod erase;
mod extension;
mod fallout;
mod legality;
mod poison;
mod preview;
mod price;
mod redirect;
mod replace;
mod sequence;
mod tree;

pub(crate) use preview::{Constraints, Form, Preview};
pub use sequence::Sequence;

use crate::machine::Machine;
use crate::{Observer, Outcome, Remark};
use bittracker::lattice::{Cell, Transfer};
use bittracker::mir::{Cfg, Function, Inst, InstFlags, Operand, VReg, Value};
use bittracker::semantics::low_mask;
use bittracker::solver::{Demand, Facts};
use bittracker::target::Role;
use fixedbitset::FixedBitSet;
use std::cell::RefCell;

/// A kind of rewrite, for statistics, bisection and remarks.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub(crate) name: &'static str,
    reason: &'static str,
    enabling: bool,
}

impl Rule {
    /// A rule called `name`. `reason` is a phrase that says why it holds.
    pub const fn new(name: &'static str, reason: &'static str) -> Self {
        Self { name, reason, enabling: false }
    }

    /// Exempts the rule from lowering the cost, because it only prepares for others.
    #[must_use]
    pub const fn enabling(self) -> Self {
        Self { enabling: true, ..self }
    }
}

/// A function that is being optimised.
pub struct Editor<'a> {
    function: &'a mut Function,
    observer: &'a mut dyn Observer,
    machine: &'static dyn Machine,
    cfg: Cfg,
    facts: Facts,
    is_solved: bool,
    /// Instructions that are new or have a new operand since the facts were renewed.
    edited: Vec<Inst>,
    /// Present in a relaxed phase.
    relaxed: Option<Relaxed>,
    /// That of the last relaxed phase, until the next rewrite.
    demand: Option<Demand>,
    /// Registers whose reads carry no `killed` flag.
    unkilled: FixedBitSet,
    /// Scratch space. It holds the last reading of a definition.
    pub(crate) transfer: RefCell<Transfer>,
    pass: &'static str,
    rewrites: usize,
}

struct Relaxed {
    demand: Demand,
    /// Registers that may have changed in their undemanded bits.
    altered: FixedBitSet,
    /// Registers that have taken over many reads of another.
    heirs: FixedBitSet,
}

/// How many reads a backward walk may hand from one register to the next, and on again.
const HANDED_ON: usize = 32;

impl<'a> Editor<'a> {
    pub(crate) fn new(function: &'a mut Function, observer: &'a mut dyn Observer) -> Self {
        Self {
            machine: crate::machine::for_function(function),
            cfg: Cfg::new(function),
            function,
            observer,
            facts: Facts::default(),
            is_solved: false,
            edited: Vec::new(),
            relaxed: None,
            demand: None,
            unkilled: FixedBitSet::new(),
            transfer: RefCell::default(),
            pass: "",
            rewrites: 0,
        }
    }

    /// Runs `pass` under the observer's eyes, and says whether it changed anything.
    pub(crate) fn run(&mut self, pass: &dyn crate::Pass) -> bool {
        self.pass = pass.name();
        if !self.observer.before_pass(self.pass, self.function) {
            return false;
        }
        let before = self.rewrites;
        pass.run(self);
        let changed = self.rewrites != before;
        self.observer.after_pass(self.pass, self.function, changed);
        changed
    }

    /// The function as it now is.
    pub fn function(&self) -> &Function {
        self.function
    }

    /// Its block order and dominators.
    pub fn cfg(&self) -> &Cfg {
        &self.cfg
    }

    /// Its facts, during a walk.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub(crate) fn machine(&self) -> &'static dyn Machine {
        self.machine
    }

    /// An exact phase: calls `visit` on each instruction that can run, dominators first. Debug and bundled
    /// instructions are passed over, and so are new ones before the one being visited.
    pub fn walk(&mut self, mut visit: impl FnMut(&mut Self, Inst)) {
        self.renew_facts();
        for position in 0..self.cfg.dominator_order().len() {
            let block = self.cfg.dominator_order()[position];
            let mut cursor = self.function.first_inst(block).filter(|_| self.facts.is_reached(block));
            while let Some(inst) = cursor {
                if self.is_visited(inst) {
                    visit(self, inst);
                }
                cursor = self.function.next_inst(inst);
            }
        }
    }

    /// A relaxed phase: like [`Editor::walk`], but a rewrite need only keep the [wanted](Editor::wanted) bits.
    /// The order is the reverse, so that a result is rewritten before the steps that lead to it.
    pub fn walk_relaxed(&mut self, mut visit: impl FnMut(&mut Self, Inst)) {
        self.renew_facts();
        let demand = self.demand.take().unwrap_or_else(|| Demand::new(self.function, &self.cfg, &self.facts));
        let rewrites = self.rewrites;
        self.relaxed = Some(Relaxed { demand, altered: FixedBitSet::new(), heirs: FixedBitSet::new() });
        let mut postponed = Vec::new();
        for position in (0..self.cfg.dominator_order().len()).rev() {
            let block = self.cfg.dominator_order()[position];
            let mut cursor = self.function.last_inst(block).filter(|_| self.facts.is_reached(block));
            while let Some(inst) = cursor {
                cursor = self.function.previous_inst(inst);
                if self.has_inherited_many_reads(inst) {
                    postponed.push(inst);
                } else if self.is_visited(inst) {
                    visit(self, inst);
                }
            }
        }
        for inst in postponed.into_iter().rev() {
            if self.is_visited(inst) {
                visit(self, inst);
            }
        }
        self.end_relaxed_phase();
        self.demand = self.relaxed.take().map(|relaxed| relaxed.demand).filter(|_| self.rewrites == rewrites);
    }

    /// Going backward along a chain of needless instructions, each would hand all the reads so far to the next, which
    /// takes quadratic time. So one that has gathered many waits, and those go forward, straight to the chain's start.
    fn has_inherited_many_reads(&self, inst: Inst) -> bool {
        let Some(Relaxed { heirs, .. }) = &self.relaxed else { return false };
        let is_crowded = |reg: VReg| heirs.contains(reg.index());
        !heirs.is_empty() && self.function.results(inst).any(is_crowded)
    }

    fn is_visited(&self, inst: Inst) -> bool {
        !self.function.flags(inst).has(InstFlags::ERASED.with(InstFlags::FROZEN))
            && self.function.role(inst) != Role::Debug
    }

    pub(crate) fn renew_facts(&mut self) {
        if !self.is_solved {
            (self.facts, self.is_solved) = (Facts::new(self.function, &self.cfg), true);
        } else if !self.edited.is_empty() {
            self.facts.update(self.function, &self.cfg, self.edited.iter().copied());
        }
        self.edited.clear();
    }

    /// The bits of `value` that a rewrite of its definition must keep. They include all that
    /// [`Editor::trusted`] may have shown to an earlier rule.
    pub fn wanted(&self, value: impl Into<Value>) -> u64 {
        let value = value.into();
        match &self.relaxed {
            Some(relaxed) if !self.is_anchored(value.reg) => relaxed.demand.of_value(self.function, value),
            _ => low_mask(self.function.width(value)),
        }
    }

    /// What a new reader of `value` may rely on. Its other bits are unvisited.
    pub fn trusted(&self, value: impl Into<Value>) -> Cell {
        let value = value.into();
        let cell = self.facts.value(self.function, value);
        match &self.relaxed {
            Some(relaxed) if relaxed.altered.contains(value.reg.index()) || !self.is_anchored(value.reg) => {
                cell.restricted(relaxed.demand.of_value(self.function, value))
            }
            _ => cell,
        }
    }

    /// Passes `demand` the position of each input of `inst`, and the bits of it that the wanted bits of the
    /// results depend on.
    pub fn input_demands(&self, inst: Inst, demand: impl FnMut(usize, u64)) {
        let wanted = |reg| self.relaxed.as_ref().map_or(u64::MAX, |relaxed| relaxed.demand.mask(reg));
        Demand::of_inputs(self.function, &self.facts, &mut self.transfer.borrow_mut(), inst, wanted, demand);
    }

    /// Whether no change to other registers can reach `reg`: it is loaded, opaque, or a physical register.
    fn is_anchored(&self, reg: VReg) -> bool {
        let Some(def) = self.function.def(reg) else { return false };
        let operands = self.function.operands(def);
        let is_tied = |at| legality::is_tied(self.function.info(def), at);
        match self.function.definition(def) {
            None => self.function.role(def) != Role::Phi,
            Some(_) if erase::loads(self.function, def) => {
                operands[0].defined() == Some(reg) && !(0..operands.len()).any(is_tied)
            }
            Some(_) => self.function.role(def) == Role::Copy && operands[1].used().is_none(),
        }
    }

    /// Decides on a rewrite that the checks have given `verdict`. If this returns true, it must be made.
    fn settle(
        &mut self,
        rule: &Rule,
        inst: Inst,
        verdict: Result<(), Outcome>,
        after: impl FnOnce(&Function) -> Vec<String>,
    ) -> bool {
        if verdict.is_ok() && !self.observer.allow(self.pass, rule.name, self.function, inst) {
            return false;
        }
        let outcome = verdict.err().unwrap_or(Outcome::Made);
        if self.observer.wants_remarks() || log::log_enabled!(target: self.pass, log::Level::Debug) {
            let (before, after) = (self.function.display(inst).to_string(), after(self.function));
            log::debug!(target: self.pass, "{} ({outcome:?}): {before} => {}", rule.name, after.join("; "));
            if self.observer.wants_remarks() {
                let Rule { name: rule, reason, .. } = *rule;
                let remark = Remark { pass: self.pass, rule, reason, outcome, inst, before, after };
                self.observer.remark(self.function, remark);
            }
        }
        if verdict.is_ok() {
            (self.rewrites, self.demand) = (self.rewrites + 1, None);
        }
        verdict.is_ok()
    }
}

/// The virtual registers among `operands` that are read.
fn reads(operands: &[Operand]) -> impl Iterator<Item = VReg> {
    operands.iter().filter_map(|operand| Some(operand.used()?.reg))
}
