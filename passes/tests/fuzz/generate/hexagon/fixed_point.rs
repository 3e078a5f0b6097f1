//! Fixed-point arithmetic as portable C spells it, and the long chains and repeated constants of such code.

use super::body::{Arg, Body, Value};
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS, ISUB_HI, ISUB_LO};

impl Body {
    /// A word of some range: a sum of halfwords, a shifted word, or any.
    fn ranged(&mut self) -> Value {
        match self.rng.u8(..10) {
            0..4 => {
                let (first, second) =
                    (self.narrow(16, true), op!(self, self.one_of(&["A2_sxth", "A2_asrh", "A2_zxth"])));
                op!(self, self.one_of(&["A2_add", "A2_sub"]), first, second)
            }
            4..8 => op!(self, self.one_of(&["S2_asr_i_r", "S2_lsr_i_r"]), self.word(), self.rng.i64(1..24)),
            _ => self.word(),
        }
    }

    pub fn clamp(&mut self) {
        let (least, most) =
            self.one_of(&[(0, 255), (0, 255), (-128, 127), (0, 65535), (-32768, 32767), (-5, 100)]);
        let (least, most, value) = (self.nearly(least), self.nearly(most), self.ranged());
        let result = match self.rng.u8(..5) {
            0 => op!(self, "A2_min", op!(self, "A2_max", value, least), most),
            1 => op!(self, "A2_max", op!(self, self.one_of(&["A2_min", "A2_minu"]), value, most), least),
            2 => {
                let low =
                    op!(self, "C2_muxir", op!(self, "C2_cmpgti", value, self.nearly(least)), value, least);
                op!(self, "C2_muxri", op!(self, "C2_cmpgti", value, self.nearly(most)), most, low)
            }
            3 => {
                let limit = op!(self, "S2_lsr_i_r", op!(self, "A2_subri", -1, value), self.nearly(24));
                op!(self, "C2_mux", op!(self, "C2_cmpgtui", value, most), limit, value)
            }
            _ => {
                let (offset, shift) = (self.rng.i64(-300..300), self.rng.i64(1..8));
                let sum = op!(self, "A2_addi", value, offset);
                let fits = op!(self, "C2_cmpeqi", op!(self, "S2_lsr_i_r", sum, self.nearly(shift + 8)), 0);
                let limit = op!(self, "C2_muxii", op!(self, "C2_cmpgti", value, self.nearly(-offset)), -1, 0);
                op!(self, "C2_mux", fits, op!(self, "S2_lsr_i_r", sum, shift), limit)
            }
        };
        if self.percent(50) {
            self.access("S2_storerb_io", result.into());
        }
    }

    /// A narrow counter that is kept in the high bits of a word, with an offset.
    pub fn counter_in_high_bits(&mut self) {
        let shift = self.one_of(&[16, 20, 24]);
        let offset = self.rng.i64(-100..100) << shift;
        let sum = op!(self, "A2_addi", self.word(), self.nearly(offset));
        let counter = op!(self, self.one_of(&["S2_asr_i_r", "S2_lsr_i_r"]), sum, shift);
        self.access("S2_storerb_io", counter.into());
    }

    pub fn saturated_double(&mut self) {
        let product = op!(self, "M2_mpyi", self.narrow(16, true), self.narrow(16, true));
        let is_greatest = op!(self, "C2_cmpeqi", product, self.nearly(1 << 30));
        op!(
            self,
            "C2_muxri",
            is_greatest,
            i64::from(i32::MAX),
            op!(self, "S2_asl_i_r", product, self.nearly(1))
        );
    }

