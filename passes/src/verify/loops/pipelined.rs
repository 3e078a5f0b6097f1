//! Validates one software-pipelined loop, for all trip counts.
//!
//! The pipelined form is a *region*: a prologue that starts `stages` iterations, a kernel that repeats, and an
//! epilogue that finishes them, with branches from the prologue to the epilogue for short counts.
//!
//! - Each count up to `stages + warm_up` is run on terms, beside as many iterations of the original.
//! - Longer counts follow by induction. After `warm_up` turns of the kernel, each of its PHIs holds the term of
//!   some register in some iteration of the original, and some of the original's events have happened. The step
//!   starts the original from an unknown state, assumes that picture, and runs the kernel once more. The picture must
//!   come back, one iteration later, and the epilogue must finish from there.
//!
//! The idea of comparing both loops on shared terms is from Tristan and Leroy, "A simple, verified validator for
//! software pipelining" (POPL 2010).

use super::bounds::{Assumptions, Interval};
use super::hexagon::{self, Setup};
use super::instruction::{self, Effect};
use super::reader::Reader;
use super::replay::Replay;
use super::terms::Term;
use super::trace::{self, Original, Trace, Values};
use super::versions::{Exits, Side, Versions, body};
use super::{Apart, Flaw};
use bittracker::mir::{Block, VReg};
use rustc_hash::FxHashMap;

/// The turns of the kernel before the induction. More of them show more relations among the original's PHIs.
const SHORT_WARM_UP: usize = 1;
const LONG_WARM_UP: usize = 5;
const MOST_STAGES: u64 = 16;
/// Matching takes time by the square of the number of effects.
const MOST_EFFECTS: usize = 256;
const MOST_TRIPS: u64 = u32::MAX as u64;

/// A one-block hardware loop of `before`, and the blocks that have taken its place.
pub struct Region {
    pub original: Block,
    /// That of the original.
    pub setup: Setup,
    pub blocks: Vec<Block>,
    /// The one of them that leaves the region.
    pub last: Block,
}

impl Region {
    pub fn find(versions: &Versions, original: Block) -> Option<Self> {
        let Versions { before, after, .. } = *versions;
        let (end, _, exit) = Exits::of(before, original).two_way(before)?;
        let (level, start) = hexagon::loop_end(before, end)?;
        let [first, second] = *before.predecessors(original) else { return None };
        let preheader = if first == original { second } else { first };
        let setup = body(before, preheader).filter_map(|inst| hexagon::setup(before, inst)).last()?;
        let entered_from = versions.new_block(preheader)?;
        let [entry] = *after.successors(entered_from) else { return None };
        if (start, setup.start, setup.level) != (original, original, level)
            || versions.old_block(entry).is_some()
        {
            return None;
        }
        let (mut blocks, mut leaving, mut visited) = (vec![entry], Vec::new(), 0);
        while let Some(&block) = blocks.get(visited).filter(|_| visited < 4 * MOST_STAGES as usize) {
            visited += 1;
            for &next in after.successors(block) {
                if versions.old_block(next).is_some() {
                    leaving.push((block, next));
                } else if !blocks.contains(&next) {
                    blocks.push(next);
                }
            }
        }
        let is_closed = blocks.iter().all(|&block| {
            let is_inside = |from: &Block| blocks.contains(from) || (*from, block) == (entered_from, entry);
            after.predecessors(block).iter().all(is_inside)
        });
        let [(last, next)] = leaving[..] else { return None };
        (visited == blocks.len() && is_closed && versions.old_block(next) == Some(exit)).then_some(Self {
            original,
            setup,
            blocks,
            last,
        })
    }
}

/// The way through a region for some trip counts.
struct Route {
    /// From the preheader to the last block, with the kernel once.
    path: Vec<Block>,
    /// The kernel's place in the path, and its count.
    kernel: Option<(usize, Term)>,
}

