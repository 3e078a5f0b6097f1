//! The releases of LLVM whose code can be read, and how their opcodes differ from those in the tables.
//!
//! An opcode, a class or a subregister has the same index in every release. An opcode that a release lacks stays in its
//! table, but no processor has it, so no rewrite adds it. One that only that release has is unknown, and is left alone.

mod llvm19;
mod llvm21;

use super::{OpcodeInfo, OperandInfo, Target};
use std::sync::{Mutex, PoisonError};

/// A major version of LLVM.
#[derive(Clone, Copy)]
pub struct Release {
    number: u32,
    differences: &'static [Differences],
    /// The opcodes that it has but cannot yet compile. No table says so: the tests of each release find them.
    unfinished: &'static [&'static str],
}

/// The first is the one from which the tables were generated.
static RELEASES: [Release; 3] = [
    Release { number: 22, differences: &[], unfinished: &[] },
    Release {
        number: 21,
        differences: llvm21::DIFFERENCES,
        unfinished: &["G_TRUNC_SSAT_S", "G_TRUNC_SSAT_U", "G_TRUNC_USAT_U"],
    },
    Release { number: 19, differences: llvm19::DIFFERENCES, unfinished: &[] },
];

/// How one table differs in a release.
struct Differences {
    /// The target's name, or `generic`.
    table: &'static str,
    /// In the order of their names, as are `changed`.
    absent: &'static [&'static str],
    /// Their registers, and the flags that they have besides those in the table.
    changed: &'static [OpcodeInfo],
}

impl Release {
    /// Every known release, the default first.
    pub fn all() -> impl Iterator<Item = Self> {
        RELEASES.iter().copied()
    }

    /// The release with this major version, if it is known.
    pub fn numbered(number: u32) -> Option<Self> {
        Self::all().find(|release| release.number == number)
    }

    /// Its major version.
    pub fn number(self) -> u32 {
        self.number
    }

    /// The table called `table`, whose rows are `opcodes`, as it is in this release.
    fn revise(self, table: &str, opcodes: &'static [OpcodeInfo]) -> &'static [OpcodeInfo] {
        let Some(differences) = self.differences.iter().find(|it| it.table == table) else { return opcodes };
        let revised = |info: &OpcodeInfo| {
            let is_barred =
                self.unfinished.contains(&info.name) || differences.absent.binary_search(&info.name).is_ok();
            OpcodeInfo { since: if is_barred { u16::MAX } else { info.since }, ..differences.apply(info) }
        };
        Vec::from_iter(opcodes.iter().map(revised)).leak()
    }
}

impl Default for Release {
    fn default() -> Self {
        RELEASES[0]
    }
}

impl std::fmt::Debug for Release {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LLVM {}", self.number)
    }
}

impl Differences {
    fn apply(&self, info: &OpcodeInfo) -> OpcodeInfo {
        let Ok(at) = self.changed.binary_search_by_key(&info.name, |changed| changed.name) else {
            return OpcodeInfo { ..*info };
        };
        let OpcodeInfo { results, operands, implicit_defs, implicit_uses, flags, .. } = self.changed[at];
        // The range of a number is a fact about the processor, which only the table records.
        let with_range = |(position, &operand)| match (operand, info.operands.get(position)) {
            (OperandInfo::Other, Some(&number @ OperandInfo::Imm(_))) => number,
            _ => operand,
        };
        let operands = Vec::from_iter(operands.iter().enumerate().map(with_range)).leak();
        OpcodeInfo { results, operands, implicit_defs, implicit_uses, flags: info.flags | flags, ..*info }
    }
}

impl Target {
    /// This instruction set as `release` describes it. The result equals `self`, and is made only once.
    pub fn in_release(&'static self, release: Release) -> &'static Self {
        static MADE: Mutex<Vec<(u32, &Target)>> = Mutex::new(Vec::new());
        let base = Self::all().find(|&target| target == self).unwrap_or(self);
        if release.differences.is_empty() {
            return base;
        }
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&(_, target)) = made.iter().find(|&&known| known == (release.number, base)) {
            return target;
        }
        let target = Box::leak(Box::new(Self {
            opcodes: release.revise(base.name, base.opcodes),
            generic: release.revise("generic", base.generic),
            ..*base
        }));
        made.push((release.number, target));
        target
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::aarch64::AARCH64;
    use crate::target::{OpcodeFlags, generic};

    #[test]
    fn every_difference_names_an_opcode_in_order() {
        for Differences { table, absent, changed } in Release::all().flat_map(|release| release.differences) {
            let target = if *table == "generic" { &AARCH64 } else { Target::from_triple(table).unwrap() };
            for names in [absent.to_vec(), changed.iter().map(|info| info.name).collect()] {
                assert!(
                    names.is_sorted() && names.iter().all(|name| target.opcode(name).is_some()),
                    "{table}"
                );
            }
        }
    }

    #[test]
    fn a_release_has_its_own_facts() {
        let [old, new] = [19, 22].map(|number| AARCH64.in_release(Release::numbered(number).unwrap()));
        let info = |target: &Target, name| target.info(target.opcode(name).unwrap());
        assert!(old == new && std::ptr::eq(old.in_release(Release::default()), &AARCH64));
        assert_eq!([old, new].map(|target| target.info(generic::G_ABDS).since), [u16::MAX, 0]);
        assert_eq!([old, new].map(|target| info(target, "BLRA_RVMARKER").operands.len()), [5, 6]);
        let has_effects = |target, name| info(target, name).flags.contains(OpcodeFlags::SIDE_EFFECTS);
        assert_eq!([old, new].map(|target| has_effects(target, "ADDPT_shift")), [true, false]);
        assert!(has_effects(old, "PACIZB"));
    }
}
