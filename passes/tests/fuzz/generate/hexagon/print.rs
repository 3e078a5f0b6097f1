//! Writes a body as MIR, and adds the kill flags and debug instructions that depend on all of it.

use super::body::{Arg, Body, Line};
use crate::generate::debug_value;
use bittracker::target::hexagon::HEXAGON;
use std::fmt::{Result, Write};

impl Body {
    pub fn print(&mut self, out: &mut String) -> Result {
        let blocks = std::mem::take(&mut self.blocks);
        // By register: the reads still to come. That of a register with a read elsewhere never reaches 0.
        let mut reads = vec![0; self.regs.len()];
        for (index, block) in blocks.iter().enumerate() {
            for line in block.top.iter().chain(&block.lines).chain(&block.exit) {
                for value in
                    line.args.iter().filter_map(|arg| if let Arg::Reg(it) = arg { Some(it) } else { None })
                {
                    let is_local = self.regs[value.reg].block == index && line.head != "PHI";
                    reads[value.reg] += if is_local && self.features.kill_flags { 1 } else { 2 };
                }
            }
        }
        for (index, block) in blocks.iter().enumerate() {
            out.push_str(&self.shape.heading(index));
            if index == 0 {
                let vectors = if self.features.vectors { ", $v0, $v1, $v2" } else { "" };
                writeln!(out, "    liveins: $r0, $r1, $r2, $r3, $d2{vectors}")?;
            }
            let mut defined: Vec<usize> = Vec::new();
            for (position, line) in block.top.iter().chain(&block.lines).chain(&block.exit).enumerate() {
                let may_describe =
                    (block.top.len()..=block.top.len() + block.lines.len()).contains(&position);
                if self.features.debug && may_describe && !defined.is_empty() && self.percent(50) {
                    let reg = self.one_of(&defined[defined.len().saturating_sub(3)..]);
                    writeln!(out, "    {}", debug_value(reg))?;
                }
                self.print_line(out, line, &mut reads)?;
                defined.extend(&line.results);
            }
        }
        Ok(())
    }

    fn print_line(&self, out: &mut String, line: &Line, reads: &mut [u32]) -> Result {
        out.push_str("    ");
        for (position, &reg) in line.results.iter().enumerate() {
            let after = if position + 1 == line.results.len() { " =" } else { "," };
            write!(out, "%{reg}:{}{after} ", HEXAGON.class_info(self.regs[reg].class).name)?;
        }
        out.push_str(&line.head);
        for (position, arg) in line.args.iter().enumerate() {
            out.push_str(if position == 0 { " " } else { ", " });
            match arg {
                Arg::Reg(value) => {
                    reads[value.reg] -= 1;
                    write!(out, "{}%{}", if reads[value.reg] == 0 { "killed " } else { "" }, value.reg)?;
                    value.sub.map_or(Ok(()), |sub| write!(out, ".{}", HEXAGON.subreg_info(sub).name))?;
                }
                Arg::Imm(number) => write!(out, "{number}")?,
                Arg::Text(text) => out.push_str(text),
                Arg::Any => unreachable!("{} has an operand that the generator cannot fill", line.head),
            }
        }
        writeln!(out, "{}{}", if line.memory.is_empty() { "" } else { " :: " }, line.memory)
    }
}
