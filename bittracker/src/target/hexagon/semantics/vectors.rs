//! HVX. Each opcode is one lane's definition and a lane map, for either length of a vector.
//!
//! A vector predicate has one bit for each byte of a vector. An opcode that widens puts what comes of the even elements
//! in the low vector of a pair, and what comes of the odd ones in the high vector.

use super::{combine, element};
use crate::semantics::{Field, LaneInput, Lanes, Term, VectorDefinition};

/// The opcode being defined.
#[derive(Clone, Copy)]
struct Hvx<'o> {
    /// By operand.
    widths: &'o [u32],
    vector_bits: u32,
}

/// `name` is what follows `V6_`.
pub(super) fn define(name: &str, widths: &[u32], vector_bits: u32) -> Option<VectorDefinition> {
    let hvx = Hvx { widths, vector_bits };
    hvx.moves(name).or_else(|| hvx.lane_by_lane(name)).or_else(|| hvx.widening(name))
}

impl Hvx<'_> {
    /// How many elements of `width` bits one vector has.
    fn count(self, width: u32) -> u32 {
        self.vector_bits / width
    }

    /// The result has elements of `width` bits, each of which is what `value` gives.
    fn each(
        self,
        width: u32,
        value: impl for<'w> FnOnce(Lanes<'w>) -> Option<Term<'w>>,
    ) -> Option<VectorDefinition> {
        VectorDefinition::define(self.widths, self.widths[0] / width, |lanes| {
            lanes.result(0, value(lanes)?);
            Some(())
        })
    }

    /// Each element of the result is the one whose `index` is given, counting through the last input and then the one
    /// before it.
    fn permuted(self, width: u32, index: impl Fn(u32) -> u32) -> Option<VectorDefinition> {
        self.each(width, |lanes| {
            Some(lanes.input(width, |lane| self.joined(self.widths.len() - 1, width * index(lane))))
        })
    }

    /// The place of `bit` in the input at `low` with the one before it on top.
    fn joined(self, low: usize, bit: u32) -> LaneInput {
        LaneInput::at(low - (bit / self.widths[low]) as usize, bit % self.widths[low])
    }

    fn moves(self, name: &str) -> Option<VectorDefinition> {
        let size = |letter| if letter == "b" { 8 } else { 16 };
        match name {
            "vassign" | "vassignp" | "vcombine" | "lo" => self.permuted(64, |lane| lane),
            "hi" => self.permuted(64, |lane| self.count(64) + lane),
            "vd0" => self.each(64, |lanes| Some(lanes.writer.constant(0, 64))),
            "lvsplatw" => self.each(32, |lanes| Some(lanes.scalar(1, 32))),
            "vpackeb" | "vpackeh" => self.permuted(size(&name[6..]), |lane| 2 * lane),
            "vpackob" | "vpackoh" => self.permuted(size(&name[6..]), |lane| 2 * lane + 1),
            "vshuffb" | "vshuffh" => {
                let width = size(&name[6..]);
                self.permuted(width, |lane| lane / 2 + lane % 2 * self.count(width) / 2)
            }
            "vdealb" | "vdealh" => {
                let (width, count) = (size(&name[5..]), self.count(size(&name[5..])));
                self.permuted(width, |lane| 2 * lane % count + 2 * lane / count)
            }
            "valignb" | "valignbi" => self.each(64, |lanes| Some(self.aligned(lanes))),
            _ => None,
        }
    }

    /// A word of the two inputs side by side, from the byte that the last operand gives.
    fn aligned(self, lanes: Lanes<'_>) -> Term<'_> {
        let offset = lanes.scalar(3, self.count(8).ilog2());
        let word_at = |distance| lanes.input(64, |lane| self.joined(2, 64 * (lane + distance)));
        let words: Vec<Term> = (0..=self.count(64)).map(word_at).collect();
        let [near, far] = [&words[..words.len() - 1], &words[1..]]
            .map(|words| offset.slice(3, offset.width() - 3).choose(words));
        let bits = offset.slice(0, 3).concat(lanes.writer.constant(0, 3)).zext(7);
        near >> bits | far << (bits.number(64) - bits)
    }

    fn lane_by_lane(self, name: &str) -> Option<VectorDefinition> {
        let plain =
            |operation, width| self.each(width, |it| combine(operation, it.own(1, width), it.own(2, width)));
        let (operation, size) = name.strip_prefix('v')?.split_at_checked(name.len().checked_sub(2)?)?;
        let width = element(size).map(|element| element.0);
        match (name, operation, width) {
            ("vand" | "vor" | "vxor", ..) => plain(&name[1..], 64),
            ("vmux", ..) => self.each(8, |it| Some(it.own(1, 1).select(it.own(2, 8), it.own(3, 8)))),
            ("vandqrt", ..) => {
                self.each(8, |it| Some(it.own(1, 1).sext(8) & it.element(2, 8, |lane| lane % 4)))
            }
            (_, "add" | "sub", Some(width)) => plain(operation, width),
            (_, "eq", Some(width)) => {
                self.each(width / 8, |it| Some(it.own(1, width).eq(it.own(2, width)).sext(width / 8)))
            }
            (_, "asl" | "lsr" | "asr", Some(width)) => self.each(width, |it| {
                let (value, amount) = (it.own(1, width), it.scalar(2, width.ilog2()));
                Some(match operation {
                    "asl" => value << amount,
                    "lsr" => value >> amount,
                    _ => value.ashr(amount),
                })
            }),
            _ => None,
        }
    }

    fn widening(self, name: &str) -> Option<VectorDefinition> {
        let (width, signed) = match name {
            "vzb" | "vaddubh" | "vsububh" => (8, false),
            "vsb" => (8, true),
            "vzh" | "vadduhw" | "vsubuhw" => (16, false),
            "vsh" | "vaddhw" | "vsubhw" => (16, true),
            _ => return None,
        };
        VectorDefinition::define(self.widths, self.count(width), |lanes| {
            let input = |position| lanes.own(position, width).extend(2 * width, signed);
            let value =
                if self.widths.len() == 2 { input(1) } else { combine(&name[1..4], input(1), input(2))? };
            lanes.result_at(value, |lane| Field {
                operand: 0,
                low: lane % 2 * self.vector_bits + lane / 2 * 2 * width,
            });
            Some(())
        })
    }
}
