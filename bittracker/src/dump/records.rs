//! Blocks, instructions and rewrites as JSON. `docs/dump.schema.json` describes every field.

use super::cause::Cause;
use super::json::Json;
use super::notation::{Content, Segment, ranges};
use super::sheet::Sheet;
use super::{Report, Rewrite};
use crate::lattice;
use crate::mir::{Block, Inst, VReg};
use crate::semantics::word_count;
use bitvec::slice::BitSlice;
use bitvec::vec::BitVec;
use std::ops::Range;

impl Report<'_> {
    pub(super) fn block_record(&self, block: Block) -> Json {
        let function = self.function;
        let edge = |&to: &Block| {
            let edge = Json::object().with("block", function.block_number(to));
            edge.with("executable", self.facts.is_edge_live(block, to))
        };
        Json::object()
            .with("number", function.block_number(block))
            .with_some("name", function.block_name(block))
            .with("reached", self.facts.is_reached(block))
            .with("successors", Json::array(function.successors(block).iter().map(edge)))
            .with("instructions", Json::array(self.insts(block).map(Inst::index)))
    }

    /// `source` is the position of the instruction's line in the function's list of them.
    pub(super) fn inst_record(&self, inst: Inst, source: Option<usize>) -> Json {
        let function = self.function;
        let read = |(index, mask): (usize, BitVec<u64>)| {
            let reg = function.operands(inst)[index].input()?.reg;
            let from = self.predecessor(inst, index).map(|from| function.block_number(from));
            Some(self.about(reg).with("demanded", mask_record(&mask)).with_some("predecessor", from))
        };
        Json::object()
            .with("id", inst.index())
            .with("opcode", function.opcode_name(inst))
            .with("text", function.display(inst).to_string())
            .with_some("source", source)
            .with("results", Json::array(function.results(inst).map(|reg| self.result_record(reg))))
            .with("reads", Json::array(self.input_demands(inst).into_iter().enumerate().filter_map(read)))
    }

    fn result_record(&self, reg: VReg) -> Json {
        let all = self.all_bits(reg);
        let segments = self.segments(reg, all.clone());
        let stretch = |(bits, width)| Json::object().with("bits", range_record(&bits)).with("width", width);
        self.about(reg)
            .with_any("variables", self.variables(reg))
            .with("class", self.function.target().class_info(self.function.class(reg)).name)
            .with("width", all.end)
            .with_any("lanes", self.alike_stretches(reg).into_iter().map(stretch).collect())
            .with("known", Sheet::plain(|sheet| self.write_known(sheet, reg, all)))
            .with("cell", Json::array(segments.iter().rev().map(|it| self.segment_record(it))))
            .with("demanded", mask_record(&self.demand.bits(self.function, reg)))
            .with_some("range", self.notable_range(reg).and_then(bounds_record))
            .with("causes", Json::array(self.cause_records(reg)))
    }

    fn segment_record(&self, Segment { bits, content }: &Segment) -> Json {
        let record = Json::object().with("bits", range_record(bits));
        match content {
            Content::Undefined => record.with("kind", "undefined"),
            Content::Unknown => record.with("kind", "unknown"),
            Content::Constant(value) => record.with("kind", "constant").with("value", format!("{value:#x}")),
            Content::Copy { reg, bits, inverted } => {
                let kind = if *inverted { "inverted" } else { "copy" };
                record.with("kind", kind).with("of", self.field_record(*reg, bits))
            }
        }
    }

    /// Neighbouring bits share a record if they end for one reason, follow neighbouring bits, or follow
    /// one bit.
    fn cause_records(&self, reg: VReg) -> Vec<Json> {
        let width = self.function.width(reg);
        let of_word = |word: u32| (64 * word..width.min(64 * word + 64)).map(self.causes(reg, word));
        let causes: Vec<_> = (0..word_count(width)).flat_map(of_word).collect();
        let (mut records, mut low) = (Vec::new(), 0);
        while let Some(&first) = causes.get(low as usize) {
            let length = |step: u32| {
                let expected = |index: u32| match first {
                    Cause::Follows(input, position) => Cause::Follows(input, position + index * step),
                    Cause::Ends(_) => first,
                };
                (0..)
                    .take_while(|&index| causes.get((low + index) as usize) == Some(&expected(index)))
                    .count()
            };
            let ramp = length(1) as u32;
            let bits = low..low + ramp.max(length(0) as u32);
            let record = Json::object().with("bits", range_record(&bits));
            records.push(match first {
                Cause::Follows(input, at) => {
                    record.with("follows", self.field_record(input, &(at..at + ramp)))
                }
                Cause::Ends(reason) => record.with("reason", reason.code()),
            });
            low = bits.end;
        }
        records
    }

    fn about(&self, reg: VReg) -> Json {
        Json::object().with("register", self.function.reg_name(reg).to_string())
    }

    fn field_record(&self, reg: VReg, bits: &Range<u32>) -> Json {
        self.about(reg).with("bits", range_record(bits))
    }
}

fn range_record(bits: &Range<u32>) -> Json {
    Json::array([bits.start, bits.end - 1])
}

/// The numbers are strings, because they may have more than 53 bits.
fn bounds_record(range: lattice::Range) -> Option<Json> {
    let (unsigned, signed) = (range.unsigned()?, range.signed()?);
    let unsigned = Json::array([unsigned.start(), unsigned.end()].map(u64::to_string));
    Some(
        Json::object()
            .with("unsigned", unsigned)
            .with("signed", Json::array([signed.start(), signed.end()].map(i64::to_string))),
    )
}

fn mask_record(mask: &BitSlice<u64>) -> Json {
    Json::array(ranges(mask).iter().map(range_record))
}

pub(super) fn rewrite_record(rewrite: &Rewrite) -> Json {
    let list = |texts: &[String]| Json::array(texts.iter().map(String::as_str));
    let obstacle = rewrite.obstacle.map(|(kind, text)| Json::object().with("kind", kind).with("text", text));
    Json::object()
        .with("rule", rewrite.rule)
        .with("reason", rewrite.reason)
        .with("made", obstacle.is_none())
        .with_some("obstacle", obstacle)
        .with_some(
            "costs",
            rewrite.costs.map(|[old, new]| Json::object().with("before", old).with("after", new)),
        )
        .with("instruction", rewrite.inst.index())
        .with("block", rewrite.block)
        .with("before", rewrite.before.as_str())
        .with("defines", list(&rewrite.defines))
        .with("uses", list(&rewrite.uses))
        .with("after", list(&rewrite.after))
        .with_some("replacement", rewrite.replacement.as_deref())
        .with("frees", list(&rewrite.frees))
}
