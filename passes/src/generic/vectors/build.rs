//! Vectors that one instruction can put together.

use crate::generic::Draft;
use bittracker::mir::{Operand, VReg};
use bittracker::target::generic::*;
use bittracker::target::{Opcode, Type};
use smallvec::{SmallVec, smallvec};

/// The most lanes that are followed one by one.
const LANES: u32 = 64;

/// `None` stands for an undefined part.
type Parts = SmallVec<[Option<VReg>; 16]>;

/// The lanes of a vector that is built from them, or is undefined.
fn lanes(d: &Draft, vector: VReg) -> Option<Parts> {
    match d.def(vector)? {
        (_, G_IMPLICIT_DEF) => Some(smallvec![None; d.type_of(vector).lanes() as usize]),
        (inst, G_BUILD_VECTOR) => Some(d.reads(inst).map(Some).collect()),
        _ => None,
    }
}

/// The root's value, which `opcode` makes of `parts` of the type `ty`.
fn join(d: &Draft, opcode: Opcode, ty: Type, parts: &[Option<VReg>]) -> VReg {
    match parts {
        _ if parts.iter().all(Option::is_none) => d.undefined(d.ty),
        &[Some(whole)] => whole,
        _ => {
            let filler = d.undefined(ty);
            d.make(opcode, d.ty, parts.iter().map(|part| Operand::read(part.unwrap_or(filler))))
        }
    }
}

pub(super) fn concat(d: &Draft) -> Option<VReg> {
    let mut all = (d.ty.lanes() <= LANES).then(Parts::new)?;
    for part in d.reads(d.inst) {
        all.extend(lanes(d, part)?);
    }
    Some(join(d, G_BUILD_VECTOR, d.ty.lane(), &all))
}

pub(super) fn shuffle(d: &Draft) -> Option<VReg> {
    let inputs: [VReg; 2] = d.inputs()?;
    let (ty, size) = (d.type_of(inputs[0]), d.type_of(inputs[0]).lanes() as usize);
    let source = |index: &Operand| {
        let index = usize::try_from(index.imm()?).ok()?;
        inputs.get(index / size).filter(|&&input| !d.is_undefined(input)).map(|&input| (input, index % size))
    };
    let mask: SmallVec<[_; 16]> = d.function.operands(d.inst).get(3..)?.iter().map(source).collect();
    if let [Some((input, lane))] = mask[..]
        && ty.is_vector()
    {
        return Some(d.typed(G_EXTRACT_VECTOR_ELT, d.ty, &[input, d.int(Type::scalar(64), lane as u64)]));
    }
    if mask.iter().all(Option::is_none) {
        return Some(d.undefined(d.ty));
    }
    let part = |chunk: &[Option<(VReg, usize)>]| {
        let Some(&(input, _)) = chunk.iter().flatten().next() else { return Some(None) };
        let is_in_place = |lane: usize| chunk[lane].is_none_or(|source| source == (input, lane));
        // What stands in for an undefined lane must not be poison.
        let value = || if chunk.contains(&None) { d.op(G_FREEZE, &[input]) } else { input };
        (0..size).all(is_in_place).then(|| Some(value()))
    };
    mask.len().is_multiple_of(size).then_some(())?;
    let parts: Parts = mask.chunks(size).map(part).collect::<Option<_>>()?;
    Some(join(d, if ty.is_vector() { G_CONCAT_VECTORS } else { G_BUILD_VECTOR }, ty, &parts))
}

pub(super) fn inserts(d: &Draft) -> Option<VReg> {
    let link = |vector| {
        let [rest, lane, index] = d.made_by(vector, G_INSERT_VECTOR_ELT)?;
        let index = d.constant(index).filter(|&index| index < d.ty.lanes().into())?;
        (d.type_of(lane) == d.ty.lane()).then_some((rest, lane, index as usize))
    };
    let goes_on = d.has_one_use(d.result)
        && d.function.real_uses(d.result).any(|at| d.function.results(at.inst).any(|it| link(it).is_some()));
    if goes_on || d.ty.lanes() > LANES {
        return None;
    }
    let (mut all, mut vector): (Parts, _) = (smallvec![None; d.ty.lanes() as usize], d.result);
    for (rest, lane, index) in std::iter::successors(link(vector), |it| link(it.0)).take(2 * all.len()) {
        all[index].get_or_insert(lane);
        vector = rest;
    }
    if all.contains(&None) {
        all.iter_mut().zip(lanes(d, vector)?).for_each(|(lane, old)| *lane = lane.or(old));
    }
    Some(join(d, G_BUILD_VECTOR, d.ty.lane(), &all))
}
