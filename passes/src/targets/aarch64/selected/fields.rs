//! Bit fields that one `UBFM` or `SBFM` can move. GlobalISel's selector often leaves a shift and a mask.

use super::opcodes::{AND_IMM, SBFM, UBFM};
use crate::rewrite::fields::{self, Supplier};
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand};
use smallvec::SmallVec;

pub(super) const RULES: &[Rule] = &[Rule::new("move-field", "one instruction moves these bits")
    .when(|opcode, _| [AND_IMM, UBFM, SBFM].iter().any(|family| family.has(opcode)))
    .on_moves()
    .edits(move_field)];

fn move_field(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let (function, mut suppliers) = (editor.function(), SmallVec::<[Supplier; 8]>::new());
    let input = function.operands(inst).get(1).and_then(Operand::input);
    let (Some(reg), Some(_)) = (editor.moved_result(inst), input.and_then(|it| editor.single_use_move(it)))
    else {
        return false;
    };
    let (target, width) = (editor.facts().cell(reg).clone(), function.width(reg));
    let budget = fields::suppliers(editor, inst, reg, |supplier| suppliers.push(supplier));
    suppliers
        .retain(|it| it.kept_cost + editor.cost(inst) < budget && editor.function().width(it.reg) == width);
    let occupied = target.mask() & !target.zeros();
    let ends = [(UBFM, 64 - occupied.leading_zeros()), (SBFM, width + 1 - target.sign_bits())];
    suppliers.into_iter().any(|Supplier { reg: source, .. }| {
        let distances = fields::distances(&target, editor.facts().cell(source));
        distances.into_iter().flat_map(|distance| ends.map(|end| (distance, end))).any(
            |(distance, (family, end))| {
                // The operands are a rotation to the right, and the top bit of the field in the source.
                let (rotation, top) = ((-distance).rem_euclid(width as i32), end as i32 - 1 - distance);
                let operands = [
                    Operand::write(reg),
                    Operand::read(source),
                    Operand::Imm(rotation.into()),
                    Operand::Imm(top.into()),
                ];
                let sequence = Sequence::single(editor.function(), family.at(width), &operands);
                (0..width as i32).contains(&top)
                    && editor.outcome(&sequence).is_some_and(|cell| cell.agreement(&target) == target.mask())
                    && editor.build(rule, inst, |b| {
                        b.push(family.at(width), &operands);
                        b.constrain_classes();
                        Some(())
                    })
            },
        )
    })
}
