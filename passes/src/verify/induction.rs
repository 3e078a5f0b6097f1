//! The proof that two versions of a function do the same, for runs of any length.
//!
//! Both go through each block together, in reverse postorder and in one circuit. A back edge that
//! contradicts what was supposed of its PHIs sends the walk back to them, supposing less. So when the walk
//! ends, all that is supposed is inductive, and it remains to show that the events of each block are equal.
//!
//! A gate means its value for the latest run of each block. That is the value of the register that holds
//! it, because in SSA form a block cannot run again between a definition that it dominates and a use.

use super::circuit::Lit;
use super::hints::{Hints, adopt, adopt_argument};
use super::lanes::Lanes;
use super::lemmas;
use super::memory::Footprint;
use super::pair::{AFTER, BEFORE, Pair};
use super::phis::{Phis, unify};
use super::side::Side;
use super::smt::Session;
use super::words::Word;
use super::world::{Mark, World};
use bittracker::interpreter::{Action, Place, Source, Step};
use bittracker::mir::{Block, Inst};
use bittracker::semantics::Op;
use rustc_hash::FxHashMap;

/// How many dominators are searched for branch conditions, and how many conditions are taken.
const DOMINATORS: usize = 256;
const CONDITIONS: usize = 24;
/// About 1 GB.
const GATES: usize = 30_000_000;

/// Why there is no proof.
pub struct Gap {
    pub block: Block,
    pub reason: String,
}

/// What an event of the original still needs.
struct Obligation {
    inst: Option<Inst>,
    /// `None` if the other version has no such event.
    pairs: Option<Vec<(Lit, Lit)>>,
}

/// The latest walk through a block.
#[derive(Default)]
struct Visit {
    start: Mark,
    /// What holds because only one edge leads here, apart from those of its own loop.
    condition: Option<Lit>,
    /// The edges that can be taken, each with when it is, sorted.
    exits: Vec<(Block, Lit)>,
    state: Option<Lit>,
    obligations: Vec<Obligation>,
    footprint: Footprint,
    stray_access: Option<String>,
}

pub struct Induction<'p> {
    pair: &'p Pair<'p>,
    session: &'p mut Session,
    /// Without them, the solver is never asked.
    hints: Option<&'p [Hints<'p>; 2]>,
    world: World,
    lanes: Lanes,
    sides: [Side<'p>; 2],
    phis: Vec<Phis>,
    visits: Vec<Visit>,
    /// The factors and load addresses of the original in this block.
    arguments: FxHashMap<Inst, Vec<(Op, Word)>>,
    /// Off once a back edge has led to a block that no forward edge does.
    prunes_edges: bool,
    /// Whether every wide register is taken to be zero. Such a walk proves nothing, but quickly finds most of what cannot
    /// be supposed of the scalar PHIs.
    is_sketch: bool,
    /// The undefined bits of this block that only the original has, each with the value that has been chosen for it.
    choices: FxHashMap<Lit, Option<Lit>>,
}

