//! Lets a load or a store scale its own index.

use super::opcodes::named;
use super::synthesis;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand};
use bittracker::semantics::low_mask;
use bittracker::target::Opcode;
use smallvec::SmallVec;

pub(super) const SCALE: Rule =
    Rule::new("scale-index", "the low bits of the index are zero, so the access can shift it")
        .when(|opcode, _| modes_of(opcode).is_some())
        .relaxed()
        .edits(|editor, rule, inst| {
            scaled(editor, inst).is_some_and(|sequence| editor.replace(rule, inst, &sequence))
        });

/// The most that an access can shift by.
const MOST_SCALE: i64 = 3;

/// One access at `register + number`, at `(index << scale) + number` and at `register + (index << scale)`.
pub(super) struct Modes {
    pub offset: Opcode,
    pub absolute: Opcode,
    pub indexed: Opcode,
}

macro_rules! modes {
    ($($short:literal $long:literal $kind:literal),*) => {[$(Modes {
        offset: named(concat!($short, $kind, "_io")),
        absolute: named(concat!($long, $kind, "_ur")),
        indexed: named(concat!($long, $kind, "_rr")),
    }),*]};
}

const MODES: [Modes; 11] = modes![
    "L2" "L4" "_loadrb", "L2" "L4" "_loadrub", "L2" "L4" "_loadrh", "L2" "L4" "_loadruh", "L2" "L4" "_loadri",
    "L2" "L4" "_loadrd", "S2" "S4" "_storerb", "S2" "S4" "_storerh", "S2" "S4" "_storerf", "S2" "S4" "_storeri",
    "S2" "S4" "_storerd"
];

pub(super) fn modes_of(opcode: Opcode) -> Option<&'static Modes> {
    MODES.iter().find(|it| [it.offset, it.absolute, it.indexed].contains(&opcode))
}

/// A cheaper form of the load or store `inst`.
fn scaled(editor: &Editor, inst: Inst) -> Option<Sequence> {
    let function = editor.function();
    let (opcode, first) = (function.opcode(inst), usize::from(function.info(inst).results));
    let old = function.operands(inst);
    if let [_, Operand::Imm(_)] | [_, Operand::Imm(_), Operand::Reg { .. }] = old[first..] {
        return None;
    }
    function.definition(inst)?;
    let modes = modes_of(opcode)?;
    let at = first + usize::from(opcode == modes.indexed);
    let value = old[at].input().filter(|&value| editor.single_use_move(value).is_some())?;
    let mut operands = SmallVec::<[Operand; 6]>::from_slice(old);
    if opcode == modes.offset {
        operands.insert(at + 1, Operand::Imm(0));
    }
    let (index, scale) = (editor.facts().value(function, value), operands[at + 1].imm()?);
    let most = i64::from(index.zeros().trailing_ones()).min(MOST_SCALE - scale);
    let candidates = (1..=most).filter_map(|more| {
        let (target, demanded) = (index.moved(-more as i32, 32), low_mask(32 - (scale + more) as u32));
        let (mut sequence, word) = synthesis::instead_of(editor, value, &target, demanded)?;
        (operands[at], operands[at + 1]) = (Operand::read(word), Operand::Imm(scale + more));
        sequence.push_access(if opcode == modes.offset { modes.absolute } else { opcode }, &operands, inst);
        Some((editor.gain(&[inst], &sequence), sequence))
    });
    let (gain, best) = candidates.max_by_key(|candidate| candidate.0)?;
    (gain > super::cost::NOTICEABLE).then_some(best)
}
