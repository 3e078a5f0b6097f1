//! The listing: each instruction, with the facts about its results beside it.

use super::sheet::{Sheet, Tint, column_width};
use super::{Report, SourceLine};
use crate::mir::{Block, Inst, VReg};
use rustc_hash::FxHashSet;

const INDENT: usize = 2;
const WIDEST_CODE: usize = 60;
const WIDEST_CELL: usize = 48;

/// What a listing shows, and how. The default is everything, without colour.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TextOptions {
    /// Whether to colour it for a terminal.
    pub color: bool,
    /// Only these blocks.
    pub blocks: Option<Vec<Block>>,
    /// Only the instructions that write or read these registers.
    pub regs: Option<Vec<VReg>>,
    /// Only these instructions.
    pub insts: Option<Vec<Inst>>,
}

/// Where the facts of a line start.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    cell: usize,
    demand: usize,
}

impl Report<'_> {
    /// The listing. Only the spaces between its columns depend on the other lines.
    pub fn text(&self, options: &TextOptions) -> String {
        let shown = self.selection(options);
        let columns = self.columns(&shown.iter().flat_map(|(_, insts)| insts).copied().collect::<Vec<_>>());
        let mut sheet = Sheet::new(options.color);
        sheet.tinted(Tint::Heading, format_args!("function {}", self.function.name()));
        if let Some(name) = self.demangled {
            sheet.put("  ").tinted(Tint::Faint, "; ").put(name);
        }
        sheet.end_line();
        for (block, insts) in &shown {
            self.write_heading(&mut sheet, *block);
            self.write_insts(&mut sheet, insts, columns);
            self.write_exits(&mut sheet, *block);
        }
        sheet.finish()
    }

    /// The facts about the results of `inst`, on one line.
    pub fn comment(&self, inst: Inst) -> Option<String> {
        let describe = |reg| {
            Sheet::plain(|sheet| {
                self.write_cell(sheet, reg);
                self.write_demand(sheet.put(" "), reg);
                self.write_extra_columns(sheet, reg);
            })
        };
        self.function.results(inst).map(describe).reduce(|left, right| left + "; " + &right)
    }

    fn selection(&self, options: &TextOptions) -> Vec<(Block, Vec<Inst>)> {
        let function = self.function;
        let mentions = |&reg: &VReg| function.uses(reg).map(|at| at.inst).chain(function.def(reg));
        let mentioning: Option<FxHashSet<Inst>> =
            options.regs.as_ref().map(|regs| regs.iter().flat_map(mentions).collect());
        let listed = options.insts.as_ref().map(|insts| insts.iter().copied().collect());
        let filters: Vec<_> = [mentioning, listed].into_iter().flatten().collect();
        let is_wanted = |inst: &Inst| filters.iter().all(|filter| filter.contains(inst));
        function
            .blocks()
            .filter(|block| options.blocks.as_ref().is_none_or(|blocks| blocks.contains(block)))
            .map(|block| (block, self.insts(block).filter(is_wanted).collect::<Vec<_>>()))
            .filter(|(_, insts)| filters.is_empty() || !insts.is_empty())
            .collect()
    }

    pub(super) fn columns(&self, insts: &[Inst]) -> Columns {
        let function = self.function;
        let defining = insts.iter().filter(|&&inst| function.results(inst).next().is_some());
        let code = column_width(defining.map(|&inst| function.display(inst).to_string()), WIDEST_CODE);
        let results = insts.iter().flat_map(|&inst| function.results(inst));
        let cells = results.map(|reg| Sheet::plain(|sheet| self.write_cell(sheet, reg)));
        let cell = INDENT + code + 2;
        Columns { cell, demand: cell + "; ".len() + column_width(cells, WIDEST_CELL) + 2 }
    }

    pub(super) fn write_heading(&self, sheet: &mut Sheet, block: Block) {
        sheet.tinted(Tint::Heading, format_args!("{}:", self.function.display_block(block)));
        if !self.facts.is_reached(block) {
            sheet.put(" ").tinted(Tint::Dead, "unreached");
        }
        sheet.end_line();
    }

    /// Writes instructions of one block, with a source line wherever it changes.
    pub(super) fn write_insts(&self, sheet: &mut Sheet, insts: &[Inst], columns: Columns) {
        let mut last_line = None;
        for &inst in insts {
            let line = (self.source)(inst);
            if last_line.as_ref() != Some(&line) {
                self.write_source(sheet, last_line.insert(line).as_ref());
            }
            sheet.pad(INDENT).put(self.function.display(inst));
            let mut results = self.function.results(inst).peekable();
            if results.peek().is_none() {
                sheet.end_line();
            }
            for reg in results {
                self.write_cell(sheet.pad(columns.cell).tinted(Tint::Faint, "; "), reg);
                self.write_demand(sheet.pad(columns.demand), reg);
                self.write_extra_columns(sheet, reg);
                sheet.end_line();
            }
        }
    }

    fn write_extra_columns(&self, sheet: &mut Sheet, reg: VReg) {
        if let Some(range) = self.notable_range(reg) {
            sheet.put("  ").tinted(Tint::Constant, format_args!("range {range}"));
        }
        for column in &self.extra_columns {
            if let Some(value) = (column.describe)(reg) {
                sheet.put("  ").tinted(Tint::Notable, format_args!("{} {value}", column.name));
            }
        }
    }

    fn write_exits(&self, sheet: &mut Sheet, block: Block) {
        let successors = self.function.successors(block);
        if successors.is_empty() {
            return;
        }
        sheet.pad(INDENT);
        for (index, &to) in successors.iter().enumerate() {
            sheet.put(if index == 0 { "-> " } else { ", " }).put(self.label(to));
            if !self.facts.is_edge_live(block, to) {
                sheet.put(" ").tinted(Tint::Dead, "(dead)");
            }
        }
        sheet.end_line();
    }

    /// Writes an instruction's source line. It says that there is none only if other instructions have one.
    pub(super) fn write_source(&self, sheet: &mut Sheet, line: Option<&SourceLine>) {
        match line {
            Some(SourceLine { file, line, text }) => {
                sheet.pad(INDENT).tinted(Tint::Faint, format_args!("; {file}:{line}"));
                if let Some(text) = text {
                    sheet.put("  ").put(text.trim().replace('\t', " "));
                }
                sheet.end_line();
            }
            None if self.has_lines() => {
                _ = sheet.pad(INDENT).tinted(Tint::Faint, "; no source line").end_line()
            }
            None => {}
        }
    }
}
