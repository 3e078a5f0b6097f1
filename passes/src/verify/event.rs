//! What the world sees of one version, and what it takes for the other to refine it.

use super::circuit::{Circuit, Kind, Lit};
use super::cone::{Cone, Reach};
use super::words::Word;
use super::world::{Family, World};
use bittracker::mir::Inst;
use rustc_hash::FxHashMap;

/// How far back the bits of an event are searched for undefined ones.
const REACH: Reach = Reach { depth: u32::MAX, gates: 20_000, products: true };

#[derive(Clone, PartialEq, Eq)]
pub enum What {
    /// By name.
    Effect(u32),
    /// A batch of plain stores, by the distance of each byte from the lowest.
    Stores(Vec<i64>),
    OrderedStore,
    OrderedLoad {
        width: usize,
    },
    /// The end of the block.
    Exit,
}

/// The physical registers.
#[derive(Clone, Default)]
pub struct Registers {
    /// The visit, and the calls in it, after which they were last forgotten.
    pub since: [u32; 2],
    /// The words that have been written since then.
    pub written: Vec<(u16, Word)>,
}

impl Registers {
    pub fn word(&self, world: &mut World, word: u16) -> Word {
        let written = self.written.iter().find(|entry| entry.0 == word).map(|entry| entry.1);
        written.unwrap_or_else(|| {
            world.variable(Family::Register, [self.since[0], self.since[1], word.into()], 64)
        })
    }

    pub fn set(&mut self, word: u16, value: Word) {
        self.written.retain(|entry| entry.0 != word);
        self.written.push((word, value));
    }
}

pub struct Event {
    pub inst: Option<Inst>,
    pub what: What,
    pub bits: Vec<Lit>,
    /// Whether the sticky overflow flag has been set since the last effect or the start of the block.
    pub overflowed: Lit,
    /// An effect or a later block may read any of them, whether or not an operand says so.
    pub registers: Registers,
}

impl Event {
    /// The bits that must be equal for `after` to refine this event, but are not the same gates. `None` if
    /// it is another kind of event.
    pub fn unequal(&self, after: &Self, world: &mut World) -> Option<Vec<(Lit, Lit)>> {
        if self.what != after.what || self.bits.len() != after.bits.len() {
            return None;
        }
        let mut pairs: Vec<_> = self.bits.iter().copied().zip(after.bits.iter().copied()).collect();
        for &(word, _) in self.registers.written.iter().chain(&after.registers.written) {
            let [old, new] = [self, after].map(|event| event.registers.word(world, word));
            pairs.extend(old.iter().copied().zip(new.iter().copied()));
        }
        // An undefined value that decides a branch must decide it in the same way.
        let decisions = if self.what == What::Exit { self.bits.len() } else { 0 };
        choose_undefined(&world.circuit, &mut pairs[decisions..]);
        let counted = if world.minds_overflow { Lit::TRUE } else { self.overflowed };
        pairs.push((self.overflowed, world.circuit.and(counted, after.overflowed)));
        pairs.retain(|(old, new)| old != new);
        pairs.sort_unstable();
        pairs.dedup();
        Some(pairs)
    }
}

/// Gives each undefined bit of the original the value that the other version has in its place. Its copies
/// get that value too, and if anything else in the event is computed from it, it stays as it is.
fn choose_undefined(circuit: &Circuit, pairs: &mut [(Lit, Lit)]) {
    let is_undefined = |bit: Lit| circuit.gate(bit.gate()).kind == Kind::Undefined;
    if !pairs.iter().any(|&(old, new)| old != new && is_undefined(old)) {
        return;
    }
    let computed =
        Cone::new(circuit, pairs.iter().map(|pair| pair.0).filter(|&old| !is_undefined(old)), REACH);
    let mut chosen = FxHashMap::default();
    for (old, new) in pairs {
        if is_undefined(*old) && !computed.is_cut && !computed.touches(*old) {
            *old = *chosen.entry(old.gate()).or_insert(*new ^ old.is_inverted()) ^ old.is_inverted();
        }
    }
}
