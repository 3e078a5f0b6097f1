//! Multiply-adds. `G_FMAD` rounds as the two instructions did, and needs no permission. `G_FMA` rounds once,
//! and so does a product of widened factors: both need `contract` on the product and on the sum.

use super::super::Draft;
use bittracker::mir::{Inst, Marks, VReg};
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
    fn of(d: &Draft, mut reg: VReg, mut is_negated: bool) -> Option<Self> {
        // A widening can have a negation on either side.
        for _ in 0..3 {
            if let Some([input]) = d.private(reg, G_FNEG) {
                (reg, is_negated) = (input, !is_negated);
            } else if let Some([input]) = d.private(reg, G_FPEXT) {
                reg = input;
            }
        }
        d.def(reg).map(|(def, opcode)| Self { reg, def, opcode, is_negated })
    }

    fn is_widened(self, d: &Draft) -> bool {
        d.type_of(self.reg) != d.ty
    }

    /// Whether `fused` may take over its multiplication, given the marks that the sum's parts share.
    fn can_join(self, d: &Draft, fused: Opcode, marks: Marks) -> bool {
        let contracts = marks.has(Marks::CONTRACT) || d.function.attributes().contracts_floats;
        match self.is_widened(d) {
            true => contracts && d.selector.widens_freely(d.function, fused, d.ty, d.type_of(self.reg)),
            false => contracts || fused == G_FMAD,
        }
    }

    /// Its first two inputs multiplied, plus `addend`.
    fn added(self, d: &Draft, fused: Opcode, addend: VReg, marks: Marks) -> Option<VReg> {
        let mut inputs = d.reads(self.def);
        let (a, b) = (inputs.next()?, inputs.next()?);
        let widened = |reg| if self.is_widened(d) { d.typed(G_FPEXT, d.ty, &[reg]) } else { reg };
        let [a, b] = match self.is_negated {
            false => [a, b].map(widened),
            true if self.is_widened(d) => [d.op(G_FNEG, &[widened(a)]), widened(b)],
            true if d.float_negation(b).is_some() || d.constant(b).is_some() => [a, d.float_negated(b)],
            true => [d.float_negated(a), b],
        };
        Some(d.marked(d.op(fused, &[a, b, addend]), marks))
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
    fn of(d: &Draft) -> Option<impl Iterator<Item = Self>> {
        let ([a, b], _) = (d.inputs()?, d.format(d.result)?);
        let (fused, subtracts) = (d.selector.multiply_add(d.function, d.ty)?, d.opcode == G_FSUB);
        let way = |term, rest, rest_is_negated| Some(Self { fused, term: term?, rest, rest_is_negated });
        Some(
            [way(Term::of(d, a, false), b, subtracts), way(Term::of(d, b, subtracts), a, false)]
                .into_iter()
                .flatten(),
        )
    }

    fn addend(self, d: &Draft) -> VReg {
        if self.rest_is_negated { d.float_negated(self.rest) } else { self.rest }
    }
}

pub(super) fn product(d: &Draft) -> Option<VReg> {
    single(d, false)
}

pub(super) fn widened_product(d: &Draft) -> Option<VReg> {
    single(d, true)
}

fn single(d: &Draft, is_widened: bool) -> Option<VReg> {
    let marks = |sum: &Sum| d.marks().common(d.function.marks(sum.term.def));
    let fuses = |sum @ &Sum { term, fused, .. }: &Sum| {
        term.opcode == G_FMUL
            && term.is_widened(d) == is_widened
            && term.can_join(d, fused, marks(sum))
            && d.inputs_of::<2>(term.def).is_some()
            && will_die(d, term.reg)
    };
    let sum = Sum::of(d)?.filter(fuses).min_by_key(|sum| d.function.use_count(sum.term.reg))?;
    // Without the first rounding, the sum may overflow where it did not.
    sum.term.added(d, sum.fused, sum.addend(d), marks(&sum).without(Marks::NINF))
}

/// Whether each reader of `product` is likely to take it in.
fn will_die(d: &Draft, product: VReg) -> bool {
    let is_sum = |inst| matches!(d.function.opcode(inst), G_FADD | G_FSUB);
    d.has_one_use(product)
        || d.selector.fuses_eagerly()
            && d.function.use_count(product) <= SHARERS
            && d.function.real_uses(product).all(|at| is_sum(at.inst))
}

/// `(x * y + u * v) + z` as `x * y + (u * v + z)`.
pub(super) fn chain(d: &Draft) -> Option<VReg> {
    Sum::of(d)?.find_map(|sum @ Sum { fused, term: outer, .. }| {
        let [_, _, addend] = d.inputs_of(outer.def).filter(|_| matches!(outer.opcode, G_FMA | G_FMAD))?;
        let inner = Term::of(d, addend, outer.is_negated).filter(|term| term.opcode == G_FMUL)?;
        let sums = d.marks().common(d.function.marks(outer.def));
        let all = sums.common(d.function.marks(inner.def));
        let regroups = sums.has(Marks::REASSOC)
            && [outer, inner].iter().all(|term| d.has_one_use(term.reg))
            && inner.can_join(d, fused, all)
            && (!outer.is_widened(d) || outer.can_join(d, fused, sums));
        d.inputs_of::<2>(inner.def).filter(|_| regroups)?;
        // The partial sum is a new value, of which nothing was promised.
        let marks = all.with(Marks::REASSOC).without(Marks::PROMISES);
        let partial = inner.added(d, fused, sum.addend(d), marks)?;
        outer.added(d, if outer.is_widened(d) { fused } else { outer.opcode }, partial, marks)
    })
}