impl<'p> Induction<'p> {
    pub fn new(pair: &'p Pair<'p>, session: &'p mut Session, hints: Option<&'p [Hints<'p>; 2]>) -> Self {
        let blocks = || pair.function(BEFORE).blocks();
        Self {
            pair,
            session,
            hints,
            world: World::new(pair.function(BEFORE)),
            lanes: Lanes::default(),
            sides: pair.programs.map(Side::new),
            phis: blocks().map(|_| Phis::default()).collect(),
            visits: blocks().map(|_| Visit::default()).collect(),
            arguments: FxHashMap::default(),
            prunes_edges: true,
            is_sketch: false,
            choices: FxHashMap::default(),
        }
    }

    pub fn prove(mut self) -> Result<(), Gap> {
        if self.pair.has_wide_registers() {
            let (start, hints) = (self.world.mark(), self.hints.take());
            self.is_sketch = true;
            self.walk()?;
            self.world.rewind(start);
            self.visits.iter_mut().for_each(|visit| *visit = Visit::default());
            (self.is_sketch, self.hints) = (false, hints);
        }
        self.walk()?;
        self.pair.cfg.reverse_postorder().iter().try_for_each(|&block| self.discharge(block))
    }

    fn walk(&mut self) -> Result<(), Gap> {
        let order = self.pair.cfg.reverse_postorder();
        let mut rank = 0;
        while let Some(&block) = order.get(rank) {
            let stop = |reason: &str| Gap { block, reason: reason.into() };
            if self.session.is_over() {
                return Err(stop("the time limit was reached"));
            }
            self.visits[block.index()] = Visit { start: self.world.mark(), ..Visit::default() };
            if self.enter(block) {
                self.run(block).map_err(stop)?;
            }
            rank += 1;
            if let Some(header) = self.contradicted(block) {
                self.world.rewind(self.visits[header.index()].start);
                rank = self.pair.cfg.rank(header).unwrap_or(0);
            }
        }
        Ok(())
    }

    /// Gives the PHIs their values, and says whether `block` can run.
    fn enter(&mut self, block: Block) -> bool {
        let (function, cfg) = (self.pair.function(BEFORE), &self.pair.cfg);
        let predecessors = function.predecessors(block);
        let is_header = predecessors.iter().any(|&from| cfg.is_back_edge(from, block));
        let forward = predecessors.iter().filter(|&&from| !cfg.is_back_edge(from, block));
        let edges: Vec<(Block, Lit)> =
            forward.filter_map(|&from| Some((from, self.taken(from, block)?))).collect();
        let mut state = None;
        if let Some(&(first, condition)) = edges.first() {
            let mut inputs: Vec<Vec<Lit>> = edges.iter().map(|edge| self.incoming(edge.0, block)).collect();
            if edges.len() > 1 && !inputs[0].is_empty() {
                let implied = |&(from, edge): &(Block, Lit)| {
                    self.world.circuit.implied([edge].into_iter().chain(conditions(
                        self.pair,
                        &self.visits,
                        from,
                    )))
                };
                unify(&mut inputs, &edges.iter().map(implied).collect::<Vec<_>>());
            }
            let mut bits = self.phis[block.index()].enter(&mut self.world.circuit, &inputs).into_iter();
            for side in &mut self.sides {
                for (place, _) in side.program.moves(first, block) {
                    let word = Word::new(place.width.into(), |_| bits.next().unwrap_or(Lit::FALSE));
                    side.write(&mut self.world, place, &word);
                }
            }
            let left = |from: Block| self.visits[from.index()].state;
            state =
                left(first).filter(|_| !is_header && edges.iter().all(|edge| left(edge.0) == left(first)));
            let is_own_loop = |&from: &Block| !cfg.is_back_edge(from, block) || cfg.dominates(block, from);
            let is_only_way_in = edges.len() == 1 && predecessors.iter().all(is_own_loop);
            self.visits[block.index()].condition = is_only_way_in.then_some(condition);
        } else if block.index() != 0 {
            return false;
        }
        for side in &mut self.sides {
            side.begin_afresh(&mut self.world, block.index() as u32, state);
            if predecessors.is_empty() {
                side.receive_arguments(&mut self.world, function);
            }
        }
        true
    }

    fn taken(&self, from: Block, to: Block) -> Option<Lit> {
        let exits = &self.visits[from.index()].exits;
        exits.binary_search_by_key(&to, |exit| exit.0).ok().map(|at| exits[at].1)
    }

    /// The bits that the PHIs of both versions take on an edge.
    fn incoming(&mut self, from: Block, to: Block) -> Vec<Lit> {
        // An edge may lead to another turn of a loop, and a choice holds for one turn.
        self.choices.clear();
        let mut bits = Vec::new();
        let mut originals = FxHashMap::default();
        for side in [BEFORE, AFTER] {
            for (place, source) in self.pair.programs[side].moves(from, to) {
                let name = self.pair.undefined_input(side, place, from.index());
                let mut word = self.sides[side].incoming(&mut self.world, place, source, name);
                if let (Some(_), Some(phi)) =
                    (self.hints, place.reg.and_then(|reg| self.pair.function(side).def(reg)))
                {
                    if side == BEFORE {
                        originals.insert((phi, place.word), (source, bits.len()));
                    } else if let Some(&(original, start)) =
                        self.pair.partner(phi).and_then(|phi| originals.get(&(phi, place.word)))
                    {
                        let own = word;
                        self.follow(&mut word, [original, source], from, self.taken(from, to));
                        // The branch that shows a bit to be constant is forgotten below the PHI.
                        for at in (0..word.len()).filter(|&at| own[at].is_constant()) {
                            if bits.get(start + at) == Some(&word[at]) {
                                (bits[start + at], word[at]) = (own[at], own[at]);
                            }
                        }
                    }
                }
                if let Some(narrow) =
                    self.hints.zip(place.reg).and_then(|(hints, reg)| hints[side].narrowed(reg, &word))
                {
                    let edge = self.taken(from, to);
                    let conditions =
                        || edge.into_iter().chain(conditions(self.pair, &self.visits, from)).collect();
                    adopt(self.session, &self.world.circuit, &mut word, (&narrow, u64::MAX), conditions);
                }
                bits.extend_from_slice(&word);
            }
        }
        bits
    }

    fn run(&mut self, block: Block) -> Result<(), &'static str> {
        let [before, after] = self.pair.programs.map(|program| program.steps(block));
        let hinted = before.iter().filter(|_| self.hints.is_some());
        let originals: FxHashMap<_, &Step> =
            hinted.filter_map(|step| Some(((step.inst?, step.index), step))).collect();
        self.arguments.clear();
        self.choices.clear();
        before.iter().try_for_each(|step| self.step(BEFORE, block, step, None))?;
        for step in after {
            let original = step.inst.and_then(|inst| originals.get(&(self.pair.partner(inst)?, step.index)));
            self.step(AFTER, block, step, original.copied())?;
        }
        let mut successors = self.pair.function(BEFORE).successors(block).to_vec();
        successors.sort_unstable();
        let [old, new] = self.sides.each_mut().map(|side| side.finish(&mut self.world, &successors));
        // The two conditions are proved equal with the events, so either may show that an edge is dead.
        let is_live = |&at: &usize| !self.prunes_edges || old[at] != Lit::FALSE && new[at] != Lit::FALSE;
        let exits: Vec<_> =
            (0..successors.len()).filter(is_live).map(|at| (successors[at], old[at])).collect();
        let (obligations, state) = (self.unequal_events(), Some(self.sides[BEFORE].state(&mut self.world)));
        let visit = &mut self.visits[block.index()];
        (visit.exits, visit.state, visit.obligations) = (exits, state, obligations);
        visit.footprint = Footprint::new(&self.sides[BEFORE].accesses);
        self.visits[block.index()].stray_access = self.stray_access(block);
        Ok(())
    }

