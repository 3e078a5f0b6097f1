//! The tops and ends of blocks: PHIs, branches and returns.

use super::body::{BIT, Body, PAIR, Part, Value, WORD, list};
use crate::generate::shape::Exit;
use bittracker::target::Type;

/// How the inputs of a PHI are made.
#[derive(Clone, Copy, PartialEq)]
enum Inputs {
    Any,
    /// Constants, loads and truncations, into which an extension of the PHI can fold.
    Fresh,
    /// A small count on entry, and one less on each back edge. It lets the loop run a few times and end.
    Countdown,
    /// On back edges, a pattern on the PHI itself.
    Recurrence,
}

/// A PHI that waits for its inputs until every block has its registers.
pub struct Phi {
    value: Value,
    inputs: Inputs,
}

impl Body {
    pub fn open_block(&mut self, phis: &mut Vec<Phi>) {
        let count = self.shape.predecessors(self.here).count();
        if self.shape.predecessors(self.here).any(|from| from >= self.here) && self.percent(85) {
            let value = self.new_reg(WORD, self.here);
            self.regs[value.reg].is_read = true;
            phis.push(Phi { value, inputs: Inputs::Countdown });
        }
        for _ in 0..if count > 1 { self.rng.usize(..3) } else { count * self.rng.usize(..10) / 9 } {
            // AMDGPU takes a PHI of conditions only in structured control flow, which these graphs are not.
            let least = if self.target.name() == "amdgcn" { 8 } else { 1 };
            let (narrow, favourite) = (Type::scalar(self.one_of(&[least, 8, 16, 32])), self.favourite);
            let (ty, inputs) = match self.rng.u8(..10) {
                0..3 => (narrow, Inputs::Fresh),
                3 => (self.pointer_type(), Inputs::Recurrence),
                4..7 => (favourite, Inputs::Recurrence),
                _ => (self.one_of(&[narrow, favourite]), Inputs::Any),
            };
            let value = self.new_reg(ty, self.here);
            phis.push(Phi { value, inputs });
            if inputs == Inputs::Fresh {
                let wider = if ty == WORD { PAIR } else { self.one_of(&[WORD, PAIR]) };
                let opcode = self.one_of(&["G_ZEXT", "G_SEXT", "G_ANYEXT"]);
                self.emit(opcode, wider, value);
            } else if ty == self.pointer_type() {
                self.load("G_LOAD", WORD, WORD, value);
            }
        }
        let is_above = |block| self.shape.predecessors(self.here).any(|from| from == block);
        if let Some(&(_, word, bits)) = self.bounds.iter().find(|it| is_above(it.0) && self.is_visible(it.1))
        {
            let mask = self.constant(WORD, (1 << bits) - 1);
            self.plain("G_AND", WORD, list([word, mask]));
        }
    }

    /// A condition that says something of the upper bits of a word, which the successors will then mask.
    fn bound(&mut self) -> Value {
        let (word, bits, error) =
            (self.pick(WORD), self.one_of(&[1, 8, 16]), self.one_of(&[-1, -1, 0, 0, 1]));
        self.bounds.push((self.here, word, bits));
        let (bound, predicate) =
            (self.constant(WORD, (1 << bits) + error), self.one_of(&["ult", "ule", "ugt", "uge", "slt"]));
        self.plain("G_ICMP", BIT, format!("intpred({predicate}), {word}, {bound}"))
    }

    pub fn close_block(&mut self, phis: &[Phi]) {
        let next = self.here + 1;
        let jump = match self.shape.exits[self.here] {
            Exit::Return => return self.leave(),
            Exit::Jump(to) => to,
            Exit::Branch(to) => {
                let mut counters =
                    phis.iter().filter(|phi| phi.inputs == Inputs::Countdown).map(|phi| phi.value);
                let condition =
                    match counters.find(|&it| self.regs[it.reg].block == to && self.is_visible(it)) {
                        Some(counter) => {
                            let zero = self.constant(WORD, 0);
                            self.plain("G_ICMP", BIT, format!("intpred(sgt), {counter}, {zero}"))
                        }
                        None if self.percent(15) => self.bound(),
                        None => self.pick(BIT),
                    };
                self.write(Part::Exit, &[], &format!("G_BRCOND {condition}, %bb.{to}"));
                next
            }
        };
        if jump != next || self.percent(80) {
            self.write(Part::Exit, &[], &format!("G_BR %bb.{jump}"));
        }
    }

    fn leave(&mut self) {
        let (value, result) = (self.pick(WORD), self.convention.result);
        self.write(Part::Exit, &[], &format!("${result} = COPY {value}"));
        self.write(Part::Exit, &[], &format!("{} implicit ${result}", self.convention.leave));
    }

    pub fn fill_phi(&mut self, phi: &Phi) {
        let mut operands = Vec::new();
        for from in self.shape.predecessors(self.regs[phi.value.reg].block).collect::<Vec<_>>() {
            self.here = from;
            operands.push(format!("{}, %bb.{from}", self.phi_input(phi)));
        }
        self.write(Part::Top, &[phi.value], &format!("G_PHI {}", list(operands)));
    }

    fn phi_input(&mut self, &Phi { value, inputs }: &Phi) -> Value {
        let step = |body: &mut Self, opcode, ty, number| {
            let number = body.constant(ty, number);
            body.emit(opcode, value.ty, list([value, number]))
        };
        match (inputs, self.is_visible(value)) {
            (Inputs::Countdown, true) => step(self, "G_ADD", WORD, -1),
            (Inputs::Countdown, false) => {
                let count = self.rng.i64(1..4);
                self.constant(WORD, count)
            }
            (Inputs::Recurrence, true) if value.ty == self.pointer_type() => step(self, "G_PTR_ADD", PAIR, 4),
            (Inputs::Recurrence, true) => Some(self.expand(Some(value)))
                .filter(|it| it.ty == value.ty)
                .unwrap_or_else(|| self.pick(value.ty)),
            (Inputs::Recurrence | Inputs::Fresh, _) if value.ty.is_scalar() && self.percent(40) => {
                self.any_constant(value.ty)
            }
            (Inputs::Fresh, _) => self.fresh(value.ty),
            _ => self.pick(value.ty),
        }
    }
}
