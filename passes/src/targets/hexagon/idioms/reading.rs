//! Runs a cone, or a candidate for it, on values of any kind.

use super::Candidate;
use crate::rewrite::Editor;
use crate::targets::hexagon::cone::Cone;
use bittracker::mir::{Operand, Value};
use bittracker::semantics::{Definition, Goal, Op, Operation};
use bittracker::target::hexagon::HEXAGON;
use smallvec::SmallVec;

/// Where a value is `None`, the code is no function of its inputs, or too hard a one.
pub(super) trait Reading: Sized {
    type Word: Clone;

    fn apply(&mut self, operation: &Operation, args: &[&Self::Word]) -> Option<Self::Word>;

    /// The first result of `definition`. `operand` gives the operand at a position, cut to a width.
    fn run(
        &mut self,
        definition: &Definition,
        mut operand: impl FnMut(&mut Self, usize, u32) -> Option<Self::Word>,
    ) -> Option<Self::Word> {
        let mut values = SmallVec::<[Option<Self::Word>; 32]>::from_elem(None, definition.nodes().len());
        for operation in definition.operations(Goal::FirstResult) {
            let value = match operation.op {
                Op::Operand(position) => operand(self, position.into(), operation.width),
                Op::Undefined | Op::Load | Op::Freeze | Op::Hide => None,
                _ => {
                    let args = operation.args().iter().map(|arg| values[arg.index()].as_ref());
                    self.apply(operation, &args.collect::<Option<SmallVec<[_; 3]>>>()?)
                }
            };
            values[operation.node.index()] = Some(value?);
        }
        values[definition.results().first()?.index()].take()
    }

    /// What `cone` makes of `inputs`.
    fn of_cone(&mut self, editor: &Editor, cone: &Cone, inputs: &[Self::Word]) -> Option<Self::Word> {
        let function = editor.function();
        let mut known: SmallVec<[(Value, Self::Word); 16]> =
            cone.inputs.iter().copied().zip(inputs.iter().cloned()).collect();
        for &inst in cone.insts.iter().rev() {
            let result = self.run(function.definition(inst)?, |this, position, width| {
                let operand: &Operand = &function.operands(inst)[position];
                let number = |this: &mut Self, number| {
                    this.apply(&Operation::new(Op::Const(number), width, width), &[])
                };
                let Some(value) = operand.input() else { return number(this, operand.imm()? as u64) };
                let Some((holder, word)) = known.iter().find(|it| it.0 == value || it.0 == value.reg.into())
                else {
                    return number(this, editor.trusted(value).as_constant()?);
                };
                let low =
                    value.sub.filter(|_| *holder != value).map_or(0, |sub| HEXAGON.subreg_info(sub).low);
                let part = Operation::new(Op::Slice(low.try_into().ok()?), width, function.width(*holder));
                (width <= function.width(value)).then(|| this.apply(&part, &[word]))?
            })?;
            known.push((editor.sole_result(inst)?.into(), result));
        }
        known.pop().map(|root| root.1)
    }

    /// What `candidate` makes of `inputs`.
    fn of_candidate(&mut self, candidate: Candidate, inputs: &[Self::Word]) -> Option<Self::Word> {
        let mut words: SmallVec<[Self::Word; 2]> = inputs.iter().cloned().collect();
        if candidate.is_swapped {
            words.reverse();
        }
        for &opcode in candidate.opcodes {
            words[0] = self.run(HEXAGON.definition(opcode)?, |this, position, width| {
                this.apply(&Operation::new(Op::Slice(0), width, 32), &[&words[position - 1]])
            })?;
        }
        words.into_iter().next()
    }
}
