//! Loads and stores. A volatile or atomic access keeps its size, and its place among the others.

mod access;
mod bulk;
mod gather;
mod indexed;
mod pairs;
mod resize;

use access::MemoryOp;

use crate::rewrite::Rule;
use bittracker::target::generic::*;

pub(super) const RULES: &[Rule] = &[
    Rule::new("extending-load", "the load can extend what it reads")
        .on(&[G_LOAD, G_ZEXTLOAD, G_SEXTLOAD])
        .builds_all(resize::extending_load),
    Rule::new("load-field", "only these bytes of the loaded value are read")
        .on(&[G_AND, G_SEXT_INREG, G_LSHR, G_ASHR, G_UBFX, G_SBFX])
        .builds(resize::field),
    Rule::new("load-lane", "only this lane of the loaded vector is read")
        .canonicalising("the number of bytes loaded")
        .on(&[G_EXTRACT_VECTOR_ELT])
        .builds(resize::lane),
    Rule::new("gather-loads", "these bytes are neighbours in memory")
        .on(&[G_OR, G_ADD, G_XOR, G_FSHL, G_FSHR])
        .builds(gather::loads),
    Rule::new("expand-copy", "a few loads and stores copy as much")
        .enabling()
        .on(&[G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE])
        .builds_all(bulk::copy),
    Rule::new("expand-fill", "a few stores fill as much").enabling().on(&[G_MEMSET]).builds_all(bulk::fill),
    Rule::new("near-base", "from a neighbour's address the accesses can make pairs")
        .canonicalising("the number of offsets that no pair can take")
        .on(&[G_PTR_ADD])
        .builds(pairs::near_base),
    Rule::new("post-index", "the access can advance its pointer")
        .canonicalising("the number of plain accesses")
        .on(&[G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE])
        .edits(indexed::after)
        .relaxed(),
    Rule::new("pre-index", "the access can keep the address that it computes")
        .canonicalising("the number of plain accesses")
        .on(&[G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE])
        .edits(indexed::before)
        .relaxed(),
];