impl Route {
    /// The path with the kernel repeated.
    fn unrolled(&self, turns: usize) -> Vec<Block> {
        let at = self.kernel.map_or(0, |kernel| kernel.0);
        let again = std::iter::repeat_n(&self.path[at], if self.kernel.is_some() { turns - 1 } else { 0 });
        self.path[..at].iter().chain(again).chain(&self.path[at..]).copied().collect()
    }
}

struct Validator<'a> {
    reader: Reader<'a>,
    region: &'a Region,
    original: Original<'a>,
    count: Term,
    /// Each register of the original that is read after it, with those of the region that have had its value in
    /// every run so far.
    results: Vec<(VReg, Vec<VReg>)>,
}

/// Returns the pairs of a result of the original and a register of the region that has its value.
pub fn validate(versions: &Versions, region: &Region, apart: Apart) -> Result<Vec<(VReg, VReg)>, Flaw> {
    let mut warm_up = SHORT_WARM_UP;
    loop {
        let mut validator = Validator::new(versions, region, apart)?;
        let trace = validator.short_counts(warm_up)?;
        match validator.long_counts(&trace, warm_up) {
            Ok(()) => {
                let pairs = validator.results.into_iter();
                return Ok(pairs
                    .flat_map(|(old, news)| news.into_iter().map(move |new| (old, new)))
                    .collect());
            }
            Err(_) if warm_up == SHORT_WARM_UP => warm_up = LONG_WARM_UP,
            Err(flaw) => {
                let length = trace.values.len();
                return Err(Flaw::Undecided(format!("with a trip count above {length}, {}", flaw.reason())));
            }
        }
    }
}

impl<'a> Validator<'a> {
    fn new(versions: &'a Versions, region: &'a Region, apart: Apart<'a>) -> Result<Self, Flaw> {
        let Versions { before, after, .. } = *versions;
        let original = Original::new(before, region.original, apart);
        let effects =
            body(before, region.original).filter(|&inst| original.effect(before, inst) != Effect::None);
        if effects.count() > MOST_EFFECTS {
            return Err(Flaw::Undecided(format!(
                "it has more than {MOST_EFFECTS} accesses and other effects"
            )));
        }
        let escaping = |side, blocks: &[Block]| {
            let function = versions.function(side);
            let results = blocks
                .iter()
                .flat_map(|&block| function.insts(block))
                .flat_map(|inst| function.results(inst));
            let escapes =
                |&reg: &VReg| function.real_uses(reg).any(|at| !blocks.contains(&function.block_of(at.inst)));
            Vec::from_iter(results.filter(escapes))
        };
        let candidates = escaping(Side::After, &region.blocks);
        let of_class =
            |old| candidates.iter().copied().filter(move |&new| after.width(new) == before.width(old));
        let results =
            escaping(Side::Before, &[region.original]).into_iter().map(|old| (old, of_class(old).collect()));
        let mut reader = Reader::new(versions);
        if let Some(count) = region.setup.count.input() {
            let unknown = reader.terms.fresh(instruction::width(before, count.reg), false);
            reader.define(Side::Before, count.reg, unknown);
        }
        let count = reader.operand(Side::Before, &region.setup.count);
        let count = reader.terms.resize(count, 32);
        Ok(Self { reader, region, original, count, results: results.collect() })
    }

    /// The least and the greatest count that the setup may give.
    fn counts(&self) -> (u64, u64) {
        self.reader.terms.as_constant(self.count).map_or((0, MOST_TRIPS), |count| (count, count))
    }

    /// The PHIs of the original in its first iteration.
    fn start(&mut self) -> Result<Values, Flaw> {
        let preheader = self.original.function.block_of(self.region.setup.inst);
        trace::enter(&mut self.reader, Side::Before, &Values::default(), preheader, self.region.original)
    }

