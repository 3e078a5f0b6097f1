//! AArch64's addressing modes.

use super::AArch64;
use crate::generic::{Addressing, Bulk};
use bittracker::mir::{Access, Function};
use bittracker::target::aarch64::{NO_NEON, STRICT_ALIGN};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use std::ops::Range;

/// The offsets that are not scaled by the size of the access.
const UNSCALED: Range<i64> = -256..256;

impl Addressing for AArch64 {
    fn is_fast(&self, function: &Function, _pointer: Type, access: Access) -> bool {
        function.attributes().cpu.features & STRICT_ALIGN == 0 || access.is_aligned()
    }

    fn narrows(&self, _function: &Function, _pointer: Type, _whole: Access, _part: Access) -> bool {
        true
    }

    fn folds_offset(&self, _function: &Function, _pointer: Type, access: Access, offset: i64) -> bool {
        let size = access.ty.map_or(1, |ty| i64::from(ty.bits().div_ceil(8)).min(16));
        UNSCALED.contains(&offset) || offset % size == 0 && (0..4096).contains(&(offset / size))
    }

    fn indexes(&self, _function: &Function, _access: Access, offset: i64) -> bool {
        UNSCALED.contains(&offset)
    }

    fn pairs(&self, access: Access) -> bool {
        access.ty.is_some_and(|ty| ty.bits() >= 32)
    }

    /// A pair has seven bits of offset, in units of its halves.
    fn pair_folds_offset(&self, access: Access, offset: i64) -> bool {
        let size = access.ty.map_or(1, |ty| i64::from(ty.bits().div_ceil(8)));
        self.pairs(access) && offset % size == 0 && (-64..64).contains(&(offset / size))
    }

    /// Neighbouring pieces end up in pairs, so this is at most eight instructions; a call takes about four.
    fn bulk(&self, function: &Function, opcode: Opcode) -> Option<Bulk> {
        let attributes = function.attributes();
        let word = Type::scalar(64);
        let has_vectors = attributes.cpu.features & NO_NEON == 0 && !attributes.avoids_vectors;
        let widest = if has_vectors { word.with_lanes(2) } else { word };
        let stores = match opcode {
            // The legalizer refuses what is left of these.
            G_MEMCPY_INLINE => 1024,
            G_MEMSET => 16 >> u8::from(attributes.optimize_size),
            _ => 8 >> u8::from(attributes.optimize_size),
        };
        Some(Bulk { widest, stores })
    }
}
