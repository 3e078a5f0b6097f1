//! Constants, transfers, extensions, and the opcodes that only rearrange halves and bytes.

use super::{Form, halves};
use crate::semantics::Term;

pub(super) fn value<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let [a, b] = form.inputs();
    Some(match *name {
        ["A2", "tfr" | "tfrp" | "tfrsi"] | ["CONST32"] | ["C2", "pxfer", "map"] => a,
        ["A2", "tfrpi"] | ["CONST64"] => form.writer.operand(1, 64),
        ["PS", "true"] => form.writer.constant(0xff, 8),
        ["PS", "false"] => form.writer.constant(0, 8),
        ["A2", "tfrih"] => b.slice(0, 16).concat(a.lane(0, 16)),
        ["A2", "tfril"] => a.lane(1, 16).concat(b.slice(0, 16)),
        ["C2", "tfrpr"] => a.zext(32),
        ["C2", "tfrrp"] => a.slice(0, 8),

        ["A2", "sxtb"] => a.slice(0, 8).sext(32),
        ["A2", "sxth"] => a.slice(0, 16).sext(32),
        ["A2", "sxtw"] => a.sext(64),
        ["A2", "zxtb"] => a.slice(0, 8).zext(32),
        ["A2", "zxth"] => a.slice(0, 16).zext(32),
        ["A2", "aslh"] => a.lane(0, 16).concat(form.writer.constant(0, 16)),
        ["A2", "asrh"] => a.lane(1, 16).sext(32),

        ["A2", "combinew" | "combineii"] | ["A4", "combineii" | "combineir" | "combineri"] => a.concat(b),
        ["A2", "combine", letters] => halves(letters, a, b).map(|[high, low]| high.concat(low))?,

        _ => return shuffle(form, name),
    })
}

fn shuffle<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let [a, b, c] = form.inputs();
    let splat = |width| Term::join((0..form.width() / width).map(|_| a.slice(0, width)));
    let widen = |width, signed| Term::join(a.lanes(width).map(|lane| lane.extend(2 * width, signed)));
    let bytes_in_c = || c.slice(0, 3).concat(form.writer.constant(0, 3)).zext(7);
    Some(match *name {
        ["A2", "swiz"] => Term::join(a.lanes(8).rev()),
        ["S2", "vsplatrb"] | ["S6", "vsplatrbp"] => splat(8),
        ["S2", "vsplatrh"] => splat(16),
        ["S2", "vsxtbh"] => widen(8, true),
        ["S2", "vsxthw"] => widen(16, true),
        ["S2", "vzxtbh"] => widen(8, false),
        ["S2", "vzxthw"] => widen(16, false),

        ["S2", "packhl"] => interleave(b.lanes(16), a.lanes(16)),
        ["S2", "shuffeb"] => interleave(alternate(b, 0, 8), alternate(a, 0, 8)),
        ["S2", "shuffob"] => interleave(alternate(b, 1, 8), alternate(a, 1, 8)),
        ["S2", "shuffeh"] => interleave(alternate(b, 0, 16), alternate(a, 0, 16)),
        ["S2", "shuffoh"] => interleave(alternate(b, 1, 16), alternate(a, 1, 16)),
        ["S2", "interleave"] => interleave(a.lane(0, 32).lanes(1), a.lane(1, 32).lanes(1)),
        ["S2", "deinterleave"] => Term::join(alternate(a, 0, 1).chain(alternate(a, 1, 1))),

        ["S2", "vtrunehb"] => Term::join(alternate(a, 0, 8)),
        ["S2", "vtrunohb"] => Term::join(alternate(a, 1, 8)),
        ["S2", "vtrunewh"] => Term::join(alternate(b, 0, 16).chain(alternate(a, 0, 16))),
        ["S2", "vtrunowh"] => Term::join(alternate(b, 1, 16).chain(alternate(a, 1, 16))),
        ["S6", "vtrunehb", "ppp"] => Term::join(alternate(b, 0, 8).chain(alternate(a, 0, 8))),
        ["S6", "vtrunohb", "ppp"] => Term::join(alternate(b, 1, 8).chain(alternate(a, 1, 8))),

        ["S2", "valignib" | "valignrb"] => b >> bytes_in_c() | a << (bytes_in_c().number(64) - bytes_in_c()),
        ["S2", "vspliceib" | "vsplicerb"] => b << bytes_in_c() | a & super::low_ones(a, bytes_in_c()),
        _ => return None,
    })
}

/// Every other lane of `value`, starting with lane `first`.
fn alternate(value: Term<'_>, first: usize, width: u32) -> impl Iterator<Item = Term<'_>> {
    value.lanes(width).skip(first).step_by(2)
}

fn interleave<'w>(even: impl Iterator<Item = Term<'w>>, odd: impl Iterator<Item = Term<'w>>) -> Term<'w> {
    Term::join(even.zip(odd).flat_map(<[_; 2]>::from))
}
