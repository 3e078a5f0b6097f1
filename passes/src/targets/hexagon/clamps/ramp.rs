//! Reads instructions as a function of one variable, in pieces that are each constant or a ramp.

use bittracker::semantics::{Op, Operation, low_mask};

/// The values of the variable from the first to the last.
pub type Interval = (i128, i128);

/// `((slope * x + offset) >> down << up) + base`, on whole numbers. It stands for the words that are congruent to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ramp {
    /// 1, -1, or 0 for a constant.
    pub slope: i128,
    pub offset: i128,
    pub down: u32,
    pub up: u32,
    pub base: i128,
}

/// Why an operation has no one ramp on an interval.
#[derive(Clone, Copy)]
pub enum Break {
    /// Another piece starts at this value.
    At(i128),
    Other,
}

pub type Outcome = Result<Ramp, Break>;

/// A ramp that is shifted further would outgrow its numbers.
const MOST_SHIFT: u32 = 48;

impl Ramp {
    pub const VARIABLE: Self = Self { slope: 1, offset: 0, down: 0, up: 0, base: 0 };

    pub fn constant(base: i128) -> Self {
        Self { slope: 0, base, ..Self::VARIABLE }
    }

    pub fn at(self, x: i128) -> i128 {
        ((self.slope * x + self.offset) >> self.down << self.up) + self.base
    }

    fn number(self) -> Option<i128> {
        (self.slope == 0).then_some(self.base)
    }

    fn plus(self, number: i128) -> Self {
        Self { base: self.base + number, ..self }
    }

    fn negated(self) -> Self {
        let offset = (1 << self.down) - 1 - self.offset;
        Self { slope: -self.slope, offset, base: -self.base, ..self }
    }

    fn shifted_up(self, amount: u32) -> Outcome {
        match self.up + amount {
            up @ ..MOST_SHIFT => Ok(Self { up, base: self.base << amount, ..self }),
            _ => Err(Break::Other),
        }
    }

    /// The result has no base, unless it still has low zeros.
    pub fn shifted_down(self, amount: u32) -> Outcome {
        match (self.slope, amount.checked_sub(self.up)) {
            (0, _) => Ok(Self::constant(self.base >> amount)),
            (_, None) => Ok(Self { up: self.up - amount, base: self.base >> amount, ..self }),
            (_, Some(more)) if self.down + more < MOST_SHIFT => {
                let offset = self.offset + (self.base >> self.up << self.down);
                Ok(Self { offset, down: self.down + more, up: 0, base: 0, ..self })
            }
            _ => Err(Break::Other),
        }
    }

    /// `class` of its values, which must be monotone, if that is the same on the whole interval.
    fn classified<T: PartialEq>(
        self,
        (mut low, mut high): Interval,
        class: impl Fn(i128) -> T,
    ) -> Result<T, Break> {
        let first = class(self.at(low));
        if class(self.at(high)) == first {
            return Ok(first);
        }
        while high - low > 1 {
            let middle = (low + high) >> 1;
            *(if class(self.at(middle)) == first { &mut low } else { &mut high }) = middle;
        }
        Err(Break::At(high))
    }

    /// The number that a word of `width` bits stands for.
    pub fn exact(self, interval: Interval, width: u32, signed: bool) -> Outcome {
        let least = if signed { -1 << (width - 1) } else { 0 };
        let wraps = self.classified(interval, |value| (value - least) >> width)?;
        Ok(self.plus(-wraps << width))
    }

    /// Its bits in `mask`, which must be in one run.
    fn masked(self, interval: Interval, mask: u64) -> Outcome {
        let (low, high) = (mask.trailing_zeros(), 64 - mask.leading_zeros());
        if mask == 0 || mask != low_mask(high) & !low_mask(low) {
            return Err(Break::Other);
        }
        self.exact(interval, high, false)?.shifted_down(low)?.shifted_up(low)
    }

    /// The result of `operation` on `interval`.
    pub fn transfer(operation: &Operation, args: &[&Outcome], interval: Interval) -> Outcome {
        if let (Op::Select, &[&condition, &then, &otherwise]) = (operation.op, args) {
            return if condition?.classified(interval, |value| value)? & 1 != 0 { then } else { otherwise };
        }
        let mut ramps = [Self::constant(0); 3];
        for (ramp, &&arg) in ramps.iter_mut().zip(args) {
            *ramp = arg?;
        }
        let ([a, b, _], [width, second_width]) = (ramps, operation.arg_widths);
        if ramps.iter().all(|ramp| ramp.slope == 0) {
            let word = |ramp: Self, width| ramp.base as u64 & low_mask(width);
            let words = [word(a, width), word(b, second_width), 0];
            return Ok(Self::constant(operation.apply(words).into()));
        }
        let amount = b.number().map(|it| it as u64 & low_mask(second_width)).filter(|&it| it < width.into());
        let amount = amount.map(|it| it as u32).ok_or(Break::Other);
        let result = match (operation.op, a.number(), b.number()) {
            (Op::Slice(low), ..) => a.shifted_down(low.into())?,
            (Op::Zext | Op::Sext, ..) => a.exact(interval, width, operation.op == Op::Sext)?,
            (Op::Not, ..) => a.negated().plus(-1),
            (Op::Add, Some(number), _) => b.plus(number),
            (Op::Add, _, Some(number)) => a.plus(number),
            (Op::Sub, Some(number), _) => b.negated().plus(number),
            (Op::Sub, _, Some(number)) => a.plus(-number),
            (Op::And, Some(mask), _) => b.masked(interval, mask as u64 & low_mask(width))?,
            (Op::And, _, Some(mask)) => a.masked(interval, mask as u64 & low_mask(width))?,
            (Op::Shl, ..) => a.shifted_up(amount?)?,
            (Op::Concat, _, Some(0)) => a.shifted_up(second_width)?,
            (Op::Lshr | Op::Ashr, ..) => {
                a.exact(interval, width, operation.op == Op::Ashr)?.shifted_down(amount?)?
            }
            (Op::Eq | Op::Ult | Op::Slt, ..) if a.slope == 0 || b.slope == 0 => {
                let [a, b] = [a, b].map(|ramp| ramp.exact(interval, width, operation.op != Op::Ult));
                let (a, b) = (a?, b?);
                let difference = if b.slope == 0 { a.plus(-b.base) } else { b.negated().plus(a.base) };
                let holds = match operation.op {
                    Op::Eq => difference.classified(interval, i128::signum)? == 0,
                    _ => difference.classified(interval, i128::is_negative)?,
                };
                Self::constant(holds.into())
            }
            _ => return Err(Break::Other),
        };
        let first = result.at(interval.0);
        Ok(if first == result.at(interval.1) { Self::constant(first) } else { result })
    }
}
