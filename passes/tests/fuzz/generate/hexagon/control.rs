//! The tops and ends of blocks: PHIs, branches and returns.

use super::arithmetic::Step;
use super::body::{Arg, Body, Line, Value, general};
use super::table;
use crate::generate::shape::Exit;
use bittracker::target::OperandInfo;
use bittracker::target::hexagon::{DOUBLE_REGS, HVX_VR, HVX_WR, INT_REGS, PRED_REGS};

/// How the inputs of a PHI are made.
enum Inputs {
    /// Each in its own way.
    Any,
    Constants,
    /// A small count on entry, and one less on each back edge. It lets the loop run a few times and end.
    Countdown,
    /// The same steps on every edge, each on another value. This is what loop rescheduling looks for.
    Alike(Vec<Step>),
    /// On back edges, these steps on the PHI itself.
    Recurrence(Vec<Step>),
    /// Mostly those of the PHI before it.
    Repeated,
}

/// A PHI that waits for its inputs until every block has its registers.
pub struct Phi {
    value: Value,
    inputs: Inputs,
}

fn label(block: usize) -> Arg {
    Arg::Text(format!("%bb.{block}"))
}

impl Body {
    pub fn open_block(&mut self, phis: &mut Vec<Phi>) {
        let count = self.shape.predecessors(self.here).count();
        let is_loop = self.shape.predecessors(self.here).any(|from| from >= self.here);
        if is_loop && self.percent(70) {
            let class = if self.percent(15) { DOUBLE_REGS } else { INT_REGS };
            let value = self.new_reg(class);
            self.regs[value.reg].is_read = true;
            phis.push(Phi { value, inputs: Inputs::Countdown });
        }
        let wanted = if count > 1 {
            self.rng.usize(usize::from(is_loop)..3)
        } else {
            count * self.rng.usize(..10) / 9
        };
        for _ in 0..wanted {
            let class = match self.rng.u8(..20) {
                0 | 1 => PRED_REGS,
                2..8 if self.features.vectors => self.one_of(&[HVX_VR, HVX_WR]),
                _ => self.scalar_class(),
            };
            let steps = |body: &mut Self| (0..body.rng.usize(1..3)).map(|_| body.step(class)).collect();
            let inputs = match (class, self.rng.u8(..10)) {
                (INT_REGS | DOUBLE_REGS, 0..4) => Inputs::Alike(steps(self)),
                (INT_REGS | DOUBLE_REGS, 4..6) => Inputs::Recurrence(steps(self)),
                (INT_REGS | DOUBLE_REGS | PRED_REGS, 6) => Inputs::Constants,
                _ => Inputs::Any,
            };
            phis.push(Phi { value: self.new_reg(class), inputs });
            if self.percent(8) {
                phis.push(Phi { value: self.new_reg(class), inputs: Inputs::Repeated });
            }
        }
    }

    pub fn close_block(&mut self, phis: &[Phi]) {
        let next = self.here + 1;
        let jump = match self.shape.exits[self.here] {
            Exit::Return => return self.leave(),
            Exit::Jump(to) => to,
            Exit::Branch(to) => {
                let mut counters = phis.iter().filter(|phi| matches!(phi.inputs, Inputs::Countdown));
                let counter = counters.find(|phi| self.regs[phi.value.reg].block == to).map(|phi| phi.value);
                self.branch(to, counter.filter(|counter| self.is_visible(counter.reg)));
                next
            }
        };
        if jump != next || self.percent(80) {
            let line = self.complete("J2_jump", vec![label(jump)]);
            self.blocks[self.here].exit.push(line);
        }
    }

    fn branch(&mut self, to: usize, counter: Option<Value>) {
        let line = if let Some(counter) = counter {
            let more = match general(self.class_of(counter)) {
                INT_REGS => op!(self, "C2_cmpgti", counter, 0),
                _ => op!(self, self.one_of(&["C2_cmpgtp", "C2_cmpgtup"]), counter, self.one_of(&[0, 1, 1])),
            };
            self.complete("J2_jumpt", vec![more.into(), label(to)])
        } else if self.percent(90) {
            let (opcode, condition) = (self.one_of(&["J2_jumpt", "J2_jumpf"]), self.condition());
            self.conditions.push(condition);
            self.complete(opcode, vec![condition.into(), label(to)])
        } else {
            let info = self.available(&table::BRANCHES);
            let args =
                info.operands.iter().map(|&it| if it == OperandInfo::Other { label(to) } else { Arg::Any });
            self.complete(info.name, args.collect())
        };
        self.note_reads(&line.args);
        self.blocks[self.here].exit.push(line);
    }

    fn leave(&mut self) {
        let class = self.scalar_class();
        let (value, register) = (self.pick(class), if class == INT_REGS { "$r0" } else { "$d0" });
        self.regs[value.reg].is_read = true;
        self.blocks[self.here].exit = vec![
            Line::new(&format!("{register} = COPY"), [value.into()]),
            Line::new("PS_jmpret", [Arg::Text(format!("$r31, implicit-def dead $pc, implicit {register}"))]),
        ];
    }

    pub fn fill_phi(&mut self, phi: &Phi) {
        let block = self.regs[phi.value.reg].block;
        let mut line = Line { results: vec![phi.value.reg], ..Line::new("PHI", []) };
        for from in self.shape.predecessors(block).collect::<Vec<_>>() {
            self.here = from;
            let before = self.blocks[block].top.last().filter(|_| matches!(phi.inputs, Inputs::Repeated));
            let repeated =
                before.map(|before| before.args[line.args.len()].clone()).filter(|_| self.percent(85));
            line.args.extend([repeated.unwrap_or_else(|| self.phi_input(phi)), label(from)]);
        }
        self.note_reads(&line.args);
        self.blocks[block].top.push(line);
    }

    fn phi_input(&mut self, phi: &Phi) -> Arg {
        let (class, is_back) = (general(self.class_of(phi.value)), self.is_visible(phi.value.reg));
        let after = |body: &mut Self, steps: &[Step], start| {
            steps.iter().fold(start, |it, step| body.apply(step, it))
        };
        Arg::Reg(match (&phi.inputs, self.rng.u8(..10)) {
            (Inputs::Countdown, _) if class == DOUBLE_REGS => match is_back {
                true => op!(self, "A2_addp", phi.value, -1),
                false => op!(self, "A2_tfrpi", self.one_of(&[1, 2, 3, 6])),
            },
            (Inputs::Countdown, _) if is_back => op!(self, "A2_addi", phi.value, -1),
            (Inputs::Countdown, _) => op!(self, "A2_tfrsi", self.one_of(&[1, 2, 2, 3, 3, 6])),
            (_, 0..2) if self.features.undefined => return self.undef(class),
            (Inputs::Alike(_), 0..3) if !is_back => self.constant(class, 0),
            (Inputs::Alike(steps), _) => {
                // A value that owes nothing to the steps, or they would have other readers in the loop.
                let start = if self.percent(50) { self.fresh(class) } else { self.pick(class) };
                after(self, steps, start)
            }
            (Inputs::Recurrence(steps), _) if is_back => after(self, steps, phi.value),
            (Inputs::Constants, _) | (Inputs::Recurrence(_), 0..4) => self.any_constant(class),
            (Inputs::Any, 0..3) if is_back && class == PRED_REGS => op!(self, "C2_not", phi.value),
            _ => self.pick(class),
        })
    }
}
