//! Validates one hardware loop: its counter must run out in just the iteration in which the original's test fails.
//!
//! This file checks the loop's shape, and finds what is known on entry to it. `trip_count` does the arithmetic.

use super::Flaw;
use super::bounds::{Assumptions, Condition, Order};
use super::hexagon::{self, Level, Setup};
use super::instruction::{self, Effect};
use super::reader::Reader;
use super::terms::{Shape, Term};
use super::trip_count::{Counter, Evidence, Test};
use super::versions::{Exits, Side, Versions, body, phi_input};
use bittracker::mir::{Block, Inst, MiFlags, Operand, RegFlags};
use bittracker::target::{OpcodeFlags, Role};
use rustc_hash::FxHashSet;

/// How many dominators of a loop are searched for conditions.
const DOMINATORS: usize = 48;

struct Loop<'a> {
    reader: Reader<'a>,
    header: Block,
    /// The block whose branch has been replaced.
    exiting: Block,
    /// The block of `after` that holds the setup.
    preheader: Block,
    latch: Block,
}

fn undecided<T>(reason: &str) -> Result<T, Flaw> {
    Err(Flaw::Undecided(reason.into()))
}

/// `exiting` is a block of `before` whose twin ends the hardware loop that `setup` starts.
pub fn validate(versions: &Versions, exiting: Block, setup: Option<Setup>) -> Result<(), Flaw> {
    let Versions { before, after, .. } = *versions;
    let Some(setup) = setup else { return undecided("it has no setup of its own") };
    let ends = [(before, Some(exiting)), (after, versions.new_block(exiting))];
    let [Some((branch, taken, not_taken)), Some((_, start, end))] =
        ends.map(|(function, block)| Exits::of(function, block?).two_way(function))
    else {
        return undecided("it does not end in one conditional branch");
    };
    let (stay, leave) = (versions.destination(start), versions.destination(end));
    let stays_if_taken = (stay, leave) == (Some(taken), Some(not_taken));
    if !stays_if_taken && (leave, stay) != (Some(taken), Some(not_taken)) {
        return Err(Flaw::Refuted("it branches to other blocks than the original".into()));
    }
    let (stay, leave) = if stays_if_taken { (taken, not_taken) } else { (not_taken, taken) };
    let Some(mut shape) = Loop::new(versions, exiting, setup).filter(|shape| shape.is_counted(stay, leave))
    else {
        return undecided("its branch does not run once in each iteration");
    };
    if shape.is_disturbed(setup.level) {
        return undecided("something in it may change the loop registers");
    }
    let reader = &mut shape.reader;
    let count = reader.operand(Side::After, &setup.count);
    let count = reader.terms.resize(count, 32);
    let condition = reader.instruction(Side::Before, branch).condition(&mut reader.terms);
    let stays = condition.map(|taken| reader.terms.plus(taken, (!stays_if_taken).into()));
    let Some(test) = stays.and_then(|stays| shape.test(stays)) else {
        return undecided("its test does not compare a counter with a fixed bound");
    };
    test.check(count, &mut shape)
}

impl<'a> Loop<'a> {
    /// The natural loop that `setup` stands before, if it has one latch and no other way in.
    fn new(versions: &'a Versions, exiting: Block, setup: Setup) -> Option<Self> {
        let Versions { before, after, ref cfg, .. } = *versions;
        let preheader = after.block_of(setup.inst);
        let [new_header] = *after.successors(preheader) else { return None };
        let header = versions.old_block(new_header)?;
        let mut latches = before.predecessors(header).iter().filter(|&&from| cfg.dominates(header, from));
        let (Some(&latch), None) = (latches.next(), latches.next()) else { return None };
        let mut reader = Reader::new(versions);
        reader.varying.insert(header);
        let mut pending = vec![latch];
        while let Some(block) = pending.pop() {
            if reader.varying.insert(block) {
                pending.extend(before.predecessors(block).iter().filter(|&&from| cfg.rank(from).is_some()));
            }
        }
        let ways_in = after.predecessors(new_header);
        let is_sealed = ways_in.len() == 2
            && ways_in.iter().any(|&from| from != preheader && versions.old_block(from) == Some(latch));
        is_sealed.then_some(Self { reader, header, exiting, preheader, latch })
    }

