//! Idioms in which each result has one reader, so that a single instruction might do the work of several.

use super::body::{Arg, Body, Value, general, info};
use bittracker::target::OperandInfo;
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS, ISUB_HI, ISUB_LO};

/// What takes a result further. Repeats give weight.
const WORD_OUTER: &str = "A2_add A2_add A2_add A2_sub A2_sub A2_and A2_or A2_or A2_xor A2_addi A2_addi A2_subri \
                          A2_andir A2_orir A4_andn M2_mpyi A2_max A2_minu A2_abs";
const PAIR_OUTER: &str = "A2_addp A2_addp A2_subp A2_andp A2_orp A2_xorp A2_notp A2_negp";
/// What makes that result.
const WORD_INNER: &str = "M2_mpyi M2_mpyi M2_mpysmi M2_mpysip S2_asl_i_r S2_asl_i_r S2_lsr_i_r S2_asr_i_r S6_rol_i_r \
                          S2_asl_r_r S2_lsr_r_r S2_asr_r_r A2_add A2_addi A2_sub A2_subri A2_and A2_andir A2_or \
                          A2_orir A2_xor A4_andn A2_aslh A2_zxtb M2_mpy_ll_s0 M2_mpyu_hl_s0 M2_mpy_up C2_muxii";
const PAIR_INNER: &str = "M2_dpmpyss_s0 M2_dpmpyuu_s0 M2_mpyd_ll_s0 S2_asl_i_p S2_lsr_i_p S2_asr_i_p S6_rol_i_p \
                          S2_asl_r_p S2_lsr_r_p S2_asr_r_p A2_addp A2_subp A2_andp A2_orp A2_xorp A2_notp A2_sxtw";
const PREDICATE_LOGIC: &str = "C2_and C2_and C2_or C2_or C2_xor C2_andn C2_orn C2_not";

impl Body {
    /// One of the space-separated `opcodes`, with `inner` for one of its inputs and small numbers for many.
    pub fn link(&mut self, opcodes: &'static str, inner: Option<Value>) -> Value {
        let class = inner.map(|inner| general(self.class_of(inner)));
        let takes = |operand: &OperandInfo| matches!(*operand, OperandInfo::Reg { class: own, .. } if Some(own) == class);
        let usable = |opcode: &&str| {
            self.has(info(opcode)) && (inner.is_none() || info(opcode).operands[1..].iter().any(takes))
        };
        let usable: Vec<_> = opcodes.split(' ').filter(usable).collect();
        let opcode = self.one_of(&usable);
        let inputs = &info(opcode).operands[1..];
        let mut args = Vec::new();
        for input in inputs {
            let chance = if let OperandInfo::Imm(_) = input { 60 } else { 8 };
            let small = self.one_of(&[-1, 0, 1, 1, 2, 3, 4, 7, 8, 16, 31, -32, 63, 64, 255]);
            args.push(if self.percent(chance) { small.into() } else { Arg::Any });
        }
        if let Some(inner) = inner {
            let places: Vec<_> = (0..inputs.len()).filter(|&at| takes(&inputs[at])).collect();
            args[self.one_of(&places)] = inner.into();
            // Or the other operands might be chosen to read it too.
            self.regs[inner.reg].is_read = true;
        }
        self.emit(opcode, args)
    }

    fn accumulate(&mut self, value: Value) -> Value {
        let opcodes = if general(self.class_of(value)) == INT_REGS { WORD_OUTER } else { PAIR_OUTER };
        self.link(opcodes, Some(value))
    }

    /// Two or three operations in a row, such as a multiply and an add.
    pub fn compound(&mut self) {
        let opcodes = if self.scalar_class() == INT_REGS { WORD_INNER } else { PAIR_INNER };
        let inner = self.link(opcodes, None);
        (0..self.one_of(&[1, 1, 1, 2])).fold(inner, |value, _| self.accumulate(value));
    }

    pub fn compound_predicate(&mut self) {
        let inner = if self.percent(30) { self.compare() } else { self.link(PREDICATE_LOGIC, None) };
        self.link(PREDICATE_LOGIC, Some(inner));
    }

