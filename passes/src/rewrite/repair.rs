//! Mends what an edit makes untrue: kill flags, and in a relaxed sweep poison-generating flags and debug values.

use super::Editor;
use super::analyses::Relaxed;
use bittracker::mir::{Inst, InstFlags, Operand, RegFlags, Use, VReg};
use bittracker::semantics::{low_mask, word_count, word_width};
use smallvec::SmallVec;

impl Editor<'_> {
    /// Called before `reg` gains a user: no old read can still claim to be the last.
    pub(super) fn clear_kills(&mut self, reg: VReg) {
        self.unkilled.grow(reg.index() + 1);
        if self.unkilled.put(reg.index()) {
            return;
        }
        for at in self.function.uses(reg).collect::<SmallVec<[Use; 8]>>() {
            if let Operand::Reg { value, flags, tied } = self.function.operands(at.inst)[at.operand]
                && flags.intersects(RegFlags::KILLED)
            {
                self.function
                    .set_operand(at, Operand::Reg { value, flags: flags.difference(RegFlags::KILLED), tied });
            }
        }
    }

    /// Notes that the undemanded bits of `reg` may have changed. Returns whether that is news.
    pub(super) fn mark_altered(&mut self, reg: VReg) -> bool {
        let (function, width) = (&*self.function, self.function.width(reg));
        let Some(Relaxed { demand, altered }) = &mut self.analyses.relaxed else { return false };
        altered.grow(reg.index() + 1);
        let is_partial =
            |index| demand.word(function, reg.into(), index) != low_mask(word_width(width, index));
        (0..word_count(width)).any(is_partial) && !altered.put(reg.index())
    }

    /// Follows the altered bits to every register that they reach. No instruction on the way can keep a
    /// flag such as `nsw`, and no debug value may show those registers.
    pub(super) fn follow_altered_bits(&mut self) {
        let altered = self.analyses.relaxed.iter().flat_map(|relaxed| relaxed.altered.ones());
        let mut pending: Vec<_> = altered.map(VReg::new).collect();
        while let Some(reg) = pending.pop() {
            self.forget_debug_uses(reg);
            for at in self.function.uses(reg).collect::<SmallVec<[Use; 8]>>() {
                pending.extend(self.mark_user_altered(at));
            }
        }
    }

    /// Withdraws `nsw` and its like from `inst`, whose definition then changes in generic code.
    pub(super) fn drop_poison_flags(&mut self, inst: Inst) {
        if self.function.flags(inst).intersects(InstFlags::POISON_GENERATING) {
            self.function.drop_poison_flags(inst);
            self.analyses.note_edit(inst);
        }
    }

    /// Notes that the read at `at` may see other undemanded bits. Returns the results newly marked.
    pub(super) fn mark_user_altered(&mut self, at: Use) -> SmallVec<[VReg; 2]> {
        self.drop_poison_flags(at.inst);
        let operands = self.function.operands(at.inst).iter();
        let mut results: SmallVec<[VReg; 2]> = operands.map_while(Operand::defined).collect();
        results.retain(|result| !self.is_anchored(*result) && self.mark_altered(*result));
        results
    }
}
