//! The address of an array's element.

use super::version;
use crate::generic::Draft;
use bittracker::mir::{Operand, VReg};
use bittracker::target::amdgpu::MULTIPLY_ADD;
use bittracker::target::generic::*;
use bittracker::target::{Role, Type};

/// The largest shift whose factor is an inline constant.
const MOST_SHIFT: u64 = 6;
/// How many definitions deep the search for a vector register goes.
const DEPTH: u32 = 6;

/// On the vector unit, `base + (zext(index) << k)` takes a zero for the upper word, a wide shift and two
/// additions. One multiply-add does it all. From gfx940 on there is a shift-and-add, and the scalar unit has
/// neither.
pub(super) fn scaled(d: &Draft) -> Option<VReg> {
    let [base, offset] =
        d.inputs().filter(|_| d.is_legalized() && (700..940).contains(&version(d.function)))?;
    let (wide, shift) = d.made_with(offset, G_SHL).filter(|_| d.has_one_use(offset))?;
    let [index] = d.made_by(wide, G_ZEXT)?;
    let [bit, word, double] = [1, 32, 64].map(Type::scalar);
    if shift > MOST_SHIFT || (d.type_of(index), d.type_of(wide)) != (word, double) || !varies(d, index, DEPTH)
    {
        return None;
    }
    let addend = d.made_by(base, G_INTTOPTR).map_or_else(|| d.typed(G_PTRTOINT, double, &[base]), |[it]| it);
    let [factor, sum] = [d.int(word, 1 << shift), d.new_reg(double)];
    let [a, b, c] = [index, factor, addend].map(Operand::read);
    d.push(MULTIPLY_ADD, &[Operand::write(sum), Operand::write(d.new_reg(bit)), a, b, c]);
    Some(d.typed(G_INTTOPTR, d.ty, &[sum]))
}

/// Whether `reg` is computed from a vector register, and so on the vector unit.
fn varies(d: &Draft, reg: VReg, depth: u32) -> bool {
    let Some((def, opcode)) = d.def(reg).filter(|_| depth > 0) else { return false };
    match d.function.operands(def) {
        &[_, Operand::Physical { name, .. }] => d.function.text(name).starts_with("vgpr"),
        _ => {
            let passes = matches!(opcode, G_ADD | G_SUB | G_MUL | G_AND | G_OR | G_XOR | G_SHL | G_LSHR)
                || matches!(opcode, G_UBFX | G_ASSERT_ZEXT)
                || d.function.role(def) == Role::Copy;
            passes && d.reads(def).any(|input| varies(d, input, depth - 1))
        }
    }
}
