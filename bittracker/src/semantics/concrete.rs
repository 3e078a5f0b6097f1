//! The reading of a definition on numbers.

use super::{Definition, Op, Operation};

/// A word whose low `width` bits are set.
pub const fn low_mask(width: u32) -> u64 {
    if width >= 64 { u64::MAX } else { (1 << width) - 1 }
}

/// The low `width` bits of `value` as a signed number. `width` is 1 to 64.
pub const fn sign_extend(value: u64, width: u32) -> i64 {
    (value << (64 - width)) as i64 >> (64 - width)
}

impl Op {
    /// The `width`-bit result on these arguments, the first of which is `first_width` bits wide.
    /// `Operand` and `Load` take their value from outside, and pass `a` through.
    pub fn apply(self, width: u32, first_width: u32, [a, b, c]: [u64; 3]) -> u64 {
        let signed = |value| sign_extend(value, first_width);
        let result = match self {
            Self::Operand(_) | Self::Load | Self::Zext => a,
            Self::Poison | Self::Promise | Self::Freeze | Self::Hide => a,
            Self::Undefined => 0,
            Self::Udiv => a.checked_div(b).unwrap_or(0),
            Self::Urem => a.checked_rem(b).unwrap_or(a),
            Self::Const(value) => value,
            Self::Slice(low) => a >> low,
            Self::Concat => a << (width - first_width) | b,
            Self::Sext => signed(a) as u64,
            Self::Not => !a,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Shl => a.unbounded_shl(b.min(64) as u32),
            Self::Lshr => a.unbounded_shr(b.min(64) as u32),
            Self::Ashr => (signed(a) >> b.min(63)) as u64,
            Self::Eq => (a == b).into(),
            Self::Ult => (a < b).into(),
            Self::Slt => (signed(a) < signed(b)).into(),
            Self::Select => [c, b][a as usize],
            Self::LeadingZeros => (a.leading_zeros() - (64 - width)).into(),
            Self::PopCount => a.count_ones().into(),
            Self::Reverse => a.reverse_bits() >> (64 - width),
        };
        result & low_mask(width)
    }
}

impl Operation {
    /// Its result on these numbers. Those that it does not take are ignored.
    pub fn apply(&self, args: [u64; 3]) -> u64 {
        self.op.apply(self.width, self.arg_widths[0], args)
    }
}

impl Definition {
    /// Fills `values` with the value of each node. `operand` gives the operand at a position, and `load`
    /// the given number of bytes at an address.
    pub fn evaluate(
        &self,
        mut operand: impl FnMut(usize) -> u64,
        mut load: impl FnMut(u64, u32) -> u64,
        values: &mut Vec<u64>,
    ) {
        values.clear();
        for node in &self.nodes {
            let mut args = node.args.map(|arg| values.get(arg.index()).copied().unwrap_or(0));
            match node.op {
                Op::Operand(position) => args[0] = operand(position.into()),
                Op::Load => args[0] = load(args[0], node.width / 8),
                _ => {}
            }
            values.push(node.op.apply(node.width, self.node(node.args[0]).width, args));
        }
    }
}
