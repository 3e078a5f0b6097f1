//! Products of words, halfwords and lanes, with their accumulating, rounding and saturating forms.

use super::{Form, combine, halves};
use crate::semantics::Term;

pub(super) fn value<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let [a, b, c] = form.inputs();
    Some(match *name {
        ["M2", "mpyi" | "mpysip" | "mpysmi"] => a * b,
        ["M2", "mpysin"] => a * -b,
        ["M2", "maci" | "macsip"] | ["M4", "mpyri" | "mpyrr", "addi" | "addr", ..] => a + b * c,
        ["M2", "mnaci" | "macsin"] => a - b * c,
        [
            "M2",
            kind @ ("mpy" | "mpyu" | "mpyd" | "mpyud"),
            ref options @ ..,
            letters,
            scale @ ("s0" | "s1"),
        ] if letters != "up" => of_halfwords(form, !kind.contains('u'), options, letters, scale)?,
        _ => return of_words(form, name).or_else(|| of_lanes(form, name)),
    })
}

fn scaled<'w>(product: Term<'w>, scale: &str) -> Term<'w> {
    if scale.ends_with('1') { product << product.number(1) } else { product }
}

/// Adds half of the lowest bit that stays when the low halfword is dropped.
fn rounded_if(rounds: bool, value: Term<'_>) -> Term<'_> {
    if rounds { value + value.number(0x8000) } else { value }
}

fn of_halfwords<'w>(
    form: Form<'w>,
    signed: bool,
    options: &[&str],
    letters: &str,
    scale: &str,
) -> Option<Term<'w>> {
    let saturates = options.contains(&"sat");
    let width = if saturates { 34 } else { form.width() };
    let [a, b] = form.last_inputs();
    let [x, y] = halves(letters, a, b)?.map(|half| half.extend(width, signed));
    let mut value = rounded_if(options.contains(&"rnd"), scaled(x * y, scale));
    if let [accumulate @ ("acc" | "nac"), ..] = *options {
        value = combine(accumulate, form.input(0).sext(width), value)?;
    }
    Some(if saturates { value.saturate(32, true) } else { value })
}

/// The products of words, with words or halfwords: whole, or their upper parts.
fn of_words<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let [a, b] = form.last_inputs();
    let product = |signed| a.extend(64, signed) * b.extend(64, signed);
    let doubled_top = || product(true).slice(31, 33);
    let accumulate_top = |how| combine(how, form.input(0).sext(34), doubled_top().sext(34));
    Some(match *name {
        ["M2", kind @ ("dpmpyss" | "dpmpyuu"), ref options @ .., "s0"] => {
            let product = product(kind == "dpmpyss");
            match *options {
                ["rnd"] => (product + product.number(1 << 31)).lane(1, 32),
                [accumulate] => combine(accumulate, form.input(0), product)?,
                _ => product,
            }
        }
        ["M2", "mpy", "up"] => product(true).lane(1, 32),
        ["M2", "mpyu", "up"] => product(false).lane(1, 32),
        ["M2", "mpysu", "up"] => (a.sext(64) * b.zext(64)).lane(1, 32),
        ["M2", "mpy", "up", "s1"] => doubled_top().slice(0, 32),
        ["M2", "mpy", "up", "s1", "sat"] => doubled_top().saturate(32, true),
        ["M4", "mac", "up", "s1", "sat"] => accumulate_top("acc")?.saturate(32, true),
        ["M4", "nac", "up", "s1", "sat"] => accumulate_top("nac")?.saturate(32, true),
        ["M4", kind @ ("vrmpyeh" | "vrmpyoh"), ref options @ .., scale] => {
            let half = |index: u32| b.lane(2 * index + u32::from(kind == "vrmpyoh"), 16).sext(64);
            let sum = scaled(a.lane(0, 32).sext(64) * half(0) + a.lane(1, 32).sext(64) * half(1), scale);
            if options == ["acc"] { form.input(0) + sum } else { sum }
        }
        ["M2", kind @ ("hmmpyl" | "hmmpyh"), scale] => {
            word_by_half(a, b.lane(kind.ends_with('h').into(), 16), true, scale).saturate(32, true)
        }
        _ => return None,
    })
}

