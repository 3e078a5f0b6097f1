//! Lets loads do the work of the instructions that move their bits.

use super::opcodes::*;
use crate::{Editor, Rule, Sequence};
use bittracker::lattice::Bit;
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::target::Opcode;
use bittracker::target::hexagon::{DOUBLE_REGS, ISUB_HI};
use smallvec::SmallVec;

pub(super) const UNALIGNED: Rule =
    Rule::new("unaligned-load", "the value is adjacent pieces of memory, which loads can shift into a pair");
pub(super) const EXTENSION: Rule = Rule::new("load-extension", "the load can extend its own value");

/// How many instructions a load may move down.
const DISTANCE: usize = 64;

/// The signed, the unsigned and the shifting load of each size.
const SIZES: [(u32, [Opcode; 2], Opcode); 2] =
    [(8, [LOADRB, LOADRUB], LOADALIGNB), (16, [LOADRH, LOADRUH], LOADALIGNH)];

/// Rewrites `inst`, which only moves bits into `reg`, if they all come from adjacent loads.
pub(super) fn gather(editor: &mut Editor, inst: Inst, reg: VReg) -> bool {
    let Some((mut pieces, size, opcode)) = pieces(editor, reg) else { return false };
    let function = editor.function();
    let offset = |load: Inst| function.operands(load)[2].imm();
    let is_swapped = offset(pieces[0]) > offset(pieces[1]);
    if is_swapped {
        pieces.reverse();
    }
    let base = function.operands(pieces[0])[1].input();
    let follows = |pair: &[Inst]| {
        function.operands(pair[1])[1].input() == base
            && offset(pair[0]).is_some_and(|at| at.checked_add(i64::from(size / 8)) == offset(pair[1]))
    };
    let is_word = function.width(reg) == 32;
    let fits = base.is_some() && pieces.windows(2).all(follows) && (!is_swapped || is_word && size == 8);
    if !fits || !can_sink(editor, &pieces, inst) {
        return false;
    }
    let mut sequence = Sequence::new(function);
    let mut pair = sequence.compute(IMPLICIT_DEF, DOUBLE_REGS, &[]);
    for (index, &load) in pieces.iter().enumerate() {
        let result = if is_word || index + 1 < pieces.len() { sequence.new_reg(DOUBLE_REGS) } else { reg };
        let address = &function.operands(load)[1..3];
        sequence.push_access(
            opcode,
            &[Operand::write(result), Operand::read(pair), address[0], address[1]],
            load,
        );
        pair = result;
    }
    if is_word {
        let top = Operand::read(Value { reg: pair, sub: Some(ISUB_HI) });
        sequence.push(if is_swapped { SWIZ } else { COPY }, &[Operand::write(reg), top]);
    }
    editor.replace(&UNALIGNED, inst, &sequence)
}

/// The loads that fill `reg`, lowest position first, with their size and the shifting load of that size.
fn pieces(editor: &Editor, reg: VReg) -> Option<(SmallVec<[Inst; 8]>, u32, Opcode)> {
    let (function, cell) = (editor.function(), editor.facts().cell(reg));
    let count = cell.layers().len() as u32;
    let &(size, loads, shifting) = SIZES.iter().find(|size| size.0 * count == cell.width() && count > 1)?;
    let piece = |index: u32| {
        let Bit::Of { reg: origin, .. } = cell.bit(index * size) else { return None };
        let load = function.def(origin).filter(|&def| loads.contains(&function.opcode(def)))?;
        let is_whole = cell.slice(index * size, size) == editor.trusted(origin).slice(0, size);
        (is_whole && editor.is_removable(load) && function.definition(load).is_some()).then_some(load)
    };
    Some(((0..count).map(piece).collect::<Option<_>>()?, size, shifting))
}

/// Whether all of `loads` are shortly before `inst`, with no change to memory since.
fn can_sink(editor: &Editor, loads: &[Inst], inst: Inst) -> bool {
    let function = editor.function();
    let before = std::iter::successors(function.previous_inst(inst), |&inst| function.previous_inst(inst));
    let code = before.filter(|&inst| function.role(inst) != bittracker::target::Role::Debug);
    let passable = code.take(DISTANCE).take_while(|&inst| editor.keeps_memory(inst));
    passable.filter(|inst| loads.contains(inst)).nth(loads.len() - 1).is_some()
}

/// Rewrites `inst`, which only moves bits into `reg`, if it extends a load that nothing else reads.
pub(super) fn extend(_editor: &mut Editor, _inst: Inst, _reg: VReg) -> bool {
    false
}
