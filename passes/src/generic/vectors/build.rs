//! Vectors that one instruction can put together.

use crate::rewrite::Builder;
use bittracker::mir::{Operand, VReg};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use smallvec::{SmallVec, smallvec};

/// The most lanes that are followed one by one.
const LANES: u32 = 64;

/// `None` stands for an undefined part.
type Parts = SmallVec<[Option<VReg>; 16]>;

/// The lanes of a vector that is built from them, or is undefined.
fn lanes(b: &Builder, vector: VReg) -> Option<Parts> {
    match b.def(vector)? {
        (_, G_IMPLICIT_DEF) => Some(smallvec![None; b.type_of(vector).lanes() as usize]),
        (inst, G_BUILD_VECTOR) => Some(b.reads(inst).map(Some).collect()),
        _ => None,
    }
}

/// The root's value, which `opcode` makes of `parts` of the type `ty`.
fn join(b: &Builder, opcode: Opcode, ty: Type, parts: &[Option<VReg>]) -> VReg {
    match parts {
        _ if parts.iter().all(Option::is_none) => b.undefined(b.ty),
        &[Some(whole)] => whole,
        _ => {
            let filler = b.undefined(ty);
            b.make(opcode, b.ty, parts.iter().map(|part| Operand::read(part.unwrap_or(filler))))
        }
    }
}

pub(super) fn concat(b: &Builder) -> Option<VReg> {
    if b.ty.lanes() > LANES {
        return None;
    }
    let mut all = Parts::new();
    for part in b.reads(b.inst) {
        all.extend(lanes(b, part)?);
    }
    Some(join(b, G_BUILD_VECTOR, b.ty.lane(), &all))
}

pub(super) fn shuffle(b: &Builder) -> Option<VReg> {
    let inputs: [VReg; 2] = b.inputs()?;
    let (ty, size) = (b.type_of(inputs[0]), b.type_of(inputs[0]).lanes() as usize);
    let source = |index: &Operand| {
        let index = usize::try_from(index.imm()?).ok()?;
        inputs.get(index / size).filter(|&&input| !b.is_undefined(input)).map(|&input| (input, index % size))
    };
    let mask: SmallVec<[_; 16]> = b.function.operands(b.inst).get(3..)?.iter().map(source).collect();
    if let [Some((input, lane))] = mask[..]
        && ty.is_vector()
    {
        return Some(b.typed(G_EXTRACT_VECTOR_ELT, b.ty, &[input, b.int(Type::scalar(64), lane as u64)]));
    }
    if mask.iter().all(Option::is_none) {
        return Some(b.undefined(b.ty));
    }
    let part = |chunk: &[Option<(VReg, usize)>]| {
        let Some(&(input, _)) = chunk.iter().flatten().next() else { return Some(None) };
        let is_in_place = |lane: usize| chunk[lane].is_none_or(|source| source == (input, lane));
        // What stands in for an undefined lane must not be poison.
        let value = || if chunk.contains(&None) { b.op(G_FREEZE, &[input]) } else { input };
        (0..size).all(is_in_place).then(|| Some(value()))
    };
    if !mask.len().is_multiple_of(size) {
        return slice(b, &mask);
    }
    let parts: Parts = mask.chunks(size).map(part).collect::<Option<_>>()?;
    Some(join(b, if ty.is_vector() { G_CONCAT_VECTORS } else { G_BUILD_VECTOR }, ty, &parts))
}

/// The root as one of the equal parts of an input, if `mask` takes those lanes in order.
fn slice(b: &Builder, mask: &[Option<(VReg, usize)>]) -> Option<VReg> {
    let (input, first) = mask[0]?;
    let size = b.type_of(input).lanes() as usize;
    let is_part = size.is_multiple_of(mask.len())
        && first.is_multiple_of(mask.len())
        && mask.iter().zip(first..).all(|(&source, lane)| source == Some((input, lane)));
    if !is_part {
        return None;
    }
    let parts: SmallVec<[VReg; 4]> = (0..size / mask.len()).map(|_| b.new_reg(b.ty)).collect();
    let operands: Vec<_> =
        parts.iter().map(|&part| Operand::write(part)).chain([Operand::read(input)]).collect();
    b.push(G_UNMERGE_VALUES, &operands);
    Some(parts[first / mask.len()])
}

pub(super) fn inserts(b: &Builder) -> Option<VReg> {
    let link = |vector| {
        let [rest, lane, index] = b.made_by(vector, G_INSERT_VECTOR_ELT)?;
        let index = b.constant(index).filter(|&index| index < b.ty.lanes().into())?;
        (b.type_of(lane) == b.ty.lane()).then_some((rest, lane, index as usize))
    };
    let goes_on = b.has_one_use(b.result)
        && b.function.real_uses(b.result).any(|at| b.function.results(at.inst).any(|it| link(it).is_some()));
    if goes_on || b.ty.lanes() > LANES {
        return None;
    }
    let (mut all, mut vector): (Parts, _) = (smallvec![None; b.ty.lanes() as usize], b.result);
    for (rest, lane, index) in std::iter::successors(link(vector), |it| link(it.0)).take(2 * all.len()) {
        all[index].get_or_insert(lane);
        vector = rest;
    }
    if all.contains(&None) {
        all.iter_mut().zip(lanes(b, vector)?).for_each(|(lane, old)| *lane = lane.or(old));
    }
    Some(join(b, G_BUILD_VECTOR, b.ty.lane(), &all))
}
