//! IEEE 754's binary formats. A number is held as its bits.

use bittracker::semantics::low_mask;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Format {
    pub bits: u32,
    pub fraction_bits: u32,
}

impl Format {
    pub const HALF: Self = Self { bits: 16, fraction_bits: 10 };
    pub const SINGLE: Self = Self { bits: 32, fraction_bits: 23 };
    pub const DOUBLE: Self = Self { bits: 64, fraction_bits: 52 };

    pub fn of_width(bits: u32) -> Option<Self> {
        [Self::HALF, Self::SINGLE, Self::DOUBLE].into_iter().find(|format| format.bits == bits)
    }

    pub fn sign(self) -> u64 {
        1 << (self.bits - 1)
    }

    pub fn fraction(self) -> u64 {
        low_mask(self.fraction_bits)
    }

    /// Also the mask of the exponent.
    pub fn infinity(self) -> u64 {
        (self.sign() - 1) & !self.fraction()
    }

    /// The bit that makes a NaN quiet.
    pub fn quiet(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }

    pub fn bias(self) -> i32 {
        (self.infinity() >> (self.fraction_bits + 1)) as i32
    }

    pub fn is_nan(self, number: u64) -> bool {
        number & !self.sign() > self.infinity()
    }

    pub fn is_denormal(self, number: u64) -> bool {
        (1..=self.fraction()).contains(&(number & !self.sign()))
    }

    /// `n`, if `number` is normal and its magnitude is 2 to the `n`.
    pub fn log2(self, number: u64) -> Option<i32> {
        let field = number & self.infinity();
        let is_power = number & self.fraction() == 0 && field != 0 && field != self.infinity();
        is_power.then(|| (field >> self.fraction_bits) as i32 - self.bias())
    }

    /// The magnitude of a finite `number`, as an integer and the power of two that scales it.
    fn parts(self, number: u64) -> (u64, i32) {
        let field = ((number & self.infinity()) >> self.fraction_bits) as i32;
        let leading = u64::from(field != 0) << self.fraction_bits;
        (leading | number & self.fraction(), field.max(1) - self.bias() - self.fraction_bits as i32)
    }

    /// The number nearest to `integer` times 2 to the `scale`. A tie goes to the even one.
    pub fn nearest(self, is_negative: bool, integer: u64, scale: i32) -> u64 {
        let sign = if is_negative { self.sign() } else { 0 };
        let Some(top) = integer.checked_ilog2() else { return sign };
        let exponent = (top as i32 + scale).max(1 - self.bias());
        if exponent > self.bias() {
            return sign | self.infinity();
        }
        let digits = match exponent - self.fraction_bits as i32 - scale {
            dropped @ ..=0 => integer << -dropped,
            65.. => 0,
            dropped => {
                let integer = u128::from(integer);
                ((integer + (1 << (dropped - 1)) - 1 + (integer >> dropped & 1)) >> dropped) as u64
            }
        };
        // The leading digit adds 1 to the exponent's field, and so does a carry out of the digits.
        sign | ((((exponent + self.bias() - 1) as u64) << self.fraction_bits) + digits)
    }

    /// The number of the format `to` that is nearest to `number`, unless that is a NaN.
    pub fn converted(self, number: u64, to: Self) -> Option<u64> {
        let is_infinite = number & !self.sign() == self.infinity();
        let (integer, scale) = if is_infinite { (1, to.bias() + 1) } else { self.parts(number) };
        (!self.is_nan(number)).then(|| to.nearest(number & self.sign() != 0, integer, scale))
    }

    /// The value of `number`, unless it is a NaN.
    pub fn value(self, number: u64) -> Option<f64> {
        self.converted(number, Self::DOUBLE).map(f64::from_bits)
    }

    /// The number nearest to `value`, unless that is a NaN.
    pub fn rounded(self, value: f64) -> Option<u64> {
        Self::DOUBLE.converted(value.to_bits(), self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By the standard's formula. Infinity counts as the next power of two, as it does in rounding.
    fn half(bits: u64) -> f64 {
        let (field, fraction) = ((bits >> 10) as i32, (bits & 1023) as f64 / 1024.0);
        if field == 0 { fraction * 2f64.powi(-14) } else { (1.0 + fraction) * 2f64.powi(field - 15) }
    }

    #[test]
    fn every_half_and_every_boundary_between_two_rounds_right() {
        for low in 0..Format::HALF.infinity() {
            let middle = (half(low) + half(low + 1)) / 2.0;
            let cases = [
                (half(low), low),
                (middle.next_down(), low),
                (middle, (low + 1) & !1),
                (middle.next_up(), low + 1),
            ];
            for (value, nearest) in cases {
                assert_eq!(
                    [value, -value].map(|it| Format::HALF.rounded(it)),
                    [Some(nearest), Some(nearest | 0x8000)]
                );
            }
            assert_eq!(Format::HALF.value(low), Some(half(low)));
        }
        assert_eq!([0xfc00, 0x7c01].map(|it| Format::HALF.value(it)), [Some(f64::NEG_INFINITY), None]);
    }

    #[test]
    fn singles_and_doubles_round_as_the_host_does() {
        for step in 0..200_000u64 {
            let bits = step.wrapping_mul(0x9e37_79b9_7f4a_7c15) & (u64::MAX << (step % 40));
            let value = Some(f64::from_bits(bits)).filter(|value| !value.is_nan());
            assert_eq!(Format::DOUBLE.value(bits).map(f64::to_bits), value.map(f64::to_bits));
            let single = value.map(|value| (value as f32).to_bits().into());
            assert_eq!(Format::DOUBLE.converted(bits, Format::SINGLE), single);
            let integer = bits >> (step % 61);
            assert_eq!(Format::SINGLE.nearest(false, integer, 0), u64::from((integer as f32).to_bits()));
            assert_eq!(Format::DOUBLE.nearest(false, integer, 0), (integer as f64).to_bits());
        }
    }
}
