//! Gives unknown bits their names.

use super::layer::moved;
use super::{Bit, Cell, Layer};
use crate::mir::VReg;
use crate::semantics::{NodeId, low_mask};

/// The unknown bits of a node are named by a register that no function has.
const FIRST_TEMPORARY: usize = u32::MAX as usize - u16::MAX as usize;

/// The name of the bits that `node` computes, until a register holds them.
pub(crate) fn temporary(node: NodeId) -> VReg {
    VReg::new(FIRST_TEMPORARY + node.index())
}

pub(crate) fn is_temporary(reg: VReg) -> bool {
    reg.index() >= FIRST_TEMPORARY
}

/// The lowest run of ones in `mask`.
fn lowest_run(mask: u64) -> u64 {
    let low = mask.trailing_zeros();
    low_mask((mask >> low).trailing_ones()) << low
}

impl Cell {
    /// Makes the positions without a value bits of `reg`. Those in `repeats` equal the one below them.
    #[inline]
    pub(crate) fn name_rest(&mut self, reg: VReg, repeats: u64) {
        let open = self.mask() & !self.valued();
        if open != 0 {
            self.name(open, reg, repeats);
        }
    }

    /// The same for only those positions without a value that equal a neighbour.
    pub(crate) fn name_repeats(&mut self, reg: VReg, repeats: u64) {
        let open = self.mask() & !self.valued();
        self.name(open & (repeats | repeats >> 1), reg, repeats);
    }

    fn name(&mut self, open: u64, reg: VReg, repeats: u64) {
        self.push(Layer::own(reg, open & !repeats));
        let mut copies = open & repeats;
        while copies != 0 {
            let run = lowest_run(copies);
            self.fill(run, self.bit(run.trailing_zeros() - 1));
            copies &= !run;
        }
    }

    /// Makes each name of a register that `is_moved` accepts the name of the bit `distance` higher.
    pub(crate) fn move_names(&mut self, distance: u32, is_moved: impl Fn(VReg) -> bool) {
        for layer in self.layers.iter_mut().filter(|layer| is_moved(layer.reg)) {
            layer.offset += distance as i16;
        }
    }

    /// Takes the constants of `known` at the positions that have no value, or only a temporary name.
    pub(crate) fn learn(&mut self, known: &Self) {
        let temporaries = self.layers.iter().filter(|layer| is_temporary(layer.reg));
        let learnt = temporaries.fold(!self.valued(), |open, layer| open | layer.mask) & known.constants();
        *self = self.restricted(!learnt);
        self.take(known, learnt, false);
    }

    /// Forgets the names that `keep` refuses.
    pub(crate) fn retain_names(&mut self, mut keep: impl FnMut(VReg) -> bool) {
        self.layers.retain(|layer| keep(layer.reg));
    }

    /// Makes this the cell of `reg`: of the positions that hold one bit of a temporary, the lowest becomes
    /// the origin and the others name it.
    #[inline(always)]
    pub(crate) fn adopt(&mut self, reg: VReg) {
        let mut temporaries = self.layers.iter_mut().filter(|layer| is_temporary(layer.reg));
        match (temporaries.next(), temporaries.next()) {
            (None, _) => {}
            (Some(only), None) if !only.splat => *only = Layer::own(reg, only.mask),
            // A predicate is one new bit, repeated.
            (Some(only), None) if !only.mask.is_power_of_two() => {
                let (low, copies) = (only.mask.trailing_zeros(), only.mask & (only.mask - 1));
                *only = Layer::own(reg, 1 << low);
                self.layers.push(Layer {
                    mask: copies,
                    reg,
                    offset: low as i16,
                    splat: true,
                    inverted: false,
                });
            }
            _ => self.adopt_copies(reg),
        }
    }

    fn adopt_copies(&mut self, reg: VReg) {
        let mut pending = smallvec::SmallVec::<[Layer; 4]>::new();
        self.layers.retain(|layer| {
            pending.extend(is_temporary(layer.reg).then_some(*layer));
            !is_temporary(layer.reg)
        });
        while let Some(&first) = pending.iter().min_by_key(|layer| layer.mask.trailing_zeros()) {
            let low = first.mask.trailing_zeros();
            let origins = if first.splat { 1 << low } else { lowest_run(first.mask) };
            let distance = low as i32 - first.source(low) as i32;
            self.push(Layer::own(reg, origins));
            pending.retain(|layer| {
                layer.mask &= !origins;
                if layer.reg == first.reg {
                    let mask = layer.holding(moved(origins, -distance));
                    let offset = layer.offset.wrapping_add(distance as i16);
                    self.push(Layer {
                        mask,
                        reg,
                        offset,
                        inverted: layer.inverted != first.inverted,
                        ..*layer
                    });
                    layer.mask &= !mask;
                }
                layer.mask != 0
            });
        }
    }

    /// The register `reg`, of which it is known that the bits from `low` up are `bit`.
    pub(crate) fn unknown_below(reg: VReg, width: u32, low: u32, bit: Bit) -> Self {
        let mut cell = Self::unvisited(width);
        cell.push(Layer::own(reg, low_mask(low.min(width))));
        cell.fill(low_mask(width) & !low_mask(low), bit);
        cell
    }
}
