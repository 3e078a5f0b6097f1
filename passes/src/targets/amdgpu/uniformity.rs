//! Which values differ between threads. Those that all share are computed once, on the scalar unit, and a rule must
//! not give them an instruction that only the vector unit has.

use super::{intrinsic, version};
use crate::rewrite::Builder;
use bittracker::mir::{Operand, VReg};
use smallvec::{SmallVec, smallvec};

/// How many registers the search for a thread's own value may visit.
const REACH: usize = 48;

/// The first processor whose scalar unit has arithmetic on halves and singles.
const SCALAR_FLOATS: u16 = 1150;

/// Whether `reg` is seen to be computed from a vector register or from the number of the thread.
pub(super) fn varies(b: &Builder, reg: VReg) -> bool {
    let (mut seen, mut next): (SmallVec<[VReg; 16]>, _) = (smallvec![reg], 0);
    while let Some(def) = seen.get(next).and_then(|&reg| b.function.def(reg)) {
        next += 1;
        match (b.function.operands(def), intrinsic(b, def)) {
            (&[_, Operand::Physical { name, .. }], _) if b.function.text(name).starts_with("vgpr") => {
                return true;
            }
            (_, Some(name)) if name.starts_with("workitem.id.") => return true,
            // A convergent intrinsic, such as `readfirstlane`, may give all threads one value.
            ([_, Operand::Other(_), ..], None) => continue,
            _ => {}
        }
        for input in b.reads(def).take(REACH) {
            if seen.len() < REACH && !seen.contains(&input) {
                seen.push(input);
            }
        }
    }
    false
}

/// Whether the root, which makes a float, runs on the vector unit anyway.
pub(super) fn is_vector_float(b: &Builder) -> bool {
    version(b.function) < SCALAR_FLOATS || b.width() == 64 || varies(b, b.result)
}
