//! What the world sees of a run, and when one run refines another.

use super::Bits;
use crate::mir::{Block, Inst};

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
