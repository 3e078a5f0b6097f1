//! Some iterations of the original loop, run on terms: the value of each register, and each effect in order.

use super::instruction::{self, Effect, Extent, Instruction};
use super::reader::Reader;
use super::terms::{Term, Terms, Uninterpreted};
use super::versions::{Side, body, phi_input};
use super::{Apart, Flaw};
use bittracker::mir::{Block, Function, Inst, Operand, VReg};
use bittracker::semantics::low_mask;
use bittracker::target::Role;
use rustc_hash::FxHashMap;

/// The terms of the registers that a run has written.
pub type Values = FxHashMap<VReg, Term>;

/// One run of an instruction that has an effect.
pub struct Event {
    pub inst: Inst,
    pub iteration: usize,
    pub effect: Effect,
    pub request: Term,
    extent: Option<Extent>,
    /// What memory and the machine give it. A sticky effect gets nothing.
    pub answer: Option<Term>,
}

/// Whether two events must keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    None,
    Possible,
    Certain,
}

/// The original loop, which is one block.
#[derive(Clone, Copy)]
pub struct Original<'a> {
    pub function: &'a Function,
    pub block: Block,
    pub apart: Apart<'a>,
    /// Whether any of its instructions may write a physical register that another reads.
    changes_machine: bool,
}

impl<'a> Original<'a> {
    pub fn new(function: &'a Function, block: Block, apart: Apart<'a>) -> Self {
        let changes_machine = body(function, block).any(|inst| instruction::changes_machine(function, inst));
        Self { function, block, apart, changes_machine }
    }

    /// The effect of an instruction of either version, as far as it matters in this loop.
    pub fn effect(&self, function: &Function, inst: Inst) -> Effect {
        let is_physical = |operand: &Operand| matches!(operand, Operand::Physical { .. });
        match instruction::effect(function, inst) {
            _ if self.changes_machine && function.operands(inst).iter().any(is_physical) => Effect::Barrier,
            Effect::Incidental => Effect::None,
            effect => effect,
        }
    }

    pub fn dependence(&self, a: &Event, b: &Event) -> Dependence {
        match (a.effect, b.effect) {
            (Effect::Barrier, Effect::Barrier) => return Dependence::Certain,
            (Effect::Barrier, _) | (_, Effect::Barrier) => return Dependence::Possible,
            (Effect::Store, Effect::Store | Effect::Load) | (Effect::Load, Effect::Store) => {}
            _ => return Dependence::None,
        }
        let by_address = a.extent.zip(b.extent).map_or(Dependence::Possible, |(a, b)| overlap(a, b));
        if by_address != Dependence::None && (self.apart)(a.inst, b.inst) {
            Dependence::None
        } else {
            by_address
        }
    }
}

fn overlap(a: Extent, b: Extent) -> Dependence {
    if a.address.base != b.address.base {
        return Dependence::Possible;
    }
    // Whether `first` ends before `second` starts. Rounding alike keeps a distance of whole units.
    let is_clear = |first: Extent, second: Extent, slack: u64| {
        second.address.offset.wrapping_sub(first.address.offset) & low_mask(32) >= first.bytes + slack
    };
    let slack = |second: Extent| if a.rounding == b.rounding { 0 } else { second.rounding - 1 };
    if is_clear(a, b, slack(b)) && is_clear(b, a, slack(a)) {
        Dependence::None
    } else if a.rounding == 1 && b.rounding == 1 {
        Dependence::Certain
    } else {
        Dependence::Possible
    }
}

/// Reads an operand in a loop: from `values` if the register is there, or else as a value from outside.
pub fn read(reader: &mut Reader, side: Side, values: &Values, operand: &Operand) -> Term {
    match operand.input().and_then(|value| values.get(&value.reg)) {
        Some(&term) => {
            instruction::operand(&mut reader.terms, reader.versions.function(side), operand, Some(term))
        }
        None => reader.operand(side, operand),
    }
}

pub fn fetch<'a>(reader: &mut Reader<'a>, side: Side, values: &Values, inst: Inst) -> Instruction<'a> {
    let function = reader.versions.function(side);
    let inputs = function.operands(inst).iter().map(|operand| read(reader, side, values, operand));
    Instruction { function, inst, inputs: inputs.collect() }
}

/// The values that the PHIs of `block` take when control comes from `from`.
pub fn enter(
    reader: &mut Reader,
    side: Side,
    values: &Values,
    from: Block,
    block: Block,
) -> Result<Values, Flaw> {
    let function = reader.versions.function(side);
    let phis = function.phis(block).map(|phi| {
        let (reg, input) = function.results(phi).next().zip(phi_input(function, phi, from))?;
        let term = read(reader, side, values, input);
        Some((reg, term)).filter(|_| reader.terms.width(term) == instruction::width(function, reg))
    });
    phis.collect::<Option<_>>().ok_or_else(|| Flaw::Undecided("a PHI lacks an input of its own width".into()))
}

pub struct Trace {
    /// By iteration.
    pub values: Vec<Values>,
    /// Each iteration has the same number.
    pub events: Vec<Event>,
    /// Stands for memory and the machine at the start.
    start: Term,
}

impl Trace {
    /// Runs `iterations` of the loop, whose PHIs start with `phis`.
    pub fn new(
        reader: &mut Reader,
        original: Original,
        mut phis: Values,
        iterations: usize,
    ) -> Result<Self, Flaw> {
        let Original { function, block, .. } = original;
        let mut trace = Self { values: Vec::new(), events: Vec::new(), start: reader.terms.fresh(64, false) };
        for iteration in 0..iterations {
            let mut values = phis;
            for inst in body(function, block).filter(|&inst| function.role(inst) != Role::Phi) {
                let instruction = fetch(reader, Side::Before, &values, inst);
                let answer = match original.effect(function, inst) {
                    Effect::None => None,
                    effect => {
                        let (request, extent) = instruction.request(&mut reader.terms);
                        let event = Event { inst, iteration, effect, request, extent, answer: None };
                        trace.record(&mut reader.terms, original, event)
                    }
                };
                values.extend(instruction.results(&mut reader.terms, answer));
            }
            phis = enter(reader, Side::Before, &values, block, block)?;
            trace.values.push(values);
        }
        Ok(trace)
    }

    /// Adds an event, and returns its answer. Equal loads with no store between that bears on them share one.
    fn record(&mut self, terms: &mut Terms, original: Original, mut event: Event) -> Option<Term> {
        let since = match event.effect {
            Effect::Sticky => None,
            Effect::Load => {
                let writer = self
                    .events
                    .iter()
                    .rposition(|other| original.dependence(other, &event) != Dependence::None);
                Some(writer.map_or(0, |position| position + 1))
            }
            _ => Some(self.events.len() + 1),
        };
        event.answer = since.map(|since| {
            let state = terms.plus(self.start, since as u64);
            terms.call(Uninterpreted::Answer, &[event.request, state], 64)
        });
        let answer = event.answer;
        self.events.push(event);
        answer
    }

    /// How many events the first `iterations` have.
    pub fn event_count(&self, iterations: usize) -> usize {
        self.events.len() / self.values.len() * iterations
    }
}
