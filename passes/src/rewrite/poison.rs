//! In generic code, equal bits are not enough for one register to stand for another: it must not be poison where
//! the other is not.

use super::{Editor, reads};
use bittracker::mir::VReg;
use bittracker::target::generic::*;
use smallvec::{SmallVec, smallvec};

/// How many registers the search for an input may visit.
const REACH: usize = 48;

impl Editor<'_> {
    /// Whether `reg` is a constant, and the one that its facts show. A rule may just have put any constant in the place of
    /// poison, and until the sweep ends the facts describe the value that lay under that.
    fn is_constant_as_known(&self, reg: VReg) -> bool {
        let function = &*self.function;
        let Some(def) = function.def(reg).filter(|&def| function.opcode(def) == G_CONSTANT) else {
            return false;
        };
        let Some(number) = function.operands(def)[1].imm() else { return false };
        let words = [number].into_iter().chain(std::iter::repeat(number >> 63));
        self.facts()
            .words(function, reg.into())
            .zip(words)
            .all(|(cell, word)| cell.as_constant() == Some(word as u64 & cell.mask()))
    }

    /// Whether poison in `new` would reach `old` anyway: `old` is computed from it, with no choice of inputs or lanes on the way.
    pub(crate) fn shares_poison(&self, new: VReg, old: VReg) -> bool {
        let function = &*self.function;
        if !function.is_generic() || new == old || self.is_constant_as_known(new) {
            return true;
        }
        let is_vector = |reg| function.class(reg).ty().is_some_and(|ty| ty.is_vector());
        let (mut seen, mut next): (SmallVec<[VReg; 16]>, _) = (smallvec![old], 0);
        while seen.len() < REACH
            && let Some(&reg) = seen.get(next)
        {
            next += 1;
            let Some(def) = function.def(reg) else { continue };
            let passed = match function.opcode(def) {
                G_PHI | G_FREEZE => &[],
                G_SELECT => &function.operands(def)[..2],
                // These may leave out the lane that is poison.
                G_EXTRACT_VECTOR_ELT | G_INSERT_VECTOR_ELT | G_SHUFFLE_VECTOR | G_EXTRACT | G_INSERT => &[],
                G_UNMERGE_VALUES if reads(function.operands(def)).any(is_vector) => &[],
                _ => function.operands(def),
            };
            for input in reads(passed) {
                if input == new {
                    return true;
                }
                if !seen.contains(&input) && seen.len() < REACH {
                    seen.push(input);
                }
            }
        }
        false
    }
}