    /// Checks each count up to the stages and the warm-up, and returns that many iterations of the original.
    fn short_counts(&mut self, warm_up: usize) -> Result<Trace, Flaw> {
        let (least, most) = self.counts();
        let stages = match self.route(most, most)?.kernel {
            Some((_, turns)) => {
                let difference = self.reader.terms.subtract(self.count, turns);
                self.reader.terms.as_constant(difference)
            }
            None => Some(most),
        };
        let Some(stages) = stages.filter(|&stages| stages <= MOST_STAGES) else {
            return Err(Flaw::Undecided(format!(
                "its kernel's trip count is not within {MOST_STAGES} below its own"
            )));
        };
        let (start, length) = (self.start()?, stages as usize + warm_up);
        let trace = Trace::new(&mut self.reader, self.original, start, length)?;
        for count in least..=most.min(length as u64) {
            self.one_count(&trace, count)
                .map_err(|flaw| flaw.within(format_args!("with a trip count of {count}")))?;
        }
        Ok(trace)
    }

    fn assuming(&self, least: u64, most: u64) -> Assumptions {
        let mut assumptions = Assumptions::default();
        assumptions.assume_within(self.count, Interval::new(least.into(), most.into(), 32));
        assumptions
    }

    /// The one route that all counts from `least` to `most` take.
    fn route(&mut self, least: u64, most: u64) -> Result<Route, Flaw> {
        let (after, assumptions) = (self.reader.versions.after, self.assuming(least, most));
        let strange = || Flaw::Undecided("its branches are not those of a pipelined loop".into());
        let mut block = self.region.blocks[0];
        let preheader = after.predecessors(block).iter().find(|from| !self.region.blocks.contains(from));
        let (mut route, mut setup) = (Route { path: Vec::from_iter(preheader.copied()), kernel: None }, None);
        while self.region.blocks.contains(&block) {
            if route.path.contains(&block) {
                return Err(strange());
            }
            let setups = Vec::from_iter(body(after, block).filter_map(|inst| hexagon::setup(after, inst)));
            if setups.iter().any(|setup| setup.level != self.region.setup.level) {
                return Err(strange());
            }
            route.path.push(block);
            let exits = Exits::of(after, block);
            let mut next = exits.otherwise.ok_or_else(strange)?;
            if !exits.branches.is_empty() {
                let (branch, target, _) = exits.two_way(after).ok_or_else(strange)?;
                if let Some(end) = hexagon::loop_end(after, branch) {
                    let Setup { level, start, count, .. } = setup.ok_or_else(strange)?;
                    if end != (level, start) || start != block || route.kernel.is_some() || !setups.is_empty()
                    {
                        return Err(strange());
                    }
                    let turns = self.reader.operand(Side::After, &count);
                    route.kernel = Some((route.path.len() - 1, self.reader.terms.resize(turns, 32)));
                } else {
                    let is_taken =
                        self.reader.instruction(Side::After, branch).condition(&mut self.reader.terms);
                    let is_taken =
                        assumptions.interval(&mut self.reader.terms, is_taken.ok_or_else(strange)?);
                    if is_taken.single().ok_or_else(strange)? == 1 {
                        next = target;
                    }
                }
            }
            (block, setup) = (next, setups.last().copied().or(setup));
        }
        Ok(route)
    }

    fn one_count(&mut self, trace: &Trace, count: u64) -> Result<(), Flaw> {
        let (route, iterations) = (self.route(count, count)?, count.max(1) as usize);
        let assumptions = self.assuming(count, count);
        let turns = route
            .kernel
            .map_or(Some(1), |kernel| assumptions.interval(&mut self.reader.terms, kernel.1).single());
        let Some(turns) = turns.filter(|&turns| turns <= iterations as u64) else {
            return Err(Flaw::Refuted("the kernel runs more often than the loop did".into()));
        };
        let mut replay = Replay::new(self.original, trace, iterations);
        replay.follow(&mut self.reader, &route.unrolled(turns.max(1) as usize))?;
        self.finish(&replay, &trace.values[iterations - 1])
    }

    fn finish(&mut self, replay: &Replay, expected: &Values) -> Result<(), Flaw> {
        replay.finish()?;
        for (old, candidates) in &mut self.results {
            candidates.retain(|new| replay.values.get(new) == expected.get(old));
            if candidates.is_empty() {
                let name = self.original.function.reg_name(*old);
                return Err(Flaw::Refuted(format!("{name} has another value after the loop")));
            }
        }
        Ok(())
    }

