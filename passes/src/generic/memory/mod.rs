//! Loads and stores. A volatile or atomic access keeps its size, and its place among the others.

mod access;
mod bulk;
mod gather;
mod indexed;
mod resize;

pub(crate) use access::Transfer;

use super::Pattern;
use crate::Rule;
use bittracker::mir::{Access, Function};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};

pub(crate) const PATTERNS: &[Pattern] = &[
    Pattern::whole(
        Rule::new("extending-load", "the load can extend what it reads"),
        &[G_LOAD, G_ZEXTLOAD, G_SEXTLOAD],
        resize::extending_load,
    ),
    Pattern::new(
        Rule::new("load-field", "only these bytes of the loaded value are read"),
        &[G_AND, G_SEXT_INREG, G_LSHR, G_ASHR, G_UBFX, G_SBFX],
        resize::field,
    ),
    Pattern::new(
        Rule::new("load-lane", "only this lane of the loaded vector is read").enabling(),
        &[G_EXTRACT_VECTOR_ELT],
        resize::lane,
    ),
    Pattern::new(
        Rule::new("gather-loads", "these bytes are neighbours in memory"),
        &[G_OR, G_ADD, G_XOR, G_FSHL, G_FSHR],
        gather::loads,
    ),
    Pattern::whole(
        Rule::new("expand-copy", "a few loads and stores copy as much").enabling(),
        &[G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE],
        bulk::copy,
    ),
    Pattern::whole(Rule::new("expand-fill", "a few stores fill as much").enabling(), &[G_MEMSET], bulk::fill),
    Pattern::custom(
        Rule::new("post-index", "the access can advance its pointer").enabling(),
        &[G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE],
        indexed::after,
    )
    .relaxed(),
    Pattern::custom(
        Rule::new("pre-index", "the access can keep the address that it computes").enabling(),
        &[G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE],
        indexed::before,
    )
    .relaxed(),
];

/// How a copy or fill of a known size is done without a call.
#[derive(Clone, Copy)]
pub(crate) struct Bulk {
    /// The type of the widest piece, whose size is a power of two. Narrower pieces are scalars.
    pub widest: Type,
    /// How many stores it may take.
    pub stores: usize,
}

/// What a target can do with memory. `pointer` is the type of an address.
pub(crate) trait Addressing {
    /// Whether `access` is done in one piece, at its alignment.
    fn is_fast(&self, _function: &Function, _pointer: Type, access: Access) -> bool {
        access.is_aligned()
    }

    /// Whether it pays to load only `_part` where `_whole` was loaded.
    fn narrows(&self, _function: &Function, _pointer: Type, _whole: Access, _part: Access) -> bool {
        false
    }

    /// Whether `access` can add `offset` to its base at no cost.
    fn folds_offset(&self, _function: &Function, _pointer: Type, _access: Access, offset: i64) -> bool {
        offset == 0
    }

    /// Whether `access` can add `offset` to its base and keep the sum.
    fn indexes(&self, _function: &Function, _access: Access, _offset: i64) -> bool {
        false
    }

    /// Whether two neighbours like `_access` become one instruction.
    fn pairs(&self, _access: Access) -> bool {
        false
    }

    /// Whether a `pointer` is just a number, and null is 0.
    fn is_integral(&self, pointer: Type) -> bool {
        pointer.address_space() == Some(0)
    }

    /// How to expand a `G_MEMCPY`, `G_MEMCPY_INLINE`, `G_MEMMOVE` or `G_MEMSET`, if at all.
    fn bulk(&self, _function: &Function, _opcode: Opcode) -> Option<Bulk> {
        None
    }
}
