//! Finds a target's opcodes and classes by name. A file uses few of the thousands that there are, so to index them
//! all would take longer than to read it.

use crate::target::{Opcode, RegClass, Target};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::OnceLock;

/// Remembers what searches have found. Each slot keeps the first name that hashes to it.
struct Memo<T>(Box<[OnceLock<T>]>);

impl<T: Copy> Memo<T> {
    fn new(slots_log2: u32) -> Self {
        Self((0..1 << slots_log2).map(|_| OnceLock::new()).collect())
    }

    #[inline]
    fn find(
        &self,
        name: &str,
        name_of: impl Fn(T) -> &'static str,
        search: impl Fn() -> Option<T>,
    ) -> Option<T> {
        let slot = &self.0[FxBuildHasher.hash_one(name) as usize & (self.0.len() - 1)];
        match slot.get() {
            Some(&known) if name_of(known) == name => Some(known),
            _ => search().inspect(|&found| _ = slot.set(found)),
        }
    }
}

pub(super) struct Names {
    pub target: &'static Target,
    opcodes: Memo<Opcode>,
    classes: Memo<RegClass>,
}

impl Names {
    pub fn new(target: &'static Target) -> Self {
        Self { target, opcodes: Memo::new(11), classes: Memo::new(8) }
    }

    #[inline]
    pub fn opcode(&self, name: &str) -> Option<Opcode> {
        self.opcodes.find(name, |opcode| self.target.info(opcode).name, || self.target.opcode(name))
    }

    #[inline]
    pub fn class(&self, name: &str) -> Option<RegClass> {
        self.classes.find(name, |class| self.target.class_info(class).name, || self.target.class(name))
    }
}
