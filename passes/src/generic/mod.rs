//! The combiner of generic code. It has one file for each family of [`Pattern`]s, and one folder for each target.
//!
//! A pattern looks at one instruction through a [`Draft`], and writes there what should take its place. New
//! instructions carry no promise such as `nsw` unless the pattern gives them one.

mod arithmetic;
mod bit_fields;
mod casts;
mod compares;
mod division;
mod draft;
pub(crate) mod floats;
mod inspect;
mod known;
mod logic;
pub(crate) mod memory;
mod pattern;
mod pointers;
pub(crate) mod price;
pub(crate) mod selector;
mod selects;
mod shifts;
mod vectors;

pub(crate) use selector::Generic;

use crate::Editor;
use crate::rewrite::{BuiltIn, Group};
use crate::targets::{aarch64::generic as aarch64, amdgpu};
use bittracker::mir::{Inst, InstFlags};
use bittracker::target::Opcode;
pub(crate) use draft::Draft;
pub(crate) use pattern::Pattern;
use rustc_hash::FxHashMap;
use selector::Selector;
use std::sync::LazyLock;

pub(crate) const AARCH64: Generic = Generic(&aarch64::AArch64);
pub(crate) const AMDGPU: Generic = Generic(&amdgpu::Amdgpu);

/// Of the patterns for one opcode, the first that is accepted wins.
const FAMILIES: &[&[Pattern]] = &[
    known::PATTERNS,
    casts::PATTERNS,
    memory::PATTERNS,
    pointers::PATTERNS,
    bit_fields::PATTERNS,
    shifts::PATTERNS,
    logic::PATTERNS,
    compares::PATTERNS,
    arithmetic::PATTERNS,
    division::PATTERNS,
    selects::PATTERNS,
    floats::PATTERNS,
    vectors::PATTERNS,
];

/// Only for listing the rules.
const ALL: &[&[Pattern]] = &{
    let mut all = [aarch64::PATTERNS; FAMILIES.len() + 2];
    all.split_at_mut(FAMILIES.len()).0.copy_from_slice(FAMILIES);
    all[FAMILIES.len() + 1] = amdgpu::PATTERNS;
    all
};

fn pass() -> BuiltIn {
    let summary = "generic code: every rule of the GlobalISel combiners";
    BuiltIn::whole("generic-combine", summary, &const { pattern::rules::<{ pattern::count(ALL) }>(ALL) }, run)
}

const fn group(name: &'static str, summary: &'static str) -> Group {
    Group { name, summary, passes: &["dead-code", "generic-combine"], repeats: true }
}

/// They differ only in name: what may be emitted follows from each function's target and properties.
const GROUPS: [Group; 4] = [
    group(
        "aarch64-prelegalizer-combiner",
        "the default for generic code: dead-code and generic-combine, repeated",
    ),
    group("aarch64-postlegalizer-combiner", "the same; it keeps a legalized function legal"),
    group("amdgpu-prelegalizer-combiner", "the same"),
    group("amdgpu-postlegalizer-combiner", "the same"),
];

/// How many new instructions are looked at for each old one. The next round sees the rest.
const FOLLOW_UPS: usize = 16;

/// The patterns of one phase, by opcode.
type Index = FxHashMap<Opcode, Vec<&'static Pattern>>;

fn index(selector: &dyn Selector, is_relaxed: bool) -> Index {
    let mut index = Index::default();
    let patterns = FAMILIES.iter().copied().flatten().chain(selector.patterns());
    for pattern in patterns.filter(|pattern| pattern.is_relaxed == is_relaxed) {
        pattern.roots().for_each(|opcode| index.entry(opcode).or_default().push(pattern));
    }
    index
}

fn run(editor: &mut Editor) {
    static INDEXES: LazyLock<[(&dyn Selector, [Index; 2]); 2]> =
        LazyLock::new(|| selector::ALL.map(|it| (it, [false, true].map(|is_relaxed| index(it, is_relaxed)))));
    let target = editor.function().target();
    let Some((_, [exact, relaxed])) = INDEXES.iter().find(|it| std::ptr::eq(it.0.target(), target)) else {
        return;
    };
    editor.walk(|editor, inst| {
        let mut next = editor.function().inst_count();
        combine(editor, exact, inst);
        let end = next + FOLLOW_UPS;
        while next < end.min(editor.function().inst_count()) {
            combine(editor, exact, Inst::new(next));
            next += 1;
        }
    });
    editor.walk_relaxed(|editor, inst| combine(editor, relaxed, inst));
}

fn combine(editor: &mut Editor, index: &Index, inst: Inst) {
    if let Some(patterns) = pattern::key(editor.function(), inst).and_then(|key| index.get(&key))
        && !editor.function().flags(inst).has(InstFlags::ERASED)
    {
        patterns.iter().any(|pattern| pattern.apply(editor, inst));
    }
}
