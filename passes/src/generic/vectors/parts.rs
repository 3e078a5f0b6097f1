//! Registers that are cut apart or joined, where the parts or the whole exist already.
//!
//! The facts say where each bit began, however far it has come. A register may stand for bits that began in it, since
//! its poison came with them. Any other with the same bits may be poison where they are not, so it is taken only if it
//! is the very operand that was joined or cut.

use crate::rewrite::Builder;
use bittracker::mir::{Operand, VReg};
use bittracker::target::Type;
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// The most parts of one register that are looked at.
const PARTS: usize = 64;

/// The bits of a register from some position up.
type Place = (VReg, u32);

/// Where the low `bits` bits of `reg` began, if that is side by side in another register.
fn origin(b: &Builder, reg: VReg, bits: u32) -> Option<Place> {
    let mut places = (0..bits).step_by(64).map(|low| {
        let cell = b.editor.facts().field(b.function, reg.into(), low, (bits - low).min(64));
        match cell.layers() {
            [layer] if layer.mask == cell.mask() && !layer.inverted && (!layer.splat || bits == 1) => {
                Some((layer.reg, layer.source(0).checked_sub(low)?))
            }
            _ => None,
        }
    });
    let first = places.next()??;
    (first.0 != reg && b.editor.is_available(first.0, b.inst) && places.all(|it| it == Some(first)))
        .then_some(first)
}

/// Where an unmerge or an extract has cut `part` from.
fn cut_from(b: &Builder, part: VReg) -> Option<Place> {
    let (cut, ty) = (b.function.def(part)?, b.type_of(part));
    let (whole, index) = match b.function.opcode(cut) {
        G_UNMERGE_VALUES => {
            (b.inputs_of::<1>(cut)?[0], b.function.results(cut).take(PARTS).position(|it| it == part)?)
        }
        _ => {
            let (vector, index) = b.made_with(part, G_EXTRACT_VECTOR_ELT)?;
            let is_lane = b.type_of(vector).lane() == ty && index < b.type_of(vector).lanes().into();
            is_lane.then_some((vector, index as usize))?
        }
    };
    Some((whole, index as u32 * ty.bits()))
}

/// The operands from which a merge, a concatenation or a build has made the `bits` bits at a place.
fn joined_at(b: &Builder, (whole, low): Place, bits: u32) -> Option<SmallVec<[VReg; 8]>> {
    let (join, G_MERGE_VALUES | G_CONCAT_VECTORS | G_BUILD_VECTOR) = b.def(whole)? else { return None };
    let size = b.type_of(b.reads(join).next()?).bits();
    let parts = b.reads(join).skip((low / size) as usize).take((bits / size) as usize);
    (low.is_multiple_of(size) && bits.is_multiple_of(size)).then(|| parts.collect())
}

/// `reg` as a `ty` of the same size. A pointer cannot be cast in that way.
fn cast(b: &Builder, ty: Type, reg: VReg) -> Option<VReg> {
    match b.type_of(reg) {
        own if own == ty => Some(reg),
        own if own.bits() != ty.bits() || own.address_space().or(ty.address_space()).is_some() => None,
        _ => Some(b.typed(G_BITCAST, ty, &[reg])),
    }
}

pub(super) fn rejoin(b: &Builder) -> Option<VReg> {
    let parts: SmallVec<[VReg; 16]> = b.reads(b.inst).take(PARTS + 1).collect();
    if parts.len() > PARTS || parts.iter().any(|&part| b.defining_opcode(part) == G_CONSTANT) {
        return None;
    }
    let bits = b.ty.bits().checked_div(parts.len() as u32)?;
    let defined = || (0..).zip(&parts).filter(|part| !b.is_undefined(*part.1));
    let whole_by = |place: &dyn Fn(VReg) -> Option<Place>| {
        let (whole, _) = place(*defined().next()?.1)?;
        let is_in_order = defined().all(|(at, &part)| place(part) == Some((whole, at * bits)));
        if is_in_order { cast(b, b.ty, whole) } else { None }
    };
    let whole = whole_by(&|part| origin(b, part, bits)).or_else(|| whole_by(&|part| cut_from(b, part)))?;
    // What stands in for an undefined part must not be poison.
    Some(if defined().count() < parts.len() { b.op(G_FREEZE, &[whole]) } else { whole })
}

/// The value of `part`, which has the root's type and is cut from `place`, if that takes no cut.
fn uncut(b: &Builder, part: VReg, place: Place) -> Option<VReg> {
    if b.is_undefined(place.0) {
        return Some(b.undefined(b.ty));
    }
    match joined_at(b, place, b.ty.bits()).as_deref() {
        Some(&[operand]) if let Some(value) = cast(b, b.ty, operand) => return Some(value),
        Some(lanes) if b.type_of(lanes[0]) == b.ty.lane() && b.has_one_use(place.0) => {
            return Some(b.make(G_BUILD_VECTOR, b.ty, lanes.iter().map(|&lane| Operand::read(lane))));
        }
        _ => {}
    }
    match origin(b, part, b.ty.bits())? {
        (whole, 0) if whole == place.0 => None,
        (whole, 0) if b.ty.is_scalar() && b.type_of(whole).is_scalar() => {
            Some(b.resized(G_ANYEXT, b.ty, whole))
        }
        (whole, 0) => cast(b, b.ty, whole),
        _ => None,
    }
}

pub(super) fn joined(b: &Builder) -> Option<VReg> {
    if b.opcode == G_EXTRACT_VECTOR_ELT {
        return uncut(b, b.result, cut_from(b, b.result)?);
    }
    // The search for bit fields has the other truncations.
    let [whole] = b.inputs()?;
    let is_joined =
        matches!(b.defining_opcode(whole), G_MERGE_VALUES | G_BITCAST) || b.type_of(whole).bits() > 64;
    if is_joined && b.ty.is_scalar() { uncut(b, b.result, (whole, 0)) } else { None }
}

pub(super) fn unmerge_known(b: &Builder) -> Option<()> {
    let [whole] = b.inputs()?;
    let narrow = b.made_by(whole, G_ZEXT).map(|[narrow]| narrow).filter(|&narrow| {
        b.ty.is_scalar() && b.type_of(narrow).is_scalar() && b.type_of(narrow).bits() <= b.width()
    });
    for (at, part) in (0..).zip(b.function.results(b.inst)).filter(|part| b.function.use_count(part.1) > 0) {
        let value = match (narrow, b.constant(part)) {
            (_, Some(bits)) if b.ty.is_scalar() => b.int(b.ty, bits),
            (Some(narrow), _) if at == 0 => b.resized(G_ZEXT, b.ty, narrow),
            (Some(_), _) => b.int(b.ty, 0),
            (None, _) => uncut(b, part, (whole, at * b.ty.bits()))?,
        };
        b.replace(part, value);
    }
    Some(())
}

pub(super) fn unmerge_lowest(b: &Builder) -> Option<VReg> {
    let [whole] = b.inputs()?;
    let is_alone = b.function.results(b.inst).skip(1).all(|part| b.function.use_count(part) == 0);
    (is_alone && b.ty.is_scalar() && b.type_of(whole).is_scalar()).then(|| b.typed(G_TRUNC, b.ty, &[whole]))
}
