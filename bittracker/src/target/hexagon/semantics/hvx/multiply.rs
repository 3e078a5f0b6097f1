//! Products, and sums of products or of distances.

use super::{Element, Hvx, distance};
use crate::semantics::{Field, LaneInput, Lanes, Term, VectorDefinition};

const B: Element = Element::B;
const UB: Element = Element::UB;
const H: Element = Element::H;
const UH: Element = Element::UH;
const W: Element = Element::W;

pub(super) fn define(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    if let Some(letters) = name.strip_prefix("vmpa") {
        return of_both_halves(hvx, types(letters)?);
    }
    let sums = ["vdmpy", "vtmpy", "vrmpy", "vdsad", "vrsad"];
    if let Some(operation) = sums.into_iter().find(|operation| name.starts_with(operation)) {
        return of_neighbours(hvx, operation, &name[operation.len()..]);
    }
    let name = name.strip_prefix("vmpy")?;
    widening(hvx, name).or_else(|| of_one_width(hvx, name)).or_else(|| doubleword(hvx, name))
}

/// The types of the two factors. A last `v` only says that the second is a vector.
fn types(letters: &str) -> Option<[Element; 2]> {
    Some(match letters.strip_suffix('v').unwrap_or(letters) {
        "b" => [B, B],
        "ub" | "buu" => [UB, UB],
        "bus" => [UB, B],
        "h" => [H, H],
        "uh" => [UH, UH],
        "hus" | "hsu" => [H, UH],
        "hb" => [H, B],
        "uhb" => [UH, B],
        _ => return None,
    })
}

/// The product of each lane's own elements.
fn product<'w>(hvx: Hvx, lanes: Lanes<'w>, [a, b]: [Element; 2], width: u32) -> Term<'w> {
    hvx.read(lanes, (0, a), width, |lane| lane) * hvx.read(lanes, (1, b), width, |lane| lane)
}

fn widening(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    if name == "hsat" {
        return hvx.each_dealt(32, |it| {
            Some(W.saturate(hvx.accumulator(it, 32).sext(33) + product(hvx, it, [H, H], 33)))
        });
    }
    let types = types(name)?;
    let width = 2 * types[0].width;
    hvx.each_dealt(width, |lanes| Some(hvx.accumulated(lanes, product(hvx, lanes, types, width))))
}

fn of_one_width(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    let width = if ["ih", "ihb", "hss", "hsrs", "hvsrs", "uhvs"].contains(&name) { 16 } else { 32 };
    hvx.each(width, |lanes| {
        let word = |width| hvx.read(lanes, (0, W), width, |lane| lane);
        let even = |input, element, width| hvx.read(lanes, (input, element), width, |lane| 2 * lane);
        let odd = |width| hvx.read(lanes, (1, H), width, |lane| 2 * lane + 1);
        let value = match name {
            "ih" => product(hvx, lanes, [H, H], 16),
            "ihb" => product(hvx, lanes, [H, B], 16),
            "iwb" => product(hvx, lanes, [W, B], 32),
            "iwub" => product(hvx, lanes, [W, UB], 32),
            "iwh" => product(hvx, lanes, [W, H], 32),
            "hss" => fraction(H, product(hvx, lanes, [H, H], 33), false),
            "hsrs" | "hvsrs" => fraction(H, product(hvx, lanes, [H, H], 33), true),
            "uhvs" => product(hvx, lanes, [UH, UH], 32).slice(16, 16),
            "iewuh" => word(32) * even(1, UH, 32),
            "iewh" => word(32) * even(1, H, 32),
            "iowh" => word(32) * odd(32),
            "ieoh" => (even(0, H, 16) * odd(16)).concat(lanes.writer.constant(0, 16)),
            "ewuh" => (word(48) * even(1, UH, 48)).slice(16, 32),
            "owh" | "owh_rnd" => fraction(W, word(50) * odd(50), name.contains("rnd")),
            "owh_sacc" | "owh_rnd_sacc" => {
                let sum = lanes.own(1, 32).sext(50)
                    + lanes.own(2, 32).sext(50) * lanes.element(3, 16, |lane| 2 * lane + 1).sext(50);
                fraction(W, sum, name.contains("rnd"))
            }
            "uhe" => even(0, UH, 32) * even(1, UH, 32),
            _ => return None,
        };
        Some(hvx.accumulated(lanes, value))
    })
}

