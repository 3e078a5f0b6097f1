//! The transfer of each operation of the algebra on demanded bits.
//!
//! The contract: changing any set of undemanded input bits at once changes no demanded result bit, address,
//! stored value, overflow flag or branch. So where a known bit of one argument excuses a bit of another,
//! the known bit is demanded.

use super::Cell;
use crate::semantics::{Op, Operation, low_mask};

const ALL: u64 = u64::MAX;

/// The demand on each argument of `operation`. Bits past an argument's width are to be ignored. `known` gives the
/// cell of an argument, and is asked only for [controls](crate::semantics::Goal::Controls).
#[inline]
pub(super) fn transfer<'c>(
    operation: &Operation,
    demanded: u64,
    known: impl Fn(usize) -> &'c Cell,
) -> [u64; 3] {
    let Operation { op, width, arg_widths: [arg_width, _], .. } = *operation;
    let demanded = demanded & low_mask(width);
    let up_to_highest = ALL.unbounded_shr(demanded.leading_zeros());
    let sign_if = |is_needed: bool| u64::from(is_needed) << (arg_width - 1);
    // One operand's absorbing bit excuses the other's. Where both absorb, the second is kept.
    let absorbed = |first: u64, second: u64| [demanded & !second, demanded & (!first | second), 0];
    match op {
        // Even a load whose value goes unread must not fault.
        Op::Load => [ALL, 0, 0],
        // Poison spreads through bits that nobody reads.
        Op::Poison => [demanded, 1, 0],
        _ if demanded == 0 => [0; 3],
        Op::Operand(_) | Op::Const(_) | Op::Undefined => [0; 3],
        Op::Promise | Op::Freeze => [demanded, 0, 0],
        Op::Slice(low) => [demanded << low, 0, 0],
        Op::Concat => [demanded >> (width - arg_width), demanded, 0],
        Op::Zext | Op::Not | Op::Xor => [demanded, demanded, 0],
        Op::Sext => [demanded | sign_if(demanded >> arg_width != 0), 0, 0],
        Op::And => absorbed(known(0).zeros(), known(1).zeros()),
        Op::Or => absorbed(known(0).ones(), known(1).ones()),
        Op::Add | Op::Sub => [up_to_highest, up_to_highest, 0],
        Op::Mul => [up_to_highest.unbounded_shr(known(1).zeros().trailing_ones()), up_to_highest, 0],
        Op::Shl => [over_amounts(known(1), demanded, u64::unbounded_shr), ALL, 0],
        Op::Lshr => [over_amounts(known(1), demanded, u64::unbounded_shl), ALL, 0],
        Op::Ashr => {
            let most = known(1).greatest().min(64) as u32;
            let reaches_sign = demanded & !low_mask(width.saturating_sub(most)) != 0;
            [over_amounts(known(1), demanded, u64::unbounded_shl) | sign_if(reaches_sign), ALL, 0]
        }
        // Low bits cannot tip a compare against low zeros on the right or low ones on the left.
        Op::Ult | Op::Slt => {
            let (ones, zeros) = (known(0).ones(), known(1).zeros());
            let above = |bits: u64| !low_mask(bits.trailing_ones()) | sign_if(true);
            if zeros.trailing_ones() >= ones.trailing_ones() {
                [above(zeros), ALL, 0]
            } else {
                [ALL, above(ones), 0]
            }
        }
        Op::Select => {
            let unless = |excluded: u64| if excluded == 0 { demanded } else { 0 };
            [ALL, unless(known(0).zeros()), unless(known(0).ones())]
        }
        Op::Eq | Op::LeadingZeros | Op::PopCount | Op::Udiv | Op::Urem | Op::Hide => [ALL, ALL, 0],
        Op::Reverse => [demanded.reverse_bits() >> (64 - width), 0, 0],
    }
}

/// The union of `shift(mask, n)` over every amount `n` that `amount` allows.
fn over_amounts(amount: &Cell, mask: u64, shift: fn(u64, u32) -> u64) -> u64 {
    let mut unknown = amount.mask() & !amount.constants() & 63;
    let mut union = shift(mask, amount.ones().min(64) as u32);
    while unknown != 0 {
        union |= shift(union, 1 << unknown.trailing_zeros());
        unknown &= unknown - 1;
    }
    union
}
