//! The transfer of each operation of the algebra on cells.

use super::{Bit, Cell, temporary};
use crate::semantics::{Op, Operation};

impl Cell {
    /// The result of `operation`, with the bits that it computes named by its [`temporary`]. Only a slice may be
    /// given unvisited bits, and it passes them on.
    #[inline]
    pub(crate) fn transfer(operation: &Operation, args: &[&Self]) -> Self {
        let Operation { op, width, node, .. } = *operation;
        match (op, args) {
            (Op::Const(value), _) => Self::constant(value, width),
            (Op::Poison | Op::Promise, [a, ..]) => (*a).clone(),
            (Op::Load | Op::Freeze | Op::Hide, _) | (_, []) => Self::unknown(temporary(node), width),
            (Op::Slice(low), [a]) if a.valued() != a.mask() => a.slice(low.into(), width),
            _ => by_cases(operation, args).unwrap_or_else(|| computed(operation, args)),
        }
    }
}

/// The exact result, if the arguments depend on at most one unknown bit.
#[inline]
fn by_cases(operation: &Operation, args: &[&Cell]) -> Option<Cell> {
    let result = |value: &dyn Fn(&Cell) -> u64| {
        operation.apply(std::array::from_fn(|at| args.get(at).map_or(0, |arg| value(arg))))
    };
    if args.iter().all(|arg| arg.layers().is_empty()) {
        return Some(Cell::constant(result(&Cell::ones), operation.width));
    }
    let bit = Cell::sole_bit(args.iter().copied())?;
    let case = |bit: Bit| result(&|arg| arg.ones() | arg.positions_of(bit));
    Some(Cell::by_cases(bit, case(bit), case(!bit), operation.width))
}

fn computed(operation: &Operation, args: &[&Cell]) -> Cell {
    let (width, name) = (operation.width, temporary(operation.node));
    let mut cell = match (operation.op, args) {
        (Op::Slice(low), [a]) => return a.slice(low.into(), width),
        (Op::Concat, [a, b]) => return a.concat(b),
        (Op::Zext, [a]) => return a.zero_extend(width),
        (Op::Sext, [a]) => return a.sign_extend(width),
        (Op::Not, [a]) => return a.complement(),
        (Op::And, [a, b]) => a.and(b),
        (Op::Or, [a, b]) => a.or(b),
        (Op::Xor, [a, b]) => a.xor(b),
        (Op::Add, [a, b]) => a.add(b, false, name),
        (Op::Sub, [a, b]) => a.add(&b.complement(), true, name),
        (Op::Mul, [a, b]) => a.multiply(b, name),
        (Op::Udiv, [a, b]) => a.divide(b),
        (Op::Urem, [a, b]) => a.remainder(b),
        (Op::Shl, [a, b]) => a.shift_left(b),
        (Op::Lshr, [a, b]) => a.shift_right(b),
        (Op::Ashr, [a, b]) => a.shift_right_signed(b),
        (Op::Eq, [a, b]) => a.equals(b),
        (Op::Ult, [a, b]) => a.less_than(b, false),
        (Op::Slt, [a, b]) => a.less_than(b, true),
        (Op::Select, [a, b, c]) => a.select(b, c, name),
        (Op::LeadingZeros, [a]) => a.leading_zeros(),
        (Op::PopCount, [a]) => a.pop_count(),
        (Op::Reverse, [a]) => a.reverse(),
        _ => Cell::unvisited(width),
    };
    cell.name_rest(name, 0);
    cell
}
