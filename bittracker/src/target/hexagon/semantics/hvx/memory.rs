//! Loads and stores of a whole vector.

use super::Hvx;
use crate::semantics::{Field, VectorDefinition};

pub(super) fn define(hvx: Hvx, name: &str) -> Option<VectorDefinition> {
    let name: Vec<&str> = name.split('_').collect();
    let ([kind, mode] | [kind, "nt", mode]) = name[..] else { return None };
    let (loads, is_aligned) = match kind {
        "vL32b" | "vL32Ub" => (true, kind == "vL32b"),
        "vS32b" | "vS32Ub" => (false, kind == "vS32b"),
        _ => return None,
    };
    let increments = mode != "ai";
    let first_input = usize::from(loads) + usize::from(increments);
    VectorDefinition::define_lazily(hvx.widths, hvx.count(64), |lanes| {
        let (base, offset) = (lanes.scalar(first_input, 32), lanes.scalar(first_input + 1, 32));
        let mut start = if increments { base } else { base + offset };
        if is_aligned {
            // A subtraction keeps the low bits demanded. LLVM's alias checks take the address as it is written.
            start = start - (start & start.number(i64::from(hvx.count(8)) - 1));
        }
        let address = start + lanes.number(32, |lane| 8 * u64::from(lane));
        if loads {
            lanes.result(0, address.load(64));
        } else {
            lanes.writer.store(address, lanes.own(first_input + 2, 64));
        }
        if increments {
            lanes.result_at(base + offset, |_| Field { operand: first_input - 1, low: 0 });
        }
        Some(())
    })
}
