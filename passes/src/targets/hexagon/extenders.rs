//! Puts a long number or a symbol in a register, where that saves several constant extenders.

use super::addresses;
use super::cost::WORD;
use super::opcodes::*;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::mir::{Block, Function, Inst, Operand, VReg};
use bittracker::target::hexagon::{INT_REGS, PRED_REGS};
use bittracker::target::{Opcode, OpcodeFlags, OperandInfo, Role};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(super) const SHARE: Rule =
    Rule::new("share-extender", "a register can hold the constant for all its users in the block");

/// A transfer takes two words, so it pays from this many users on.
const LEAST_USERS: usize = 3;
/// How many words may be live. LLVM has 29 registers to give, and its scheduler needs some.
const REGISTERS: u32 = 26;

macro_rules! pairs {
    ($($number:literal $register:literal),*) => { &[$((named($number), named($register))),*] };
}

/// Opcodes that take a number, and those that take a register in its place.
const WITH_REGISTER: &[(Opcode, Opcode)] = pairs![
    "A2_addi" "A2_add", "A2_subri" "A2_sub", "A2_andir" "A2_and", "A2_orir" "A2_or", "S4_or_andi" "M4_or_and",
    "M2_mpysip" "M2_mpyi", "M2_macsip" "M2_maci", "M2_macsin" "M2_mnaci", "S4_addaddi" "M2_acci", "M2_accii" "M2_acci"
];

/// The position of the operand of `inst` that needs an extender, if a register could stand for it.
fn extended(function: &Function, inst: Inst) -> Option<usize> {
    let needs_extender = |(operand, needed): (&Operand, &OperandInfo)| match (operand, needed) {
        (&Operand::Imm(number), OperandInfo::Imm(range)) => range.extendable && !range.holds(number),
        (Operand::Symbol(_), OperandInfo::Imm(_)) => true,
        _ => false,
    };
    let position =
        function.operands(inst).iter().zip(function.info(inst).operands).position(needs_extender)?;
    let opcode = function.opcode(inst);
    let has_form = WITH_REGISTER.iter().any(|pair| pair.0 == opcode) || addresses::modes_of(opcode).is_some();
    let is_on_stack = function.operands(inst).iter().any(|operand| matches!(operand, Operand::Frame { .. }));
    (has_form && !is_on_stack && function.definition(inst).is_some()).then_some(position)
}

/// Adds to `sequence` what `inst` is with `reg` for its operand at `position`.
fn with_register(function: &Function, inst: Inst, position: usize, reg: VReg, sequence: &mut Sequence) {
    let (opcode, mut operands) =
        (function.opcode(inst), SmallVec::<[Operand; 6]>::from_slice(function.operands(inst)));
    if let Some(modes) = addresses::modes_of(opcode) {
        match opcode == modes.offset {
            true => operands[position] = Operand::Imm(0),
            false => _ = operands.remove(position),
        }
        operands.insert(function.info(inst).results.into(), Operand::read(reg));
        sequence.push_access(modes.indexed, &operands, inst);
    } else if let Some(&(_, twin)) = WITH_REGISTER.iter().find(|pair| pair.0 == opcode) {
        operands[position] = Operand::read(reg);
        if opcode == ADDADDI
            && operands[1].input().is_some_and(|it| it.sub.is_some() || function.use_count(it.reg) > 1)
        {
            operands.swap(1, 2);
        }
        sequence.push(twin, &operands);
    }
}

pub(super) fn share(editor: &mut Editor) {
    let mut users = Vec::new();
    for block in editor.function().blocks() {
        let (function, mut calls) = (editor.function(), 0);
        for inst in function.insts(block) {
            calls += usize::from(function.info(inst).flags.intersects(OpcodeFlags::CALL));
            users.extend(extended(function, inst).map(|at| ((function.operands(inst)[at], calls), inst, at)));
        }
        if users.len() >= LEAST_USERS && editor.facts().is_reached(block) {
            share_in(editor, block, &users);
        }
        users.clear();
    }
}

/// Each of `users` has its constant with the number of calls before it, its instruction, and the constant's position.
fn share_in(editor: &mut Editor, block: Block, users: &[((Operand, usize), Inst, usize)]) {
    let (mut groups, mut numbers) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for &(key, inst, position) in users {
        let number = *numbers.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push((inst, position));
    }
    groups.retain(|group| group.len() >= LEAST_USERS);
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let room =
        if groups.is_empty() { 0 } else { REGISTERS.saturating_sub(pressure(editor.function(), block)) };
    for group in groups.into_iter().take(room as usize) {
        let (mut shared, credit) = (None, 2 * WORD);
        for (inst, position) in group {
            let (function, mut sequence) = (editor.function(), Sequence::new(editor.function()));
            let reg = shared
                .unwrap_or_else(|| sequence.compute(TFRSI, INT_REGS, &[function.operands(inst)[position]]));
            with_register(function, inst, position, reg, &mut sequence);
            if editor.replace_with_credit(&SHARE, inst, &sequence, if shared.is_none() { credit } else { 0 })
            {
                shared = Some(reg);
            }
        }
    }
}

/// The most words that are live at once in `block`, of those that it reads or writes.
fn pressure(function: &Function, block: Block) -> u32 {
    let words = |reg| {
        if function.class(reg) == PRED_REGS || function.width(reg) > 64 {
            0
        } else {
            function.width(reg) / 32
        }
    };
    let is_local = |inst| function.block_of(inst) == block && function.role(inst) != Role::Phi;
    let (mut live, mut count) = (FxHashSet::default(), 0);
    let real = || {
        function.insts_backward(block).filter(|&inst| is_local(inst) && function.role(inst) != Role::Debug)
    };
    let inputs = |inst| function.operands(inst).iter().filter_map(|it| Some(it.input()?.reg));
    for inst in real() {
        let leaves =
            function.results(inst).filter(|&reg| !function.real_uses(reg).all(|at| is_local(at.inst)));
        let passes =
            inputs(inst).filter(|&reg| function.def(reg).is_none_or(|def| function.block_of(def) != block));
        count += leaves.chain(passes).filter(|&reg| live.insert(reg)).map(words).sum::<u32>();
    }
    real().fold(count, |most, inst| {
        count -= function.results(inst).filter(|reg| live.remove(reg)).map(words).sum::<u32>();
        count += inputs(inst).filter(|&reg| live.insert(reg)).map(words).sum::<u32>();
        most.max(count)
    })
}
