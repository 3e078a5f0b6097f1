//! Carries one word round a loop in the place of a pair, if its range shows that the other word is zero.
//!
//! The PHI and its steps are only split here. Bit simplification then sees the zeros, and narrows their users.

use super::opcodes::*;
use crate::rewrite::{BuiltIn, Editor, Rule, Sequence};
use bittracker::mir::{Function, Inst, Operand, VReg, Value};
use bittracker::solver::Ranges;
use bittracker::target::Role;
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS, ISUB_LO};

pub(super) fn pass() -> BuiltIn {
    BuiltIn::whole("counters", "count in one word where a 64-bit counter's range allows", &[NARROW], narrow)
        .once()
}

const NARROW: Rule = Rule::new("narrow-counter", "its range fits in one word").enabling();

/// How many users a counter may have.
const FEW: u32 = 8;

fn narrow(editor: &mut Editor) {
    editor.renew_facts();
    let function = editor.function();
    let phis = function.blocks().flat_map(|block| function.phis(block));
    let mut counters: Vec<_> = phis.filter_map(|phi| Counter::new(editor, phi)).collect();
    if counters.is_empty() {
        return;
    }
    let ranges = Ranges::new(editor.function(), editor.cfg(), editor.facts());
    counters.retain(|counter| counter.fits(editor.function(), &ranges));
    // These rewrites keep every value, so the ranges stay true.
    for counter in &counters {
        counter.split_step(editor);
    }
    for counter in &counters {
        counter.split_phi(editor);
    }
}

/// A PHI of pairs to which the loop adds a constant.
struct Counter {
    phi: Inst,
    reg: VReg,
    step: Inst,
    next: VReg,
    /// The low word of that constant.
    stride: i64,
}

impl Counter {
    /// Ranges are not worth solving for a function that has no such PHI.
    fn new(editor: &Editor, phi: Inst) -> Option<Self> {
        let function = editor.function();
        let reg = editor.sole_result(phi).filter(|&reg| function.class(reg) == DOUBLE_REGS)?;
        let stepped = |(input, _): (&Operand, _)| {
            let next = input.input()?.reg;
            let step = function.def(next).filter(|&def| function.opcode(def) == ADD_P)?;
            let &[_, x, y] = function.operands(step) else { return None };
            let stride = i64::from(editor.trusted(y.input()?).as_constant()? as i32);
            (x.input() == Some(reg.into())).then_some(Self { phi, reg, step, next, stride })
        };
        let counter = function.phi_inputs(phi).find_map(stepped)?;
        [reg, counter.next].iter().all(|&reg| function.use_count(reg) <= FEW).then_some(counter)
    }

    /// Whether a word can hold the counter, and no user in the loop then needs a pair.
    fn fits(&self, function: &Function, ranges: &Ranges) -> bool {
        let is_word = |reg| ranges.range(reg).unsigned().is_some_and(|it| *it.end() <= u32::MAX.into());
        let reads_words = |inst| {
            let mut inputs = function.operands(inst).iter().filter_map(Operand::input);
            matches!(function.opcode(inst), CMPEQ_P | CMPGT_P | CMPGTU_P) && inputs.all(|it| is_word(it.reg))
        };
        [self.reg, self.next].into_iter().all(|reg| {
            is_word(reg)
                && function.real_uses(reg).all(|at| {
                    function.operands(at.inst)[at.operand].input().is_some_and(|it| it.sub.is_some())
                        || at.inst == self.step
                        || matches!(function.role(at.inst), Role::Phi | Role::Copy)
                        || reads_words(at.inst)
                })
        })
    }

    fn split_step(&self, editor: &mut Editor) {
        let mut sequence = Sequence::new(editor.function());
        let word = sequence.compute(ADDI, INT_REGS, &[low_word(self.reg), Operand::Imm(self.stride)]);
        sequence.assign(COMBINEIR, self.next, &[Operand::Imm(0), Operand::read(word)]);
        editor.replace(&NARROW, self.step, &sequence);
    }

    fn split_phi(&self, editor: &mut Editor) -> Option<()> {
        let function = editor.function();
        let edge = |(input, from): (&Operand, _)| Some([low_word(input.input()?.reg), Operand::Block(from)]);
        let inputs = function.phi_inputs(self.phi).map(edge).collect::<Option<Vec<_>>>()?.concat();
        let mut sequence = Sequence::new(function);
        let word = sequence.new_reg(INT_REGS);
        sequence.assign(COMBINEIR, self.reg, &[Operand::Imm(0), Operand::read(word)]);
        editor.replace_phi(&NARROW, self.phi, (word, &inputs), &sequence, None).then_some(())
    }
}

fn low_word(pair: VReg) -> Operand {
    Operand::read(Value { reg: pair, sub: Some(ISUB_LO) })
}
