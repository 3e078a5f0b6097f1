//! Follows a run of bits back through the instructions that cut and join registers.

use crate::rewrite::Builder;
use bittracker::mir::{InstFlags, Operand, VReg};
use bittracker::target::Type;
use bittracker::target::generic::*;
use smallvec::SmallVec;

/// How many instructions a run is followed through.
const DEPTH: usize = 12;
/// The most pieces of one register that are followed.
const PIECES: usize = 64;

/// The `bits` bits of `reg` from `low` up.
#[derive(Clone, Copy, PartialEq)]
struct Run {
    reg: VReg,
    low: u32,
    bits: u32,
}

impl Run {
    fn all_of(b: &Builder, reg: VReg) -> Self {
        Self { reg, low: 0, bits: b.type_of(reg).bits() }
    }

    /// The same bits in an input of the instruction that writes the register.
    fn back(&self, b: &Builder) -> Option<Self> {
        let Self { reg, low, bits } = *self;
        let inst =
            b.function.def(reg).filter(|&inst| !b.function.flags(inst).intersects(InstFlags::BUNDLED))?;
        let (ty, operands) = (b.type_of(reg), b.function.operands(inst));
        let input = |at: usize| operands.get(at)?.input().filter(|it| it.sub.is_none()).map(|it| it.reg);
        let small = |at| u32::try_from(b.constant(input(at)?)?).ok().filter(|&it| it <= Type::LIMIT);
        let within = |size: u32| (low % size + bits <= size).then_some(((low / size) as usize, low % size));
        let (source, low) = match b.function.opcode(inst) {
            G_BITCAST => (input(1)?, low),
            G_TRUNC | G_ZEXT | G_SEXT | G_ANYEXT if ty.is_scalar() => (input(1)?, low),
            G_LSHR | G_ASHR if ty.is_scalar() => (input(1)?, low + small(2)?),
            G_UNMERGE_VALUES => {
                let at = b.function.results(inst).take(PIECES).position(|result| result == reg)?;
                (input(operands.len() - 1)?, (at as u32 * ty.bits()).checked_add(low)?)
            }
            G_EXTRACT_VECTOR_ELT if b.type_of(input(1)?).lane() == ty => {
                (input(1)?, small(2)? * ty.bits() + low)
            }
            G_MERGE_VALUES | G_CONCAT_VECTORS | G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC => {
                let size = if ty.is_vector() && !b.type_of(input(1)?).is_vector() {
                    ty.lane_bits()
                } else {
                    b.type_of(input(1)?).bits()
                };
                let (at, low) = within(size)?;
                (input(1 + at)?, low)
            }
            G_INSERT_VECTOR_ELT => match (within(ty.lane_bits())?, small(3)? as usize) {
                ((lane, low), index) if lane == index => (input(2)?, low),
                _ => (input(1)?, low),
            },
            G_SHUFFLE_VECTOR => {
                let ((lane, low), size) = (within(ty.lane_bits())?, b.type_of(input(1)?).lanes());
                let index = u32::try_from(operands.get(3 + lane)?.imm()?).ok()?;
                (input(1 + (index / size) as usize)?, index % size * ty.lane_bits() + low)
            }
            _ => return None,
        };
        (low.checked_add(bits)? <= b.type_of(source).bits()).then_some(Self { reg: source, low, bits })
    }

    /// Every earlier place of these bits, nearest first. None is poison unless this is.
    fn history(self, b: &Builder) -> impl Iterator<Item = Self> {
        std::iter::successors(self.back(b), move |run| run.back(b)).take(DEPTH)
    }

