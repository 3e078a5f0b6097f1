//! Idioms that a branch above decides, or nearly does. Some stand below the point where its edges meet
//! again, where it says nothing.

use super::body::{Arg, Body, Line, Value, general};
use bittracker::target::hexagon::{INT_REGS, PRED_REGS};

/// Tests that take the same operands.
const KINDRED: [&[&str]; 4] = [
    &["C2_cmpeqi", "C2_cmpgti", "C2_cmpgtui", "C4_cmpneqi", "C4_cmpltei", "C4_cmplteui"],
    &["C2_cmpeq", "C2_cmpgt", "C2_cmpgtu", "C4_cmpneq", "C4_cmplte", "C4_cmplteu"],
    &["C2_cmpeqp", "C2_cmpgtp", "C2_cmpgtup"],
    &["S2_tstbit_i", "S4_ntstbit_i", "C2_bitsclri", "C2_cmpeqi"],
];

impl Body {
    /// A predicate that a branch has tested and that is available here.
    pub fn guard(&mut self) -> Option<Value> {
        let tested: Vec<_> = self.conditions.iter().copied().filter(|it| self.is_visible(it.reg)).collect();
        (!tested.is_empty()).then(|| self.one_of(&tested))
    }

    /// The instruction behind `predicate`, past any negation.
    fn test_of(&self, predicate: Value) -> Option<Line> {
        let line = self.definer(predicate.reg)?;
        match line.args[..] {
            [Arg::Reg(inner)] if line.head == "C2_not" => self.test_of(inner),
            _ => Some(line),
        }
    }

    /// `guard` itself, the same test again, or another test of its operands or of a neighbouring number.
    pub fn akin_to(&mut self, guard: Value) -> Value {
        let test = self.test_of(guard);
        let kin = test.as_ref().and_then(|test| KINDRED.iter().find(|kin| kin.contains(&&*test.head)));
        match (self.rng.u8(..10), test.zip(kin)) {
            (0..6, Some((Line { head, mut args, .. }, kin))) => {
                match &mut args[..] {
                    [_, Arg::Imm(number)] => *number += self.one_of(&[0, 0, -1, 1, -2, 5]),
                    both @ [_, Arg::Reg(_)] if self.percent(50) => both.reverse(),
                    _ => {}
                }
                let opcode = if self.percent(30) { &head } else { self.one_of(kin) };
                self.emit(opcode, args)
            }
            (0..8, _) => self.repeat(guard.reg).unwrap_or(guard),
            _ => guard,
        }
    }

    /// Reads a tested predicate, or works on a tested value, of which the branch may have told some bits.
    pub fn guarded_use(&mut self) {
        let Some(guard) = self.guard() else { return self.compound() };
        let tested = match self.test_of(guard).as_ref().map(|test| &test.args[..]) {
            Some(&[Arg::Reg(first), Arg::Reg(second)]) => self.one_of(&[first, second]),
            Some(&[Arg::Reg(first), ..]) => first,
            _ => guard,
        };
        match (general(self.class_of(tested)), self.rng.u8(..10)) {
            (PRED_REGS, _) | (_, 0..4) => {
                _ = op!(self, self.one_of(&["C2_mux", "C2_muxii"]), self.akin_to(guard))
            }
            (INT_REGS, 4..7) => {
                let opcodes = ["A2_zxtb", "A2_zxth", "A2_sxth", "A2_abs", "A2_andir", "A2_add", "S2_asr_i_r"];
                op!(self, self.one_of(&opcodes), tested);
            }
            (class, _) => {
                let value = self.shuffled(tested, 1);
                self.store(value, class);
            }
        }
    }
}
