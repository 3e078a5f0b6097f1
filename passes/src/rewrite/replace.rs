//! Puts new instructions in the place of old ones.

use super::legality::Place;
use super::worklist::Sweep;
use super::{Cost, Editor, Outcome, Rule, Sequence, explicit_results, reads};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, InstFlags, MiFlags, Operand, Provenance, RegFlags, Use, VReg, Value};
use bittracker::target::Role;
use smallvec::SmallVec;

impl Editor<'_> {
    /// Replaces `inst` by `sequence`, which must write the same registers with the same demanded bits and
    /// have the same effects. Returns whether that was valid, cheaper and allowed.
    pub fn replace(&mut self, rule: &Rule, inst: Inst, sequence: &Sequence) -> bool {
        self.replace_at(rule, &[inst], inst, sequence)
    }

    /// The same, where the rewrite also saves `credit` in a way that its instructions do not show.
    pub(crate) fn replace_with_credit(
        &mut self,
        rule: &Rule,
        inst: Inst,
        sequence: &Sequence,
        credit: Cost,
    ) -> bool {
        self.replace_priced(rule, &[inst], inst, sequence, |editor| editor.gain(&[inst], sequence) + credit)
    }

    /// Replaces all of `old` by `sequence`, which goes just before `anchor`. That must be one of them or
    /// come before them all, and dominate the users of their results.
    pub(crate) fn replace_at(
        &mut self,
        rule: &Rule,
        old: &[Inst],
        anchor: Inst,
        sequence: &Sequence,
    ) -> bool {
        self.replace_priced(rule, old, anchor, sequence, |editor| editor.gain(old, sequence))
    }

    /// The same, where `gain` says how much the cost falls.
    pub(super) fn replace_priced(
        &mut self,
        rule: &Rule,
        old: &[Inst],
        anchor: Inst,
        sequence: &Sequence,
        gain: impl FnOnce(&Self) -> Cost,
    ) -> bool {
        let function = &*self.function;
        let place = Place::of(function, anchor);
        let is_written = |reg| {
            function.use_count(reg) == 0 && function.is_generic()
                || sequence.steps.iter().any(|step| step.writes(reg))
        };
        let can_go = |&inst: &Inst| {
            !function.flags(inst).intersects(InstFlags::BUNDLED) && function.results(inst).all(is_written)
        };
        let is_below = |&inst: &Inst| inst == anchor || self.cfg().inst_dominates(function, anchor, inst);
        let verdict = if !old.iter().all(can_go) {
            Err(Outcome::Encoding)
        } else if !old.iter().all(is_below) {
            Err(Outcome::Dominance)
        } else {
            self.check_sequence(sequence, place)
        };
        if verdict.is_ok() && !self.pays(rule, old, sequence, gain) {
            return false;
        }
        let goes = self
            .recorder
            .decide(self.function, rule, old[0], verdict, |function| sequence.describe(function));
        if goes {
            let results: SmallVec<[VReg; 2]> =
                old.iter().flat_map(|&inst| self.function.results(inst)).collect();
            self.emit(place, sequence, old[0]);
            self.discard(old);
            for reg in results {
                self.mark_altered(reg);
                self.bypass_generic_copy(rule, reg);
            }
        }
        goes
    }

    /// AMDGPU cannot select every generic copy, so none is left for a later round that may not come.
    fn bypass_generic_copy(&mut self, rule: &Rule, reg: VReg) -> Option<()> {
        let function = &*self.function;
        let copy =
            function.def(reg).filter(|&def| function.is_generic() && function.role(def) == Role::Copy)?;
        let source = function.operands(copy)[1].input()?.reg;
        if function.class(source) == function.class(reg) && !self.replace_reg(rule, reg, source) {
            self.discard_if_unread(reg);
        }
        Some(())
    }

    /// Adds `sequence` just before `anchor`, and makes each of `reads` read a new register of it that has the same bits.
    /// `anchor` must come before those reads, and `gain` says how much the cost falls. `subject` names the rewrite.
    pub(crate) fn replace_reads(
        &mut self,
        rule: &Rule,
        (subject, anchor): (Inst, Inst),
        sequence: &Sequence,
        reads: &[(Use, VReg)],
        gain: Cost,
    ) -> bool {
        let (function, place) = (&*self.function, Place::of(self.function, anchor));
        let old = |at: Use| function.operands(at.inst)[at.operand].used();
        let check_read = |&(at, new): &(Use, VReg)| {
            let is_below = match function.operands(at.inst).get(at.operand + 1).and_then(Operand::block) {
                Some(from) if function.role(at.inst) == Role::Phi => {
                    self.cfg().inst_dominates_edge(function, anchor, from, function.block_of(at.inst))
                }
                _ => at.inst == anchor || self.cfg().inst_dominates(function, anchor, at.inst),
            };
            match old(at).and_then(|old| self.class_of(old)) {
                _ if function.flags(at.inst).intersects(InstFlags::BUNDLED) => Err(Outcome::Encoding),
                class if class != Some(sequence.class(function, new)) => Err(Outcome::Class),
                _ if is_below => Ok(()),
                _ => Err(Outcome::Dominance),
            }
        };
        let verdict =
            reads.iter().try_for_each(check_read).and_then(|()| self.check_sequence(sequence, place));
        let released: Vec<Value> = reads.iter().filter_map(|read| old(read.0)).collect();
        if verdict.is_ok() && !self.pays(rule, &[subject], sequence, |_| gain) {
            return false;
        }
        let goes = self.recorder.decide(self.function, rule, subject, verdict, |it| sequence.describe(it));
        if goes {
            self.emit(place, sequence, subject);
            reads.iter().for_each(|&(at, new)| self.set_read(at, new.into(), true));
            released.into_iter().for_each(|old| self.discard_if_unread(old.reg));
        }
        goes
    }

    /// Adds `sequence` just before `inst`, or after the last PHI if `inst` is one. It may write only its own
    /// new registers. This never lowers the cost, so `rule` must be [enabling](Rule::enabling).
    pub fn insert(&mut self, rule: &Rule, inst: Inst, sequence: &Sequence) -> bool {
        self.insert_at(rule, inst, Place::of(self.function, inst), sequence)
    }

    /// The same just after `inst`, which must be no PHI.
    pub(crate) fn append(&mut self, rule: &Rule, inst: Inst, sequence: &Sequence) -> bool {
        self.insert_at(rule, inst, Place { block: self.function.block_of(inst), after: Some(inst) }, sequence)
    }

    fn insert_at(&mut self, rule: &Rule, inst: Inst, place: Place, sequence: &Sequence) -> bool {
        let mut results =
            sequence.steps.iter().flat_map(|step| step.operands.iter().filter_map(Operand::defined));
        let verdict = match results.all(|reg| sequence.position(reg).is_some()) {
            true => self.check_sequence(sequence, place).and_then(|()| rule.check_gain(|| 0)),
            false => Err(Outcome::Dominance),
        };
        let goes =
            self.recorder.decide(self.function, rule, inst, verdict, |function| sequence.describe(function));
        if goes {
            self.emit(place, sequence, inst);
        }
        goes
    }

    /// Replaces the PHI `old` by a new one with these `inputs`, followed by `sequence`. The new PHI writes
    /// `carried`, a new register of `sequence`, and `sequence` writes the result of `old`. Without a `cell` for
    /// `carried` to descend from, the facts must be solved anew.
    pub(crate) fn replace_phi(
        &mut self,
        rule: &Rule,
        old: Inst,
        (carried, inputs): (VReg, &[Operand]),
        sequence: &Sequence,
        cell: Option<Cell>,
    ) -> bool {
        let place = Place::of(self.function, old);
        let class = sequence.class(self.function, carried);
        let check_input = |pair: &[Operand]| match (pair[0].input(), pair[1].block()) {
            (Some(value), Some(block)) if self.is_in(value, class) => {
                self.check_edge(value.reg, block, place.block)
            }
            _ => Err(Outcome::Class),
        };
        let verdict = inputs.chunks_exact(2).try_for_each(check_input);
        let verdict =
            verdict.and_then(|()| self.check_sequence(sequence, place)).and_then(|()| rule.check_gain(|| 0));
        let goes =
            self.recorder.decide(self.function, rule, old, verdict, |function| sequence.describe(function));
        if goes {
            self.emit(place, sequence, old);
            let operands: Vec<_> =
                std::iter::once(Operand::write(carried)).chain(inputs.iter().copied()).collect();
            reads(inputs).for_each(|reg| self.clear_kills(reg));
            let from = Provenance { location: old, memory: None };
            let phi =
                self.function.insert(place.block, Some(old), self.function.opcode(old), &operands, from);
            self.note_new(phi);
            self.discard(&[old]);
            match cell {
                Some(cell) => self.analyses.facts.set_cell(carried, cell),
                None => self.analyses.has_facts = false,
            }
        }
        goes
    }

    /// What the last instruction of `sequence` would leave in its first result, going by the definitions
    /// and the trusted bits of the inputs. Bits that it computes itself are unvisited.
    pub fn outcome(&self, sequence: &Sequence) -> Option<Cell> {
        let target = self.function.target();
        let mut cells = SmallVec::<[Cell; 4]>::from_elem(Cell::default(), sequence.new_regs.len());
        let mut transfer = self.transfer.borrow_mut();
        let mut last = None;
        for step in &sequence.steps {
            let read = |operand: &Operand, width| match operand.input() {
                Some(value) if let Some(new) = sequence.position(value.reg) => {
                    cells[new].slice(value.sub.map_or(0, |sub| target.subreg_info(sub).low.into()), width)
                }
                Some(value) => self.trusted(value).slice(0, width),
                None => self.facts().operand(self.function, operand, width),
            };
            let reg = step.operands.first()?.defined()?;
            let width = self.function.class_width(sequence.class(self.function, reg));
            if width > 64 {
                return None;
            }
            // No fact names this register, so the bits that the step computes match nothing.
            let nobody = VReg::new(self.function.regs().len() + sequence.new_regs.len());
            let cell = match target.info(step.opcode).role {
                Role::Copy => read(&step.operands[1], width),
                Role::RegSequence => {
                    step.operands[1..].chunks(2).try_fold(Cell::unvisited(width), |cell, pair| {
                        let [input, Operand::SubIndex(sub)] = pair else { return None };
                        let part = target.subreg_info(*sub);
                        Some(cell.with(&read(input, part.width.into()), part.low.into()))
                    })?
                }
                _ => {
                    let definition = self.function.definition_of(step.opcode, &step.operands)?;
                    transfer.forward(definition, |position, width| read(&step.operands[position], width));
                    let cell = transfer.result(definition, 0, nobody);
                    cell.restricted(!cell.naming(nobody))
                }
            };
            if let Some(new) = sequence.position(reg) {
                cells[new] = cell.clone();
            }
            last = Some(cell);
        }
        last
    }

    /// Replaces `inst` by `sequence` if the definitions show that this keeps the demanded bits of its result.
    pub fn replace_if_same(&mut self, rule: &Rule, inst: Inst, sequence: &Sequence) -> bool {
        let Some(reg) = self.function.results(inst).next() else { return false };
        let same = self.outcome(sequence).map_or(0, |cell| cell.agreement(self.facts().cell(reg)));
        self.is_removable(inst) && self.demanded(reg) & !same == 0 && self.replace(rule, inst, sequence)
    }

    fn emit(&mut self, mut place: Place, sequence: &Sequence, location: Inst) {
        for &class in &sequence.new_regs {
            let reg = self.function.new_reg(class);
            self.analyses.facts.set_cell(reg, Cell::unknown(reg, self.function.width(reg)));
        }
        for step in &sequence.steps {
            let mut operands = step.operands.clone();
            for operand in &mut operands {
                if let Operand::Reg { flags, .. } = operand {
                    *flags = flags.difference(RegFlags::KILLED);
                }
            }
            reads(&operands).for_each(|reg| self.clear_kills(reg));
            let from = Provenance { location, memory: step.memory };
            let inst = self.function.insert(place.block, place.after, step.opcode, &operands, from);
            if step.mi_flags != MiFlags::empty() {
                self.function.set_mi_flags(inst, step.mi_flags);
            }
            if let Some(access) = step.access {
                self.function.set_access(inst, access);
            }
            place.after = Some(inst);
            self.note_new(inst);
            self.learn(inst, sequence);
        }
        self.pending.get_mut().sequence.renumber(self.function);
    }

    fn note_new(&mut self, inst: Inst) {
        let function = &*self.function;
        self.properties.grow(function);
        self.worklist.grow(function);
        self.analyses.grow(function);
        self.analyses.note_edit(inst);
        self.worklist.add(function, inst, Sweep::ALL);
        for result in explicit_results(function.operands(inst)) {
            self.worklist.reg_changed(function, result, Sweep::ALL);
        }
        for input in reads(function.operands(inst)) {
            self.worklist.uses_changed(function, input);
        }
    }

    /// Gives the new registers that `inst` writes their cells, so that the rest of the sweep can use them.
    fn learn(&mut self, inst: Inst, sequence: &Sequence) {
        let operands = self.function.operands(inst);
        let Some(reg) = operands.first().and_then(Operand::defined) else { return };
        if sequence.position(reg).is_none() {
            return;
        }
        let cell = match self.function.definition(inst) {
            Some(definition) if self.analyses.has_facts => {
                let mut transfer = self.transfer.borrow_mut();
                transfer.forward(definition, |position, width| match operands[position].input() {
                    Some(value) => self.trusted(value).slice(0, width),
                    None => self.facts().operand(self.function, &operands[position], width),
                });
                transfer.result(definition, 0, reg)
            }
            _ => Cell::unvisited(self.function.width(reg)),
        };
        self.analyses.facts.set_cell(reg, cell);
    }
}
