//! A function's way through the passes, as JSON: its first state whole, and then what each pass changed.

use super::json::Json;
use super::records::rewrite_record;
use super::{Report, Rewrite, SourceLine};
use crate::lattice::{Cell, Range};
use crate::mir::{Inst, InstFlags, Operand};
use crate::target::RegClass;
use bitvec::vec::BitVec;
use rustc_hash::FxHashMap;

/// Rises when a reader of the present format could misread the new one.
const VERSION: u32 = 1;

/// All that the record of an instruction is made from. Comparing this is far cheaper than writing the
/// record again after every pass.
#[derive(Clone, PartialEq)]
struct Ingredients {
    flags: InstFlags,
    reached: bool,
    operands: Vec<Operand>,
    regs: Vec<(RegClass, Vec<Cell>)>,
    demands: Vec<BitVec<u64>>,
    ranges: Vec<Range>,
    live_edges: Vec<bool>,
    debug_users: Vec<Inst>,
}

impl Ingredients {
    fn new(report: &Report, inst: Inst) -> Self {
        let Report { function, facts, demand, .. } = report;
        let (operands, block) = (function.operands(inst), function.block_of(inst));
        let regs = operands.iter().filter_map(|it| it.defined().or(it.used().map(|value| value.reg)));
        let incoming = (0..operands.len()).filter_map(|index| report.predecessor(inst, index));
        Self {
            flags: function.flags(inst),
            reached: facts.is_reached(block),
            operands: operands.to_vec(),
            regs: regs
                .map(|reg| (function.class(reg), facts.words(function, reg.into()).collect()))
                .collect(),
            demands: function.results(inst).map(|reg| demand.bits(function, reg)).collect(),
            ranges: function.results(inst).map(|reg| report.ranges.range(reg)).collect(),
            live_edges: incoming.map(|from| facts.is_edge_live(from, block)).collect(),
            debug_users: function.results(inst).flat_map(|reg| report.debug_users(reg)).collect(),
        }
    }
}

/// Records the states of one function. [`History::finish`] gives what [`json`] and [`html`](super::html)
/// take.
#[derive(Default)]
pub struct History {
    /// The function's line in the page's index.
    entry: Json,
    start: Json,
    steps: Vec<Json>,
    sources: Vec<Json>,
    source_numbers: FxHashMap<SourceLine, usize>,
    /// The latest record of each block and instruction.
    blocks: Vec<Json>,
    insts: Vec<Option<(Ingredients, Json)>>,
}

impl History {
    /// Starts with the function as `report` sees it.
    pub fn new(report: &Report) -> Self {
        let function = report.function;
        let size: usize = function.blocks().map(|block| report.insts(block).count()).sum();
        let names = Json::object().with("name", function.name()).with_some("demangled", report.demangled);
        let mut history = Self { entry: names.clone().with("size", size), ..Self::default() };
        let start = names.with("target", function.target().name());
        history.start = history.with_changes(start, report);
        history
    }

    /// Adds a run of `pass` that made or declined `rewrites` and left the function as `report` sees it.
    pub fn push(&mut self, pass: &str, rewrites: &[Rewrite], report: &Report) {
        let rewrites = Json::array(rewrites.iter().map(rewrite_record));
        let step = self.with_changes(Json::object().with("pass", pass).with("rewrites", rewrites), report);
        self.steps.push(step);
    }

    /// Ends the history, and frees what only served to find changes.
    pub fn finish(self) -> Record {
        let Self { entry, start, steps, sources, .. } = self;
        Record { entry, json: start.with("sources", Json::array(sources)).with("steps", Json::array(steps)) }
    }

    /// Adds to `object` the records that differ from the latest ones.
    fn with_changes(&mut self, object: Json, report: &Report) -> Json {
        let function = report.function;
        self.blocks.resize(function.blocks().len(), Json::default());
        self.insts.resize(function.inst_count(), None);
        let (mut blocks, mut insts) = (Vec::new(), Vec::new());
        for block in function.blocks() {
            let record = report.block_record(block);
            if record != self.blocks[block.index()] {
                self.blocks[block.index()].clone_from(&record);
                blocks.push(record);
            }
            insts.extend(report.insts(block).filter_map(|inst| self.changed_record(report, inst)));
        }
        object.with("blocks", Json::array(blocks)).with("instructions", Json::array(insts))
    }

    fn changed_record(&mut self, report: &Report, inst: Inst) -> Option<Json> {
        let ingredients = Ingredients::new(report, inst);
        if self.insts[inst.index()].as_ref().is_some_and(|latest| latest.0 == ingredients) {
            return None;
        }
        let source = (report.source)(inst).map(|line| self.source_number(line));
        let record = report.inst_record(inst, source);
        let latest = self.insts[inst.index()].replace((ingredients, record.clone()));
        latest.is_none_or(|latest| latest.1 != record).then_some(record)
    }

    fn source_number(&mut self, line: SourceLine) -> usize {
        *self.source_numbers.entry(line).or_insert_with_key(|SourceLine { file, line, text }| {
            let place = Json::object().with("file", file.as_str()).with("line", *line);
            self.sources.push(place.with_some("text", text.as_deref()));
            self.sources.len() - 1
        })
    }
}

/// A finished [`History`].
pub struct Record {
    /// The function's names, and how many instructions it starts with.
    pub(super) entry: Json,
    pub(super) json: Json,
}

/// The JSON document of these functions, with one line for each.
pub fn json(records: &[Record]) -> String {
    let functions = records.iter().map(|record| record.json.0.as_str()).collect::<Vec<_>>().join(",\n");
    format!("{{\"format\":\"bitopt-dump\",\"version\":{VERSION},\"functions\":[\n{functions}\n]}}\n")
}
