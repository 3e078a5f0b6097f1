//! The cheapest instructions for a register pair: one 64-bit instruction, or its halves one by one.

use super::search::Search;
use super::sources::Sources;
use crate::common::copy_propagation::propagate_result;
use crate::rewrite::{Editor, Rule, Sequence};
use crate::targets::hexagon::cost::LEAST;
use crate::targets::hexagon::opcodes::*;
use crate::targets::hexagon::roots;
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, Operand, VReg};
use bittracker::target::Role;
use bittracker::target::hexagon::{DOUBLE_REGS, ISUB_HI, ISUB_LO};

pub(in crate::targets::hexagon) const PAIR: Rule =
    Rule::new("move-pair-bits", "cheaper instructions put the same demanded bits in the pair")
        .when(|_, info| roots::may_compute(info, DOUBLE_REGS))
        .on_moves()
        .relaxed()
        .edits(pair);

fn pair(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(reg) = roots::moved_into(editor, inst, DOUBLE_REGS) else { return false };
    let sources = Sources::gather(editor, inst, reg);
    if sources.budget <= LEAST {
        return false;
    }
    let (target, demanded) = (editor.facts().cell(reg).clone(), editor.demanded(reg));
    let mut candidates = whole(editor, &sources, &target.restricted(demanded), reg);
    // The halves of a `REG_SEQUENCE` have had their own turn.
    if editor.function().role(inst) != Role::RegSequence {
        candidates.extend(by_halves(editor, &sources, &target, reg));
    }
    candidates.retain(|it| editor.outcome(it).is_some_and(|cell| demanded & !cell.agreement(&target) == 0));
    let best =
        candidates.iter().map(|it| (editor.gain(&[inst], it), it)).rev().max_by_key(|candidate| candidate.0);
    let changed = best.is_some_and(|(gain, sequence)| gain > 0 && editor.replace(rule, inst, sequence));
    if changed {
        propagate_result(editor, reg);
    }
    changed
}

fn by_halves(editor: &Editor, sources: &Sources, target: &Cell, reg: VReg) -> Option<Sequence> {
    let function = editor.function();
    let mut search = Search::new(function, &sources.words);
    let mut sequence = Sequence::new(function);
    let mut budget = sources.budget;
    let mut halves = [None; 2];
    for (half, low) in halves.iter_mut().zip([0, 32]) {
        let demanded = editor.demanded(reg) >> low & u64::from(u32::MAX);
        if demanded != 0 {
            let found = search.run(&target.slice(low, 32), demanded, budget)?;
            budget -= found.cost;
            *half = Some(Operand::read(search.emit(found, None, &mut sequence)));
        }
    }
    // A half that nobody demands may as well repeat the other.
    let (low, high) = (halves[0].or(halves[1])?, halves[1].or(halves[0])?);
    let operands = [Operand::write(reg), low, Operand::SubIndex(ISUB_LO), high, Operand::SubIndex(ISUB_HI)];
    sequence.push(REG_SEQUENCE, &operands);
    Some(sequence)
}

/// Single instructions whose shape fits `target`. Most turn out not to make it.
fn whole(editor: &Editor, sources: &Sources, target: &Cell, reg: VReg) -> Vec<Sequence> {
    let mut candidates = Vec::new();
    let mut propose = |opcode, inputs: &[Operand]| {
        let operands = [&[Operand::write(reg)], inputs].concat();
        candidates.push(Sequence::single(editor.function(), opcode, &operands));
    };
    let named = target.valued() & !target.constants();
    let (lowest, top) = (named.trailing_zeros(), 64 - named.leading_zeros());
    let imm = |number: u32| Operand::Imm(number.into());
    for source in &sources.pairs {
        let (pair, found) = (Operand::read(source.value), source.cell.positions_of(target.bit(lowest)));
        let from = found.trailing_zeros();
        if found == 0 {
            continue;
        }
        propose(ROL_P, &[pair, imm(lowest.wrapping_sub(from) % 64)]);
        if from < lowest {
            propose(ASL_P, &[pair, imm(lowest - from)]);
        } else {
            let signed_width = target.positions_of(target.bit(top - 1)).trailing_zeros() + 1;
            propose(LSR_P, &[pair, imm(from - lowest)]);
            propose(ASR_P, &[pair, imm(from - lowest)]);
            propose(EXTRACTU_P, &[pair, imm(top.min(63)), imm(from - lowest)]);
            propose(EXTRACT_P, &[pair, imm(signed_width.min(63)), imm(from - lowest)]);
        }
    }
    let starting_at = |position: u32| {
        let words =
            sources.words.iter().filter(move |word| word.cell.positions_of(target.bit(position)) & 1 != 0);
        words.map(|word| Operand::read(word.value))
    };
    for low in starting_at(0) {
        // A zero for the high word waits for nothing.
        if target.sign_bits() > 32 && target.zeros() >> 63 == 0 {
            propose(SXTW, &[low]);
        }
        if target.agreement(&target.moved(16, 64)) >> 32 != u64::from(u32::MAX) {
            starting_at(16).for_each(|high| propose(PACKHL, &[high, low]));
        }
    }
    candidates
}
