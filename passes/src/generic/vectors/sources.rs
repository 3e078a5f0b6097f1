//! Lanes that are taken from the vector in which they began.

use crate::rewrite::Builder;
use bittracker::mir::{Operand, VReg};
use bittracker::target::generic::*;

pub(super) fn extracted(b: &Builder) -> Option<VReg> {
    let [vector, index] = b.inputs()?;
    let (lane, count) = (b.constant(index), u64::from(b.type_of(vector).lanes()));
    if b.is_undefined(vector) || lane.is_some_and(|lane| lane >= count) {
        return Some(b.undefined(b.ty));
    }
    let extract = |source, index| b.typed(G_EXTRACT_VECTOR_ELT, b.ty, &[source, index]);
    match b.def(vector)? {
        (insert, G_INSERT_VECTOR_ELT) => match b.inputs_of(insert)? {
            [_, value, place] if b.are_same(place, index) => Some(value),
            [rest, _, place] => (b.constant(place)? != lane?).then(|| extract(rest, index)),
        },
        (shuffle, G_SHUFFLE_VECTOR) => {
            let inputs: [VReg; 2] = b.inputs_of(shuffle)?;
            let size = u64::from(b.type_of(inputs[0]).lanes());
            match u64::try_from(b.function.operands(shuffle).get(3 + lane? as usize)?.imm()?) {
                Err(_) => Some(b.undefined(b.ty)),
                Ok(at) if size == 1 => Some(inputs[at as usize]),
                Ok(at) => Some(extract(inputs[(at / size) as usize], b.int(b.type_of(index), at % size))),
            }
        }
        _ => None,
    }
}

pub(super) fn inserted(b: &Builder) -> Option<VReg> {
    let [vector, value, index] = b.inputs()?;
    if b.constant(index).is_some_and(|lane| lane >= b.ty.lanes().into()) {
        return Some(b.undefined(b.ty));
    }
    let [source, place] = b.made_by(value, G_EXTRACT_VECTOR_ELT)?;
    (source == vector && b.are_same(place, index)).then_some(vector)
}

/// The selector knows more masks of one vector than of two.
pub(super) fn shuffled(b: &Builder) -> Option<VReg> {
    let inputs: [VReg; 2] = b.inputs()?;
    let (ty, mask) = (b.type_of(inputs[0]), || b.function.operands(b.inst).iter().filter_map(Operand::imm));
    let size = i64::from(ty.lanes());
    let source = |at: i64| (at >= 0).then(|| inputs[(at / size) as usize]).filter(|&it| !b.is_undefined(it));
    let only = mask().find_map(source)?;
    let index = |at: i64| if source(at).is_some() { at % size } else { -1 };
    let is_done = b.is_undefined(inputs[1]) && mask().all(|at| index(at) == at);
    if is_done || mask().filter_map(source).any(|input| input != only) {
        return None;
    }
    let registers = [only, b.undefined(ty)].map(Operand::read);
    Some(b.make(G_SHUFFLE_VECTOR, b.ty, registers.into_iter().chain(mask().map(index).map(Operand::Imm))))
}
