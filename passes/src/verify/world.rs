//! The values that both versions of a function take from outside, as variables of one circuit.
//!
//! Asking twice with one key gives the same variables, which is all that a proof knows of memory, symbols,
//! calls and opaque instructions.

use super::circuit::{Circuit, Kind, Lit};
use super::words::Word;
use bittracker::semantics::low_mask;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The families of variables. A visit is one run of a block, and a state is one content of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// By name.
    Address,
    /// By visit, calls so far and word.
    Register,
    /// By visit and changes so far.
    State,
    /// By the state that the effect leaves, and position.
    Result,
    /// By visit and choices so far.
    Choice,
    /// By name, position and all that it reads.
    Opaque,
    /// Stands for the part of an address that is not constant.
    Base,
    /// By state, base and offset.
    Byte,
    /// By visit and place.
    Undefined,
}

/// A point that a world can go back to.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    gates: usize,
    variables: usize,
    sums: usize,
}

/// A map whose newest entries can be taken back.
struct Journal<K, V> {
    entries: FxHashMap<Rc<[K]>, V>,
    order: Vec<Rc<[K]>>,
}

impl<K, V> Default for Journal<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), order: Vec::new() }
    }
}

impl<K: Copy + Eq + std::hash::Hash, V: Copy> Journal<K, V> {
    fn get_or_insert(&mut self, key: &[K], value: impl FnOnce() -> V) -> V {
        self.entries.get(key).copied().unwrap_or_else(|| {
            self.order.push(key.into());
            *self.entries.entry(self.order[self.order.len() - 1].clone()).or_insert(value())
        })
    }

    fn truncate(&mut self, len: usize) {
        for key in self.order.drain(len..) {
            self.entries.remove(&key);
        }
    }
}

#[derive(Default)]
pub struct World {
    pub circuit: Circuit,
    names: FxHashMap<Box<str>, u32>,
    /// The first gate of each variable.
    variables: Journal<u32, usize>,
    /// Words as a base and an offset, so that a narrower load finds the bytes of a wider one.
    sums: Journal<Lit, (Lit, u64)>,
    key: Vec<u32>,
}

impl World {
    pub fn mark(&self) -> Mark {
        Mark { gates: self.circuit.len(), variables: self.variables.order.len(), sums: self.sums.order.len() }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.circuit.truncate(mark.gates);
        self.variables.truncate(mark.variables);
        self.sums.truncate(mark.sums);
    }

    /// The same number for the same text.
    pub fn name(&mut self, text: &str) -> u32 {
        let next = self.names.len() as u32;
        self.names.get(text).copied().unwrap_or_else(|| *self.names.entry(text.into()).or_insert(next))
    }

    pub fn variable(&mut self, family: Family, key: impl IntoIterator<Item = u32>, width: usize) -> Word {
        self.key.clear();
        self.key.extend([family as u32, width as u32].into_iter().chain(key));
        let kind = if family == Family::Undefined { Kind::Undefined } else { Kind::Input };
        let first = self.variables.get_or_insert(&self.key, || {
            Word::new(width, |_| self.circuit.variable(kind));
            self.circuit.len() - width
        });
        Word::new(width, |position| Lit::of_gate(first + position))
    }

    /// `a + b`, noting a constant offset.
    pub fn add(&mut self, a: &Word, b: &Word) -> Word {
        let sum = self.circuit.add(a, b, Lit::FALSE);
        let offset = b.as_constant().map(|offset| (a, offset)).or(a.as_constant().map(|offset| (b, offset)));
        if let Some((word, offset)) = offset.filter(|_| sum.as_constant().is_none()) {
            let (base, earlier) = self.split(word);
            self.sums.get_or_insert(&sum, || (base, earlier.wrapping_add(offset)));
        }
        sum
    }

    /// The bytes at `address` while memory is in `state`.
    pub fn load(&mut self, state: Lit, address: &Word, width: usize) -> Word {
        let (base, offset) = self.split(address);
        let mut loaded = Word::constant(0, width);
        for (index, byte) in (0..).zip(loaded.chunks_mut(8)) {
            let offset = offset.wrapping_add(index) & low_mask(address.len() as u32);
            let key = [state.code(), base.code(), offset as u32, (offset >> 32) as u32];
            byte.copy_from_slice(&self.variable(Family::Byte, key, byte.len()));
        }
        loaded
    }

    /// The answer is kept, so that a word never changes its spelling.
    fn split(&mut self, word: &Word) -> (Lit, u64) {
        if let Some(&known) = self.sums.entries.get(&**word) {
            return known;
        }
        let rest = word.iter().map(|&bit| if bit == Lit::TRUE { Lit::FALSE } else { bit }.code());
        let base = self.variable(Family::Base, rest, 1)[0];
        self.sums.get_or_insert(word, || (base, word.positions_of(Lit::TRUE)))
    }
}
