//! What a rewrite costs and saves. The prices themselves belong to the target.

use super::sequence::Step;
use super::{Cost, Editor, Outcome, Rule, Sequence, legality, reads};
use bittracker::mir::{Inst, Operand, Use, VReg};
use bittracker::target::{Opcode, Role};
use smallvec::SmallVec;

/// How many registers a look for dying instructions may touch.
const REACH: usize = 48;
/// How many users a price may look at.
const FEW: u32 = 4;

/// Changes to use counts that a rewrite would make.
#[derive(Default)]
pub(super) struct Tally(SmallVec<[(VReg, i32); 16]>);

impl Tally {
    pub fn add(&mut self, reg: VReg, change: i32) {
        match self.0.iter_mut().find(|entry| entry.0 == reg) {
            Some(entry) => entry.1 += change,
            None => self.0.push((reg, change)),
        }
    }

    fn change(&self, reg: VReg) -> i32 {
        self.0.iter().find(|entry| entry.0 == reg).map_or(0, |entry| entry.1)
    }
}

impl Editor<'_> {
    /// The cost of `inst`.
    pub(crate) fn cost(&self, inst: Inst) -> Cost {
        let function = &*self.function;
        self.price(function.opcode(inst), function.operands(inst), None, |reg| self.outlives(reg, inst))
    }

    /// Whether `reg` may be read after `inst`, in the next run of a loop too. The scheduler may put any other user last,
    /// unless `inst` waits for it.
    pub(super) fn outlives(&self, reg: VReg, inst: Inst) -> bool {
        let (function, block) = (&*self.function, self.function.block_of(inst));
        let leads_here = |user: Inst| {
            let next = |&user: &Inst| function.sole_user(self.sole_result(user)?);
            let is_near = |&it: &Inst| function.block_of(it) == block && function.role(it) != Role::Phi;
            std::iter::successors(Some(user), next)
                .take(FEW as usize)
                .take_while(is_near)
                .any(|it| it == inst)
        };
        function.use_count(reg) > FEW
            || !function.real_uses(reg).all(|at| leads_here(at.inst))
            || self.is_invariant(reg, block)
    }

    /// The cost of an instruction. A tied input that `lives_on` has to be copied first.
    fn price(
        &self,
        opcode: Opcode,
        operands: &[Operand],
        pending: Option<&Sequence>,
        lives_on: impl Fn(VReg) -> bool,
    ) -> Cost {
        let info = self.function.target().info(opcode);
        if info.role == Role::RegSequence
            && operands[0].defined().is_some_and(|reg| self.is_read_in_parts(reg))
        {
            return 0;
        }
        let is_copied = |(position, operand): (usize, &Operand)| {
            legality::is_tied(info, position) && operand.input().is_some_and(|value| lives_on(value.reg))
        };
        let copy = if operands.iter().enumerate().any(is_copied) { self.backend.copy_cost() } else { 0 };
        self.backend.cost(self.function, opcode, operands, pending) + copy
    }

    /// Whether the few users of `reg` read only its parts, so that it need never be assembled.
    fn is_read_in_parts(&self, reg: VReg) -> bool {
        let function = &*self.function;
        let reads_part =
            |at: Use| function.operands(at.inst)[at.operand].used().is_some_and(|it| it.sub.is_some());
        reg.index() < function.regs().len()
            && function.use_count(reg) <= FEW
            && function.real_uses(reg).all(reads_part)
    }

    /// The cost of the instructions that die when each of `dropped` loses a user, on top of `tally`.
    pub(super) fn released(&self, tally: &mut Tally, dropped: impl Iterator<Item = VReg>) -> Cost {
        let function = &*self.function;
        let mut pending: SmallVec<[VReg; 16]> = dropped.take(REACH).collect();
        let mut saved = 0;
        while tally.0.len() < REACH
            && let Some(reg) = pending.pop()
        {
            tally.add(reg, -1);
            let is_unread = |reg| function.use_count(reg) as i32 + tally.change(reg) == 0;
            if is_unread(reg)
                && let Some(def) = function.def(reg)
                && function.role(def) != Role::Phi
                && self.is_removable(def)
                && function.results(def).all(is_unread)
            {
                saved += self.cost(def);
                pending.extend(reads(function.operands(def)));
            }
        }
        saved
    }

    /// The cost of the instructions `old`, and of those that die if `sequence` takes their place. `tally` learns
    /// how that changes the uses.
    fn replaced_cost(&self, old: &[Inst], sequence: &Sequence, tally: &mut Tally) -> Cost {
        let function = &*self.function;
        let inputs = sequence.steps.iter().flat_map(|step| reads(&step.operands));
        inputs.filter(|&reg| sequence.position(reg).is_none()).for_each(|reg| tally.add(reg, 1));
        // The old results keep their users, and must not be counted again as dying.
        old.iter().flat_map(|&inst| function.results(inst)).for_each(|reg| tally.add(reg, 1));
        let released = self.released(tally, old.iter().flat_map(|&inst| reads(function.operands(inst))));
        old.iter().map(|&inst| self.cost(inst)).sum::<Cost>() + released
    }

    /// Whether a rewrite that lowers the cost by `gain` is good enough for `rule`. If not, it is declined.
    pub(super) fn pays(
        &mut self,
        rule: &Rule,
        old: &[Inst],
        sequence: &Sequence,
        gain: impl FnOnce(&Self) -> Cost,
    ) -> bool {
        let mut found = 0;
        let verdict = rule.check_gain(|| {
            found = gain(self);
            found
        });
        if verdict.is_err() {
            self.decline(rule, old, sequence, found);
        }
        verdict.is_ok()
    }

    /// Reports that `sequence` does not replace `old`, because it would lower the cost by only `gain`.
    pub(super) fn decline(&mut self, rule: &Rule, old: &[Inst], sequence: &Sequence, gain: Cost) {
        if !self.recorder.is_heard() {
            return;
        }
        let outcome =
            if sequence.repeats(self.function, old[0]) { Outcome::Unchanged } else { Outcome::Cost };
        let (before, after) =
            (self.replaced_cost(old, sequence, &mut Tally::default()), sequence.describe(self.function));
        self.recorder.report(self.function, rule, old[0], outcome, after, Some([before, before - gain]));
    }

    /// How much the cost falls if `sequence` takes the place of the instructions `old`.
    pub(crate) fn gain(&self, old: &[Inst], sequence: &Sequence) -> Cost {
        let mut tally = Tally::default();
        let saved = self.replaced_cost(old, sequence, &mut tally);
        let reads_in = |steps: &[Step], reg| {
            steps.iter().flat_map(|step| reads(&step.operands)).filter(|&read| read == reg).count() as i32
        };
        let price = |at: usize| {
            let (so_far, later) = sequence.steps.split_at(at + 1);
            // A user that the root waits for may still come after an earlier step.
            let is_read_elsewhere =
                |reg| self.function.use_count(reg) as i32 + tally.change(reg) > reads_in(so_far, reg);
            let lives_on = |reg| match sequence.position(reg) {
                Some(_) => reads_in(later, reg) > 0,
                None if !later.is_empty() && is_read_elsewhere(reg) => true,
                None => old.first().is_some_and(|&inst| self.outlives(reg, inst)),
            };
            self.price(so_far[at].opcode, &so_far[at].operands, Some(sequence), lives_on)
        };
        let gain = saved - (0..sequence.steps.len()).map(price).sum::<Cost>();
        match *old {
            [inst] if gain > 0 => gain - self.backend.delay(self, inst, sequence),
            _ => gain,
        }
    }
}
