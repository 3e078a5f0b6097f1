//! Walks a definition with values of any kind, forward from its operands or backward from its results.

use super::{Definition, NodeId, Op, Operation};

/// The nodes that a reading wants values for.
///
/// All but [`Goal::Everything`] follow only values. They leave out the argument of a `Load`, `Freeze` or `Hide`
/// and the condition of a `Poison` or `Promise`, so most instructions need few nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The first result.
    FirstResult,
    /// The results and the branch condition.
    Outputs,
    /// The arguments whose values can keep bits of another argument from mattering.
    Controls,
    /// Every node.
    Everything,
}

impl Definition {
    /// The operations that `goal` needs, each after its arguments.
    pub fn operations(&self, goal: Goal) -> &[Operation] {
        self.plans[goal as usize].get_or_init(|| self.plan(goal))
    }

    /// Puts in `values`, by node, what `transfer` gives for each operation that `goal` needs. The other entries are
    /// left as they were, or added from `filler`.
    #[inline]
    pub fn read_forward<V>(
        &self,
        goal: Goal,
        values: &mut Vec<V>,
        filler: impl FnMut() -> V,
        mut transfer: impl FnMut(&Operation, &[&V]) -> V,
    ) {
        if values.len() < self.nodes.len() {
            values.resize_with(self.nodes.len(), filler);
        }
        for operation in self.operations(goal) {
            let [a, b, c] = operation.args;
            let args = [&values[a.index()], &values[b.index()], &values[c.index()]];
            values[operation.node.index()] = transfer(operation, &args[..operation.arity.into()]);
        }
    }

    /// Carries `values`, which are by node and start with those of the results and effects, back to the operands.
    /// `transfer` gives the values of an operation's arguments, and `meet` adds one to what a node already has.
    /// `operand` receives the position, width and value of each operand.
    #[inline]
    pub fn read_backward<V>(
        &self,
        values: &mut [V],
        mut transfer: impl FnMut(&Operation, &V) -> [V; 3],
        meet: impl Fn(&V, &V) -> V,
        mut operand: impl FnMut(usize, u32, &V),
    ) {
        for operation in self.operations(Goal::Everything).iter().rev() {
            let result = &values[operation.node.index()];
            match operation.op {
                Op::Operand(position) => operand(position.into(), operation.width, result),
                Op::Const(_) | Op::Undefined => {}
                _ => {
                    for (arg, value) in operation.args().iter().zip(&transfer(operation, result)) {
                        values[arg.index()] = meet(&values[arg.index()], value);
                    }
                }
            }
        }
    }

    /// The nodes that the world sees: the address and value of a store, the overflow flag and the branch condition.
    pub fn effects(&self) -> impl Iterator<Item = NodeId> + use<> {
        let [address, value] = [self.store.map(|store| store.address), self.store.map(|store| store.value)];
        [address, value, self.overflow, self.branch].into_iter().flatten()
    }

    fn plan(&self, goal: Goal) -> Box<[Operation]> {
        let roots: Vec<&NodeId> = match goal {
            Goal::FirstResult => self.results.iter().take(1).collect(),
            Goal::Outputs => self.results.iter().chain(&self.branch).collect(),
            Goal::Controls => self.nodes.iter().flat_map(|node| &node.args[controls(node.op)]).collect(),
            Goal::Everything => Vec::new(),
        };
        let mut is_needed = vec![goal == Goal::Everything; self.nodes.len()];
        roots.iter().for_each(|root| is_needed[root.index()] = true);
        let mut operations = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if !is_needed[index] {
                continue;
            }
            let arity = match node.op {
                Op::Load | Op::Freeze | Op::Hide if goal != Goal::Everything => 0,
                Op::Poison | Op::Promise if goal != Goal::Everything => 1,
                op => op.arity(),
            };
            node.args[..arity].iter().for_each(|arg| is_needed[arg.index()] = true);
            operations.push(Operation {
                op: node.op,
                width: node.width,
                arg_widths: [0, 1].map(|at| self.node(node.args[at]).width),
                node: NodeId(index as u16),
                args: node.args,
                arity: arity as u8,
            });
        }
        operations.into_iter().rev().collect()
    }
}

/// The positions of the arguments that [`Goal::Controls`] wants.
fn controls(op: Op) -> std::ops::Range<usize> {
    match op {
        Op::And | Op::Or | Op::Ult | Op::Slt => 0..2,
        Op::Mul | Op::Shl | Op::Lshr | Op::Ashr => 1..2,
        Op::Select => 0..1,
        _ => 0..0,
    }
}