    /// A `ty` with these bits, if that takes no computation.
    fn value(self, b: &Builder, ty: Type) -> Option<VReg> {
        let own = b.type_of(self.reg);
        let number = || {
            let number = b.number(b.def_by(self.reg, G_CONSTANT)?)?;
            (ty.is_scalar() && ty.bits() <= 64).then(|| b.int(ty, (number >> self.low.min(63)) as u64))
        };
        let is_above = |[narrow]: [VReg; 1]| own.is_scalar() && self.low >= b.type_of(narrow).bits();
        match () {
            () if own == ty => Some(self.reg),
            () if b.is_undefined(self.reg) => Some(b.undefined(ty)),
            () if b.made_by(self.reg, G_ZEXT).is_some_and(is_above) => Some(b.int(ty, 0)),
            () => number(),
        }
    }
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
    let parts: SmallVec<[VReg; 16]> = b.reads(b.inst).take(PIECES + 1).collect();
    let bits = (parts.len() <= PIECES).then(|| b.ty.bits().checked_div(parts.len() as u32))??;
    let defined = || (0..).zip(&parts).filter(|part| !b.is_undefined(*part.1));
    let places = |(at, &reg): (u32, &VReg)| {
        let own = Run { reg, low: 0, bits };
        own.history(b).filter(move |run| run.low == at * bits).map(|run| run.reg)
    };
    let is_whole = |&whole: &VReg| {
        b.type_of(whole).bits() == b.ty.bits() && defined().all(|part| places(part).any(|reg| reg == whole))
    };
    let wholes: SmallVec<[VReg; 4]> = places(defined().next()?).filter(is_whole).collect();
    let whole = wholes.iter().find(|&&whole| b.type_of(whole) == b.ty).or(wholes.first())?;
    let value = cast(b, b.ty, *whole)?;
    // What stands in for an undefined piece must not be poison.
    Some(if defined().count() < parts.len() { b.op(G_FREEZE, &[value]) } else { value })
}

pub(super) fn joined(b: &Builder) -> Option<VReg> {
    let mut is_joined = false;
    for run in Run::all_of(b, b.result).history(b) {
        let own = b.type_of(run.reg);
        match run.value(b, b.ty).filter(|_| is_joined || b.opcode != G_TRUNC) {
            None if is_joined && run.low == 0 && own.is_scalar() && b.ty.is_scalar() => {
                return Some(b.resized(G_ANYEXT, b.ty, run.reg));
            }
            None => {}
            value => return value,
        }
        is_joined |= own.is_vector() || b.def_by(run.reg, G_MERGE_VALUES).is_some();
    }
    None
}

pub(super) fn unmerge_known(b: &Builder) -> Option<()> {
    let narrow = b.made_by(b.inputs::<1>()?[0], G_ZEXT).map(|[narrow]| narrow);
    let narrow = narrow.filter(|&narrow| b.ty.is_scalar() && b.type_of(narrow).is_scalar());
    for piece in b.function.results(b.inst).filter(|&piece| b.function.use_count(piece) > 0) {
        let history = || Run::all_of(b, piece).history(b);
        let known = history().find_map(|run| run.value(b, b.ty));
        let extended = || {
            narrow
                .filter(|&narrow| piece == b.result && b.type_of(narrow).bits() < b.width())
                .map(|narrow| b.resized(G_ZEXT, b.ty, narrow))
        };
        let built = || {
            let Run { reg, low, .. } = history().next().filter(|run| b.has_one_use(run.reg))?;
            let lanes = b.reads(b.def_by(reg, G_BUILD_VECTOR)?).skip((low / b.width()) as usize);
            (b.ty.is_vector() && b.type_of(reg).lane() == b.ty.lane())
                .then(|| b.make(G_BUILD_VECTOR, b.ty, lanes.take(b.ty.lanes() as usize).map(Operand::read)))
        };
        b.replace(
            piece,
            known
                .or_else(extended)
                .or_else(built)
                .or_else(|| history().find_map(|run| cast(b, b.ty, run.reg)))?,
        );
    }
    Some(())
}

pub(super) fn unmerge_lowest(b: &Builder) -> Option<VReg> {
    let [whole] = b.inputs()?;
    let is_alone = b.function.results(b.inst).skip(1).all(|piece| b.function.use_count(piece) == 0);
    (is_alone && b.ty.is_scalar() && b.type_of(whole).is_scalar()).then(|| b.typed(G_TRUNC, b.ty, &[whole]))
}
