//! Instructions that do a special case of a generic one in fewer steps.

use super::uniformity::is_vector_float;
use super::{BYTE_TO_FLOAT, intrinsic, version};
use crate::rewrite::{Builder, Editor, Rule, Sequence};
use bittracker::mir::{Inst, MiFlags, Operand, VReg};
use bittracker::target::Type;
use bittracker::target::amdgpu::{SIGNED_PRODUCT, UNSIGNED_PRODUCT};
use bittracker::target::generic::*;

/// The conversion reads any byte of a word, so the shift and the mask that fetch one can go.
pub(super) fn byte_to_float(b: &Builder) -> Option<VReg> {
    let ([input], word) = (b.inputs()?, Type::scalar(32));
    if !b.is_legalized() || (b.ty, b.type_of(input)) != (word, word) || b.known(input).zeros >> 8 != 0xff_ffff
    {
        return None;
    }
    let masked = b.made_with(input, G_AND).filter(|found| found.1 == 0xff).map_or(input, |found| found.0);
    let extracted = || {
        let [whole, low, size] = b.made_by(masked, G_UBFX)?;
        (b.constant(size)? >= 8).then_some((whole, b.constant(low)?))
    };
    let (source, low) = match b.made_with(masked, G_LSHR).or_else(extracted) {
        Some(found @ (_, 0 | 8 | 16 | 24)) => found,
        _ => (masked, 0),
    };
    is_vector_float(b).then(|| b.op(BYTE_TO_FLOAT[low as usize / 8], &[source]))
}

/// The input of `inst`, if it is a contractible square root (true) or reciprocal (false), and which it is.
fn root_or_reciprocal(b: &Builder, inst: Inst) -> Option<(VReg, bool)> {
    let is_root = match (b.function.opcode(inst), intrinsic(b, inst)) {
        (G_FSQRT, _) | (_, Some("sqrt")) => true,
        (_, Some("rcp")) => false,
        _ => return None,
    };
    b.function.mi_flags(inst).intersects(MiFlags::CONTRACT).then_some((b.inputs_of::<1>(inst)?[0], is_root))
}

pub(super) fn inverse_root(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let find = |b: Builder| {
        let (middle, is_root) = root_or_reciprocal(&b, inst)?;
        let (inner, _) = b.def(middle)?;
        let (input, is_inner_root) = root_or_reciprocal(&b, inner)?;
        // Before legalization a root is exact, and the instruction is not.
        let is_apt = is_root != is_inner_root && b.is_legalized() && b.format(b.result).is_some();
        is_apt.then(|| (b.result, input, b.flags().intersection(b.function.mi_flags(inner))))
    };
    let Some((result, input, flags)) = Builder::new(editor, inst).and_then(find) else { return false };
    let name = Operand::Other(editor.intern("intrinsic(@llvm.amdgcn.rsq)"));
    let mut sequence = Sequence::single(
        editor.function(),
        G_INTRINSIC,
        &[Operand::write(result), name, Operand::read(input)],
    );
    sequence.set_flags(flags);
    editor.replace(rule, inst, &sequence)
}

/// From gfx12 on a product of double words is legal, and the vector unit makes it of three products.
pub(super) fn short_product(b: &Builder) -> Option<VReg> {
    if !b.is_legalized() || b.ty != Type::scalar(64) || version(b.function) < 1200 {
        return None;
    }
    let inputs = b.inputs::<2>()?;
    if inputs.iter().all(|&input| b.known(input).zeros.leading_ones() >= 32) {
        return Some(b.op(UNSIGNED_PRODUCT, &inputs));
    }
    let are_signed_words =
        inputs.iter().all(|&input| b.cell(input).is_some_and(|cell| cell.sign_bits() > 32));
    are_signed_words.then(|| b.op(SIGNED_PRODUCT, &inputs))
}
