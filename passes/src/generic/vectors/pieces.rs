//! Follows a run of bits back through the instructions that cut and join registers.

use crate::generic::Draft;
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
    fn all_of(d: &Draft, reg: VReg) -> Self {
        Self { reg, low: 0, bits: d.type_of(reg).bits() }
    }

    /// The same bits in an input of the instruction that writes the register.
    fn back(&self, d: &Draft) -> Option<Self> {
        let Self { reg, low, bits } = *self;
        let inst = d.function.def(reg).filter(|&inst| !d.function.flags(inst).has(InstFlags::FROZEN))?;
        let (ty, operands) = (d.type_of(reg), d.function.operands(inst));
        let input = |at: usize| operands.get(at)?.input().filter(|it| it.sub.is_none()).map(|it| it.reg);
        let small = |at| u32::try_from(d.constant(input(at)?)?).ok().filter(|&it| it <= Type::LIMIT);
        let within = |size: u32| (low % size + bits <= size).then_some(((low / size) as usize, low % size));
        let (source, low) = match d.function.opcode(inst) {
            G_BITCAST => (input(1)?, low),
            G_TRUNC | G_ZEXT | G_SEXT | G_ANYEXT if ty.is_scalar() => (input(1)?, low),
            G_LSHR | G_ASHR if ty.is_scalar() => (input(1)?, low + small(2)?),
            G_UNMERGE_VALUES => {
                let at = d.function.results(inst).take(PIECES).position(|result| result == reg)?;
                (input(operands.len() - 1)?, (at as u32 * ty.bits()).checked_add(low)?)
            }
            G_EXTRACT_VECTOR_ELT if d.type_of(input(1)?).lane() == ty => {
                (input(1)?, small(2)? * ty.bits() + low)
            }
            G_MERGE_VALUES | G_CONCAT_VECTORS | G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC => {
                let size = if ty.is_vector() && !d.type_of(input(1)?).is_vector() {
                    ty.lane_bits()
                } else {
                    d.type_of(input(1)?).bits()
                };
                let (at, low) = within(size)?;
                (input(1 + at)?, low)
            }
            G_INSERT_VECTOR_ELT => match (within(ty.lane_bits())?, small(3)? as usize) {
                ((lane, low), index) if lane == index => (input(2)?, low),
                _ => (input(1)?, low),
            },
            G_SHUFFLE_VECTOR => {
                let ((lane, low), size) = (within(ty.lane_bits())?, d.type_of(input(1)?).lanes());
                let index = u32::try_from(operands.get(3 + lane)?.imm()?).ok()?;
                (input(1 + (index / size) as usize)?, index % size * ty.lane_bits() + low)
            }
            _ => return None,
        };
        (low.checked_add(bits)? <= d.type_of(source).bits()).then_some(Self { reg: source, low, bits })
    }

    /// Every earlier place of these bits, nearest first. None is poison unless this is.
    fn history(self, d: &Draft) -> impl Iterator<Item = Self> {
        std::iter::successors(self.back(d), move |run| run.back(d)).take(DEPTH)
    }

    /// A `ty` with these bits, if that takes no computation.
    fn value(self, d: &Draft, ty: Type) -> Option<VReg> {
        let own = d.type_of(self.reg);
        let number = || {
            let number = d.number(d.def_by(self.reg, G_CONSTANT)?)?;
            (ty.is_scalar() && ty.bits() <= 64).then(|| d.int(ty, (number >> self.low.min(63)) as u64))
        };
        let is_above = |[narrow]: [VReg; 1]| own.is_scalar() && self.low >= d.type_of(narrow).bits();
        match () {
            () if own == ty => Some(self.reg),
            () if d.is_undefined(self.reg) => Some(d.undefined(ty)),
            () if d.made_by(self.reg, G_ZEXT).is_some_and(is_above) => Some(d.int(ty, 0)),
            () => number(),
        }
    }
}

