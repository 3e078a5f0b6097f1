//! The reading of a lane's definition as a formula.

use super::{Formula, Formulas};
use bittracker::semantics::{Definition, NodeId, Op};
use smallvec::{SmallVec, smallvec};

/// One result of a lane's definition.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub definition: &'static Definition,
    pub result: NodeId,
    /// The width of the result. For logic it may be any, and not only that which the definition has.
    pub width: u32,
}

impl Reading {
    fn width_of(self, node: NodeId) -> u32 {
        self.resized(self.definition.node(node).width)
    }

    fn resized(self, width: u32) -> u32 {
        if width == self.definition.node(self.result).width { self.width } else { width }
    }
}

impl Formulas {
    /// A formula with the bits of the result, given formulas with the bits of the `inputs`.
    pub fn read(&mut self, reading: Reading, inputs: &[Formula]) -> Option<Formula> {
        let mut values = SmallVec::<[Formula; 32]>::new();
        for node in &reading.definition.nodes()[..=reading.result.index()] {
            let width = reading.resized(node.width);
            let value = match (node.op, node.args()) {
                (Op::Operand(input), _) => inputs[usize::from(input)],
                (Op::Const(value), _) => {
                    self.constant(bittracker::semantics::sign_extend(value, node.width).into())
                }
                (op, args @ [first, ..]) => {
                    let at = |index: usize| *args.get(index).unwrap_or(first);
                    let args =
                        [0, 1, 2].map(|index| (values[at(index).index()], reading.width_of(at(index))));
                    self.operation(op, width, args)?
                }
                _ => return None,
            };
            values.push(value);
        }
        Some(self.low(values[reading.result.index()], reading.width))
    }

    /// Each argument comes with its width.
    fn operation(
        &mut self,
        op: Op,
        width: u32,
        [(a, first), (b, second), (c, _)]: [(Formula, u32); 3],
    ) -> Option<Formula> {
        Some(match op {
            Op::Slice(low) => self.shift(a, low.into()),
            Op::Zext | Op::Sext => self.wrap(a, first, op == Op::Sext),
            Op::Concat => {
                let (high, low) = (self.low(a, first), self.wrap(b, second, false));
                self.add(low, high, 1 << second)
            }
            Op::Not => self.affine(a, -1, -1),
            Op::And | Op::Or | Op::Xor => self.bitwise(op, a, b, width),
            Op::Add => self.add(a, b, 1),
            Op::Sub => self.add(a, b, -1),
            Op::Mul if width <= 50 => {
                let [a, b] = [a, b].map(|it| self.low(it, width));
                let product = self.product(a, b);
                self.low(product, width)
            }
            Op::Shl | Op::Lshr | Op::Ashr => {
                let value =
                    if op == Op::Shl { self.low(a, width) } else { self.wrap(a, width, op == Op::Ashr) };
                let amount = self.wrap(b, second, false);
                self.shift_by(if op == Op::Shl { op } else { Op::Ashr }, value, amount)
            }
            Op::Ult | Op::Slt => {
                let [a, b] = [a, b].map(|it| self.wrap(it, first, op == Op::Slt));
                self.less(a, b)
            }
            Op::Eq => {
                // Either reading is right. The plainer one also suits other widths.
                let readings = [false, true].map(|signed| [a, b].map(|it| self.wrap(it, first, signed)));
                let [a, b] = readings
                    .into_iter()
                    .min_by_key(|pair| pair.map(|it| u32::from(self[it].size)).iter().sum::<u32>())?;
                self.equal(a, b)
            }
            Op::Select => {
                let condition = self.wrap(a, 1, false);
                self.select(condition, b, c, width)
            }
            Op::LeadingZeros | Op::PopCount => self.count(op, a, width),
            _ => return None,
        })
    }
}

/// How many low bits of each input the low `bits` of the result depend on. `numbers` has the inputs that are constant.
pub(crate) fn demanded_inputs(reading: Reading, bits: u32, numbers: &[Option<u64>]) -> SmallVec<[u32; 8]> {
    let definition = reading.definition;
    let mut demands: SmallVec<[u32; 32]> = smallvec![0; definition.nodes().len()];
    let mut inputs = smallvec![0; numbers.len()];
    demands[reading.result.index()] = bits;
    let number = |id: NodeId| match definition.node(id).op {
        Op::Const(value) => Some(value),
        Op::Operand(input) => numbers[usize::from(input)],
        _ => None,
    };
    for (index, node) in definition.nodes().iter().enumerate().rev() {
        let own = demands[index].min(reading.resized(node.width));
        let args = match node.op {
            _ if own == 0 => continue,
            Op::Operand(input) => {
                inputs[usize::from(input)] = own.max(inputs[usize::from(input)]);
                continue;
            }
            Op::Slice(low) => [own + u32::from(low); 3],
            Op::Zext | Op::Sext | Op::Not | Op::And | Op::Or | Op::Xor | Op::Add | Op::Sub | Op::Mul => {
                [own; 3]
            }
            Op::Select => [1, own, own],
            Op::Shl => [own.saturating_sub(number(node.args()[1]).unwrap_or(0).min(64) as u32), 64, 0],
            Op::Lshr | Op::Ashr => [own + number(node.args()[1]).unwrap_or(64).min(64) as u32, 64, 0],
            _ => [64; 3],
        };
        for (arg, demand) in node.args().iter().zip(args) {
            demands[arg.index()] = demand.max(demands[arg.index()]);
        }
    }
    inputs
}
