//! Numbers with undefined bits. A bit is marked if it may depend on an undefined value, and perhaps
//! when it does not.

use crate::semantics::{Op, low_mask};
use std::fmt;

/// A value in one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bits {
    /// The number. An undefined bit has the value that this run chose for it.
    pub value: u64,
    /// The bits that another choice might have changed.
    pub undefined: u64,
    /// The bits that are poison. They come in whole lanes, and spread through every operation but a select
    /// and a freeze.
    pub poison: u64,
}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.undefined {
            _ if self.poison != 0 => {
                write!(f, "{:#x} (bits {:#x} poison)", self.value & !self.poison, self.poison)
            }
            0 => write!(f, "{:#x}", self.value),
            undefined => write!(f, "{:#x} (bits {undefined:#x} undefined)", self.value & !undefined),
        }
    }
}

impl Bits {
    pub(super) fn known(value: u64) -> Self {
        Self { value, undefined: 0, poison: 0 }
    }

    /// Whether this has the value of `old` where both are defined, and no new poison.
    pub(super) fn refines(self, old: Self) -> bool {
        ((self.value ^ old.value) & !(old.undefined | self.undefined) | self.poison) & !old.poison == 0
    }

    pub(super) fn slice(self, low: u8, width: u8) -> Self {
        let mask = low_mask(width.into());
        let cut = |bits: u64| bits >> low & mask;
        Self { value: cut(self.value), undefined: cut(self.undefined), poison: cut(self.poison) }
    }

    pub(super) fn insert(&mut self, low: u8, width: u8, part: Self) {
        let mask = low_mask(width.into()) << low;
        self.value = self.value & !mask | part.value << low & mask;
        self.undefined = self.undefined & !mask | part.undefined << low & mask;
        self.poison = self.poison & !mask | part.poison << low & mask;
    }

    /// [`Op::apply`], with the undefined bits and the poison.
    pub(super) fn apply(op: Op, width: u32, first_width: u32, args: [Self; 3]) -> Self {
        let (mut result, [a, b, c]) = (Self::apply_unpoisoned(op, width, first_width, args), args);
        result.poison = match op {
            Op::Poison | Op::Promise if b.value & !b.undefined != 0 => low_mask(width),
            _ if a.poison | b.poison | c.poison == 0 => 0,
            Op::Slice(_) | Op::Concat => op.apply(width, first_width, args.map(|arg| arg.poison)),
            Op::Select if a.poison == 0 => [c, b][a.value as usize].poison,
            Op::Freeze => 0,
            _ => low_mask(width),
        };
        result
    }

    fn apply_unpoisoned(op: Op, width: u32, first_width: u32, args: [Self; 3]) -> Self {
        let value = op.apply(width, first_width, args.map(|arg| arg.value));
        let any = args[..op.arity()].iter().fold(0, |any, arg| any | arg.undefined);
        if any == 0 {
            return Self::known(value);
        }
        let [a, b, c] = args;
        let undefined = match op {
            Op::Slice(_) | Op::Concat | Op::Zext | Op::Sext | Op::Reverse => {
                op.apply(width, first_width, args.map(|arg| arg.undefined))
            }
            Op::Not | Op::Xor | Op::Freeze | Op::Hide => any,
            Op::Poison | Op::Promise if b.undefined == 0 => any,
            Op::And => any & (a.value | a.undefined) & (b.value | b.undefined),
            Op::Or => any & (!a.value | a.undefined) & (!b.value | b.undefined),
            Op::Add | Op::Sub | Op::Mul => any | any.wrapping_neg(),
            Op::Shl | Op::Lshr | Op::Ashr if b.undefined == 0 => {
                op.apply(width, first_width, [a.undefined, b.value, 0])
            }
            Op::Select if a.undefined == 0 => [c, b][a.value as usize].undefined,
            _ => u64::MAX,
        };
        Self { value, undefined: undefined & low_mask(width), poison: 0 }
    }
}
