//! Reads operands and instructions in a forward solution.

use super::comparisons::{Comparison, Side};
use super::row::Row;
use super::{Forward, ForwardSolution};
use crate::mir::{Block, Function, Inst, Operand, VReg, Value};
use crate::semantics::{Computation, Goal, NodeId, Op, Operation, low_mask, word_count, word_width};

/// A [`ForwardSolution`] with its analysis and its function.
pub struct View<'a, A: Forward> {
    /// The analysis.
    pub analysis: &'a A,
    /// The function.
    pub function: &'a Function,
    /// The solution.
    pub solution: &'a ForwardSolution<A::Value>,
}

impl<V> ForwardSolution<V> {
    /// Joins it to what it was solved from, for the questions that need transfers.
    pub fn view<'a, A: Forward<Value = V>>(&'a self, analysis: &'a A, function: &'a Function) -> View<'a, A> {
        View { analysis, function, solution: self }
    }
}

impl<A: Forward> View<'_, A> {
    /// The value of the 64-bit word at `index` of a register or subregister of any width. The last may be narrower.
    pub fn word(&self, value: impl Into<Value>, index: u32) -> A::Value {
        let value = value.into();
        self.part(value, index, word_width(self.function.width(value), index))
    }

    /// The value of a register or subregister of at most 64 bits in `block`, where the branches that lead there may have
    /// [refined](Forward::refine) it.
    pub fn value_in(&self, value: Value, block: Block) -> A::Value {
        let mut known = self.word(value, 0);
        self.refine(value, &mut known, self.solution.conditions.in_block(block, value));
        known
    }

    /// The arguments of each `op` that `inst` performs, such as the addresses of its loads. One that never runs performs
    /// none.
    pub fn arguments_of(&self, inst: Inst, op: Op) -> Vec<A::Value> {
        let (mut arguments, mut nodes) = (Vec::new(), Vec::new());
        if self.solution.is_reached(self.function.block_of(inst)) {
            for computation in self.function.computations(inst) {
                let performed = computation.definition.nodes().iter().filter(|node| node.op == op);
                for &arg in performed.flat_map(|node| node.args()) {
                    arguments.push(self.evaluate(inst, computation, (Goal::Everything, arg), &mut nodes));
                }
            }
        }
        arguments
    }

    /// The value of `reg` as a dump shows it. The words of a wide register come from the highest down.
    pub fn describe(&self, reg: VReg) -> Option<String> {
        let indices = (0..word_count(self.function.width(reg))).rev();
        let words: Vec<_> = indices.map(|index| self.analysis.describe(&self.word(reg, index))).collect();
        match &words[..] {
            [word] => word.clone(),
            [first, ..] if words.iter().all(|word| word == first) => {
                Some(format!("each 64: {}", first.as_ref()?))
            }
            _ => {
                Some(words.iter().map(|word| word.as_deref().unwrap_or("?")).collect::<Vec<_>>().join(" | "))
            }
        }
    }

    /// The low `width` bits of the word at `index` of `value`.
    #[inline]
    pub(super) fn part(&self, value: Value, index: u32, width: u32) -> A::Value {
        if value.sub.is_none() && width == self.function.width(value.reg) {
            self.solution.value(value.reg).clone()
        } else {
            self.slice(value, index, width)
        }
    }

    fn slice(&self, value: Value, index: u32, width: u32) -> A::Value {
        let (start, whole) = (self.function.span(value).0 + 64 * index, self.function.width(value.reg));
        let (low, available) = (start % 64, word_width(whole, start / 64));
        if !self.function.is_tracked(value) || low + width > available {
            return self.analysis.unknown(width);
        }
        let slice = Operation::new(Op::Slice(low as u8), width, available);
        if whole <= 64 {
            return self.analysis.transfer(&slice, &[self.solution.value(value.reg)]);
        }
        let word = match self.solution.rows.get(&value.reg) {
            Some(row) => row.word(start / 64, self.advance()),
            None => self.unknown_word(value.reg, start / 64),
        };
        if width == available { word } else { self.analysis.transfer(&slice, &[&word]) }
    }

    /// The word at `index` of `reg`, of which nothing is known.
    pub(super) fn unknown_word(&self, reg: VReg, index: u32) -> A::Value {
        let mut value = self.analysis.unknown(word_width(self.function.width(reg), index));
        self.analysis.assign(reg, 64 * index, &mut value);
        value
    }

    /// The low `width` bits of the word at `index` of an operand of `inst`.
    #[inline]
    pub(super) fn operand(&self, inst: Inst, operand: &Operand, index: u32, width: u32) -> A::Value {
        if let Some(value) = operand.input() {
            return self.part(value, index, width);
        }
        match self.function.number(operand) {
            Some(number) => self.constant(number as u64, width),
            None => self.analysis.external(inst, operand, width),
        }
    }

    #[inline]
    fn constant(&self, number: u64, width: u32) -> A::Value {
        self.analysis.transfer(&Operation::new(Op::Const(number & low_mask(width)), width, width), &[])
    }

    /// The value of the other side of `comparison`.
    pub(super) fn other_side(&self, comparison: &Comparison) -> A::Value {
        match comparison.other {
            Side::Value(other) => self.word(other, 0),
            Side::Number(number) => self.constant(number, self.function.width(comparison.value)),
        }
    }

    /// Narrows what is `known` of all of `value` by those `comparisons` that are about it.
    pub(super) fn refine(&self, value: Value, known: &mut A::Value, comparisons: &[Comparison]) {
        for comparison in comparisons.iter().filter(|comparison| comparison.value == value) {
            self.analysis.refine(known, comparison.relation, &self.other_side(comparison));
        }
    }

    /// The value that `operand` reads, if the analysis refines and `width` bits are all of that.
    #[inline]
    pub(super) fn refinable(&self, operand: &Operand, width: u32) -> Option<Value> {
        if A::REFINES { operand.input().filter(|&value| self.function.width(value) == width) } else { None }
    }

    /// The transfer of a select, each of whose arms is refined by the condition that chooses it.
    fn select(
        &self,
        inst: Inst,
        computation: Computation,
        select: &Operation,
        args: &[&A::Value],
    ) -> A::Value {
        let Some(comparisons) = self.solution.conditions.in_arms(inst, select.node) else {
            return self.analysis.transfer(select, args);
        };
        let [then, otherwise] = [0, 1].map(|arm| {
            let mut known = args[1 + arm].clone();
            if let Op::Operand(position) = computation.definition.node(select.args()[1 + arm]).op
                && let Some(value) =
                    self.refinable(&self.function.operands(inst)[usize::from(position)], select.width)
            {
                self.refine(value, &mut known, &comparisons[arm]);
            }
            known
        });
        self.analysis.transfer(select, &[args[0], &then, &otherwise])
    }

    /// Whether what is known of the word at `index` of `operand` is what is known of the word below it,
    /// [advanced](Forward::advance). An operand that has just one word is that same word in both.
    pub(super) fn continues(&self, operand: &Operand, index: u32) -> bool {
        let Some(value) = operand.input() else { return true };
        let (low, width) = self.function.span(value);
        if width > 64 {
            return self.solution.rows.get(&value.reg).is_none_or(|row| row.continues(low / 64 + index));
        }
        let word = self.word(value, 0);
        let mut advanced = word.clone();
        self.analysis.advance(self.function, &mut advanced, 1);
        advanced == word
    }

    pub(super) fn advance(&self) -> impl Fn(&mut A::Value, u32) {
        |value, words| self.analysis.advance(self.function, value, words)
    }

    /// The row of `reg` in which each word is what `value` gives for its width.
    pub(super) fn filled_row(&self, reg: VReg, value: impl Fn(u32) -> A::Value) -> Row<A::Value> {
        let (width, mut row) = (self.function.width(reg), Row::default());
        for index in [0, word_count(width) - 1] {
            row.push(index, value(word_width(width, index)), self.advance());
        }
        row
    }

    /// The value of the node `wanted`, which `goal` must need. `nodes` is scratch space.
    #[inline]
    pub(super) fn evaluate(
        &self,
        inst: Inst,
        computation: Computation,
        (goal, wanted): (Goal, NodeId),
        nodes: &mut Vec<A::Value>,
    ) -> A::Value {
        let (analysis, operands) = (self.analysis, self.function.operands(inst));
        if nodes.len() < wanted.index() {
            nodes.resize_with(wanted.index(), || analysis.unvisited(1));
        }
        // Most operands are whole registers, whose values are read where they are.
        let mut lent: [Option<&A::Value>; 8] = [None; 8];
        for operation in
            computation.definition.operations(if A::READS_EVERY_ARGUMENT { Goal::Everything } else { goal })
        {
            let index = operation.node.index();
            let value = if let Op::Operand(position) = operation.op {
                let input = computation.input(position.into());
                let operand = &operands[input.operand];
                if let Some(Value { reg, sub: None }) = operand.input()
                    && !A::REFINES
                    && index < lent.len().min(wanted.index())
                    && self.function.width(reg) == operation.width
                    && analysis.read(operation.node, self.solution.value(reg)).is_none()
                {
                    lent[index] = Some(self.solution.value(reg));
                    continue;
                }
                self.read(inst, operand, input.word, operation)
            } else {
                let arg = |id: &NodeId| {
                    lent.get(id.index()).copied().flatten().unwrap_or_else(|| &nodes[id.index()])
                };
                let args: &[&A::Value] = match operation.args() {
                    [] => &[],
                    [a] => &[arg(a)],
                    [a, b] => &[arg(a), arg(b)],
                    [a, b, c, ..] => &[arg(a), arg(b), arg(c)],
                };
                match operation.op {
                    Op::Select if A::REFINES => self.select(inst, computation, operation, args),
                    _ => analysis.transfer(operation, args),
                }
            };
            if operation.node == wanted {
                return value;
            }
            nodes[index] = value;
        }
        unreachable!("the goal needs the node")
    }

    /// The value of the node `operation`, which reads the word at `index` of `operand`.
    #[inline]
    pub(super) fn read(&self, inst: Inst, operand: &Operand, index: u32, operation: &Operation) -> A::Value {
        let mut value = self.operand(inst, operand, index, operation.width);
        if let Some(read) = self.refinable(operand, operation.width) {
            self.refine(
                read,
                &mut value,
                self.solution.conditions.in_block(self.function.block_of(inst), read),
            );
        }
        self.analysis.read(operation.node, &value).unwrap_or(value)
    }
}
