//! Integer arithmetic on vectors of 64 bits.

use super::Form;
use crate::semantics::Term;

pub(super) fn value<'w>(form: Form<'w>, mnemonic: &str, suffix: &str) -> Option<Term<'w>> {
    let size = 8 << ["v8i8", "v4i16", "v2i32", "v1i64"].iter().position(|&shape| shape == suffix)?;
    let [a, b, c] = form.inputs();
    let by_lanes = |lane: fn([Term<'w>; 3]) -> Term<'w>| {
        Term::join((0..64 / size).map(|index| lane([a, b, c].map(|input| input.lane(index, size)))))
    };
    Some(match mnemonic {
        "ADD" => by_lanes(|[a, b, _]| a + b),
        "SUB" => by_lanes(|[a, b, _]| a - b),
        "NEG" => by_lanes(|[a, ..]| -a),
        "MUL" => by_lanes(|[a, b, _]| a * b),
        "MLA" => by_lanes(|[a, b, c]| b * c + a),
        "MLS" => by_lanes(|[a, b, c]| a - b * c),
        // In `BICv4i16` and its like, the second operand is a number.
        _ if size != 8 => return None,
        "AND" => a & b,
        "ORR" => a | b,
        "EOR" => a ^ b,
        "BIC" => a & !b,
        "ORN" => a | !b,
        "NOT" => !a,
        _ => return None,
    })
}
