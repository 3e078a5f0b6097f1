//! Saturating instructions: when a rule may add one, and the sums of halfwords that were moved to the upper halves of words.

use super::opcodes::named;
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, RegFlags, Value};
use bittracker::target::Opcode;
use bittracker::target::hexagon::INT_REGS;
use smallvec::SmallVec;

pub(super) const HALFWORDS: Rule =
    Rule::new("saturate-halfwords", "both low halves are zero, so the upper halves saturate by themselves")
        .on(&[FORMS[0].0, FORMS[1].0])
        .relaxed()
        .edits(|editor, rule, inst| {
            on_halves(editor, inst).is_some_and(|sequence| editor.replace(rule, inst, &sequence))
        });

/// The flag that a saturating instruction may set.
pub(super) const OVERFLOW: &str = "usr_ovf";

#[derive(Default)]
struct MaySaturate(Option<bool>);

/// Whether the function may gain a saturating instruction.
pub(super) fn may_saturate(editor: &Editor) -> bool {
    *editor.notes::<MaySaturate>().borrow_mut().0.get_or_insert_with(|| !editor.function().minds_overflow())
}

/// Adds a saturating instruction to `sequence`, and gives its result.
pub(super) fn saturating(
    editor: &Editor,
    sequence: &mut Sequence,
    opcode: Opcode,
    inputs: &[Operand],
) -> Operand {
    let name = editor.function().find_text(OVERFLOW).expect("the back end names the flag");
    let flag =
        Operand::Physical { name, flags: RegFlags::DEF | RegFlags::IMPLICIT | RegFlags::DEAD, tied: None };
    Operand::read(sequence.compute(opcode, INT_REGS, &[inputs, &[flag]].concat()))
}

const LOW_HALF: u64 = 0xffff;

macro_rules! by_halves {
    ($stem:literal) => {
        [
            [named(concat!($stem, "_ll")), named(concat!($stem, "_lh"))],
            [named(concat!($stem, "_hl")), named(concat!($stem, "_hh"))],
        ]
    };
}

/// The operation on words, and on each choice of halves.
const FORMS: [(Opcode, [[Opcode; 2]; 2]); 2] = [
    (named("A2_addsat"), by_halves!("A2_addh_h16_sat")),
    (named("A2_subsat"), by_halves!("A2_subh_h16_sat")),
];

/// The two forms overflow together. They differ in the low half of the greatest result, so that must be
/// undemanded.
fn on_halves(editor: &Editor, inst: Inst) -> Option<Sequence> {
    let function = editor.function();
    let (_, forms) = FORMS.iter().find(|form| form.0 == function.opcode(inst))?;
    if function.definition(inst).is_none() || editor.demanded(editor.sole_result(inst)?) & LOW_HALF != 0 {
        return None;
    }
    let mut operands = SmallVec::<[Operand; 5]>::from_slice(function.operands(inst));
    let [a, b] = [1, 2].map(|at| half(editor, inst, operands[at].input()?));
    let ((a, a_half), (b, b_half)) = (a?, b?);
    (operands[1], operands[2]) = (Operand::read(a), Operand::read(b));
    Some(Sequence::single(function, forms[a_half][b_half], &operands))
}

/// A word, and the half of it, that holds the upper half of `value`, if its low half is zero.
fn half(editor: &Editor, inst: Inst, value: Value) -> Option<(Value, usize)> {
    let bits = editor.facts().value(editor.function(), value);
    if bits.zeros() & LOW_HALF != LOW_HALF {
        return None;
    }
    let upper = bits.slice(16, 16);
    let behind = editor.single_use_move(value).map(|_| editor.behind(value, inst));
    let mut words = behind.into_iter().flatten().chain([value]).flat_map(|it| editor.pieces(it, 32));
    words.find_map(|word| {
        let holds =
            |&half: &usize| editor.trusted(word).slice(16 * half as u32, 16).agreement(&upper) == LOW_HALF;
        Some((word, (0..2).find(holds)?))
    })
}
