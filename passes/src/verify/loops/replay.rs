//! Runs the blocks of a pipelined loop on terms, and matches each of their effects with one of the original's.
//!
//! Two events may change their order only if neither depends on the other. So a matched load reads what it did in
//! the original, and memory ends up the same.

use super::Flaw;
use super::hexagon;
use super::instruction::Effect;
use super::reader::Reader;
use super::terms::Term;
use super::trace::{self, Dependence, Event, Original, Trace, Values};
use super::versions::{Side, body};
use bittracker::mir::{Block, Inst};
use bittracker::target::Role;

pub struct Replay<'a> {
    original: Original<'a>,
    /// Those of the iterations that the original runs.
    events: &'a [Event],
    /// By event: whether it has been matched.
    pub done: Vec<bool>,
    pub values: Values,
}

impl<'a> Replay<'a> {
    pub fn new(original: Original<'a>, trace: &'a Trace, iterations: usize) -> Self {
        let events = &trace.events[..trace.event_count(iterations)];
        Self { original, events, done: vec![false; events.len()], values: Values::default() }
    }

    /// Runs the blocks of `path` after its first, which is where control comes from.
    pub fn follow(&mut self, reader: &mut Reader, path: &[Block]) -> Result<(), Flaw> {
        path.windows(2).try_for_each(|edge| {
            let phis = trace::enter(reader, Side::After, &self.values, edge[0], edge[1])?;
            self.values.extend(phis);
            self.run(reader, edge[1])
        })
    }

    /// Runs a block whose PHIs have their values.
    pub fn run(&mut self, reader: &mut Reader, block: Block) -> Result<(), Flaw> {
        let function = reader.versions.after;
        for inst in body(function, block) {
            if function.role(inst) == Role::Phi || hexagon::setup(function, inst).is_some() {
                continue;
            }
            let instruction = trace::fetch(reader, Side::After, &self.values, inst);
            let answer = match self.original.effect(function, inst) {
                Effect::None => None,
                effect => {
                    let request = instruction.request(&mut reader.terms).0;
                    let Some(position) = self.match_event(effect, request)? else {
                        let inst = function.display(inst);
                        return Err(Flaw::Refuted(format!(
                            "`{inst}` has other operands than in the original"
                        )));
                    };
                    self.done[position] = true;
                    self.events[position].answer
                }
            };
            self.values.extend(instruction.results(&mut reader.terms, answer));
        }
        Ok(())
    }

    /// The first unmatched event with this request that may happen now.
    fn match_event(&self, effect: Effect, request: Term) -> Result<Option<usize>, Flaw> {
        let mut weakest = None;
        for (position, event) in self.events.iter().enumerate() {
            if self.done[position] || (event.request, event.effect) != (request, effect) {
                continue;
            }
            match self.obstacle(position) {
                None => return Ok(Some(position)),
                Some((dependence, other)) => {
                    let obstacle = (dependence, position, other);
                    weakest = Some(weakest.map_or(obstacle, |weakest| obstacle.min(weakest)));
                }
            }
        }
        let Some((dependence, position, other)) = weakest else { return Ok(None) };
        let (first, second) = (self.describe(position.min(other)), self.describe(position.max(other)));
        Err(match dependence {
            Dependence::Certain => {
                Flaw::Refuted(format!("{second} runs before {first}, on which it depends"))
            }
            _ => Flaw::Undecided(format!("{second} runs before {first}, and they are not shown apart")),
        })
    }

    /// The event that most surely keeps the one at `position` from happening now. A load that is passed over is
    /// no obstacle, because it may be dead; if it does run, it meets the store that has passed it.
    fn obstacle(&self, position: usize) -> Option<(Dependence, usize)> {
        let event = &self.events[position];
        let is_reordered = |&(other, candidate): &(usize, &Event)| match other < position {
            true => !self.done[other] && candidate.effect != Effect::Load,
            false => self.done[other],
        };
        let reordered = self.events.iter().enumerate().filter(is_reordered);
        let dependences =
            reordered.map(|(other, candidate)| (self.original.dependence(event, candidate), other));
        dependences.filter(|&(dependence, _)| dependence != Dependence::None).max()
    }

    fn describe(&self, position: usize) -> String {
        let Event { inst, iteration, .. } = self.events[position];
        format!("`{}` of iteration {}", self.display(inst), iteration + 1)
    }

    fn display(&self, inst: Inst) -> String {
        self.original.function.display(inst).to_string()
    }

    /// Checks that every effect of the original has happened.
    pub fn finish(&self) -> Result<(), Flaw> {
        match (0..self.events.len()).find(|&at| !self.done[at] && self.events[at].effect != Effect::Load) {
            Some(missing) => Err(Flaw::Refuted(format!("{} never runs", self.describe(missing)))),
            None => Ok(()),
        }
    }
}
