//! Whether a rewrite of the combiner pays in time. Code never grows, and under `optsize` it must shrink.
//!
//! A block's times and the function's loops are worked out only when a rule has found something there.

use super::loops;
use super::timing::Timing;
use crate::rewrite::{Builder, Editor, Rule};
use bittracker::mir::Inst;
use fixedbitset::FixedBitSet;

/// What a rewrite is for.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    /// Less code or an earlier result, and no longer a critical path.
    Size,
    /// The same, but in a loop the vector unit's throughput matters more than any path.
    Throughput,
    /// An earlier result.
    Depth,
}

/// Tries `find` on each input of `root` that `sides` numbers, until it makes a rewrite that pays.
pub(super) fn attempt(
    editor: &mut Editor,
    rule: &Rule,
    root: Inst,
    aim: Aim,
    sides: &[usize],
    find: impl Fn(&Builder, usize) -> Option<()>,
) -> bool {
    let weigh = |b: &Builder, side| {
        find(b, side)?;
        b.constrain_classes();
        if !pays(b, aim) {
            b.decline();
        }
        Some(())
    };
    editor.sole_result(root).is_some()
        && sides.iter().any(|&side| editor.build(rule, root, |b| weigh(b, side)))
}

/// The second input goes first, because subtracting a product needs no negation.
pub(super) const BOTH_SIDES: &[usize] = &[1, 0];

fn pays(b: &Builder, aim: Aim) -> bool {
    let gain = b.gain();
    if gain < 0 || b.function.attributes().optimize_size {
        return gain > 0;
    }
    if matches!(aim, Aim::Throughput) && is_in_loop(b) {
        return true;
    }
    with_timing(b, |timing| {
        let ready = timing.ready_after(b.function, &b.sequence());
        match aim {
            Aim::Size | Aim::Throughput if gain > 0 => ready <= timing.deadline(b.result),
            Aim::Size | Aim::Throughput => ready <= timing.ready(b.result),
            Aim::Depth => ready < timing.ready(b.result),
        }
    })
}

/// What `ask` makes of the times in the root's block, which are current as far as the root.
pub(super) fn with_timing<T>(b: &Builder, ask: impl FnOnce(&Timing) -> T) -> T {
    let notes = b.editor.notes::<Timing>();
    let mut timing = notes.borrow_mut();
    timing.advance(b.function, b.inst);
    ask(&timing)
}

pub(super) fn is_in_loop(b: &Builder) -> bool {
    let notes = b.editor.notes::<Option<FixedBitSet>>();
    let mut looping = notes.borrow_mut();
    looping.get_or_insert_with(|| loops::looping_blocks(b.function, b.editor.cfg()))
        [b.function.block_of(b.inst).index()]
}
