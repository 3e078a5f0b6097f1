//! Multiply-adds. `G_FMAD` rounds as the two instructions did, and needs no permission. `G_FMA` rounds once,
//! and so does a product of widened factors: both need `contract` on the product and on the sum.

use crate::rewrite::Builder;
use bittracker::mir::{Inst, MiFlags, VReg};
use bittracker::target::Opcode;
use bittracker::target::generic::*;

/// How many sums may each compute a product again.
const SHARERS: u32 = 8;

/// A term of a sum, behind the negations and widenings that only the sum reads.
#[derive(Clone, Copy)]
struct Term {
    reg: VReg,
    def: Inst,
    opcode: Opcode,
    is_negated: bool,
}

impl Term {
    fn of(b: &Builder, mut reg: VReg, mut is_negated: bool) -> Option<Self> {
        // A widening can have a negation on either side.
        for _ in 0..3 {
            if let Some([input]) = b.single_use(reg, G_FNEG) {
                (reg, is_negated) = (input, !is_negated);
            } else if let Some([input]) = b.single_use(reg, G_FPEXT) {
                reg = input;
            }
        }
        b.def(reg).map(|(def, opcode)| Self { reg, def, opcode, is_negated })
    }

    fn is_widened(self, b: &Builder) -> bool {
        b.type_of(self.reg) != b.ty
    }

    /// Whether `fused` may take over its multiplication, given the flags that the sum's parts share.
    fn can_join(self, b: &Builder, fused: Opcode, flags: MiFlags) -> bool {
        let contracts = flags.intersects(MiFlags::CONTRACT) || b.function.attributes().contracts_floats;
        match self.is_widened(b) {
            true => contracts && b.target().widens_freely(b.function, fused, b.ty, b.type_of(self.reg)),
            false => contracts || fused == G_FMAD,
        }
    }

    /// Its first two inputs multiplied, plus `addend`.
    fn added(self, b: &Builder, fused: Opcode, addend: VReg, flags: MiFlags) -> Option<VReg> {
        let mut inputs = b.reads(self.def);
        let (x, y) = (inputs.next()?, inputs.next()?);
        let widened = |reg| if self.is_widened(b) { b.typed(G_FPEXT, b.ty, &[reg]) } else { reg };
        let [x, y] = match self.is_negated {
            false => [x, y].map(widened),
            true if self.is_widened(b) => [b.op(G_FNEG, &[widened(x)]), widened(y)],
            true if b.float_negation(y).is_some() || b.constant(y).is_some() => [x, b.float_negated(y)],
            true => [b.float_negated(x), y],
        };
        Some(b.with_flags(b.op(fused, &[x, y, addend]), flags))
    }
}

/// The root as `term` plus `rest`, where `rest` may be negated.
#[derive(Clone, Copy)]
struct Sum {
    fused: Opcode,
    term: Term,
    rest: VReg,
    rest_is_negated: bool,
}

impl Sum {
    /// Both ways to read the root.
    fn of(b: &Builder) -> Option<impl Iterator<Item = Self>> {
        let ([x, y], _) = (b.inputs()?, b.format(b.result)?);
        let (fused, subtracts) = (b.target().multiply_add(b.function, b.ty)?, b.opcode == G_FSUB);
        let way = |term, rest, rest_is_negated| Some(Self { fused, term: term?, rest, rest_is_negated });
        Some(
            [way(Term::of(b, x, false), y, subtracts), way(Term::of(b, y, subtracts), x, false)]
                .into_iter()
                .flatten(),
        )
    }

    fn addend(self, b: &Builder) -> VReg {
        if self.rest_is_negated { b.float_negated(self.rest) } else { self.rest }
    }
}

pub(super) fn product(b: &Builder) -> Option<VReg> {
    single(b, false)
}

pub(super) fn widened_product(b: &Builder) -> Option<VReg> {
    single(b, true)
}

fn single(b: &Builder, is_widened: bool) -> Option<VReg> {
    let flags = |sum: &Sum| b.flags().intersection(b.function.mi_flags(sum.term.def));
    let fuses = |sum @ &Sum { term, fused, .. }: &Sum| {
        term.opcode == G_FMUL
            && term.is_widened(b) == is_widened
            && term.can_join(b, fused, flags(sum))
            && b.inputs_of::<2>(term.def).is_some()
            && will_die(b, term.reg)
    };
    let sum = Sum::of(b)?.filter(fuses).min_by_key(|sum| b.function.use_count(sum.term.reg))?;
    // Without the first rounding, the sum may overflow where it did not.
    sum.term.added(b, sum.fused, sum.addend(b), flags(&sum).difference(MiFlags::NINF))
}

/// Whether each user of `product` is likely to take it in.
fn will_die(b: &Builder, product: VReg) -> bool {
    let is_sum = |inst| matches!(b.function.opcode(inst), G_FADD | G_FSUB);
    b.has_one_use(product)
        || b.target().fuses_eagerly()
            && b.function.use_count(product) <= SHARERS
            && b.function.real_uses(product).all(|at| is_sum(at.inst))
}

/// `(x * y + u * v) + z` as `x * y + (u * v + z)`.
pub(super) fn chain(b: &Builder) -> Option<VReg> {
    Sum::of(b)?.find_map(|sum @ Sum { fused, term: outer, .. }| {
        if !matches!(outer.opcode, G_FMA | G_FMAD) {
            return None;
        }
        let [_, _, addend] = b.inputs_of(outer.def)?;
        let inner = Term::of(b, addend, outer.is_negated).filter(|term| term.opcode == G_FMUL)?;
        let sums = b.flags().intersection(b.function.mi_flags(outer.def));
        let all = sums.intersection(b.function.mi_flags(inner.def));
        let regroups = sums.intersects(MiFlags::REASSOC)
            && [outer, inner].iter().all(|term| b.has_one_use(term.reg))
            && inner.can_join(b, fused, all)
            && (!outer.is_widened(b) || outer.can_join(b, fused, sums));
        if !regroups || b.inputs_of::<2>(inner.def).is_none() {
            return None;
        }
        // The partial sum is a new value, of which nothing was promised.
        let flags = all.union(MiFlags::REASSOC).difference(MiFlags::POISON_GENERATING);
        let partial = inner.added(b, fused, sum.addend(b), flags)?;
        outer.added(b, if outer.is_widened(b) { fused } else { outer.opcode }, partial, flags)
    })
}
