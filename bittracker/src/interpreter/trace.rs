//! What the world sees of a run, and when one run refines another.

use super::Bits;
use crate::mir::{Block, Function, Inst, Operand};
use crate::semantics::OperandWord;
use std::collections::BTreeMap;
use std::fmt;

/// What an [`Event`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Observed {
    /// A call, return or other effect. The value is a digest of its name, and its operands follow.
    Effect,
    /// The operand of the last effect at this position, or its low word.
    Operand(usize),
    /// Another word of a wide operand of the last effect.
    UpperWord(OperandWord),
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
    /// Poison decided one of those.
    Poison,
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

/// Addresses wrap at the width of a pointer, whose bits `mask` has.
pub(super) fn byte_address(start: u64, offset: u8, mask: u64) -> u64 {
    start.wrapping_add(offset.into()) & mask
}

impl Trace {
    /// Where `after` departs from this trace. An undefined bit may become anything, and of a series of
    /// plain stores only the bytes that it leaves count. It may overflow more often, unless the function
    /// `minds_overflow`.
    pub(super) fn difference(
        &self,
        after: &Self,
        address_mask: u64,
        minds_overflow: impl Fn() -> bool,
    ) -> Option<Difference> {
        let has_given_up = after.end == End::Undefined;
        let (mut old, mut new) = (&self.events[..], &after.events[..]);
        loop {
            let (old_stores, new_stores) = (take_stores(&mut old), take_stores(&mut new));
            let overflows =
                |events: &[Event]| events.first().is_some_and(|it| it.observed == Observed::Overflow);
            if overflows(new) && !overflows(old) && !minds_overflow() {
                new = &new[1..];
            }
            if old.is_empty() && matches!(self.end, End::Undefined | End::Poison)
                || new.is_empty() && has_given_up
            {
                return None;
            }
            let (before, after) = (old.split_off_first().copied(), new.split_off_first().copied());
            if let Some(at) = first_unequal(old_stores, new_stores)
                && !leave_same_bytes(old_stores, new_stores, address_mask)
            {
                let (before, after) =
                    (old_stores.get(at).copied().or(before), new_stores.get(at).copied().or(after));
                return Some(Difference { before, after });
            }
            match (before, after) {
                (None, None) => return None,
                (Some(before), Some(after)) if after.refines(&before) => {}
                _ => return Some(Difference { before, after }),
            }
        }
    }
}

/// Takes the events of the plain stores that `events` starts with.
fn take_stores<'e>(events: &mut &'e [Event]) -> &'e [Event] {
    let is_store = |pair: &&[Event]| matches!(pair[0].observed, Observed::Store { ordered: false, .. });
    let count = events.chunks_exact(2).take_while(is_store).count();
    events.split_off(..2 * count).unwrap_or_default()
}

fn first_unequal(old: &[Event], new: &[Event]) -> Option<usize> {
    let common = old.iter().zip(new).take_while(|(old, new)| new.refines(old)).count();
    (common < old.len().max(new.len())).then_some(common)
}

fn leave_same_bytes(old: &[Event], new: &[Event], address_mask: u64) -> bool {
    let [old, new] = [old, new].map(|stores| {
        let mut left = BTreeMap::new();
        for pair in stores.chunks_exact(2) {
            let Observed::Store { bytes, .. } = pair[0].observed else { continue };
            let byte =
                |at| (byte_address(pair[0].bits.value, at, address_mask), pair[1].bits.slice(8 * at, 8));
            left.extend((0..bytes as u8).map(byte));
        }
        left
    });
    old.keys().eq(new.keys()) && old.values().zip(new.values()).all(|(old, new)| new.refines(*old))
}

impl Event {
    fn refines(&self, old: &Self) -> bool {
        self.observed == old.observed && self.bits.refines(old.bits)
    }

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
                Observed::UpperWord(OperandWord { operand, word }) => match operands.get(operand) {
                    Some(&Operand::Physical { name, .. }) => {
                        write!(f, "{opcode} reads ${}.{word} = {bits}", function.text(name))
                    }
                    _ => write!(f, "{opcode} reads word {word} of operand {operand} = {bits}"),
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