    /// What one instruction does, as C must spell it.
    pub fn spelled_out(&mut self) {
        let (a, b) = (self.ranged(), self.ranged());
        let [least, most] =
            [i32::MIN, i32::MAX].map(|it| self.nearly(it.into()).clamp(i32::MIN.into(), i32::MAX.into()));
        let is_positive = |body: &mut Self, word: Value| op!(body, "C2_cmpgti", word, body.nearly(-1));
        match self.rng.u8(..6) {
            0 | 1 => {
                let opcode = self.one_of(&["A2_add", "A2_sub"]);
                let sum = op!(self, opcode, a, b);
                let differ = op!(self, "A2_xor", if opcode == "A2_add" { sum } else { a }, b);
                let fits = op!(self, "A2_and", op!(self, "A2_xor", sum, a), differ);
                let limit = op!(self, "A2_xor", op!(self, "S2_asr_i_r", a, self.nearly(31).min(31)), most);
                op!(self, "C2_mux", is_positive(self, fits), sum, limit)
            }
            2 => {
                let result =
                    if self.percent(50) { op!(self, "A2_abs", a) } else { op!(self, "A2_subri", 0, a) };
                op!(self, "C2_muxri", op!(self, "C2_cmpeqi", a, least), most, result)
            }
            3 => op!(self, "C2_mux", is_positive(self, a), op!(self, "S2_cl0", a), op!(self, "S2_cl1", a)),
            4 => {
                let opcodes = [(); 2].map(|()| self.one_of(&["A2_add", "A2_add", "A2_sub"]));
                let [first, second] = [a, b].map(|word| op!(self, "S2_lsr_i_r", word, self.nearly(16)));
                op!(self, "A2_combine_ll", op!(self, opcodes[0], first, second), op!(self, opcodes[1], a, b))
            }
            _ => {
                let product = op!(self, "S2_asr_i_p", op!(self, "M2_dpmpyss_s0", a, b), self.nearly(31));
                let limit = self.constant(DOUBLE_REGS, most);
                let pair = op!(self, "A2_minp", product, limit);
                op!(self, "A2_addi", Value { sub: Some(ISUB_LO), ..pair })
            }
        };
    }

    /// The sum or the difference of up to three products of a word and a halfword, each in two parts.
    pub fn products_by_halves(&mut self) {
        let mut sum = self.word();
        for _ in 0..self.one_of(&[1, 1, 2, 3]) {
            let (word, (width, shift)) =
                (self.word(), self.one_of(&[(16, 15), (16, 16), (15, 15), (14, 14), (16, 12)]));
            let factor = match self.rng.u8(..10) {
                0..3 => {
                    let number = self.rng.i64(-33000..33000);
                    self.constant(INT_REGS, number)
                }
                kind => self.narrow(16, kind < 9),
            };
            let top = match self.rng.u8(..10) {
                0..7 => op!(self, "S2_asr_i_r", word, self.nearly(width)),
                7 | 8 => op!(self, "S4_extract", word, 16, width),
                _ => op!(self, "S2_lsr_i_r", word, width),
            };
            let high =
                op!(self, "S2_asl_i_r", op!(self, "M2_mpyi", top, factor), self.nearly(width - shift).max(0));
            let mut low = op!(self, "M2_mpyi", self.field(word, 0, width), factor);
            if self.percent(25) {
                low = op!(self, "A2_addi", low, self.nearly(1 << (shift - 1)));
            }
            let low =
                op!(self, self.one_of(&["S2_asr_i_r", "S2_asr_i_r", "S2_lsr_i_r"]), low, self.nearly(shift));
            let opcode = self.one_of(&["A2_add", "A2_sub"]);
            sum =
                op!(self, if self.percent(5) { "A2_add" } else { opcode }, op!(self, opcode, sum, high), low);
        }
    }

    /// A signed 64-bit product, as LLVM's legalizer expands it.
    pub fn corrected_product(&mut self) {
        let a = self.word();
        let b = if self.percent(30) { self.any_constant(INT_REGS) } else { self.word() };
        let product = op!(self, "M2_dpmpyuu_s0", a, b);
        let mut high = Value { sub: Some(ISUB_HI), ..product };
        for (word, other) in [(a, b), (b, a)] {
            if self.percent(90) {
                let correction = op!(self, "M2_mpyi", word, op!(self, "S2_asr_i_r", other, self.nearly(31)));
                high = op!(self, "A2_add", high, correction);
            }
        }
        self.combine(high, Value { sub: Some(ISUB_LO), ..product });
    }

    pub fn swapped_words(&mut self) {
        let pair = op!(self, "A2_xorp");
        let [low, high] = [ISUB_LO, ISUB_HI].map(|sub| Value { sub: Some(sub), ..pair });
        op!(self, "A2_addp", self.combine(low, high));
    }

    pub fn rounded_product(&mut self) {
        let signed = self.percent(85);
        let mut first = self.narrow(16, signed);
        if self.percent(30) {
            first = op!(self, "S2_asl_i_r", first, self.nearly(1));
        }
        let product = op!(self, "M2_mpyi", first, self.narrow(16, signed));
        let rounding = self.nearly(0x8000);
        op!(
            self,
            self.one_of(&["S2_asl_i_r_acc", "S2_asl_i_r_acc", "S2_asl_i_r_nac"]),
            rounding,
            product,
            self.nearly(1)
        );
    }