/// A product with a factor that has 15 bits after the point, scaled back.
fn fraction(element: Element, product: Term<'_>, rounds: bool) -> Term<'_> {
    let rounded = if rounds { product + product.number(1 << 14) } else { product };
    element.saturate(rounded.ashr(product.number(15)))
}

/// The two steps of a product of words. Its low words are in the low vector of a pair.
fn doubleword(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    VectorDefinition::define_lazily(hvx.widths, hvx.count(32), |lanes| {
        let word = hvx.read(lanes, (0, W), 48, |lane| lane);
        let (sum, low) = match name {
            "ewuh_64" => (word * hvx.read(lanes, (1, UH), 48, |lane| 2 * lane), lanes.writer.constant(0, 16)),
            "owh_64" => {
                let high = lanes.element(1, 32, |lane| hvx.count(32) + lane).sext(48);
                let product = word * hvx.read(lanes, (1, H), 48, |lane| 2 * lane + 1);
                (high + product, lanes.own(1, 32).lane(1, 16))
            }
            _ => return None,
        };
        lanes.result(0, sum.slice(0, 16).concat(low));
        lanes.result_at(sum.slice(16, 32), |lane| Field { operand: 0, low: hvx.vector_bits + 32 * lane });
        Some(())
    })
}

/// The sum of one product from each vector of a pair.
fn of_both_halves(hvx: Hvx, [a, b]: [Element; 2]) -> Option<VectorDefinition> {
    let (width, count) = (2 * a.width, hvx.count(a.width));
    let is_scalar = hvx.widths[hvx.input(1)] == 32;
    hvx.each_dealt(width, |lanes| {
        let [low, high] = [0, 1].map(|half| {
            let own = |lane| half * count + lane;
            hvx.read(lanes, (0, a), width, own)
                * hvx.read(lanes, (1, b), width, |lane| if is_scalar { 2 * lane + half } else { own(lane) })
        });
        Some(hvx.accumulated(lanes, low + high))
    })
}

/// A sum over the neighbouring elements that lie where the result does. If the first input is a pair, those of its high
/// vector follow them, and the sum may start further on.
fn of_neighbours(hvx: Hvx, operation: &str, name: &str) -> Option<VectorDefinition> {
    let name = name.strip_suffix("_dv").unwrap_or(name);
    let (name, saturates) = name.strip_suffix("sat").map_or((name, false), |name| (name, true));
    let [a, b] = types(name.strip_suffix('i').unwrap_or(name))?;
    let count = if operation.starts_with("vr") { 4 } else { 2 };
    let (width, is_pair) = (count * a.width, hvx.widths[0] > hvx.vector_bits);
    let inner = if saturates { 34 } else { width };
    // Which group of neighbours a lane has, and how far into it the lane starts.
    let window = |lane: u32| match is_pair {
        true => (lane / 2, lane % 2 * count / 2),
        false => (lane, name.ends_with('i').into()),
    };
    VectorDefinition::define_lazily(hvx.widths, hvx.widths[0] / width, |lanes| {
        let at = |step: u32| {
            let place = |lane| {
                let (group, index) = (window(lane).0, window(lane).1 + step);
                LaneInput::at(
                    hvx.input(0),
                    index / count * hvx.vector_bits + group * width + index % count * a.width,
                )
            };
            lanes.input(a.width, place).extend(inner, a.signed)
        };
        let term = |step: u32| {
            let has_offset = hvx.widths.len() > hvx.input(2);
            let own = if has_offset {
                lanes.scalar(hvx.input(2), 1).select(at(step + 1), at(step))
            } else {
                at(step)
            };
            let other = hvx.read(lanes, (1, b), inner, |lane| count * window(lane).0 + step);
            if operation.ends_with("sad") { distance(own, other) } else { own * other }
        };
        let sum = (0..count).map(term).chain((operation == "vtmpy").then(|| at(2))).reduce(|a, b| a + b)?;
        let value = match saturates {
            true if hvx.accumulates => W.saturate(hvx.accumulator(lanes, 32).sext(inner) + sum),
            true => W.saturate(sum),
            false => hvx.accumulated(lanes, sum),
        };
        let low = |lane| if is_pair { hvx.dealt(width, lane) } else { width * lane };
        lanes.result_at(value, |lane| Field { operand: 0, low: low(lane) });
        Some(())
    })
}
