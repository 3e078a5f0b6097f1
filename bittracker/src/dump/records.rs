//! Blocks, instructions and rewrites as JSON. `docs/dump.schema.json` describes every field.

use super::cause::Cause;
use super::json::Json;
use super::notation::{Content, Segment, ranges};
use super::sheet::Sheet;
use super::{Report, Rewrite};
use crate::mir::{Block, Inst, VReg};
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
        let read = |(index, mask): (usize, u64)| {
            let reg = function.operands(inst)[index].input()?.reg;
            let from = self.predecessor(inst, index).map(|from| function.block_number(from));
            Some(self.about(reg).with("demanded", self.mask_record(reg, mask)).with_some("predecessor", from))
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
        let (all, granule) = (self.all_bits(reg), self.function.granule(reg));
        let segments = self.segments(reg, all.clone());
        self.about(reg)
            .with("class", self.function.target().class_info(self.function.class(reg)).name)
            .with("width", all.end * granule)
            .with_some("granule", (granule > 1).then_some(granule))
            .with("known", Sheet::plain(|sheet| self.write_known(sheet, reg, all)))
            .with("cell", Json::array(segments.iter().rev().map(|it| self.segment_record(reg, it))))
            .with("demanded", self.mask_record(reg, self.demand.mask(reg)))
            .with("causes", Json::array(self.cause_records(reg)))
    }

    fn segment_record(&self, reg: VReg, Segment { bits, content }: &Segment) -> Json {
        let record = Json::object().with("bits", self.range_record(reg, bits));
        match content {
            Content::Undefined => record.with("kind", "undefined"),
            Content::Unknown => record.with("kind", "unknown"),
            Content::Constant(value) => record.with("kind", "constant").with("value", self.hex(reg, *value)),
            Content::Copy { reg, bits, inverted } => {
                let kind = if *inverted { "inverted" } else { "copy" };
                record.with("kind", kind).with("of", self.field_record(*reg, bits))
            }
        }
    }

    /// Neighbouring bits share a record if they end for one reason, follow neighbouring bits, or follow
    /// one bit.
    fn cause_records(&self, reg: VReg) -> Vec<Json> {
        let causes: Vec<_> = self.all_bits(reg).map(self.causes(reg)).collect();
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
            let record = Json::object().with("bits", self.range_record(reg, &bits));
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
        self.about(reg).with("bits", self.range_record(reg, bits))
    }

    fn range_record(&self, reg: VReg, bits: &Range<u32>) -> Json {
        let real = self.real(reg, bits);
        Json::array([real.start, real.end - 1])
    }

    fn mask_record(&self, reg: VReg, mask: u64) -> Json {
        let records: Vec<_> = ranges(mask).map(|bits| self.range_record(reg, &bits)).collect();
        Json::array(records.into_iter().rev())
    }
}

pub(super) fn rewrite_record(rewrite: &Rewrite) -> Json {
    let list = |texts: &[String]| Json::array(texts.iter().map(String::as_str));
    let obstacle = rewrite.obstacle.map(|(kind, text)| Json::object().with("kind", kind).with("text", text));
    Json::object()
        .with("rule", rewrite.rule)
        .with("reason", rewrite.reason)
        .with("made", obstacle.is_none())
        .with_some("obstacle", obstacle)
        .with("instruction", rewrite.inst.index())
        .with("before", rewrite.before.as_str())
        .with("defines", list(&rewrite.defines))
        .with("uses", list(&rewrite.uses))
        .with("after", list(&rewrite.after))
        .with_some("replacement", rewrite.replacement.as_deref())
        .with("frees", list(&rewrite.frees))
}
