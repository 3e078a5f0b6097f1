//! Constants, splats, and what only moves bytes.

use super::{Element, Hvx};
use crate::semantics::{LaneInput, Lanes, Term, VectorDefinition};

pub(super) fn define(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    match name {
        "vassign" | "vassignp" | "vcombine" | "lo" => permuted(hvx, 64, |lane| lane),
        "hi" => permuted(hvx, 64, |lane| hvx.count(64) + lane),
        "vd0" | "vdd0" | "qfalse" => hvx.each(64, |lanes| Some(lanes.writer.constant(0, 64))),
        "qtrue" => hvx.each(64, |lanes| Some(lanes.writer.constant(u64::MAX, 64))),
        "vinsertwr" => hvx.each(32, |lanes| {
            Some(lanes.input(32, |lane| LaneInput::at(if lane == 0 { 2 } else { 1 }, 32 * lane)))
        }),
        "vdealb4w" => {
            let (quarter, count) = (hvx.count(32), hvx.count(8));
            permuted(hvx, 8, |lane| {
                lane / (2 * quarter) * count + 4 * (lane % quarter) + lane / quarter % 2 * 2
            })
        }
        _ => of_elements(hvx, name).or_else(|| routed(hvx, name)),
    }
}

/// Each element of the result is the one whose `index` is given, counting through the last input and then the one before
/// it.
fn permuted(hvx: Hvx, width: u32, index: impl Fn(u32) -> u32) -> Option<VectorDefinition> {
    let last = hvx.widths.len() - 1;
    let place = |bit: u32| LaneInput::at(last - (bit / hvx.widths[last]) as usize, bit % hvx.widths[last]);
    hvx.each(width, |lanes| Some(lanes.input(width, |lane| place(width * index(lane)))))
}

fn of_elements(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    let operations = [
        "lvsplat", "vpacke", "vpacko", "vshuffe", "vshufe", "vshuffo", "vshufoe", "vshufo", "vshuff", "vdeal",
    ];
    let (operation, Element { width, .. }, "") = Element::after(&operations, name)? else { return None };
    let count = hvx.count(width);
    // The even or odd elements of the two inputs, in turn.
    let mixed = |lane: u32, parity: u32| lane % 2 * count + lane / 2 * 2 + parity;
    match operation {
        "lvsplat" => hvx.each(width, |lanes| Some(lanes.scalar(1, width))),
        "vpacke" => permuted(hvx, width, |lane| 2 * lane),
        "vpacko" => permuted(hvx, width, |lane| 2 * lane + 1),
        "vshuffe" | "vshufe" => permuted(hvx, width, |lane| mixed(lane, 0)),
        "vshuffo" | "vshufo" => permuted(hvx, width, |lane| mixed(lane, 1)),
        "vshufoe" => permuted(hvx, width, |lane| mixed(lane % count, lane / count)),
        "vshuff" => permuted(hvx, width, |lane| lane / 2 + lane % 2 * count / 2),
        _ => permuted(hvx, width, |lane| 2 * lane % count + 2 * lane / count),
    }
}

/// The permutations that the last operand controls. Each gives the number of the byte that a lane takes, counting
/// through the input before the control and then the one before that.
fn routed(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    let stages = hvx.count(8).ilog2();
    let is_network = matches!(name, "vdelta" | "vrdelta");
    let control = hvx.widths.len().checked_sub(1)?;
    let control_width = if is_network { hvx.vector_bits } else { stages };
    VectorDefinition::routed(hvx.widths, control_width, |lanes| {
        let (own, amount) = (lanes.number(8, u64::from), || lanes.scalar(control, stages).zext(8));
        // The way back from a result to its input meets the last stage first.
        let (upward, downward) = (0..stages, (0..stages).rev());
        Some(match name {
            "valignb" | "valignbi" => own + amount(),
            "vlalignb" | "vlalignbi" => own + own.number(1 << stages) - amount(),
            "vror" => (own + amount()).slice(0, stages).zext(8),
            "vshuffvdd" => downward.fold(own, |at, stage| transposed(at, amount(), stage, stages)),
            "vdealvdd" => upward.fold(own, |at, stage| transposed(at, amount(), stage, stages)),
            "vdelta" => upward.fold(own, |at, stage| switched(hvx, lanes, at, stage)),
            "vrdelta" => downward.fold(own, |at, stage| switched(hvx, lanes, at, stage)),
            _ => return None,
        })
    })
}

/// If the control has the bit `stage`, this exchanges that bit of a byte's number with the one that picks its vector.
fn transposed<'w>(at: Term<'w>, control: Term<'w>, stage: u32, top: u32) -> Term<'w> {
    let flips = control.bit(stage) & (at.bit(stage) ^ at.bit(top));
    flips.select(at ^ at.number(1 << stage | 1 << top), at)
}

/// One stage of a delta network: the byte of the control at a place says whether that takes its partner's value.
fn switched<'w>(hvx: Hvx, lanes: Lanes<'w>, at: Term<'w>, stage: u32) -> Term<'w> {
    let words: Vec<Term> = (0..hvx.count(64)).map(|word| lanes.element(2, 64, |_| word)).collect();
    at ^ at.choose_byte(&words) & at.number(1 << stage)
}
