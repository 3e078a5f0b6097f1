//! Idioms on words and pairs: the masks, shifts, fields and halves that the rules look for.

use super::body::{Arg, Body, Line, Value, general, info};
use crate::numbers::mask;
use bittracker::target::RegClass;
use bittracker::target::hexagon::{DOUBLE_REGS, HEXAGON, HVX_VR, HVX_WR, INT_REGS, ISUB_HI, ISUB_LO};

/// An instruction on one value, which goes wherever [`Arg::Any`] stands. It can be applied to several.
pub struct Step(&'static str, Vec<Arg>);

const HALF_COMBINES: [&str; 4] = ["A2_combine_ll", "A2_combine_lh", "A2_combine_hl", "A2_combine_hh"];

impl Body {
    /// A step from a word to a word, or from a pair to a pair.
    pub fn step(&mut self, class: RegClass) -> Step {
        let step = if class == INT_REGS { self.word_step() } else { self.pair_step() };
        if self.has(info(step.0)) { step } else { self.step(class) }
    }

    fn word_step(&mut self) -> Step {
        let (at, width, mask) = (self.position(32).into(), self.position(32).into(), self.mask().into());
        let (opcodes, args): (&[_], _) = match self.rng.u8(..100) {
            0..20 => (&["A2_andir", "A2_andir", "A2_and"], vec![Arg::Any, mask]),
            20..27 => (&["A2_orir", "A2_or", "A2_xor"], vec![Arg::Any, mask]),
            27..55 => {
                (&["S2_asl_i_r", "S2_asl_i_r", "S2_lsr_i_r", "S2_lsr_i_r", "S2_asr_i_r"], vec![Arg::Any, at])
            }
            55..70 => (&["A2_zxtb", "A2_zxth", "A2_sxtb", "A2_sxth", "A2_aslh", "A2_asrh"], vec![Arg::Any]),
            70..78 => (&["S2_extractu", "S2_extractu", "S4_extract"], vec![Arg::Any, width, at]),
            78..82 => (&["S2_setbit_i", "S2_clrbit_i", "S2_togglebit_i", "S6_rol_i_r"], vec![Arg::Any, at]),
            82..85 => (&HALF_COMBINES, vec![Arg::Any, Arg::Any]),
            85..89 => (
                &["A2_swiz", "S2_brev", "A2_tfr", "A2_satub", "A2_sath", "S2_vsplatrb", "S2_cl0"],
                vec![Arg::Any],
            ),
            89..92 => (&["A2_subri"], vec![self.one_of(&[-1, -1, 0, 1]).into(), Arg::Any]),
            92..95 => (&["S2_asl_r_r", "S2_lsr_r_r", "S2_asr_r_r"], vec![Arg::Any, at]),
            _ => (&["A2_addi", "A2_add", "A2_sub", "M2_mpyi", "M2_mpysmi"], vec![Arg::Any, mask]),
        };
        Step(self.one_of(opcodes), args)
    }

    fn pair_step(&mut self) -> Step {
        let (at, width) = (self.position(64).into(), self.position(64).into());
        let mask = (mask(&mut self.rng, 64) as i64).into();
        let (opcodes, args): (&[_], _) = match self.rng.u8(..100) {
            0..30 => {
                (&["A2_andp", "A2_andp", "A2_andp", "A2_orp", "A2_xorp", "A2_addp"], vec![Arg::Any, mask])
            }
            30..75 => (&["S2_asl_i_p", "S2_lsr_i_p", "S2_lsr_i_p", "S2_asr_i_p"], vec![Arg::Any, at]),
            75..80 => (&["S6_rol_i_p"], vec![Arg::Any, at]),
            80..92 => (&["S2_extractup", "S4_extractp"], vec![Arg::Any, width, at]),
            _ => (&["A2_notp", "A2_tfrp", "A2_negp"], vec![Arg::Any]),
        };
        Step(self.one_of(opcodes), args)
    }

    pub fn apply(&mut self, Step(opcode, args): &Step, value: Value) -> Value {
        let args = args.iter().map(|arg| if let Arg::Any = arg { value.into() } else { arg.clone() });
        self.emit(opcode, args.collect())
    }

    /// `value` after up to `most` steps.
    pub fn shuffled(&mut self, value: Value, most: usize) -> Value {
        (0..self.rng.usize(..=most)).fold(value, |value, _| {
            let step = self.step(general(self.class_of(value)));
            self.apply(&step, value)
        })
    }

    pub fn chain(&mut self) {
        let class = self.scalar_class();
        let (step, value) = (self.step(class), self.pick(class));
        let first = self.apply(&step, value);
        self.shuffled(first, 2);
    }

    /// Two shuffled values, often of one source, meet in one instruction.
    pub fn binary(&mut self) {
        let class = self.scalar_class();
        let first = self.pick(class);
        let second = if self.percent(35) { first } else { self.pick(class) };
        let opcodes: &[_] = match (class, self.rng.u8(..10)) {
            (INT_REGS, 0..5) => {
                &["A2_or", "A2_or", "A2_and", "A2_xor", "A2_add", "A2_add", "A2_sub", "A4_andn"]
            }
            (INT_REGS, 5) => {
                &["M2_mpyi", "M2_dpmpyuu_s0", "M2_dpmpyss_s0", "A2_minu", "A2_max", "S2_lsr_r_r"]
            }
            (INT_REGS, 6) => {
                &["S2_insert", "S2_insert", "S2_addasl_rrri", "M4_or_and", "M2_maci", "S4_or_andix"]
            }
            (INT_REGS, 7) => {
                &["S2_asl_i_r_or", "S2_lsr_i_r_or", "S2_lsr_i_r_and", "S2_asl_i_r_acc", "S2_lsr_i_r_xacc"]
            }
            (INT_REGS, 8) => {
                &["A2_addh_l16_ll", "A2_addh_h16_hl", "M2_mpy_ll_s0", "M2_mpyu_hl_s0", "M2_mpy_acc_lh_s0"]
            }
            (INT_REGS, _) => &HALF_COMBINES,
            (_, 0..6) => &["A2_orp", "A2_orp", "A2_andp", "A2_xorp", "A2_addp", "A2_subp"],
            _ => &[
                "S2_insertp",
                "S2_asl_i_p_or",
                "S2_lsr_i_p_or",
                "S2_lsr_i_p_xacc",
                "S2_shuffeh",
                "S2_shuffob",
            ],
        };
        op!(self, self.one_of(opcodes), self.shuffled(first, 1), self.shuffled(second, 1));
    }

    /// `low | high << distance`, in one of its spellings. They agree if the two do not overlap.
    pub fn join(&mut self, low: Value, high: Value, distance: i64) -> Value {
        let is_word = general(self.class_of(low)) == INT_REGS;
        let (shift, fused, merges) = match is_word {
            true => ("S2_asl_i_r", "S2_asl_i_r_or", ["A2_or", "A2_or", "A2_add", "A2_xor"]),
            false => ("S2_asl_i_p", "S2_asl_i_p_or", ["A2_orp", "A2_orp", "A2_addp", "A2_xorp"]),
        };
        match self.rng.u8(..10) {
            0..4 => op!(self, fused, low, high, distance),
            4 if is_word && distance == 16 => op!(self, "A2_combine_ll", high, low),
            5 if is_word && distance > 0 => op!(self, "S2_insert", low, high, 32 - distance, distance),
            _ => op!(self, self.one_of(&merges), op!(self, shift, high, distance), low),
        }
    }

    /// The `width` bits of a word from `low` up, in one of their spellings.
    pub fn field(&mut self, word: Value, low: i64, width: i64) -> Value {
        match (self.rng.u8(..10), low, width) {
            (0..7, ..) if low + width == 32 => op!(self, "S2_lsr_i_r", word, low),
            (0..5, 0, 8) => op!(self, "A2_zxtb", word),
            (0..5, 0, 16) => op!(self, "A2_zxth", word),
            (0..7, 0, _) => op!(self, "A2_andir", word, (1 << width) - 1),
            (0..4, ..) => op!(self, "A2_andir", op!(self, "S2_lsr_i_r", word, low), (1 << width) - 1),
            (7, ..) => op!(self, "S2_lsr_i_r", op!(self, "S2_asl_i_r", word, 32 - low - width), 32 - width),
            _ => op!(self, "S2_extractu", word, width, low),
        }
    }

    /// Mostly `number`, so that an idiom matches, and sometimes a near miss.
    pub fn nearly(&mut self, number: i64) -> i64 {
        number + if self.percent(6) { self.one_of(&[-1, 1]) } else { 0 }
    }

    pub fn low_and_high_fields(&mut self) {
        let (word, cut) = (self.word(), self.position(31) + 1);
        let mut fields = [(0, self.nearly(cut)), (cut, 32 - cut)];
        self.rng.shuffle(&mut fields);
        let [first, second] = fields.map(|(low, width)| self.field(word, low, width));
        if self.percent(40) {
            op!(self, self.one_of(&["A2_add", "A2_xor", "M2_mpyi"]), first, second);
        }
    }

    /// Clears a field of one word and puts bits of another there.
    pub fn insertion(&mut self) {
        let low = self.position(32);
        let width = (self.position(31) + 1).min(32 - low);
        let hole = !(((1i64 << self.nearly(width)) - 1) << low) as i32;
        let (kept, source) = (op!(self, "A2_andir", self.word(), i64::from(hole)), self.word());
        let field = self.field(source, 0, width);
        self.join(kept, field, low);
    }

    /// A rotate, or a funnel shift of two values.
    pub fn rotation(&mut self) {
        let class = self.scalar_class();
        let (width, right) = if class == INT_REGS { (32, "S2_lsr_i_r") } else { (64, "S2_lsr_i_p") };
        let (value, distance) = (self.pick(class), self.position(width - 1) + 1);
        let other = if self.percent(75) { value } else { self.pick(class) };
        let low = op!(self, right, other, self.nearly(width - distance));
        self.join(low, value, distance);
    }

    /// The bytes of a word, reversed, in order, all alike or mixed.
    pub fn byte_permutation(&mut self) {
        let word = self.word();
        let mixed = [(); 4].map(|()| self.rng.i64(..).rem_euclid(4));
        let order = self.one_of(&[[3, 2, 1, 0], [3, 2, 1, 0], [0, 1, 2, 3], [0; 4], mixed]);
        let mut whole = self.field(word, 8 * order[0], 8);
        for (place, from) in (1..).zip(&order[1..self.one_of(&[2, 4, 4, 4])]) {
            let byte = self.field(word, 8 * from, 8);
            whole = self.join(whole, byte, 8 * place);
        }
    }

    /// A word made of two halves.
    pub fn halves(&mut self, low: (Value, i64), high: (Value, i64)) -> Value {
        if self.percent(40) {
            return op!(self, HALF_COMBINES[(2 * high.1 + low.1) as usize], high.0, low.0);
        }
        let [low, high] = [low, high].map(|(word, half)| self.field(word, 16 * half, 16));
        self.join(low, high, 16)
    }

    /// Halves of two words, as one word or interleaved in a pair.
    pub fn half_permutation(&mut self) {
        let (first, second) = (self.word(), self.word());
        let mixed = [(); 4].map(|()| self.rng.i64(0..2));
        let [a, b, c, d] = self.one_of(&[[0, 0, 1, 1], mixed, mixed]);
        let low = self.halves((first, a), (second, b));
        if self.percent(50) {
            let high = self.halves((first, c), (second, d));
            self.combine(high, low);
        }
    }

    /// The pair of two words or two vectors.
    pub fn combine(&mut self, high: Value, low: Value) -> Value {
        let (class, opcode) = match general(self.class_of(low)) {
            HVX_VR => (HVX_WR, "V6_vcombine"),
            _ => (DOUBLE_REGS, "A2_combinew"),
        };
        let index = |half: usize| {
            Arg::Text(format!(
                "%subreg.{}",
                HEXAGON.subreg_info(HEXAGON.class_info(class).parts[half].0).name
            ))
        };
        let mut parts = [[low.into(), index(0)], [high.into(), index(1)]];
        self.rng.shuffle(&mut parts);
        match self.rng.u8(..10) {
            0..4 => op!(self, opcode, high, low),
            4 => {
                let old = Value { sub: None, ..self.pick(class) };
                self.define(class, Line::new("INSERT_SUBREG", [&[old.into()], &parts[0][..]].concat()))
            }
            _ => self.define(class, Line::new("REG_SEQUENCE", parts.concat())),
        }
    }

    /// Widens words to a pair, works on that, and often reads one half.
    pub fn widening(&mut self) {
        let word = self.word();
        let (high, low) = match self.rng.u8(..10) {
            0..2 => (op!(self, "S2_asr_i_r", word, self.nearly(31)), word),
            2 => (self.constant(INT_REGS, 0), word),
            3 => (word, self.any_constant(INT_REGS)),
            _ => (word, word),
        };
        let pair = match self.rng.u8(..7) {
            _ if high != low => self.combine(high, low),
            0 | 1 => op!(self, "A2_sxtw", word),
            2 => op!(self, "A4_combineir", 0, word),
            3 => op!(self, self.one_of(&["A4_combineir", "A4_combineri", "A4_bitspliti", "S2_packhl"])),
            _ => {
                let other = self.word();
                self.combine(other, word)
            }
        };
        let pair = self.shuffled(pair, 2);
        if self.percent(40) {
            let sub = Some(self.one_of(&[ISUB_LO, ISUB_HI]));
            self.copy(INT_REGS, Value { sub, ..pair });
        }
    }

    pub fn vectors(&mut self) {
        if !self.features.vectors {
            return self.chain();
        }
        let (first, second) = (self.pick(HVX_VR), self.pick(HVX_VR));
        match self.rng.u8(..8) {
            0..4 => self.combine(first, second),
            4 | 5 => self.copy(HVX_VR, first),
            6 => op!(self, "V6_vaddw", first, second),
            _ => op!(self, "V6_lvsplatw"),
        };
    }
}
