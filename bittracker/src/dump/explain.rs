//! The explanation of one register: what is known, why, who needs which bits, and what was rewritten.

use super::cause::{Cause, Reason};
use super::notation::positions;
use super::sheet::{Sheet, Tint, column_width};
use super::{Report, Rewrite};
use crate::mir::{Inst, VReg};
use crate::solver::Facts;
use bitvec::vec::BitVec;
use rustc_hash::FxHashSet;
use std::ops::Range;

const WIDEST_FIELD: usize = 32;

/// Some bits of a register.
type Link = (VReg, Range<u32>);

/// Neighbouring bits that took the same way through the same registers.
struct Chain {
    /// From the register in question back. Each range is as long as the first, or one repeated bit.
    links: Vec<Link>,
    end: Reason,
}

impl Chain {
    /// Takes in the chain of the next higher bit, if that runs alongside.
    fn absorb(&mut self, next: &Self) -> bool {
        let count = self.links[0].1.len();
        let alongside = |(mine, theirs): (&Link, &Link)| {
            mine.0 == theirs.0
                && (mine.1 == theirs.1 || mine.1.len() == count && mine.1.end == theirs.1.start)
        };
        let fits = (self.end, self.links.len()) == (next.end, next.links.len())
            && self.links.iter().zip(&next.links).all(alongside);
        if fits {
            self.links.iter_mut().zip(&next.links).for_each(|(mine, theirs)| mine.1.end = theirs.1.end);
        }
        fits
    }
}

