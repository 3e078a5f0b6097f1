//! The transfers that decide something: compares, choices, and operations on a single unknown bit.

use super::{Bit, Cell, Layer};
use crate::mir::VReg;

impl Cell {
    pub(crate) fn equals(&self, other: &Self) -> Self {
        self.decide(other, true, |a, b, equal| {
            let differs = a.zeros & b.ones | a.ones & b.zeros != 0;
            (differs || equal | a.constants() & b.constants() == a.mask()).then_some(!differs)
        })
    }

    pub(crate) fn less_than(&self, other: &Self, signed: bool) -> Self {
        let sign = u64::from(signed) << (self.width - 1);
        self.decide(other, false, |a, b, equal| {
            // With the sign inverted, signed order is unsigned order. Equal bits decide nothing.
            let least = |cell: &Self| (cell.ones & !sign | cell.zeros & sign) & !equal;
            let most = |cell: &Self| cell.mask() & !(cell.zeros & !sign | cell.ones & sign) & !equal;
            (most(a) < least(b) || least(a) >= most(b)).then(|| most(a) < least(b))
        })
    }

    /// `then` if this one bit is set, else `otherwise`. `name` is for the new unknown bits.
    pub(crate) fn select(&self, then: &Self, otherwise: &Self, name: VReg) -> Self {
        match self.bit(0) {
            Bit::One => then.clone(),
            Bit::Zero => otherwise.clone(),
            condition => {
                let mut result = then.assuming(condition).meet(&otherwise.assuming(!condition));
                result.take(then, then.agreement(otherwise) & !result.valued(), false);
                let open = !result.valued();
                result.fill(then.ones & otherwise.zeros & open, condition);
                result.fill(then.zeros & otherwise.ones & open, !condition);
                result.name_rest(name, then.repeats() & otherwise.repeats());
                result
            }
        }
    }

    /// The one bit on which all of `cells` depend, if there is just one.
    pub(crate) fn sole_bit<'c>(cells: impl Iterator<Item = &'c Self>) -> Option<Bit> {
        let mut sole = None;
        for layer in cells.flat_map(|cell| &cell.layers) {
            let bit = Layer { inverted: false, ..*layer }.bit(layer.mask.trailing_zeros());
            if !(layer.splat || layer.mask.is_power_of_two()) || *sole.get_or_insert(bit) != bit {
                return None;
            }
        }
        sole
    }

    /// The value that is `if_set` when `bit` is 1, and `if_clear` when it is 0.
    pub(crate) fn by_cases(bit: Bit, if_set: u64, if_clear: u64, width: u32) -> Self {
        let mut result = Self::known(!if_set & !if_clear, if_set & if_clear, width);
        result.fill(if_set & !if_clear, bit);
        result.fill(!if_set & if_clear, !bit);
        result
    }

    /// The constants of this cell when `bit` is 1.
    pub(crate) fn assuming(&self, bit: Bit) -> Self {
        Self::known(self.zeros | self.positions_of(!bit), self.ones | self.positions_of(bit), self.width)
    }

    /// Asks `test` about the constants of the two cells and the positions at which they are equal. If that
    /// is not enough, it asks again for each value of the highest bit that matters.
    fn decide(
        &self,
        other: &Self,
        is_equality: bool,
        test: impl Fn(&Self, &Self, u64) -> Option<bool>,
    ) -> Self {
        let (equal, opposite) = self.relate(other);
        if let Some(answer) = test(self, other, equal) {
            return Self::constant(answer.into(), 1);
        }
        let open = self.mask() & !equal & !(self.constants() & other.constants());
        // No one bit decides whether several independent bits equal a number.
        if let ([Layer { splat: false, mask, .. }], []) | ([], [Layer { splat: false, mask, .. }]) =
            (&self.layers[..], &other.layers[..])
            && is_equality
            && !mask.is_power_of_two()
        {
            return Self::unvisited(1);
        }
        let position = 63 - (if opposite & open != 0 { opposite & open } else { open | 1 }).leading_zeros();
        let pivot =
            if self.constants() >> position & 1 == 0 { self.bit(position) } else { other.bit(position) };
        let case = |bit: Bit| test(&self.assuming(bit), &other.assuming(bit), equal).map(u64::from);
        match case(pivot).and_then(|if_set| Some((if_set, case(!pivot)?))) {
            Some((if_set, if_clear)) => Self::by_cases(pivot, if_set, if_clear, 1),
            None => Self::unvisited(1),
        }
    }
}
