//! The plain accesses of one version of a function.
//!
//! Stores to different bytes from one base form a batch, which the world sees as a whole: their sizes and
//! order do not count. Loads are not seen at all, but one that the original does not make might fault.

use super::circuit::Lit;
use super::sums::Form;
use super::words::Word;
use super::world::{Change, World};
use bittracker::mir::Inst;
use bittracker::semantics::{low_mask, sign_extend};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const BATCH_BYTES: usize = 1024;

pub struct Batch {
    /// Its first store.
    pub inst: Option<Inst>,
    address: Word,
    form: Form,
    /// The state of memory before it.
    earlier: Lit,
    /// By their distance from the first store.
    bytes: BTreeMap<i64, [Lit; 8]>,
}

impl Batch {
    /// One that is empty, and has room for a store to `address`.
    pub fn new(world: &mut World, inst: Option<Inst>, address: Word, earlier: Lit) -> Self {
        Self { inst, address, form: world.sums.form(&address), earlier, bytes: BTreeMap::new() }
    }

    /// Adds a store, and says whether it could.
    pub fn add(&mut self, world: &mut World, address: &Word, value: &Word) -> bool {
        let (form, bytes) = (world.sums.form(address), value.as_chunks().0);
        let start = form.offset.wrapping_sub(self.form.offset);
        let distances =
            (0..bytes.len() as u64).map(|at| sign_extend(start.wrapping_add(at), address.len() as u32));
        let fits = form.base == self.form.base
            && self.bytes.len() < BATCH_BYTES
            && !distances.clone().any(|distance| self.bytes.contains_key(&distance));
        if fits {
            self.bytes.extend(distances.zip(bytes.iter().copied()));
        }
        fits
    }

    /// What it has done to memory so far.
    pub fn change(&self) -> Change {
        let mut offsets: Vec<RangeInclusive<u64>> = Vec::new();
        for &distance in self.bytes.keys() {
            let offset = self.form.offset.wrapping_add_signed(distance) & low_mask(self.address.len() as u32);
            let last = offsets.pop_if(|last| last.end().checked_add(1) == Some(offset));
            offsets.push(last.map_or(offset, |last| *last.start())..=offset);
        }
        Change { earlier: self.earlier, base: self.form.base, offsets: offsets.into() }
    }

    /// The distance of each byte from the lowest; and the address of that one, followed by all values.
    pub fn contents(&self, world: &mut World) -> (Vec<i64>, Vec<Lit>) {
        let lowest = self.bytes.keys().next().copied().unwrap_or(0);
        let address = world.add_number(&self.address, lowest as u64);
        let bits = address.iter().chain(self.bytes.values().flatten()).copied().collect();
        (self.bytes.keys().map(|distance| distance.wrapping_sub(lowest)).collect(), bits)
    }
}

/// A load or store.
#[derive(Clone, Copy)]
pub struct Access {
    pub inst: Option<Inst>,
    pub address: Form,
    pub bytes: u64,
    /// The width at which addresses wrap.
    pub address_bits: u32,
    /// Whether it is a plain load, so that no event shows its address.
    pub is_unseen: bool,
}

/// The accesses that the original makes in one block.
#[derive(Default)]
pub struct Footprint {
    /// For each byte, the offset and size of the widest access to it.
    bytes: FxHashMap<Form, (u64, u64)>,
    /// The address and size of each.
    accesses: FxHashSet<(Form, u64)>,
}

impl Access {
    fn byte_addresses(self) -> impl Iterator<Item = Form> {
        let offset = move |at| self.address.offset.wrapping_add(at) & low_mask(self.address_bits);
        (0..self.bytes).map(move |at| Form { offset: offset(at), ..self.address })
    }
}

impl Footprint {
    pub fn new(accesses: &[Access]) -> Self {
        let mut accesses = accesses.to_vec();
        accesses.sort_by_key(|access| access.bytes);
        let entries = accesses.iter().flat_map(|access| {
            access.byte_addresses().map(move |byte| (byte, (access.address.offset, access.bytes)))
        });
        let whole = accesses.iter().map(|access| (access.address, access.bytes));
        Self { bytes: entries.collect(), accesses: whole.collect() }
    }

    /// `None` if `access` shares no byte with these. Otherwise, whether it can be aligned when they are.
    pub fn is_in_step(&self, access: Access) -> Option<bool> {
        if self.accesses.contains(&(access.address, access.bytes)) {
            return Some(true);
        }
        let shared = access.byte_addresses().filter_map(|byte| self.bytes.get(&byte));
        let agrees = |&(offset, bytes): &(u64, u64)| {
            access.address.offset.wrapping_sub(offset).is_multiple_of(bytes.min(access.bytes))
        };
        shared.map(agrees).reduce(|all, this| all && this)
    }
}