/// A word times a halfword, less the product's low 16 bits. `scale` is `s0`, `s1`, or `rs0`, `rs1` to round.
fn word_by_half<'w>(word: Term<'w>, half: Term<'w>, signed: bool, scale: &str) -> Term<'w> {
    let product = scaled(word.sext(50) * half.extend(50, signed), scale);
    rounded_if(scale.starts_with('r'), product).slice(16, 34)
}

/// The packed multiplies. Those with `mac` in their names add each lane to the result's old one.
fn of_lanes<'w>(form: Form<'w>, name: &[&str]) -> Option<Term<'w>> {
    let ["M2" | "M5", kind, ref scale @ ..] = *name else { return None };
    let scale = scale.first().copied().unwrap_or("s0");
    let [a, b] = form.last_inputs();
    let old = kind.contains("mac").then(|| form.input(0));
    let fill = |width: u32, saturates: bool, lane: &dyn Fn(u32) -> Term<'w>| {
        Term::join((0..64 / width).map(|index| {
            let value = lane(index);
            let sum = old.map_or(value, |old| old.lane(index, width).sext(value.width()) + value);
            if saturates { sum.saturate(width, true) } else { sum.slice(0, width) }
        }))
    };
    let product = |index, width, [a_signed, b_signed]: [bool; 2], wide| {
        a.lane(index, width).extend(wide, a_signed) * b.lane(index, width).extend(wide, b_signed)
    };
    let half = |index| scaled(product(index, 16, [true, !kind.ends_with("su")], 35), scale);
    let byte = |index, wide| product(index, 8, [kind.ends_with("su"), false], wide);
    let two_halves = |index: u32| half(2 * index) + half(2 * index + 1);
    let four = |lane: &dyn Fn(u32) -> Term<'w>| lane(0) + lane(1) + lane(2) + lane(3);
    let pack = |lane: &dyn Fn(u32) -> Term<'w>| {
        Term::join([0, 1].map(|index| rounded_if(true, lane(index)).saturate(32, true).lane(1, 16)))
    };
    Some(match kind {
        "vmpy2s" if scale.ends_with("pack") => {
            pack(&|index| scaled(product(index, 16, [true; 2], 35), scale.trim_end_matches("pack")))
        }
        "vmpy2s" | "vmac2s" | "vmpy2su" | "vmac2su" => fill(32, true, &half),
        "vmac2" => fill(32, false, &half),
        "vmpy2es" | "vmac2es" => fill(32, name.len() == 3, &|index| half(2 * index)),
        "vdmpys" | "vdmacs" => fill(32, true, &two_halves),
        "vdmpyrs" => pack(&two_halves),
        "vrmpy" | "vrmac" => fill(64, false, &|_| four(&half).sext(64)),
        "vmpybuu" | "vmpybsu" | "vmacbuu" | "vmacbsu" => fill(16, false, &|index| byte(index, 16)),
        "vdmpybsu" | "vdmacbsu" => fill(16, true, &|index| byte(2 * index, 19) + byte(2 * index + 1, 19)),
        "vrmpybuu" | "vrmpybsu" | "vrmacbuu" | "vrmacbsu" => {
            fill(32, false, &|index| four(&|within| byte(4 * index + within, 32)))
        }
        _ => {
            let which = kind.strip_prefix("mmpy").or_else(|| kind.strip_prefix("mmac"))?;
            let (odd, signed) = (u32::from(which.contains('h')), !which.contains('u'));
            fill(32, true, &|at| word_by_half(a.lane(at, 32), b.lane(2 * at + odd, 16), signed, scale))
        }
    })
}