    fn contains(&self, block: Block) -> bool {
        self.reader.varying.contains(&block)
    }

    /// Whether the exiting block runs just once in each iteration, and leaves the loop by `leave`.
    fn is_counted(&self, stay: Block, leave: Block) -> bool {
        let Versions { before, ref cfg, .. } = *self.reader.versions;
        let (mut pending, mut seen) = (vec![stay], FxHashSet::from_iter([self.header]));
        while let Some(block) = pending.pop() {
            if self.contains(block) && seen.insert(block) {
                pending.extend(before.successors(block));
            }
        }
        let repeats = self.exiting != self.header && seen.contains(&self.exiting);
        self.contains(self.exiting)
            && self.contains(stay)
            && !self.contains(leave)
            && cfg.dominates(self.exiting, self.latch)
            && !repeats
    }

    /// Whether a call, another loop's setup or any other instruction may write the level's registers.
    fn is_disturbed(&self, level: Level) -> bool {
        let (versions, after) = (self.reader.versions, self.reader.versions.after);
        let twins = self.reader.varying.iter().filter_map(|&block| versions.new_block(block));
        let is_inner_preheader = |&next: &Block| {
            versions.is_new_preheader(next)
                && versions.destination(next).is_some_and(|old| self.contains(old))
        };
        let preheaders =
            twins.clone().flat_map(|block| after.successors(block)).copied().filter(is_inner_preheader);
        twins.chain(preheaders).flat_map(|block| after.insts(block)).any(|inst| {
            if let Some((other, _)) = hexagon::loop_end(after, inst) {
                return other == level && versions.old_block(after.block_of(inst)) != Some(self.exiting);
            }
            after.info(inst).flags.intersects(OpcodeFlags::CALL)
                || hexagon::setup(after, inst).is_some_and(|other| other.level == level)
                || after.operands(inst).iter().any(|operand| match *operand {
                    Operand::Physical { name, flags, .. } => {
                        flags.intersects(RegFlags::DEF) && level.uses(after.text(name))
                    }
                    _ => false,
                })
        })
    }

    /// The test that the one-bit term `stays` makes.
    fn test(&mut self, stays: Term) -> Option<Test> {
        match Condition::of(&self.reader.terms, stays)? {
            Condition::NotZero(difference) => Some(Test::NotZero(self.counter(difference)?)),
            Condition::Order(order @ Order { low, high, .. }) => {
                let ascends = self.reader.terms.varies(low);
                let (varying, bound) = if ascends { (low, high) } else { (high, low) };
                let counter = self.counter(varying)?;
                let fits = !self.reader.terms.varies(bound) && ascends == (counter.step > 0);
                fits.then_some(Test::Order(counter, order))
            }
            Condition::Zero(_) => None,
        }
    }

    /// Reads `term` as a multiple of one PHI of the header that steps by a constant, plus what does not vary.
    fn counter(&mut self, term: Term) -> Option<Counter> {
        let (before, terms) = (self.reader.versions.before, &self.reader.terms);
        let mut varying = terms.addends(term.base).into_iter().filter(|&(base, _)| terms.varies(base.into()));
        let (Some((base, factor)), None) = (varying.next(), varying.next()) else { return None };
        let Shape::Register(reg) = *terms.shape(base) else { return None };
        let phi = before
            .def(reg)
            .filter(|&def| before.role(def) == Role::Phi && before.block_of(def) == self.header)?;
        let carried = phi_input(before, phi, self.latch)?;
        let (next, start) = (self.reader.operand(Side::Before, carried), self.start(phi)?);
        let terms = &mut self.reader.terms;
        if next.base != base || terms.width(start) != terms.width(term) {
            return None;
        }
        let step = terms.constant(next.offset.wrapping_mul(factor), terms.width(term));
        let step = terms.as_signed(step).filter(|&step| step != 0)?;
        let rest = terms.add_multiple(term, factor.wrapping_neg(), base.into());
        // A flag speaks of the counter only if the sum that has it steps the PHI itself, and the test reads it.
        let increment =
            carried.input().filter(|value| value.sub.is_none()).and_then(|value| before.def(value.reg));
        let mi_flags = increment
            .filter(|&inst| self.tests_increment(inst, phi))
            .map_or(MiFlags::empty(), |inst| before.mi_flags(inst));
        Some(Counter {
            first: self.reader.terms.add_multiple(rest, factor, start),
            step,
            keeps_signed: mi_flags.intersects(MiFlags::NSW),
            keeps_unsigned: mi_flags.intersects(MiFlags::NUW)
                && next.offset.leading_zeros() > 64 - self.reader.terms.width(term),
            is_increment: term == next,
        })
    }

