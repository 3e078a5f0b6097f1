//! What the world sees of a run, and when one run refines another.

use super::Bits;
use crate::mir::{Block, Function, Inst, Operand};
use std::fmt;

/// What an [`Event`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Observed {
    /// A call, return or other effect. The value is a digest of its name, and its operands follow.
    Effect,
    /// The operand of the last effect at this position.
    Operand(usize),
    /// The address of a store. Its value follows.
    Store {
        /// The size of the access.
        bytes: u32,
        /// Whether it is volatile or atomic.
        ordered: bool,
    },
    /// The value of the last store.
    Stored,
    /// The address of a volatile or atomic load of this many bytes.
    Load(u32),
    /// The sticky overflow flag has been set since the last effect or jump.
    Overflow,
    /// The position of the block that control goes to.
    Jump,
}

/// One thing that the world sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The block that was running.
    pub block: Block,
    /// The instruction, if one caused it.
    pub inst: Option<Inst>,
    /// What it shows.
    pub observed: Observed,
    /// The value.
    pub bits: Bits,
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// The function returned, or made a tail call.
    Returned,
    /// A block had no way out.
    Stuck,
    /// It ran as many blocks as it was allowed.
    Limit,
    /// An undefined value decided a branch, the address of a store or the overflow flag.
    Undefined,
}

/// All that the world sees of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace {
    /// The events, in order.
    pub events: Vec<Event>,
    /// Why there are no more.
    pub end: End,
}

/// The first point at which a run fails to refine another. A side that had stopped has no event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What the original did.
    pub before: Option<Event>,
    /// What the rewritten function did.
    pub after: Option<Event>,
}

impl Trace {
    /// Where `after` departs from this trace. An undefined bit may become anything.
    pub(super) fn difference(&self, after: &Self) -> Option<Difference> {
        let agree = |(old, new): &(&Event, &Event)| {
            old.observed == new.observed && (old.bits.value ^ new.bits.value) & !old.bits.undefined == 0
        };
        let common = self.events.iter().zip(&after.events).take_while(agree).count();
        let (before, after) = (self.events.get(common).copied(), after.events.get(common).copied());
        let refines = before.is_none() && (after.is_none() || self.end == End::Undefined);
        (!refines).then_some(Difference { before, after })
    }
}

impl Event {
    /// One line that says what happened, given the function that ran.
    pub fn describe(self, function: &Function) -> impl fmt::Display {
        let label = |block| function.block_number(block);
        let opcode = self.inst.map_or("", |inst| function.opcode_name(inst));
        let operands = self.inst.map_or(&[][..], |inst| function.operands(inst));
        let (bits, manner) = (self.bits, |ordered| if ordered { "ordered" } else { "plain" });
        fmt::from_fn(move |f| {
            write!(f, "bb.{}: ", label(self.block))?;
            match self.observed {
                Observed::Effect => match operands.iter().find(|it| matches!(it, Operand::Symbol(_))) {
                    Some(&Operand::Symbol(text)) => write!(f, "{opcode} {}", function.text(text)),
                    _ => f.write_str(opcode),
                },
                Observed::Operand(position) => match operands.get(position) {
                    Some(&Operand::Physical { name, .. }) => {
                        write!(f, "{opcode} reads ${} = {bits}", function.text(name))
                    }
                    _ => write!(f, "{opcode} reads operand {position} = {bits}"),
                },
                Observed::Store { bytes, ordered } => {
                    write!(f, "{opcode} makes a {bytes}-byte {} store at {bits}", manner(ordered))
                }
                Observed::Stored => write!(f, "{opcode} stores {bits}"),
                Observed::Load(bytes) => write!(f, "{opcode} makes a {bytes}-byte ordered load at {bits}"),
                Observed::Overflow => f.write_str("the overflow flag is set"),
                Observed::Jump => write!(f, "goes to bb.{}", label(Block::new(bits.value as usize))),
            }
        })
    }
}
