//! Uses what a branch has tested, in the blocks that only one of its edges leads to.
//!
//! Cells hold everywhere, so they never learn from a branch. Instead each branch looks at the few other
//! users of the bit that it tests. A result that is simpler where it is defined is simpler wherever it is
//! read.

use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::lattice::{Bit, Cell};
use bittracker::mir::{Block, Function, Inst, InstFlags, Operand, Value};
use bittracker::semantics::Definition;
use bittracker::target::{OpcodeFlags, Role};
use smallvec::SmallVec;

pub(super) const DECIDED: Rule =
    Rule::new("decided-by-branch", "a branch on every path here has tested the bit that it depends on");
/// LLVM's constant propagation then removes the branch.
pub(super) const REPEATED: Rule =
    Rule::new("repeated-branch", "a branch on every path here has tested the same bit")
        .canonicalising("fewer branches read a computed predicate");

/// How many users a register may have for them to be looked at.
const FEW: u32 = 8;

/// Simplifies the instructions that `branch` decides.
pub(super) fn follow(editor: &mut Editor, _: &Rule, branch: Inst) -> bool {
    let Some((bit, users)) = other_users(editor, branch) else { return false };
    let Some(exits) = exits(editor.function(), branch) else { return false };
    let mut changed = false;
    for user in users {
        let (function, block) = (editor.function(), editor.function().block_of(user));
        let leads_there = |exit: &Block| {
            function.predecessors(*exit).len() == 1
                && editor.cfg().immediate_dominator(*exit) == Some(function.block_of(branch))
                && !function.is_entered_indirectly(*exit)
                && editor.cfg().dominates(*exit, block)
        };
        let Some(side) = exits.iter().position(leads_there) else { continue };
        // The bit holds on this side if its complement leads to the other.
        let holds = [bit, !bit].into_iter().find(|&it| is_taken(editor, branch, !it) == Some(side != 0));
        let Some(holds) = holds else { continue };
        if editor.facts().is_reached(block) && !function.flags(user).intersects(InstFlags::ERASED) {
            changed |= decide_result(editor, user, holds) || decide_branch(editor, user, holds);
        }
    }
    changed
}

/// The bit that `branch` tests, and the instructions in other blocks that read it, if there are any.
fn other_users(editor: &Editor, branch: Inst) -> Option<(Bit, SmallVec<[Inst; 8]>)> {
    let function = editor.function();
    function.definition(branch)?.branch()?;
    let predicate = function.operands(branch).iter().find_map(Operand::input)?;
    let bit @ Bit::Of { reg: origin, .. } = editor.facts().value(function, predicate).bit(0) else {
        return None;
    };
    if function.use_count(predicate.reg) < 2 && function.use_count(origin) < 2 {
        return None;
    }
    let mut users = SmallVec::<[Inst; 8]>::new();
    for reg in [predicate.reg, origin].into_iter().filter(|&reg| (2..=FEW).contains(&function.use_count(reg)))
    {
        let all = function.real_uses(reg).map(|at| at.inst);
        users.extend(all.filter(|&user| function.block_of(user) != function.block_of(branch)));
    }
    users.sort_unstable();
    users.dedup();
    (!users.is_empty()).then_some((bit, users))
}

/// Where control goes if `branch` is taken and if it is not, when nothing else in its block has a say.
fn exits(function: &Function, branch: Inst) -> Option<[Block; 2]> {
    let target = |inst| function.operands(inst).iter().find_map(Operand::block);
    let block = function.block_of(branch);
    let is_jump = |inst| {
        function.definition(inst).is_some_and(|it| it.branch().is_some())
            && function.info(inst).flags.intersects(OpcodeFlags::BARRIER)
    };
    let otherwise = match function.terminators_backward(block).take(3).collect::<SmallVec<[Inst; 3]>>()[..] {
        [only] if only == branch => Block::new(block.index() + 1),
        [jump, first] if first == branch && is_jump(jump) => target(jump)?,
        _ => return None,
    };
    let exits = [target(branch)?, otherwise];
    (exits[0] != exits[1] && function.successors(block).contains(&otherwise)).then_some(exits)
}

/// `cell` where `holds` is 1.
fn assuming(cell: &Cell, holds: Bit) -> Cell {
    let ones = cell.ones() | cell.positions_of(holds);
    let decided = cell.positions_of(holds) | cell.positions_of(!holds);
    if decided == 0 {
        return cell.clone();
    }
    if decided | cell.constants() == cell.mask() {
        return Cell::constant(ones, cell.width());
    }
    Cell::from_bits((0..cell.width()).map(|position| match cell.bit(position) {
        bit if bit == holds => Bit::One,
        bit if bit == !holds => Bit::Zero,
        bit => bit,
    }))
}

/// Reads the definition of `inst` into the editor's transfer, where `holds` is 1.
fn evaluate(editor: &Editor, inst: Inst, holds: Bit) -> Option<&'static Definition> {
    let (function, definition) = (editor.function(), editor.function().definition(inst)?);
    editor.transfer.borrow_mut().forward(definition, |at, width| {
        assuming(&editor.facts().operand(function, &function.operands(inst)[at], width), holds)
    });
    Some(definition)
}

fn is_taken(editor: &Editor, branch: Inst, holds: Bit) -> Option<bool> {
    let definition = evaluate(editor, branch, holds)?;
    editor.transfer.borrow().branch_taken(definition)
}

fn decide_result(editor: &mut Editor, inst: Inst, holds: Bit) -> bool {
    let function = editor.function();
    if function.role(inst) != Role::Ordinary || !editor.is_pure(inst) {
        return false;
    }
    let (Some(reg), Some(definition)) = (editor.sole_result(inst), evaluate(editor, inst, holds)) else {
        return false;
    };
    let result = editor.transfer.borrow().result(definition, 0, reg);
    let is_same = |&input: &Value| {
        function.width(input) == result.width()
            && assuming(&editor.facts().value(function, input), holds).agreement(&result) == result.mask()
    };
    if let Some(input) = function.operands(inst).iter().filter_map(Operand::input).find(is_same) {
        return editor.replace_result(&DECIDED, reg, input);
    }
    let constant = result.as_constant().and_then(|value| editor.backend().constant(function, reg, value));
    constant.is_some_and(|sequence| editor.replace(&DECIDED, inst, &sequence))
}

fn decide_branch(editor: &mut Editor, branch: Inst, holds: Bit) -> bool {
    editor.backend().folds_branches()
        && is_taken(editor, branch, holds).is_some()
        && on_constant(editor, branch, holds)
            .is_some_and(|sequence| editor.replace(&REPEATED, branch, &sequence))
}

/// `branch`, with the constant that its predicate is where `holds` is 1.
fn on_constant(editor: &Editor, branch: Inst, holds: Bit) -> Option<Sequence> {
    let function = editor.function();
    let mut operands = SmallVec::<[Operand; 5]>::from_slice(function.operands(branch));
    let predicate = operands.first()?.input()?;
    let value = assuming(&editor.facts().value(function, predicate), holds).as_constant()?;
    let mut sequence = Sequence::new(function);
    let constant = sequence.new_reg(editor.class_of(predicate)?);
    editor.backend().load_constant(function, &mut sequence, constant, value)?;
    operands[0] = Operand::read(constant);
    sequence.push(function.opcode(branch), &operands);
    Some(sequence)
}
