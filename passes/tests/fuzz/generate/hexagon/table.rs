//! Instructions drawn from the opcode table, so that every opcode with a definition can appear, and those
//! that the tool does not understand.

use super::body::{Arg, Body, Line, Value, general};
use bittracker::semantics::Definition;
use bittracker::target::hexagon::{HEXAGON, HVX_VR, HVX_WR, INT_REGS};
use bittracker::target::{OpcodeFlags, OpcodeInfo, OperandInfo};
use std::sync::LazyLock;

type Opcodes = LazyLock<Vec<&'static OpcodeInfo>>;

static COMPUTATIONS: Opcodes = LazyLock::new(|| defined(|_, definition| definition.branch().is_none()));
static EXTENDABLE: Opcodes = LazyLock::new(|| {
    defined(|info, definition| definition.branch().is_none() && info.operands.iter().any(is_extendable))
});
pub static BRANCHES: Opcodes = LazyLock::new(|| {
    defined(|info, definition| definition.branch().is_some() && !info.flags.intersects(OpcodeFlags::BARRIER))
});

fn is_extendable(operand: &OperandInfo) -> bool {
    matches!(operand, OperandInfo::Imm(range) if range.extendable)
}

fn defined(keep: fn(&OpcodeInfo, &Definition) -> bool) -> Vec<&'static OpcodeInfo> {
    let all =
        HEXAGON.opcodes().filter_map(|opcode| Some((HEXAGON.info(opcode), HEXAGON.definition(opcode)?)));
    all.filter(|(info, definition)| keep(info, definition)).map(|(info, _)| info).collect()
}

/// Whether instruction selection can emit the opcode, for any program that the tests link.
fn is_selected(info: &OpcodeInfo) -> bool {
    let is_later_access = ["_ap", "_pr", "_pbr", "gp"].iter().any(|mode| info.name.ends_with(mode));
    match info.name {
        name if info.flags.intersects(OpcodeFlags::BRANCH) => matches!(name, "J2_jumpt" | "J2_jumpf"),
        name if info.flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE)) => {
            !is_later_access && !name.contains("loadalign")
        }
        _ => true,
    }
}

impl Body {
    /// One of `opcodes` that this function's processor has.
    pub fn available(&mut self, opcodes: &[&'static OpcodeInfo]) -> &'static OpcodeInfo {
        let is_vector = |operand: &OperandInfo| matches!(*operand, OperandInfo::Reg { class, .. } if matches!(general(class), HVX_VR | HVX_WR));
        loop {
            let info = self.one_of(opcodes);
            let is_too_late = self.features.only_selected && !is_selected(info);
            if self.has(info)
                && !is_too_late
                && (self.features.vectors || !info.operands.iter().any(is_vector))
            {
                return info;
            }
        }
    }

    pub fn any_opcode(&mut self) {
        match self.available(&COMPUTATIONS) {
            info if info.flags.intersects(OpcodeFlags::LOAD.union(OpcodeFlags::STORE)) => {
                self.access(info.name, Arg::Any)
            }
            info if info.name == "PS_fi" => op!(self, "PS_fi", self.stack_object(), self.rng.i64(0..16)),
            info => op!(self, info.name),
        };
    }

    /// Several instructions with one large number, or nearly, for which LLVM then shares a register.
    pub fn shared_number(&mut self) {
        let number = self.one_of(&[200, 40_000, 65_528, 0x1234_5678, -70_000]);
        for _ in 0..self.rng.usize(3..6) {
            let (info, near) = (self.available(&EXTENDABLE), number + self.one_of(&[0, 0, 0, 8, -16]));
            let inputs = info.operands[info.results.into()..].iter();
            if info.name != "PS_fi" {
                self.emit(
                    info.name,
                    inputs.map(|it| if is_extendable(it) { near.into() } else { Arg::Any }).collect(),
                );
            }
        }
    }

    pub fn opaque(&mut self) {
        match self.rng.u8(..6) {
            0 => _ = self.define(INT_REGS, Line::new("A2_tfrcrr", ["$upcyclelo".into()])),
            1 => {
                // The numbers say that it has side effects, and that it reads one general register.
                let word = self.word();
                self.push(Line::new("INLINEASM", ["&\"\", 1, 9".into(), word.into()]));
            }
            _ => _ = op!(self, self.one_of(&["F2_sfadd", "F2_conv_w2sf", "F2_sfcmpeq", "F2_conv_sf2df"])),
        }
    }

    pub fn call(&mut self) {
        let argument = self.word();
        self.push(Line::new("$r0 = COPY", [argument.into()]));
        let operands = "@callee, hexagoncsr, implicit-def dead $pc, implicit-def dead $r31, implicit $r29, \
                        implicit $r0, implicit-def $r29, implicit-def $r0";
        self.push(Line::new("J2_call", [operands.into()]));
        self.define(INT_REGS, Line::new("COPY", ["$r0".into()]));
    }

    /// The instruction whose only result is `reg`, unless it is a PHI or reads an argument.
    pub fn definer(&self, reg: usize) -> Option<Line> {
        self.blocks[self.regs[reg].block].lines.iter().find(|line| line.results == [reg]).cloned()
    }

    /// Computes `reg` again, sometimes with two operands exchanged.
    pub fn repeat(&mut self, reg: usize) -> Option<Value> {
        let mut line = self.definer(reg)?;
        match line.args[..] {
            [Arg::Text(_)] if line.head == "COPY" => return None,
            [Arg::Reg(first), Arg::Reg(second)]
                if self.class_of(first) == self.class_of(second)
                    && first.sub.or(second.sub).is_none()
                    && self.percent(30) =>
            {
                line.args.swap(0, 1)
            }
            _ => {}
        }
        Some(self.define(self.regs[reg].class, line))
    }

    pub fn repetition(&mut self) {
        let class = self.scalar_class();
        let value = self.pick(class);
        self.repeat(value.reg);
    }

    pub fn plain_copy(&mut self) {
        let class = self.scalar_class();
        let value = self.pick(class);
        self.copy(class, value);
    }
}