impl Report<'_> {
    /// Explains `reg`, or one `bit` of it; a bit past its width stands for all of it. Of `rewrites`,
    /// it lists those that touch the register. `color` is for a terminal.
    pub fn explain(&self, reg: VReg, bit: Option<u32>, rewrites: &[Rewrite], color: bool) -> String {
        let function = self.function;
        let position = bit.filter(|&at| at < function.width(reg));
        let bits = position.map_or(self.all_bits(reg), |position| position..position + 1);
        let sheet = &mut Sheet::new(color);
        self.write_summary(sheet, reg, &bits);
        write_section(sheet, "Why");
        let lane = self.lowest_lane(reg, &bits);
        if lane.is_some() {
            sheet.put("  Every lane is like the lowest.").end_line();
        }
        for chain in self.chains(reg, lane.as_ref().unwrap_or(&bits)) {
            self.write_chain(sheet, &chain);
        }
        write_section(sheet, "Demanded by");
        self.write_readers(sheet, reg, &bits);
        write_section(sheet, "Rewrites");
        self.write_rewrites(sheet, reg, rewrites);
        std::mem::take(sheet).finish()
    }

    fn write_summary(&self, sheet: &mut Sheet, reg: VReg, bits: &Range<u32>) {
        let function = self.function;
        let name = self.demangled.unwrap_or(function.name());
        sheet.tinted(Tint::Heading, format_args!("{} in {name}", self.field(reg, bits)));
        if let Some(def) = function.def(reg) {
            sheet.put(", ").put(function.display_block(function.block_of(def))).end_line();
            self.write_source(sheet, (self.source)(def).as_ref());
            sheet.pad(2).put(function.display(def));
        }
        let variables = self.variables(reg);
        if !variables.is_empty() {
            sheet.end_line().put("  holds ").tinted(Tint::Heading, variables.join(", "));
        }
        self.write_known(sheet.end_line().put("  known "), reg, self.all_bits(reg));
        self.write_demand(sheet.end_line().pad(2), reg);
        if let Some(range) = self.notable_range(reg) {
            sheet.end_line().pad(2).tinted(Tint::Constant, format_args!("range {range}"));
        }
        let sharper =
            Report { facts: Facts::with_ranges(function, &self.cfg, &self.ranges), ..Report::new(function) };
        if sharper.facts.cell(reg).valued() != 0 && sharper.facts.cell(reg) != self.facts.cell(reg) {
            sharper.write_known(sheet.end_line().put("  given the ranges, known "), reg, self.all_bits(reg));
        }
        sheet.end_line();
    }

    /// The chains of these bits, from the highest down. None spans two segments of the cell.
    fn chains(&self, reg: VReg, bits: &Range<u32>) -> Vec<Chain> {
        let mut all = Vec::new();
        for segment in self.segments(reg, bits.clone()) {
            let mut chains: Vec<Chain> = Vec::new();
            for chain in segment.bits.map(|position| self.chain(reg, position)) {
                if !chains.last_mut().is_some_and(|last| last.absorb(&chain)) {
                    chains.push(chain);
                }
            }
            all.extend(chains.into_iter().rev());
        }
        all
    }

    fn chain(&self, mut reg: VReg, mut position: u32) -> Chain {
        let (mut links, mut seen) = (Vec::new(), FxHashSet::default());
        // A loop that can only be entered by a back edge leads in a circle.
        while seen.insert((reg, position)) {
            links.push((reg, position..position + 1));
            match self.causes(reg, position / 64)(position) {
                Cause::Follows(input, at) => (reg, position) = (input, at),
                Cause::Ends(end) => return Chain { links, end },
            }
        }
        Chain { links, end: Reason::Derived }
    }

    fn write_chain(&self, sheet: &mut Sheet, Chain { links, end }: &Chain) {
        let function = self.function;
        let (reg, bits) = &links[0];
        sheet.pad(2);
        if matches!(&self.segments(*reg, bits.clone())[..], [only] if self.is_whole(*reg, only)) {
            sheet.put(function.reg_name(*reg)).put("=");
        }
        self.write_known(sheet, *reg, bits.clone());
        sheet.end_line();
        let fields: Vec<_> = links.iter().map(|(reg, bits)| self.field(*reg, bits)).collect();
        let column = 4 + column_width(&fields, WIDEST_FIELD) + 2;
        let mut last = None;
        for ((reg, _), field) in links.iter().zip(&fields) {
            sheet.pad(4).put(field);
            if let Some(def) = function.def(*reg).filter(|&def| Some(def) != last) {
                sheet.pad(column).put(function.display(def));
            }
            last = function.def(*reg);
            sheet.end_line();
        }
        sheet.pad(4).tinted(Tint::Notable, end.phrase()).end_line();
        if end.rests_on_inputs()
            && let Some(def) = last
        {
            self.write_inputs(sheet, def);
        }
    }

    fn write_inputs(&self, sheet: &mut Sheet, inst: Inst) {
        let function = self.function;
        let operands = function.operands(inst);
        for (index, operand) in operands.iter().enumerate() {
            let Some(value) = operand.input() else { continue };
            self.write_cell(sheet.pad(6), value.reg);
            if let Some(from) = self.predecessor(inst, index) {
                sheet.put("  from ").put(self.label(from));
                if !self.facts.is_edge_live(from, function.block_of(inst)) {
                    sheet.put(" ").tinted(Tint::Dead, "(dead)");
                }
            }
            sheet.end_line();
        }
    }

    /// The readers of `reg`, each once, in the order of their blocks.
    fn readers(&self, reg: VReg) -> Vec<Inst> {
        let mut readers: Vec<_> = self.function.real_uses(reg).map(|at| at.inst).collect();
        readers.sort_unstable_by_key(|&inst| (self.function.block_of(inst), inst));
        readers.dedup();
        readers
    }

    fn write_readers(&self, sheet: &mut Sheet, reg: VReg, within: &Range<u32>) {
        let function = self.function;
        let demanded_by = |inst: Inst| {
            let reads = function.operands(inst).iter().zip(self.input_demands(inst));
            let own = reads.filter(|(operand, _)| operand.input().is_some_and(|value| value.reg == reg));
            let mut mask =
                own.fold(BitVec::repeat(false, function.width(reg) as usize), |all, (_, mask)| all | mask);
            mask[..within.start as usize].fill(false);
            mask[within.end as usize..].fill(false);
            positions(&mask)
        };
        let readers = self.readers(reg);
        let masks: Vec<_> = readers.iter().map(|&inst| demanded_by(inst)).collect();
        let column = 2 + column_width(&masks, WIDEST_FIELD) + 2;
        let labels: Vec<_> = readers.iter().map(|&inst| self.label(function.block_of(inst))).collect();
        let code = column + column_width(&labels, WIDEST_FIELD) + 2;
        for ((&inst, mask), label) in readers.iter().zip(&masks).zip(&labels) {
            sheet.pad(2).tinted(Tint::Notable, mask).pad(column).tinted(Tint::Faint, label);
            sheet.pad(code).put(function.display(inst));
            let range = self.ranges.range_in(function, reg.into(), function.block_of(inst));
            if self.has_range(reg) && range != self.ranges.range(reg) && range.unsigned().is_some() {
                sheet.put("  ").tinted(Tint::Constant, format_args!("; range {range} here"));
            }
            sheet.end_line();
        }
        if readers.is_empty() {
            sheet.put("  nothing reads it").end_line();
        }
    }

    fn write_rewrites(&self, sheet: &mut Sheet, reg: VReg, rewrites: &[Rewrite]) {
        let reg = self.function.reg_name(reg).to_string();
        if !rewrites.iter().any(|rewrite| rewrite.defines.contains(&reg) || rewrite.frees.contains(&reg)) {
            sheet.put("  no rule offers anything for its definition").end_line();
        }
        for rewrite in rewrites {
            let relations =
                [(&rewrite.defines, ""), (&rewrite.uses, " on a reader"), (&rewrite.frees, " further on")];
            if let Some((_, relation)) = relations.iter().find(|(regs, _)| regs.contains(&reg)) {
                write_rewrite(sheet, rewrite, relation);
            }
        }
    }
}

fn write_rewrite(sheet: &mut Sheet, rewrite: &Rewrite, relation: &str) {
    let Rewrite { pass, rule, reason, before, .. } = rewrite;
    match rewrite.obstacle {
        None => sheet.pad(2).tinted(Tint::Constant, "made"),
        Some(_) => sheet.pad(2).tinted(Tint::Dead, "declined"),
    };
    sheet.put(format_args!("{relation}: {pass}/{rule}: {reason}")).end_line();
    sheet.put("    - ").put(before).end_line();
    for line in &rewrite.after {
        sheet.put("    + ").put(line).end_line();
    }
    if let Some(replacement) = &rewrite.replacement {
        sheet.put("    + its readers read ").put(replacement).end_line();
    }
    if !rewrite.frees.is_empty() {
        sheet.put("    frees ").put(rewrite.frees.join(", ")).end_line();
    }
    if let Some((word, phrase)) = rewrite.obstacle {
        sheet.pad(4).tinted(Tint::Notable, format_args!("{word}: {phrase}"));
        if let Some([before, after]) = rewrite.costs {
            sheet.put(format_args!(" ({before} before, {after} after)"));
        }
        sheet.end_line();
    }
}

fn write_section(sheet: &mut Sheet, title: &str) {
    sheet.end_line().tinted(Tint::Heading, title).end_line();
}