    /// The PHIs of the original at the start of any iteration. Those that step by a constant keep their distances.
    fn any_state(&mut self) -> Result<Values, Flaw> {
        let start = self.start()?;
        let Original { function, block, .. } = self.original;
        let phis = Vec::from_iter(function.phis(block).flat_map(|phi| function.results(phi)));
        let mut state: Values = phis
            .iter()
            .map(|&phi| (phi, self.reader.terms.fresh(instruction::width(function, phi), false)))
            .collect();
        let once = Trace::new(&mut self.reader, self.original, state.clone(), 1)?;
        let next = trace::enter(&mut self.reader, Side::Before, &once.values[0], block, block)?;
        let (terms, mut iterations) = (&mut self.reader.terms, FxHashMap::default());
        for phi in &phis {
            if next[phi].base == state[phi].base {
                let width = terms.width(state[phi]);
                let iterations = *iterations.entry(width).or_insert_with(|| terms.fresh(width, false));
                state.insert(*phi, terms.add_multiple(start[phi], next[phi].offset, iterations));
            }
        }
        Ok(state)
    }

    /// Proves the counts above the length of `trace`, by induction.
    fn long_counts(&mut self, trace: &Trace, warm_up: usize) -> Result<(), Flaw> {
        let ((least, most), length) = (self.counts(), trace.values.len());
        if most <= length as u64 {
            return Ok(());
        }
        let route = self.route(least.max(length as u64 + 1), most)?;
        let stages = self.reader.terms.constant((length - warm_up) as u64, 32);
        let turns = self.reader.terms.subtract(self.count, stages);
        let Some((at, _)) = route.kernel.filter(|kernel| kernel.1 == turns) else {
            return Err(Flaw::Undecided("the kernel's trip count changes".into()));
        };
        let kernel = route.path[at];
        let mut base = Replay::new(self.original, trace, length);
        base.follow(&mut self.reader, &route.unrolled(warm_up)[..at + warm_up])?;

        // Where a term occurs twice, the later place is the less likely to owe it to the start.
        let mut places = FxHashMap::<Term, (usize, VReg)>::default();
        for (iteration, values) in trace.values.iter().enumerate() {
            for (&reg, &term) in values {
                let place = places.entry(term).or_insert((iteration, reg));
                *place = (iteration, reg).max(*place);
            }
        }
        let phis = trace::enter(&mut self.reader, Side::After, &base.values, kernel, kernel)?;
        let state = self.any_state()?;
        let later = Trace::new(&mut self.reader, self.original, state, length + 1)?;
        // A PHI with no place is supposed never to change.
        let supposed = |shift: usize| -> Values {
            let at_place = |term| {
                places.get(&term).map_or(term, |(iteration, reg)| later.values[iteration + shift][reg])
            };
            phis.iter().map(|(&phi, &term)| (phi, at_place(term))).collect()
        };

        let mut step = Replay::new(self.original, &later, length + 1);
        step.done[..base.done.len()].copy_from_slice(&base.done);
        step.values = base.values;
        step.values.extend(supposed(0));
        step.run(&mut self.reader, kernel)?;
        if trace::enter(&mut self.reader, Side::After, &step.values, kernel, kernel)? != supposed(1) {
            return Err(Flaw::Undecided("the kernel's PHIs do not keep in step with the original".into()));
        }
        let shifted = std::iter::repeat_n(&true, later.event_count(1)).chain(&base.done);
        let events = later.events.iter().zip(&step.done).zip(shifted);
        if events.into_iter().any(|((event, is), was)| is != was && event.effect != Effect::Load) {
            return Err(Flaw::Undecided("the kernel's effects do not keep in step with the original".into()));
        }
        step.follow(&mut self.reader, &route.path[at..])?;
        self.finish(&step, &later.values[length])
    }
}
