//! The floating-point operations that round nothing: those on the sign, and compares.

use super::super::*;
use super::Form;
use crate::semantics::{Term, low_mask};
use crate::target::MiFlags;

pub(super) fn value(form: Form<'_>) -> Option<Term<'_>> {
    if form.opcode() == G_FCMP {
        return compare(form);
    }
    let a = form.input(1).filter(|a| a.width() > 1)?;
    let sign = match form.opcode() {
        G_FNEG => !a.sign(),
        G_FABS => a.sign().number(0),
        G_FCOPYSIGN => form.input(2)?.sign(),
        _ => return None,
    };
    Some(sign.concat(magnitude(a)))
}

fn magnitude(float: Term<'_>) -> Term<'_> {
    float.slice(0, float.width() - 1)
}

/// The outcome is hidden from analysis, because a processor may be set to read denormals as zero.
fn compare(form: Form<'_>) -> Option<Term<'_>> {
    let (predicate, a, b) = (Predicate::from_number(form.number(1)?)?, form.input(2)?, form.input(3)?);
    let fraction_bits = [(16, 10), (32, 23), (64, 52)].into_iter().find(|format| format.0 == a.width())?.1;
    let infinity = magnitude(a).number(!low_mask(fraction_bits) as i64);
    let is_unordered = infinity.ult(magnitude(a)) | infinity.ult(magnitude(b));
    let [a, b] = [a, b].map(|float| {
        let size = magnitude(float).zext(float.width());
        float.sign().select(-size, size)
    });
    let holds_if = |outcome| is_unordered.number(predicate.intersects(outcome).into());
    let unequal = a.slt(b).select(holds_if(Predicate::LESS), holds_if(Predicate::GREATER));
    let ordered = a.eq(b).select(holds_if(Predicate::EQUAL), unequal);
    let holds = form.truth(0, is_unordered.select(holds_if(Predicate::UNORDERED), ordered).hidden())?;
    Some(form.poison_under(MiFlags::NNAN, holds, || is_unordered))
}
