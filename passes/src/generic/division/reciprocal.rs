//! The factors that turn a division by a constant into a product.
//!
//! Let `m` be `2^p / d` rounded up, and `e = m·d - 2^p`. Then `n·m / 2^p` exceeds `n / d` by `n·e / (d·2^p)`, and
//! has the same whole part as long as `n·e < 2^p`.

/// How to divide an unsigned number.
#[derive(Clone, Copy)]
pub(super) struct Unsigned {
    /// The first shift.
    pub before: u32,
    pub factor: u64,
    /// The last shift.
    pub after: u32,
}

/// The `m` and `p - width` for the least `p` at which `m` has `width` bits and is exact up to `most`.
fn least_factor(divisor: u64, most: u64, width: u32) -> Option<(u64, u32)> {
    (0..ceiling_log2(divisor)).find_map(|after| {
        let scale = 1u128 << (width + after);
        let factor = scale.div_ceil(divisor.into());
        let excess = factor * u128::from(divisor) - scale;
        (excess * u128::from(most) < scale).then_some((factor as u64, after))
    })
}

fn ceiling_log2(number: u64) -> u32 {
    64 - (number - 1).leading_zeros()
}

impl Unsigned {
    /// For `high((n >> before) · factor) >> after`, if that can divide every `n` up to `most`.
    pub fn short(divisor: u64, most: u64, width: u32) -> Option<Self> {
        [0, divisor.trailing_zeros()].into_iter().find_map(|before| {
            let (factor, after) = least_factor(divisor >> before, most >> before, width)?;
            Some(Self { before, factor, after })
        })
    }

    /// For `(((n - h) >> before) + h) >> after`, where `h = high(n · factor)`. This is a product with a factor of
    /// one more bit, whose top bit is left out.
    pub fn long(divisor: u64, width: u32) -> Self {
        let log = ceiling_log2(divisor);
        let factor = (((1u128 << log) - u128::from(divisor)) << width) / u128::from(divisor) + 1;
        Self { before: log.min(1), factor: factor as u64, after: log.saturating_sub(1) }
    }
}

/// The unsigned factor and the last shift for a signed dividend. `size` is no power of two, and so the product of
/// a negative dividend is just one short of its quotient.
pub(super) fn signed(size: u64, width: u32) -> (u64, u32) {
    least_factor(size, (1 << (width - 1)) - 1, width).expect("the last scale is exact for half the range")
}

/// The number whose product with `odd` is 1, modulo 2^64. Each round doubles the bits that are right.
pub(super) fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(guess))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bittracker::semantics::{low_mask, sign_extend};

    fn check(dividend: u64, divisor: u64, width: u32) {
        let high = |a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> width) as u64;
        let case = format!("{dividend} / {divisor} at {width} bits");
        for most in [dividend, low_mask(width)] {
            if let Some(Unsigned { before, factor, after }) = Unsigned::short(divisor, most, width) {
                assert!(factor <= low_mask(width), "{case}");
                assert_eq!(high(dividend >> before, factor) >> after, dividend / divisor, "{case}");
            }
        }
        let Unsigned { before, factor, after } = Unsigned::long(divisor, width);
        let part = high(dividend, factor & low_mask(width));
        assert_eq!((((dividend - part) >> before) + part) >> after, dividend / divisor, "{case}");
        if !divisor.is_power_of_two() && divisor >> (width - 1) == 0 {
            let ((factor, after), number) =
                (signed(divisor, width), i128::from(sign_extend(dividend, width)));
            let quotient =
                ((number * i128::from(factor & low_mask(width))) >> (width + after)) + i128::from(number < 0);
            assert_eq!(quotient, number / i128::from(divisor), "{case}");
        }
        assert_eq!(inverse(divisor | 1).wrapping_mul(divisor | 1), 1);
    }

    #[test]
    fn every_small_division_is_right() {
        (1..256).for_each(|divisor| (0..256).for_each(|dividend| check(dividend, divisor, 8)));
    }

    #[test]
    fn wide_divisions_are_right_next_to_multiples_at_the_ends_of_the_range() {
        let mut random = fastrand::Rng::with_seed(1);
        for width in [16, 32, 64].into_iter().cycle().take(30_000) {
            let divisor = (random.u64(..=low_mask(width)) >> random.u32(..width)).max(1);
            for end in
                [low_mask(width), low_mask(width - 1), 1 << (width - 1), random.u64(..=low_mask(width))]
            {
                let multiple = end - end % divisor;
                for dividend in [end, multiple, multiple.wrapping_sub(1), multiple.wrapping_neg(), !multiple]
                {
                    check(dividend & low_mask(width), divisor, width);
                }
            }
        }
    }
}
