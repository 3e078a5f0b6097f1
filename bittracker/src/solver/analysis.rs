//! What a domain gives the solvers.

use crate::mir::{Block, Cfg, Function, Inst, Operand, VReg, Value};
use crate::semantics::{Computation, NodeId, Operation, Relation};
use std::fmt::Debug;

/// A domain: what an analysis can say of a value of 1 to 64 bits.
///
/// A domain that also implements [`Forward`] or [`Backward`] can be solved on every target. It gives transfers only for
/// the operations of the algebra, in which every opcode is defined. The solver owns the work list, PHIs, live edges,
/// subregisters, the time to widen, and updates after an edit. It holds a wider register as a row of values, one for each
/// 64-bit word.
///
/// # Contract
///
/// Values are ordered from [`unvisited`](Self::unvisited), which says most, down to [`unknown`](Self::unknown), which is
/// always true. The solution is **sound** if
///
/// - `unknown` holds of everything,
/// - a [`meet`](Self::meet) holds wherever either of its arguments does, and so does a widening, and
/// - each transfer holds of what the operation does whenever its inputs hold.
///
/// The solver **ends** whatever the domain does: past a bound on work that is linear in the function's size, it gives
/// up and takes `unknown` round every loop. It stays within that bound if a PHI can descend only a few times, which is
/// what widening is for. Forward transfers need not be monotone, because a PHI that closes a loop is always met with its
/// last value. Backward transfers must be.
pub trait Analysis {
    /// What is known of one value. Equality tells the solver that nothing has changed.
    type Value: Clone + PartialEq + Debug;

    /// The value of a register that the solver has not reached. Going backward, it must be the identity of `meet`.
    /// Going forward, it is never an argument.
    fn unvisited(&self, width: u32) -> Self::Value;

    /// The value that assumes nothing, as of an input or a result of an opaque instruction.
    fn unknown(&self, width: u32) -> Self::Value;

    /// What two values of one width have in common.
    fn meet(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;

    /// `value` as a dump shows it, or `None` if it is not worth showing.
    fn describe(&self, value: &Self::Value) -> Option<String> {
        Some(format!("{value:x?}"))
    }
}

/// An analysis whose values flow from definitions to uses, along the edges that can be taken. It is solved by sparse
/// conditional propagation, in a [`ForwardSolution`](super::ForwardSolution).
pub trait Forward: Analysis {
    /// Whether [`transfer`](Self::transfer) is given the argument of a `Load`, `Freeze` or `Hide` and the condition of a
    /// `Poison` or `Promise`. These say nothing of the result's value, and leaving them out saves time.
    const READS_EVERY_ARGUMENT: bool = true;

    /// Whether the solver finds the comparisons that hold at each read of a register, and calls [`refine`](Self::refine).
    /// An update then solves the function anew.
    const REFINES: bool = false;

    /// The result of `operation` on `args`. It is never an `Operand`, and a number is a `Const`.
    fn transfer(&self, operation: &Operation, args: &[&Self::Value]) -> Self::Value;

    /// The value of an operand of `inst` that is neither a virtual register nor a number: a physical register, a symbol
    /// or a stack object.
    fn external(&self, _inst: Inst, _operand: &Operand, width: u32) -> Self::Value {
        self.unknown(width)
    }

    /// Whether the one bit `condition` is certainly set or certainly clear. That makes an edge dead.
    fn decide(&self, _condition: &Self::Value) -> Option<bool> {
        None
    }

    /// Narrows `value` where it has `relation` to `other`: below a branch, on an edge into a PHI, or in an arm of a select.
    fn refine(&self, _value: &mut Self::Value, _relation: Relation, _other: &Self::Value) {}

    /// What takes the place of an operand's value as it becomes `node` of a definition, if anything does.
    fn read(&self, _node: NodeId, _value: &Self::Value) -> Option<Self::Value> {
        None
    }

    /// Adjusts a value as it is written to the bits of `reg` from `low` up. An undefined register gets `unknown` without this, because each read
    /// of it may see another value.
    fn assign(&self, _reg: VReg, _low: u32, _value: &mut Self::Value) {}

    /// The same for the meet of the inputs of a PHI.
    fn assign_phi(&self, phi: &Phi<Self::Value>, value: &mut Self::Value) {
        self.assign(phi.reg, phi.low, value);
    }

    /// Hastens the descent of a PHI that closes a loop. `new` is what it would get next, and `old` is what it has,
    /// unless this is its first value.
    fn widen(&self, _phi: &Phi<Self::Value>, _old: Option<&Self::Value>, new: Self::Value) -> Self::Value {
        new
    }

    /// Turns what is said of one word of a wide register into the same of the word `words` higher. Only a value that
    /// names bits of wide registers changes. This lets one value, and one transfer, serve all words whose lanes are alike,
    /// so every other method must treat all words of a register alike.
    fn advance(&self, _function: &Function, _value: &mut Self::Value, _words: u32) {}
}

/// A PHI that is being given a value.
#[non_exhaustive]
pub struct Phi<'a, V> {
    /// The function.
    pub function: &'a Function,
    /// Its control flow.
    pub cfg: &'a Cfg,
    /// The instruction.
    pub inst: Inst,
    /// Its result.
    pub reg: VReg,
    /// The lowest bit of the word in question.
    pub low: u32,
    /// How often its value has changed round a loop.
    pub descents: u32,
    /// The values so far, by register, as [`ForwardSolution::value`](super::ForwardSolution::value) gives them.
    pub values: &'a [V],
    /// If the analysis [refines](Forward::REFINES): a few values with which the PHI, or an input on a back edge, is
    /// compared. A widening does well to stop at them.
    pub thresholds: &'a [V],
}

impl<V> Phi<'_, V> {
    /// The block that it opens.
    pub fn block(&self) -> Block {
        self.function.block_of(self.inst)
    }

    /// The registers that it reads on back edges, live or not.
    pub fn looping_inputs(&self) -> impl Iterator<Item = Value> {
        let inputs = self.function.phi_inputs(self.inst);
        inputs
            .filter(|input| self.cfg.is_back_edge(input.1, self.block()))
            .filter_map(|input| input.0.input())
    }
}

/// An analysis whose values flow from uses to definitions: a register's value is the meet of what its uses require. It
/// is solved in a [`BackwardSolution`](super::BackwardSolution).
pub trait Backward: Analysis {
    /// What `operation` requires of each argument when `result` is required of it. Entries past its arity are ignored.
    fn transfer(&self, operation: &Operation, result: &Self::Value) -> [Self::Value; 3];

    /// What `inst` requires of a value that the world sees: one that it stores, branches on or leaves in a physical
    /// register, or any input if it is opaque.
    fn observed(&self, _inst: Inst, width: u32) -> Self::Value {
        self.unknown(width)
    }

    /// Comes before the transfers of `computation`, which is all or part of `inst`.
    fn prepare(&mut self, _inst: Inst, _computation: Computation) {}

    /// Hastens the descent of a PHI that has `old`, and would get `new` next.
    fn widen(&self, _old: &Self::Value, new: Self::Value) -> Self::Value {
        new
    }
}
