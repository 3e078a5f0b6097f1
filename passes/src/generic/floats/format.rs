//! IEEE 754's binary formats. A number is held as its bits.

use bittracker::semantics::low_mask;
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, FloatConvert};

/// Evaluates `$body` with `$name` as the type of `rustc_apfloat` for `$format`.
macro_rules! in_format {
    ($format:expr, $name:ident => $body:expr) => {
        match $format.bits {
            16 => {
                type $name = rustc_apfloat::ieee::Half;
                $body
            }
            32 => {
                type $name = rustc_apfloat::ieee::Single;
                $body
            }
            _ => {
                type $name = rustc_apfloat::ieee::Double;
                $body
            }
        }
    };
}
pub(super) use in_format;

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

    /// The number of the format `to` that is nearest to `number`, unless that is a NaN.
    pub fn converted(self, number: u64, to: Self) -> Option<u64> {
        let converted = in_format!(self, From => in_format!(to, To => {
            let exact: Quad = From::from_bits(number.into()).convert(&mut false).value;
            FloatConvert::<To>::convert(exact, &mut false).value.to_bits()
        }));
        (!self.is_nan(number)).then_some(converted as u64)
    }

    /// The number nearest to `value`, unless that is a NaN.
    pub fn rounded(self, value: f64) -> Option<u64> {
        Self::DOUBLE.converted(value.to_bits(), self)
    }
}
