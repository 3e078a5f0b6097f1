//! The values that both versions of a function take from outside, as variables of one circuit.
//!
//! Asking twice with one key gives the same variables, which is all that a proof knows of memory, symbols,
//! calls and opaque instructions.

use super::circuit::{Circuit, Kind, Lit};
use super::journal::Journal;
use super::products::{Products, Speller};
use super::sums::{Form, Sums};
use super::words::Word;
use bittracker::mir::Function;
use bittracker::semantics::{Op, low_mask};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// The families of variables. A visit is one run of a block, and a state is one content of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// By name.
    Address,
    /// By visit, calls so far and word.
    Register,
    /// By visit and changes so far, and for a batch of stores by the bytes that it has written.
    State,
    /// By the state that the effect leaves, and position.
    Result,
    /// By visit and choices so far.
    Choice,
    /// By name, position and all that it reads.
    Opaque,
    /// By state, base and offset.
    Byte,
    /// By visit and place.
    Undefined,
}

/// How many batches of stores a load looks back through.
const BATCHES: usize = 16;

/// A point that a world can go back to.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    gates: usize,
    variables: usize,
    changes: usize,
    sums: [usize; 3],
    products: [usize; 2],
}

/// How one state of memory differs from an earlier one: only at these offsets from one base.
#[derive(Clone)]
pub struct Change {
    pub earlier: Lit,
    pub base: u32,
    pub offsets: Rc<[RangeInclusive<u64>]>,
}

#[derive(Default)]
pub struct World {
    pub circuit: Circuit,
    pub sums: Sums,
    products: Products,
    /// If not, the rewritten function may set the overflow flag where the original does not.
    pub minds_overflow: bool,
    names: FxHashMap<Box<str>, u32>,
    /// The first gate of each variable.
    variables: Journal<u32, usize>,
    /// By state.
    changes: Journal<Lit, Change>,
    key: Vec<u32>,
}

impl World {
    pub fn new(original: &Function) -> Self {
        Self { minds_overflow: original.minds_overflow(), ..Self::default() }
    }

    pub fn mark(&self) -> Mark {
        let (variables, changes) = (self.variables.len(), self.changes.len());
        Mark {
            gates: self.circuit.len(),
            variables,
            changes,
            sums: self.sums.mark(),
            products: self.products.mark(),
        }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.circuit.truncate(mark.gates);
        self.variables.truncate(mark.variables);
        self.changes.truncate(mark.changes);
        self.sums.rewind(mark.sums);
        self.products.rewind(mark.products);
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

    /// [`Circuit::apply`], with the same gates for equal sums and products.
    pub fn apply(&mut self, op: Op, width: usize, args: [&Word; 3]) -> Option<Word> {
        Speller { circuit: &mut self.circuit, sums: &mut self.sums, products: &mut self.products }
            .apply(op, width, args)
    }

    pub fn add_number(&mut self, word: &Word, number: u64) -> Word {
        let number = Word::constant(number, word.len());
        let sum = self.circuit.add(word, &number, Lit::FALSE);
        self.sums.note(Op::Add, [word, &number], sum)
    }

    /// The state that `change` leads to, as part of the batch of stores called `name`.
    pub fn changed(&mut self, name: [u32; 2], change: Change) -> Lit {
        let ends = change.offsets.iter().flat_map(|range| [*range.start(), *range.end()]).flat_map(halves);
        let state = self.variable(Family::State, name.into_iter().chain([change.base]).chain(ends), 1)[0];
        self.changes.get_or_insert(&[state], || change);
        state
    }

    /// The bytes at `address` while memory is in `state`.
    pub fn load(&mut self, state: Lit, address: &Word, width: usize) -> Word {
        let Form { base, offset } = self.sums.form(address);
        let mut loaded = Word::constant(0, width);
        for (index, byte) in (0..).zip(loaded.chunks_mut(8)) {
            let offset = offset.wrapping_add(index) & low_mask(address.len() as u32);
            let misses = |change: &&Change| {
                change.base == base && !change.offsets.iter().any(|range| range.contains(&offset))
            };
            let earlier = |&state: &Lit| Some(self.changes.get(&[state]).filter(misses)?.earlier);
            let oldest = std::iter::successors(Some(state), earlier).take(BATCHES).last().unwrap_or(state);
            let key = [oldest.code(), base].into_iter().chain(halves(offset));
            byte.copy_from_slice(&self.variable(Family::Byte, key, byte.len()));
        }
        loaded
    }
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}
