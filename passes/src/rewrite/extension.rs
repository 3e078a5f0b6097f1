//! `SUBREG_TO_REG` emits no code: it counts on the instruction that wrote its input to have zeroed the rest of the
//! register. So a register with equal bits cannot always stand for that input.

use super::Editor;
use bittracker::mir::{Use, Value};
use bittracker::target::Role;
use smallvec::SmallVec;

/// How many reads the search for an extension may visit.
const REACH: usize = 64;

impl Editor<'_> {
    /// Whether a `SUBREG_TO_REG` could count on the instruction that wrote `value`.
    pub(super) fn clears_above(&self, value: Value) -> bool {
        let Some(clears) = self.backend.clears_upper_bits() else { return true };
        value.sub.is_none()
            && self.function.def(value.reg).is_some_and(|def| clears(self.function.opcode(def)))
    }

    /// Whether any of `reads` may reach a `SUBREG_TO_REG` through copies and PHIs, which may emit no code either.
    pub(super) fn is_extended_in_place(&self, reads: impl IntoIterator<Item = Use>) -> bool {
        if self.backend.clears_upper_bits().is_none() {
            return false;
        }
        let function = &*self.function;
        let (mut seen, mut next) = (SmallVec::<[Use; 16]>::from_iter(reads.into_iter().take(REACH)), 0);
        while seen.len() < REACH
            && let Some(&Use { inst, .. }) = seen.get(next)
        {
            let is_new = !seen[..next].iter().any(|earlier| earlier.inst == inst);
            match function.role(inst) {
                Role::SubregToReg => return true,
                Role::Copy | Role::Phi if is_new => {
                    seen.extend(function.results(inst).flat_map(|reg| function.real_uses(reg)).take(REACH));
                }
                _ => {}
            }
            next += 1;
        }
        seen.len() >= REACH
    }
}