    fn step(
        &mut self,
        side: usize,
        block: Block,
        step: &Step,
        original: Option<&Step>,
    ) -> Result<(), &'static str> {
        if self.world.circuit.len() > GATES {
            return Err("the function is too large");
        }
        let is_wide = |place: &Place| place.reg.is_some_and(|reg| self.pair.function(side).width(reg) > 64);
        if self.is_sketch
            && matches!(step.action, Action::Compute { .. })
            && step.outputs().first().is_some_and(is_wide)
        {
            self.sides[side].write(&mut self.world, step.outputs()[0], &Word::constant(0, 64));
            return Ok(());
        }
        let name = self.pair.undefined_name(side, step);
        let mut operands = self.sides[side].operands(&mut self.world, step, name);
        let results = || step.outputs().iter().filter_map(|&place| Some((place.reg?, place)));
        // Other steps only feed events, whose lemmas can wait for the end of the walk.
        let is_store =
            matches!(step.action, Action::Compute { definition, .. } if definition.store().is_some());
        let is_followed = |original: &&Step| {
            is_store
                || results().next().is_some()
                || original.sources.iter().any(|source| self.is_wide(source))
        };
        if let Some(original) = original.filter(is_followed) {
            for ((word, old), new) in operands.iter_mut().zip(&original.sources).zip(&step.sources) {
                self.follow(word, [old, new], block, None);
            }
        }
        let mut guide = |world: &mut World, op: Op, word: &mut Word| {
            let Some(inst) = step.inst.filter(|_| self.hints.is_some()) else { return };
            if side == BEFORE {
                self.arguments.entry(inst).or_default().push((op, *word));
            } else if original.is_none() {
                let replaced = self.pair.replaced_by(inst);
                let all = replaced.iter().filter_map(|inst| self.arguments.get(inst)).flatten();
                let models: Vec<Word> = all.filter(|it| it.0 == op).map(|it| it.1).collect();
                let conditions = conditions(self.pair, &self.visits, block);
                adopt_argument(self.session, world, (op, word), &models, &conditions);
            }
        };
        self.sides[side]
            .step(&mut self.world, step, &operands, name, &mut guide)
            .ok_or("an operation has no encoding")?;
        if let (Some(hints), Some(inst)) = (self.hints, step.inst) {
            if side == BEFORE && matches!(step.action, Action::Undefine) && self.pair.is_replaced(inst) {
                for (reg, place) in results() {
                    self.choices
                        .extend(self.sides[side].word(reg, place.word.into()).iter().map(|&bit| (bit, None)));
                }
            }
            for (reg, place) in results().filter(|result| self.pair.function(side).width(result.0) <= 64) {
                let claimed = hints[side].claimed(inst, reg, place.word.into(), &self.sides[side]);
                let mut word = *self.sides[side].word(reg, place.word.into());
                // A constant is already the best spelling of a bit.
                let mask = !(word.positions_of(Lit::FALSE) | word.positions_of(Lit::TRUE));
                adopt(self.session, &self.world.circuit, &mut word, (&claimed, mask), || {
                    conditions(self.pair, &self.visits, block)
                });
                self.sides[side].write(&mut self.world, place, &word);
            }
        }
        Ok(())
    }

    /// Lets `word`, an operand of the rewritten function, take the gates of the original's where it may.
    fn follow(&mut self, word: &mut Word, [old, new]: [&Source; 2], block: Block, edge: Option<Lit>) {
        let (Some(hints), &Source::Place(place)) = (self.hints, old) else { return };
        let mask = hints[BEFORE].demanded(old) & hints[AFTER].demanded(new);
        let model = self.sides[BEFORE].read(&mut self.world, place);
        if self.is_wide(old) {
            // What is proved for every value of such a bit holds for the one that the rewritten function has there.
            for (own, undefined) in word.iter_mut().zip(model.iter()) {
                if self.choices.get_mut(undefined).is_some_and(|choice| *choice.get_or_insert(*own) == *own) {
                    *own = *undefined;
                }
            }
            return self.lanes.adopt(self.session, &self.world.circuit, word, (&model, mask));
        }
        let conditions = || edge.into_iter().chain(conditions(self.pair, &self.visits, block)).collect();
        adopt(self.session, &self.world.circuit, word, (&model, mask), conditions);
    }

    /// Whether `source`, of the original, is a word of a register that has several.
    fn is_wide(&self, source: &Source) -> bool {
        matches!(*source, Source::Place(Place { reg: Some(reg), .. }) if self.pair.function(BEFORE).width(reg) > 64)
    }

    fn unequal_events(&mut self) -> Vec<Obligation> {
        // Each list ends in the only exit, so lists of unequal length differ within the shorter.
        let events = self.sides[BEFORE].events.iter().zip(&self.sides[AFTER].events);
        let all =
            events.map(|(old, new)| Obligation { inst: old.inst, pairs: old.unequal(new, &mut self.world) });
        all.filter(|obligation| obligation.pairs.as_ref().is_none_or(|pairs| !pairs.is_empty())).collect()
    }

    /// Why an access of the rewritten function in `block` might fault where the original does not.
    fn stray_access(&self, block: Block) -> Option<String> {
        self.sides[AFTER].accesses.iter().find_map(|&access| {
            let mut footprints =
                dominators(self.pair, block).map(|block| &self.visits[block.index()].footprint);
            let flaw = match footprints.find_map(|footprint| footprint.is_in_step(access)) {
                // A generic access says how it is aligned, and the legalizer splits it if need be.
                Some(false) if !self.pair.function(AFTER).is_generic() => "is aligned",
                None if access.is_unseen => "reads memory that the original does",
                _ => return None,
            };
            let name = self.pair.function(AFTER).opcode_name(access.inst?);
            Some(format!("no proof that {name} in {} {flaw}", self.pair.label(block)))
        })
    }

    /// The block to go back to, if a back edge from `block` contradicts what was supposed.
    fn contradicted(&mut self, block: Block) -> Option<Block> {
        let exits = self.visits[block.index()].exits.iter().map(|exit| exit.0);
        let headers: Vec<Block> = exits.filter(|&to| self.pair.cfg.is_back_edge(block, to)).collect();
        headers.into_iter().find_map(|header| {
            if self.visits[header.index()].state.is_none() {
                self.prunes_edges = false;
                return Some(Block::new(0));
            }
            let bits = self.incoming(block, header);
            (!self.phis[header.index()].holds_on(&bits)).then_some(header)
        })
    }

    fn discharge(&mut self, block: Block) -> Result<(), Gap> {
        for Obligation { inst, pairs } in &self.visits[block.index()].obligations {
            let holds = |pairs: &Vec<_>| {
                let conditions = conditions(self.pair, &self.visits, block);
                !lemmas::equal(self.session, &self.world.circuit, pairs, &conditions).contains(&false)
            };
            if !pairs.as_ref().filter(|_| self.hints.is_some()).is_some_and(holds) {
                let (label, function) = (self.pair.label(block), self.pair.function(BEFORE));
                let subject = match *inst {
                    Some(inst) => format!("{} in {label}", function.opcode_name(inst)),
                    None => format!("the end of {label}"),
                };
                let reason = match pairs {
                    Some(_) => format!("no proof that the values at {subject} are the same"),
                    None => format!("the stores and effects part ways at {subject}"),
                };
                return Err(Gap { block, reason });
            }
        }
        self.visits[block.index()].stray_access.take().map_or(Ok(()), |reason| Err(Gap { block, reason }))
    }
}

/// `block` and its nearest dominators.
fn dominators<'p>(pair: &'p Pair, block: Block) -> impl Iterator<Item = Block> + 'p {
    std::iter::successors(Some(block), |&block| pair.cfg.immediate_dominator(block)).take(DOMINATORS)
}

/// What the nearest branches that lead to `block` have decided.
fn conditions(pair: &Pair, visits: &[Visit], block: Block) -> Vec<Lit> {
    let all = dominators(pair, block).filter_map(|block| visits[block.index()].condition);
    all.filter(|&condition| condition != Lit::TRUE).take(CONDITIONS).collect()
}
