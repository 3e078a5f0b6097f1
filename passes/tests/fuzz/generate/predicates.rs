//! Idioms on predicates: compares, bit tests, negations and muxes.

use super::body::{Arg, Body, Value};
use bittracker::target::hexagon::{INT_REGS, PRED_REGS};

impl Body {
    /// A new predicate on words or pairs.
    pub fn compare(&mut self) -> Value {
        let (word, small) = (self.word(), self.one_of(&[0, 0, 0, 1, 1, -1, 255]));
        let word = self.shuffled(word, 1);
        match self.rng.u8(..20) {
            0..7 => {
                op!(self, self.one_of(&["C2_cmpeqi", "C2_cmpeqi", "C4_cmpneqi", "C2_cmpgti"]), word, small)
            }
            7..9 => op!(self, self.one_of(&["C2_cmpgtui", "C2_cmpgti", "C2_cmpeqi", "C4_cmplteui"]), word),
            9..12 => {
                op!(self, self.one_of(&["S2_tstbit_i", "S2_tstbit_i", "S4_ntstbit_i", "C2_bitsclri"]), word)
            }
            12..14 => op!(self, "C2_cmpeqi", op!(self, "A2_andir", word, self.mask()), 0),
            14..16 => op!(self, self.one_of(&["C2_cmpeq", "C2_cmpgt", "C2_cmpgtu", "C2_bitsclr"]), word),
            16 => op!(self, self.one_of(&["C2_cmpeq", "C2_cmpgt", "C2_cmpgtu"]), word, small),
            17 => op!(self, self.one_of(&["A4_cmpbeqi", "A4_cmphgti", "A4_cmpbgtu", "C2_tfrrp"]), word),
            _ => {
                let other = self.one_of(&[Arg::Any, small.into()]);
                op!(self, self.one_of(&["C2_cmpeqp", "C2_cmpgtp", "C2_cmpgtup"]), self.pair(), other)
            }
        }
    }

    /// A predicate for a branch or a mux. It is often negated, or one that a branch above has decided.
    pub fn condition(&mut self) -> Value {
        let tested: Vec<_> = self.conditions.iter().copied().filter(|it| self.is_visible(it.reg)).collect();
        let predicate = match self.rng.u8(..10) {
            0..4 if !tested.is_empty() => {
                let old = self.one_of(&tested);
                if self.percent(50) { old } else { self.repeat(old.reg).unwrap_or(old) }
            }
            0..7 => self.compare(),
            _ => self.pick(PRED_REGS),
        };
        if self.percent(20) { op!(self, "C2_not", predicate) } else { predicate }
    }

    pub fn select(&mut self) {
        let predicate = self.condition();
        match self.rng.u8(..10) {
            0..3 => op!(self, self.one_of(&["C2_muxii", "C2_muxir", "C2_muxri", "PS_pselect"]), predicate),
            3..6 => op!(self, "C2_mux", predicate),
            _ => {
                let (step, arms) = (self.step(INT_REGS), [self.word(), self.word()]);
                let [first, second] = arms.map(|arm| self.apply(&step, arm));
                op!(self, "C2_mux", predicate, first, second)
            }
        };
    }

    /// Turns a predicate into a number, and often back.
    pub fn boolean(&mut self) {
        let predicate = self.condition();
        let number = match self.rng.u8(..10) {
            0..7 => {
                let (yes, no) = self.one_of(&[(1, 0), (1, 0), (0, 1), (-1, 0), (2, 1), (8, 0)]);
                op!(self, "C2_muxii", predicate, yes, no)
            }
            7 => self.copy(INT_REGS, predicate),
            _ => op!(self, "C2_tfrpr", predicate),
        };
        let readers =
            ["C2_cmpeqi", "C2_cmpgtui", "A4_rcmpeqi", "A4_rcmpneqi", "S2_tstbit_i", "A2_xor", "A2_andir"];
        if self.percent(80) {
            op!(self, self.one_of(&readers), number, self.one_of(&[0, 0, 1]));
        }
    }

    pub fn predicate_logic(&mut self) {
        let opcodes =
            ["C2_and", "C2_or", "C2_xor", "C2_andn", "C2_orn", "C2_not", "C2_any8", "C2_all8", "C2_mask"];
        op!(self, self.one_of(&opcodes), self.condition());
    }
}
