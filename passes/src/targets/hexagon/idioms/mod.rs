//! Instructions that C has no operator for, however they are spelled.
//!
//! Where the instructions behind a select or a packed word depend on one or two words, a few numbers show which
//! instruction they might be. Decision diagrams then prove that they are, for all values that the facts allow.

mod equivalence;
mod reading;

use super::chains;
use super::cone::Cone;
use super::cost::NOTICEABLE;
use super::opcodes::*;
use super::saturation::{may_saturate, saturating};
use crate::common::copy_propagation::propagate_result;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::target::Opcode;
use bittracker::target::hexagon::{HEXAGON, INT_REGS, ISUB_HI, ISUB_LO};
use equivalence::Question;

pub(super) const IDIOM: Rule =
    Rule::new("idiom", "one instruction computes the same function of the same words")
        .on(&[
            MUX,
            MUXIR,
            MUXRI,
            MIN,
            MAX,
            MINU,
            MAXU,
            named("A2_minp"),
            named("A2_maxp"),
            COMBINE_LL,
            COMBINE_HL,
        ])
        .relaxed()
        .edits(rewrite);

macro_rules! idioms {
    ($($($name:literal)+),*) => { &[$(&[$(named($name)),+]),*] };
}

/// In each, a second instruction takes the result of the first.
const IDIOMS: &[&[Opcode]] = idioms![
    "A2_abs", "A2_abssat", "A2_abs" "A2_sath", "A2_negsat", "S2_clb", "S2_clbnorm",
    "A2_min", "A2_max", "A2_minu", "A2_maxu", "A2_addsat", "A2_subsat", "M2_mpy_up_s1_sat", "A4_modwrapu",
    "A2_svaddh", "A2_svsubh", "A2_svavgh", "A2_svavghs", "A2_svnavgh"
];

/// How many instructions an idiom may take, and how many values they may have open at once.
const LENGTH: std::ops::RangeInclusive<usize> = 3..=14;
const BREADTH: usize = 6;

/// One of [`IDIOMS`], with the inputs in their order or exchanged.
#[derive(Clone, Copy)]
struct Candidate {
    opcodes: &'static [Opcode],
    is_swapped: bool,
}

fn arity(opcode: Opcode) -> usize {
    HEXAGON.info(opcode).operands.len() - 1
}

fn saturates(opcode: Opcode) -> bool {
    HEXAGON.definition(opcode).is_some_and(|definition| definition.overflow().is_some())
}

fn rewrite(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = editor.sole_result(inst) else { return false };
    let is_changed = find(editor, inst, reg).is_some_and(|sequence| editor.replace(rule, inst, &sequence));
    if is_changed && editor.function().width(reg) > 32 {
        propagate_result(editor, reg);
    }
    is_changed
}

fn find(editor: &Editor, inst: Inst, reg: VReg) -> Option<Sequence> {
    let demanded = u32::try_from(editor.demanded(reg)).ok().filter(|&it| it != 0)?;
    let mut cone = Cone::new(reg);
    let is_open = |cone: &Cone| {
        let fixed = cone.inputs.iter().filter(|&&it| Cone::source(editor, it).is_none());
        cone.insts.len() < *LENGTH.end() && cone.inputs.len() <= BREADTH && fixed.count() <= 2
    };
    while is_open(&cone) && cone.grow(editor, |_| true) {
        if !LENGTH.contains(&cone.insts.len())
            || !matches!(cone.inputs.len(), 1 | 2)
            || !cone.inputs.iter().all(|&it| editor.is_in(it, INT_REGS))
        {
            continue;
        }
        let question = Question::new(editor, &cone, demanded);
        for candidate in question.plausible(candidates(cone.inputs.len())) {
            if let Some(sequence) = candidate.sequence(editor, &cone.inputs, reg)
                && editor.gain(&[inst], &sequence) > NOTICEABLE
                && question.is_proved(candidate)
            {
                return Some(sequence);
            }
        }
    }
    None
}

fn candidates(inputs: usize) -> impl Iterator<Item = Candidate> {
    let fitting = IDIOMS.iter().filter(move |opcodes| arity(opcodes[0]) == inputs);
    fitting
        .flat_map(move |&opcodes| (0..inputs).map(move |order| Candidate { opcodes, is_swapped: order == 1 }))
}

impl Candidate {
    /// The instructions that give `reg` its low word.
    fn sequence(self, editor: &Editor, inputs: &[Value], reg: VReg) -> Option<Sequence> {
        let mut sequence = Sequence::new(editor.function());
        let mut words: Vec<_> = inputs.iter().map(|&input| Operand::read(input)).collect();
        if self.is_swapped {
            words.reverse();
        }
        for &opcode in self.opcodes {
            words = vec![match saturates(opcode) {
                true if may_saturate(editor) => saturating(editor, &mut sequence, opcode, &words),
                true => return None,
                false => Operand::read(sequence.compute(opcode, INT_REGS, &words)),
            }];
        }
        if editor.function().width(reg) == 32 {
            chains::assign(&mut sequence, reg, words[0]);
        } else {
            let [low, high] = [ISUB_LO, ISUB_HI].map(Operand::SubIndex);
            sequence.assign(REG_SEQUENCE, reg, &[words[0], low, words[0], high]);
        }
        Some(sequence)
    }
}