    /// One operation many times over, on a value that is late, and perhaps an access at the result.
    pub fn long_chain(&mut self) {
        let opcodes = self.one_of(&[
            "A2_add A2_add A2_sub A2_addi A2_subri M2_acci M2_subacc M2_maci M2_mnaci M2_macsip M2_macsin S4_addaddi \
             S2_addasl_rrri S2_asl_i_r_acc S2_asr_i_r_nac S2_lsr_i_r_acc M2_mpy_acc_hl_s1 M2_mpyu_nac_ll_s0 S2_asl_i_r",
            "A2_add A2_addi S2_addasl_rrri S4_addaddi",
            "A2_xor M2_xor_xacc M4_xor_and M4_xor_or S2_lsr_i_r_xacc S2_asl_i_r_xacc A2_andir",
            "A2_or A2_orir M4_or_and M4_or_xor M4_or_or S2_asl_i_r_or S2_asr_i_r_or S4_or_andi",
            "A2_and A2_andir M4_and_xor M4_and_or M4_and_and S2_lsr_i_r_and A2_xor",
        ]);
        let late = op!(self, "S2_cl0", op!(self, "A2_abs"));
        let result = (0..self.rng.u8(2..6)).fold(late, |value, _| self.link(opcodes, Some(value)));
        match self.rng.u8(..6) {
            0 => _ = op!(self, "L2_loadrub_io", result, self.rng.i64(-2..6)),
            1 => _ = op!(self, "L4_loadrub_rr", result, self.word(), self.rng.i64(0..3)),
            _ => {}
        }
    }

    /// A field of an element of an array in a structure.
    pub fn offset_sum(&mut self) {
        let index = op!(self, "S2_asl_i_r", self.narrow(8, false), self.rng.i64(1..4));
        let sum = op!(self, "S4_addaddi", self.pointer(), index, self.one_of(&[4, 40, 1176, 5000, -2, 3]));
        for _ in 0..self.one_of(&[1, 1, 2]) {
            let opcode = self.one_of(&[
                "L2_loadrub_io",
                "L2_loadrh_io",
                "S2_storerb_io",
                "L4_iadd_memopb_io",
                "S4_storeirb_io",
            ]);
            op!(self, opcode, sum, self.one_of(&[0, 2]));
        }
    }

    pub fn repeated_constant(&mut self) {
        let number = self.one_of(&[0x10000, 0x12340, -70000]);
        for _ in 0..self.rng.u8(2..6) {
            match self.rng.u8(..6) {
                0 => {
                    op!(self, self.one_of(&["A2_addi", "A2_andir", "A2_orir", "M2_mpysip"]), Arg::Any, number)
                }
                1 => op!(self, "A2_subri", number),
                2 | 3 => {
                    let opcode =
                        self.one_of(&["S4_or_andi", "M2_macsip", "M2_macsin", "S4_addaddi", "M2_accii"]);
                    op!(self, opcode, Arg::Any, Arg::Any, number)
                }
                4 => op!(self, self.one_of(&["L2_loadrub_io", "S2_storerb_io"]), self.pointer(), number),
                _ => op!(self, "L4_loadrub_ur", self.narrow(8, false), self.rng.i64(0..3), number),
            };
        }
    }

    /// A narrow value that is chosen among loads and numbers, and extended afterwards.
    pub fn extended_choice(&mut self) {
        let loads = self.one_of(&[["L2_loadrub_io", "L2_loadrb_io"], ["L2_loadruh_io", "L2_loadrh_io"]]);
        let [first, second] = [(); 2].map(|()| {
            let opcode = self.one_of(&loads);
            self.access(opcode, Arg::Any)
        });
        let chosen = match self.rng.u8(..4) {
            0 => op!(self, "C2_muxir", Arg::Any, first, self.one_of(&[0, 255, -1, 0x8000])),
            1 => op!(self, "A2_minu", first, self.nearly(100)),
            _ => op!(self, "C2_mux", Arg::Any, first, second),
        };
        op!(self, self.one_of(&["A2_sxtb", "A2_zxtb", "A2_sxth", "A2_zxth"]), chosen);
    }
}
