//! The address of an array's element.

use super::uniformity::varies;
use super::version;
use crate::rewrite::Builder;
use bittracker::mir::{Operand, VReg};
use bittracker::target::Type;
use bittracker::target::amdgpu::MULTIPLY_ADD;
use bittracker::target::generic::*;

/// The largest shift whose factor is an inline constant.
const MOST_SHIFT: u64 = 6;

/// On the vector unit, `base + (zext(index) << k)` takes a zero for the upper word, a wide shift and two
/// additions. One multiply-add does it all. From gfx940 on there is a shift-and-add, and the scalar unit has
/// neither.
pub(super) fn scaled(b: &Builder) -> Option<VReg> {
    if !b.is_legalized() || !(700..940).contains(&version(b.function)) {
        return None;
    }
    let [base, offset] = b.inputs()?;
    let (wide, shift) = b.made_with(offset, G_SHL)?;
    let [index] = b.made_by(wide, G_ZEXT)?;
    let [bit, word, double] = [1, 32, 64].map(Type::scalar);
    if !b.has_one_use(offset)
        || shift > MOST_SHIFT
        || (b.type_of(index), b.type_of(wide)) != (word, double)
        || !varies(b, index)
    {
        return None;
    }
    let addend = b.made_by(base, G_INTTOPTR).map_or_else(|| b.typed(G_PTRTOINT, double, &[base]), |[it]| it);
    let [factor, sum] = [b.int(word, 1 << shift), b.new_reg(double)];
    let [x, y, c] = [index, factor, addend].map(Operand::read);
    b.push(MULTIPLY_ADD, &[Operand::write(sum), Operand::write(b.new_reg(bit)), x, y, c]);
    Some(b.typed(G_INTTOPTR, b.ty, &[sum]))
}
