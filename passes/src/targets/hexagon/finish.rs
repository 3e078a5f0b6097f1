//! The last touches, which would hide from the other rules what they look for.

use super::chains::{self, Chain, Shape};
use super::cost::{self, NOTICEABLE, WORD};
use super::opcodes::*;
use super::{carries, extenders, extensions, roots};
use crate::rewrite::{BuiltIn, Cost, Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, Use};
use bittracker::target::OperandInfo;
use bittracker::target::hexagon::{ISUB_HI, ISUB_LO};
use smallvec::SmallVec;

pub(super) fn pass() -> BuiltIn {
    const RULES: &[Rule] = &[
        NEGATION,
        OFFSET,
        SWAP,
        carries::ADD_CARRY,
        carries::CHAIN,
        extenders::SHARE,
        extensions::IN_RANGE,
        extensions::AT_SOURCE,
    ];
    BuiltIn::whole(
        "finish",
        "fold negations, offsets and carries, drop extensions, and share constants",
        RULES,
        run,
    )
    .finally()
}

const NEGATION: Rule = Rule::new("fold-negation", "the jump can test the predicate the other way");
const OFFSET: Rule = Rule::new("fold-offset", "every user is an access, which can add the number itself");
const SWAP: Rule = Rule::new("swap-words", "one combine exchanges the words of a pair")
    .canonicalising("fewer pairs are assembled");

/// How many accesses may take over a number.
const FEW: u32 = 8;

fn run(editor: &mut Editor) {
    extensions::use_ranges(editor);
    editor.walk(|editor, inst| {
        _ = match editor.function().opcode(inst) {
            JUMPT | JUMPF => fold_negation(editor, inst),
            ADDADDI => fold_offset(editor, inst),
            REG_SEQUENCE => swap_words(editor, inst).or_else(|| carries::increment(editor, inst)),
            ADD_P | SUB_P | ADD_WORD_P => carries::add(editor, inst),
            OR_P => carries::chain(editor, inst),
            _ => None,
        }
    });
    extenders::share(editor);
    extensions::extend_at_source(editor);
}

/// LLVM does this only within a block.
fn fold_negation(editor: &mut Editor, jump: Inst) -> Option<()> {
    let function = editor.function();
    let not = function.def(function.operands(jump)[0].input()?.reg)?;
    if function.opcode(not) != NOT_P || function.block_of(not) == function.block_of(jump) {
        return None;
    }
    let operands =
        [&[Operand::read(function.operands(not)[1].input()?)], &function.operands(jump)[1..]].concat();
    let sequence =
        Sequence::single(function, if function.opcode(jump) == JUMPT { JUMPF } else { JUMPT }, &operands);
    editor.replace_with_credit(&NEGATION, jump, &sequence, NOTICEABLE).then_some(())
}

/// Left to itself, the register allocator gives each word a copy and a live range of its own.
fn swap_words(editor: &mut Editor, inst: Inst) -> Option<()> {
    let function = editor.function();
    let &[result, a, Operand::SubIndex(a_index), b, _] = function.operands(inst) else { return None };
    let (low, high) = if a_index == ISUB_LO { (a.input()?, b.input()?) } else { (b.input()?, a.input()?) };
    if low.reg != high.reg || (low.sub, high.sub) != (Some(ISUB_HI), Some(ISUB_LO)) || editor.cost(inst) == 0
    {
        return None;
    }
    let sequence =
        Sequence::single(function, named("A2_combinew"), &[result, Operand::read(high), Operand::read(low)]);
    editor.replace_with_credit(&SWAP, inst, &sequence, WORD).then_some(())
}

/// The operands of the access at `at` with `number` more in its offset, if it reads its base there.
fn offset_by(editor: &Editor, at: Use, number: i64) -> Option<SmallVec<[Operand; 5]>> {
    let (function, info) = (editor.function(), editor.function().info(at.inst));
    let is_base =
        roots::accesses_memory(info) && info.name.ends_with("_io") && at.operand == usize::from(info.results);
    let (true, Some(OperandInfo::Imm(range))) = (is_base, info.operands.get(at.operand + 1)) else {
        return None;
    };
    let mut operands = SmallVec::<[Operand; 5]>::from_slice(function.operands(at.inst));
    let offset = operands[at.operand + 1].imm()? + number;
    operands[at.operand + 1] = Operand::Imm(offset);
    (range.encodes(offset) && offset.trailing_zeros() >= range.align_log2.into()).then_some(operands)
}

fn fold_offset(editor: &mut Editor, inst: Inst) -> Option<()> {
    let function = editor.function();
    let reg = editor.sole_result(inst).filter(|&reg| function.use_count(reg) <= FEW)?;
    let number = i64::from(function.operands(inst).get(3)?.imm()? as i32);
    let folded = function.real_uses(reg).map(|at| Some((at, offset_by(editor, at, number)?)));
    let folded = folded.collect::<Option<Vec<_>>>()?;
    let dearer = |(at, operands): &(Use, SmallVec<_>)| {
        cost::of(function, function.opcode(at.inst), operands) - editor.cost(at.inst)
    };
    let (mut chain, mut sequence) = (Chain::private(editor, inst)?, Sequence::new(function));
    chain.number = chain.number.wrapping_sub(number as i32);
    let base = chain.emit((editor, inst), (Shape::Line, &|_| 0), &mut sequence)?;
    let mut alone = sequence.clone();
    chains::assign(&mut alone, reg, base);
    if editor.gain(&[inst], &alone) - folded.iter().map(dearer).sum::<Cost>() <= 0 {
        return None;
    }
    // The sum goes with its last user, so each step is paid for.
    sequence.assign(ADDI, reg, &[base, Operand::Imm(number)]);
    editor.replace_with_credit(&OFFSET, inst, &sequence, 4 * WORD).then_some(())?;
    for (at, mut operands) in folded {
        let mut access = Sequence::new(editor.function());
        operands[at.operand] = base;
        access.push_access(editor.function().opcode(at.inst), &operands, at.inst);
        editor.replace_with_credit(&OFFSET, at.inst, &access, WORD);
    }
    Some(())
}