    /// Whether `increment` adds to the result of `phi`, and the compare behind the loop's branch reads the sum.
    fn tests_increment(&self, increment: Inst, phi: Inst) -> bool {
        let before = self.reader.versions.before;
        let defs = |inst| before.operands(inst).iter().filter_map(|operand| before.def(operand.input()?.reg));
        let mut compares = Exits::of(before, self.exiting).branches.into_iter().flat_map(defs);
        matches!(before.info(increment).name, "A2_addi" | "A2_add")
            && defs(increment).any(|def| def == phi)
            && compares.any(|compare| defs(compare).any(|def| def == increment))
    }

    /// The value with which `phi` enters the loop. If there are several, a PHI of the new preheader merges them.
    fn start(&mut self, phi: Inst) -> Option<Term> {
        let versions = self.reader.versions;
        let entering =
            Vec::from_iter(versions.before.phi_inputs(phi).filter(|&(_, from)| from != self.latch));
        if let [(only, _)] = entering[..] {
            return Some(self.reader.operand(Side::Before, only));
        }
        let merge = versions.after.phis(self.preheader).find(|&merge| {
            entering.iter().all(|&(input, from)| {
                let merged = versions.new_block(from).and_then(|from| phi_input(versions.after, merge, from));
                merged.is_some_and(|&merged| versions.same_register(input, merged))
            })
        })?;
        Some(self.reader.register(Side::After, versions.after.results(merge).next()?))
    }
}

impl Evidence for Loop<'_> {
    fn terms(&mut self) -> &mut super::terms::Terms {
        &mut self.reader.terms
    }

    fn has_one_exit(&self) -> bool {
        let before = self.reader.versions.before;
        let blocks = self.reader.varying.iter().filter(|&&block| block != self.exiting);
        blocks.flat_map(|&block| before.successors(block)).all(|&next| self.contains(next))
    }

    fn walks_memory(&mut self, least_stride: u64) -> bool {
        let Versions { before, ref cfg, .. } = *self.reader.versions;
        let blocks = std::iter::successors(Some(self.latch), |&block| cfg.immediate_dominator(block));
        let blocks = Vec::from_iter(blocks.take_while(|&block| self.contains(block)));
        blocks.into_iter().flat_map(|block| body(before, block)).any(|inst| {
            if !before.info(inst).flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE))
                || instruction::effect(before, inst) < Effect::Load
                || hexagon::is_predicated_access(before, inst)
            {
                return false;
            }
            let extent = self.reader.instruction(Side::Before, inst).request(&mut self.reader.terms).1;
            let walk = extent.and_then(|extent| self.counter(extent.address));
            walk.is_some_and(|walk| walk.step.unsigned_abs() >= least_stride)
        })
    }

    fn on_entry(&mut self) -> Assumptions {
        let Versions { before, ref cfg, .. } = *self.reader.versions;
        let dominators = std::iter::successors(Some(self.header), |&block| cfg.immediate_dominator(block));
        let mut conditions = Vec::new();
        for block in dominators.take(DOMINATORS) {
            let mut ways_in = before.predecessors(block).iter().filter(|&&from| !cfg.dominates(block, from));
            if let (Some(&from), None) = (ways_in.next(), ways_in.next())
                && let Some((branch, taken, not_taken)) = Exits::of(before, from).two_way(before)
                && (taken == block) != (not_taken == block)
                && !before.is_entered_indirectly(block)
                && let Some(is_taken) =
                    self.reader.instruction(Side::Before, branch).condition(&mut self.reader.terms)
            {
                conditions.push(self.reader.terms.plus(is_taken, (taken != block).into()));
            }
        }
        let mut assumptions = Assumptions::default();
        conditions
            .into_iter()
            .rev()
            .for_each(|condition| assumptions.assume(&mut self.reader.terms, condition));
        assumptions
    }
}
