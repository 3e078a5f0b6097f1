//! Words that are joined from smaller pieces, or cut into them. The legalizer lets these through, but the selector
//! takes only two words that make a doubleword.
//!
//! The pieces are frozen, because shifts and logic would spread the poison of one to the others.

use crate::generic::Code;
use crate::rewrite::Builder;
use bittracker::mir::{Operand, VReg};
use bittracker::target::Opcode;
use bittracker::target::generic::*;

pub(super) fn is_unselectable(code: Code, opcode: Opcode, operands: &[Operand]) -> bool {
    let (whole, piece) = match (opcode, operands) {
        (G_MERGE_VALUES, [whole, .., piece]) | (G_UNMERGE_VALUES, [piece, .., whole]) => (whole, piece),
        _ => return false,
    };
    let (whole, piece) = (code.ty(whole), code.ty(piece));
    code.function.attributes().legalized
        && whole.is_scalar()
        && piece.is_scalar()
        && matches!(whole.bits(), 32 | 64)
        && (opcode == G_UNMERGE_VALUES || piece.bits() < 32)
}

pub(super) fn by_shifts(b: &Builder) -> Option<()> {
    if !is_unselectable(Code { function: b.function, pending: None }, b.opcode, b.function.operands(b.inst)) {
        return None;
    }
    let frozen = |reg| b.typed(G_FREEZE, b.type_of(reg), &[reg]);
    if b.opcode == G_MERGE_VALUES {
        let placed = |(at, piece): (u32, VReg)| {
            b.shift(G_SHL, b.typed(G_ZEXT, b.ty, &[frozen(piece)]), at * b.type_of(piece).bits())
        };
        b.replace(
            b.result,
            (0..).zip(b.reads(b.inst)).map(placed).reduce(|low, high| b.op(G_OR, &[low, high]))?,
        );
    } else {
        let whole = frozen(b.reads(b.inst).next()?);
        for (at, piece) in (0..).zip(b.function.results(b.inst)) {
            b.replace(piece, b.typed(G_TRUNC, b.ty, &[b.shift(G_LSHR, whole, at * b.ty.bits())]));
        }
    }
    Some(())
}