    /// The low byte or half of a word, extended.
    pub fn narrow(&mut self, width: i64, signed: bool) -> Value {
        let word = self.word();
        match (signed, self.rng.u8(..10)) {
            (false, _) => {
                let width = self.nearly(width);
                self.field(word, 0, width)
            }
            (true, 0..7) => op!(self, if width == 8 { "A2_sxtb" } else { "A2_sxth" }, word),
            (true, 7) => op!(self, "S2_asr_i_r", op!(self, "S2_asl_i_r", word, 32 - width), 32 - width),
            (true, _) => op!(self, "S4_extract", word, self.nearly(width), 0),
        }
    }

    /// Either half of a word, extended.
    fn half(&mut self, signed: bool) -> Value {
        match (signed, self.rng.u8(..10)) {
            (_, 0..6) => self.narrow(16, signed),
            (true, 6 | 7) => op!(self, "A2_asrh"),
            _ => op!(self, if signed { "S2_asr_i_r" } else { "S2_lsr_i_r" }, self.word(), self.nearly(16)),
        }
    }

    /// A product, sum or difference of two halves, then perhaps scaled, cut or accumulated.
    pub fn halfword_arithmetic(&mut self) {
        let signed = self.percent(60);
        let is_mixed = self.percent(10);
        let (first, second) = (self.half(signed), self.half(signed ^ is_mixed));
        let opcodes = ["M2_mpyi", "M2_mpyi", "M2_mpyi", "M2_dpmpyss_s0", "M2_dpmpyuu_s0", "A2_add", "A2_sub"];
        let mut value = op!(self, self.one_of(&opcodes), first, second);
        if general(self.class_of(value)) == INT_REGS {
            value = match self.rng.u8(..10) {
                0..3 => {
                    op!(self, self.one_of(&["A2_sxth", "A2_sxth", "A2_aslh", "A2_sath", "A2_sxtw"]), value)
                }
                3 | 4 => op!(self, "S2_asl_i_r", value, self.one_of(&[1, 1, 2, 16])),
                _ => value,
            };
        }
        if self.percent(40) {
            self.accumulate(value);
        }
    }

    /// A saturating sum or difference of halves that were moved to the top, as speech codecs write it.
    pub fn saturating_halves(&mut self) {
        let [first, second] = [(); 2].map(|()| match self.rng.u8(..10) {
            0..5 => op!(self, "A2_aslh"),
            5..8 => op!(self, "S2_asl_i_r", self.word(), self.nearly(16)),
            _ => op!(self, "A2_andir", self.word(), -1 << self.nearly(16)),
        });
        let sum = op!(self, self.one_of(&["A2_addsat", "A2_subsat"]), first, second);
        op!(self, "S2_asr_i_r", sum, self.nearly(16));
    }

    /// A pair that holds an extended word, a shifted one, or anything.
    fn widened(&mut self) -> Value {
        match self.rng.u8(..10) {
            0..3 => op!(self, "A2_sxtw"),
            3..6 => op!(self, "A4_combineir", 0),
            6 => op!(self, "A4_combineri", Arg::Any, 0),
            _ => self.pair(),
        }
    }

    /// Arithmetic on pairs of which a word would do, because of their inputs or of their readers.
    pub fn narrow_pair_arithmetic(&mut self) {
        let first = self.widened();
        let pair = match self.rng.u8(..10) {
            0..4 => {
                let opcodes = ["A2_addp", "A2_subp", "A2_andp", "A2_orp", "A2_xorp", "A2_minup", "A2_maxp"];
                op!(self, self.one_of(&opcodes), first, self.widened())
            }
            4 => op!(self, "PS_pselect", Arg::Any, first, self.widened()),
            5 => op!(self, self.one_of(&["C2_cmpeqp", "C2_cmpgtp", "C2_cmpgtup"]), first, self.widened()),
            6 | 7 => self.link(PAIR_INNER, Some(first)),
            _ => self.link("M2_dpmpyss_s0 M2_dpmpyuu_s0 M2_dpmpyss_acc_s0 M2_dpmpyuu_nac_s0", None),
        };

        if general(self.class_of(pair)) == DOUBLE_REGS && self.percent(80) {
            let sub = Some(self.one_of(&[ISUB_LO, ISUB_LO, ISUB_HI]));
            self.store(Value { sub, ..pair }, INT_REGS);
        }
    }
}
