//! The result of a forward analysis, and how to read it.

use super::Forward;
use super::branches::DeadExits;
use super::forward::{self, Scratch};
use crate::mir::{Block, Cfg, Function, Inst, Operand, VReg, Value};
use crate::semantics::{Definition, Goal, Op, Operation};
use fixedbitset::FixedBitSet;

/// A value for every virtual register, and the edges that can be taken. A value holds wherever its register is read.
#[derive(Clone)]
pub struct ForwardSolution<V> {
    pub(super) values: Vec<V>,
    pub(super) reached: FixedBitSet,
    /// By block.
    pub(super) dead_exits: Vec<DeadExits>,
    /// It is kept, so that an update need not set up anything in proportion to the function.
    pub(super) scratch: Scratch<V>,
}

impl<V> Default for ForwardSolution<V> {
    fn default() -> Self {
        let (reached, scratch) = Default::default();
        Self { values: Vec::new(), reached, dead_exits: Vec::new(), scratch }
    }
}

impl<V: Clone + PartialEq> ForwardSolution<V> {
    /// Solves `function`.
    pub fn new<A: Forward<Value = V>>(analysis: &A, function: &Function, cfg: &Cfg) -> Self {
        let mut solution = Self::default();
        forward::solve(analysis, function, cfg, &mut solution);
        solution
    }

    /// Brings the solution up to date after edits. `edited` lists each instruction that is new or has a new operand.
    /// The work is in proportion to what changes, but what a loop has lost it does not regain.
    pub fn update<A: Forward<Value = V>>(
        &mut self,
        analysis: &A,
        function: &Function,
        cfg: &Cfg,
        edited: impl IntoIterator<Item = Inst>,
    ) {
        forward::resume(analysis, function, cfg, self, edited.into_iter());
    }

    /// The registers whose values the last update changed. One may be listed more than once.
    pub fn changed(&self) -> &[VReg] {
        &self.scratch.changed
    }

    /// The instructions that the last update was given, and those whose inputs it changed. One may be listed more than
    /// once.
    pub fn revisited(&self) -> &[Inst] {
        &self.scratch.revisited
    }

    /// The value of `reg`.
    pub fn value(&self, reg: VReg) -> &V {
        &self.values[reg.index()]
    }

    /// Whether `block` can run.
    pub fn is_reached(&self, block: Block) -> bool {
        self.reached.contains(block.index())
    }

    /// Whether control can pass along the edge from `from` to its successor `to`.
    pub fn is_edge_live(&self, from: Block, to: Block) -> bool {
        self.is_reached(from) && !self.dead_exits[from.index()].contains(&Some(to))
    }

    /// Joins it to what it was solved from, for the questions that need transfers.
    pub fn view<'a, A: Forward<Value = V>>(&'a self, analysis: &'a A, function: &'a Function) -> View<'a, A> {
        View { analysis, function, solution: self }
    }
}

/// A [`ForwardSolution`] with its analysis and its function.
pub struct View<'a, A: Forward> {
    /// The analysis.
    pub analysis: &'a A,
    /// The function.
    pub function: &'a Function,
    /// The solution.
    pub solution: &'a ForwardSolution<A::Value>,
}

impl<A: Forward> View<'_, A> {
    /// The value of the low `width` bits of a register or subregister.
    #[inline]
    pub fn value(&self, value: Value, width: u32) -> A::Value {
        let whole = self.function.width(value.reg);
        if value.sub.is_none() && width == whole {
            return self.solution.value(value.reg).clone();
        }
        let low = self.function.span(value).0;
        let is_tracked = value.sub.is_none_or(|sub| self.function.target().subreg_info(sub).is_tracked);
        if !is_tracked || low + width > whole {
            return self.analysis.unknown(width);
        }
        let slice = Operation::new(Op::Slice(low as u8), width, whole);
        self.analysis.transfer(&slice, &[self.solution.value(value.reg)])
    }

    /// The value of an operand of `inst` when it is read as `width` bits.
    #[inline]
    pub fn operand(&self, inst: Inst, operand: &Operand, width: u32) -> A::Value {
        if let Some(value) = operand.input() {
            return self.value(value, width);
        }
        match self.function.number(operand) {
            Some(number) => {
                let number = number as u64 & crate::semantics::low_mask(width);
                self.analysis.transfer(&Operation::new(Op::Const(number), width, width), &[])
            }
            None => self.analysis.external(inst, operand, width),
        }
    }

    /// The value of each node of the definition of `inst`, such as the address of a store. It is empty if `inst` has
    /// no definition or never runs.
    pub fn nodes(&self, inst: Inst) -> Vec<A::Value> {
        let mut nodes = Vec::new();
        if let Some(definition) = self.function.definition(inst)
            && self.solution.is_reached(self.function.block_of(inst))
        {
            self.evaluate(inst, definition, Goal::Everything, &mut nodes);
        }
        nodes
    }

    /// The arguments of each `op` that `inst` performs, such as the addresses of its loads.
    pub fn arguments_of(&self, inst: Inst, op: Op) -> Vec<A::Value> {
        let values = self.nodes(inst);
        let nodes = self.function.definition(inst).into_iter().flat_map(Definition::nodes).take(values.len());
        nodes
            .filter(|node| node.op == op)
            .flat_map(|node| node.args())
            .map(|arg| values[arg.index()].clone())
            .collect()
    }

    /// The value of `reg` as a dump shows it.
    pub fn describe(&self, reg: VReg) -> Option<String> {
        self.analysis.describe(self.solution.value(reg))
    }

    /// Puts the values that `goal` needs in `nodes`.
    #[inline]
    pub(super) fn evaluate(
        &self,
        inst: Inst,
        definition: &Definition,
        goal: Goal,
        nodes: &mut Vec<A::Value>,
    ) {
        let (analysis, operands) = (self.analysis, self.function.operands(inst));
        let goal = if A::READS_EVERY_ARGUMENT { Goal::Everything } else { goal };
        definition.read_forward(
            goal,
            nodes,
            || analysis.unvisited(1),
            |operation, args| {
                let Op::Operand(position) = operation.op else { return analysis.transfer(operation, args) };
                let mut value = self.operand(inst, &operands[usize::from(position)], operation.width);
                analysis.read(operation.node, &mut value);
                value
            },
        );
    }
}