/// `reg` as a `ty` of the same size. A pointer cannot be cast in that way.
fn cast(d: &Draft, ty: Type, reg: VReg) -> Option<VReg> {
    match d.type_of(reg) {
        own if own == ty => Some(reg),
        own if own.bits() != ty.bits() || own.address_space().or(ty.address_space()).is_some() => None,
        _ => Some(d.typed(G_BITCAST, ty, &[reg])),
    }
}

pub(super) fn rejoin(d: &Draft) -> Option<VReg> {
    let parts: SmallVec<[VReg; 16]> = d.reads(d.inst).take(PIECES + 1).collect();
    let bits = (parts.len() <= PIECES).then(|| d.ty.bits().checked_div(parts.len() as u32))??;
    let defined = || (0..).zip(&parts).filter(|part| !d.is_undefined(*part.1));
    let places = |(at, &reg): (u32, &VReg)| {
        let own = Run { reg, low: 0, bits };
        own.history(d).filter(move |run| run.low == at * bits).map(|run| run.reg)
    };
    let is_whole = |&whole: &VReg| {
        d.type_of(whole).bits() == d.ty.bits() && defined().all(|part| places(part).any(|reg| reg == whole))
    };
    let wholes: SmallVec<[VReg; 4]> = places(defined().next()?).filter(is_whole).collect();
    let whole = wholes.iter().find(|&&whole| d.type_of(whole) == d.ty).or(wholes.first())?;
    let value = cast(d, d.ty, *whole)?;
    // What stands in for an undefined piece must not be poison.
    Some(if defined().count() < parts.len() { d.op(G_FREEZE, &[value]) } else { value })
}

pub(super) fn joined(d: &Draft) -> Option<VReg> {
    let mut is_joined = false;
    for run in Run::all_of(d, d.result).history(d) {
        let own = d.type_of(run.reg);
        match run.value(d, d.ty).filter(|_| is_joined || d.opcode != G_TRUNC) {
            None if is_joined && run.low == 0 && own.is_scalar() && d.ty.is_scalar() => {
                return Some(d.resized(G_ANYEXT, d.ty, run.reg));
            }
            None => {}
            value => return value,
        }
        is_joined |= own.is_vector() || d.def_by(run.reg, G_MERGE_VALUES).is_some();
    }
    None
}

pub(super) fn unmerge_known(d: &Draft) -> Option<()> {
    let narrow = d.made_by(d.inputs::<1>()?[0], G_ZEXT).map(|[narrow]| narrow);
    let narrow = narrow.filter(|&narrow| d.ty.is_scalar() && d.type_of(narrow).is_scalar());
    for piece in d.function.results(d.inst).filter(|&piece| d.function.use_count(piece) > 0) {
        let history = || Run::all_of(d, piece).history(d);
        let known = history().find_map(|run| run.value(d, d.ty));
        let extended = || {
            narrow
                .filter(|&narrow| piece == d.result && d.type_of(narrow).bits() < d.width())
                .map(|narrow| d.resized(G_ZEXT, d.ty, narrow))
        };
        let built = || {
            let Run { reg, low, .. } = history().next().filter(|run| d.has_one_use(run.reg))?;
            let lanes = d.reads(d.def_by(reg, G_BUILD_VECTOR)?).skip((low / d.width()) as usize);
            (d.ty.is_vector() && d.type_of(reg).lane() == d.ty.lane())
                .then(|| d.make(G_BUILD_VECTOR, d.ty, lanes.take(d.ty.lanes() as usize).map(Operand::read)))
        };
        d.give(
            piece,
            known
                .or_else(extended)
                .or_else(built)
                .or_else(|| history().find_map(|run| cast(d, d.ty, run.reg)))?,
        );
    }
    Some(())
}

pub(super) fn unmerge_lowest(d: &Draft) -> Option<VReg> {
    let [whole] = d.inputs()?;
    let is_alone = d.function.results(d.inst).skip(1).all(|piece| d.function.use_count(piece) == 0);
    (is_alone && d.ty.is_scalar() && d.type_of(whole).is_scalar()).then(|| d.typed(G_TRUNC, d.ty, &[whole]))
}
