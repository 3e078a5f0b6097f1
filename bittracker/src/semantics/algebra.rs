//! The bit-vector algebra. Every value is 1 to 64 bits wide, and every operation is total.

use smallvec::SmallVec;
use std::sync::OnceLock;

/// An operation. Its arguments `a`, `b` and `c` are as wide as its result unless stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// The instruction's operand at this position, cut to the node's width.
    Operand(u8),
    /// A number.
    Const(u64),
    /// The bits of a wider `a` from this position up.
    Slice(u8),
    /// `a` above `b`. Their widths add up.
    Concat,
    /// A narrower `a` with zeros above.
    Zext,
    /// A narrower `a` with its top bit repeated above.
    Sext,
    /// The complement of `a`.
    Not,
    /// `a & b`.
    And,
    /// `a | b`.
    Or,
    /// `a ^ b`.
    Xor,
    /// `a + b`, wrapping.
    Add,
    /// `a - b`, wrapping.
    Sub,
    /// `a * b`, wrapping.
    Mul,
    /// `a << b`. In all three shifts, `b` is unsigned, has any width, and may exceed the width of `a`.
    Shl,
    /// `a >> b`, filling with zeros.
    Lshr,
    /// `a >> b`, filling with the top bit.
    Ashr,
    /// One bit: whether `a == b`.
    Eq,
    /// One bit: whether `a < b`, unsigned.
    Ult,
    /// One bit: whether `a < b`, signed.
    Slt,
    /// `b` if the one bit `a` is set, else `c`.
    Select,
    /// How many zeros stand above the highest one of `a`.
    LeadingZeros,
    /// How many bits of `a` are set.
    PopCount,
    /// The bits of `a` in reverse order.
    Reverse,
    /// The little-endian bytes at the address `a`, before the instruction's own stores.
    Load,
    /// `a / b`, unsigned. It is 0 if `b` is.
    Udiv,
    /// `a % b`, unsigned. It is `a` if `b` is 0.
    Urem,
    /// Any value, chosen anew each time the instruction runs.
    Undefined,
    /// `a`, but poison if the one bit `b` is set. Its facts are those of `a`.
    Poison,
    /// The same, where `b` is a broken promise such as `nsw`. That can be withdrawn, so it is
    /// not demanded.
    Promise,
    /// `a`, or any value where `a` is poison. So no fact about `a` holds of it.
    Freeze,
    /// `a`, of which analysis must assume nothing.
    Hide,
}

impl Op {
    /// How many arguments it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Operand(_) | Self::Const(_) | Self::Undefined => 0,
            Self::Freeze | Self::Hide => 1,
            Self::Slice(_) | Self::Zext | Self::Sext | Self::Not => 1,
            Self::LeadingZeros | Self::PopCount | Self::Reverse | Self::Load => 1,
            Self::Select => 3,
            _ => 2,
        }
    }
}

/// The position of a node in [`Definition::nodes`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub(super) u16);

impl NodeId {
    /// The position as a number.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// One operation on earlier nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// The operation.
    pub op: Op,
    /// The width of its result.
    pub width: u32,
    pub(super) args: [NodeId; 3],
}

impl Node {
    /// The arguments.
    pub fn args(&self) -> &[NodeId] {
        &self.args[..self.op.arity()]
    }
}

/// One operation of a definition, with all that a reading needs to know of it.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    /// What it does.
    pub op: Op,
    /// The width of its result.
    pub width: u32,
    /// The widths of its first two arguments. A third is as wide as the result.
    pub arg_widths: [u32; 2],
    /// Which node it is.
    pub node: NodeId,
    pub(super) args: [NodeId; 3],
    /// How many of `args` the reading has values for.
    pub(super) arity: u8,
}

impl Operation {
    /// An operation that belongs to no definition, such as the slice that a subregister stands for.
    pub fn new(op: Op, width: u32, arg_width: u32) -> Self {
        let node = NodeId::default();
        Self { op, width, arg_widths: [arg_width; 2], node, args: [node; 3], arity: op.arity() as u8 }
    }

    /// The nodes that it reads.
    pub fn args(&self) -> &[NodeId] {
        &self.args[..self.arity.into()]
    }
}

/// A little-endian write to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Store {
    /// Where.
    pub address: NodeId,
    /// What. Its width is that of the access.
    pub value: NodeId,
}

/// All that an opcode does.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub(super) nodes: Vec<Node>,
    pub(super) results: SmallVec<[NodeId; 2]>,
    pub(super) store: Option<Store>,
    pub(super) overflow: Option<NodeId>,
    pub(super) branch: Option<NodeId>,
    /// The operations that each [`Goal`](super::Goal) needs, in order.
    pub(super) plans: [OnceLock<Box<[Operation]>>; 4],
}

impl Definition {
    /// The operations, each after its arguments.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The node with this id.
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// The value of each result operand.
    pub fn results(&self) -> &[NodeId] {
        &self.results
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        (&self.nodes, &self.results, self.store, self.overflow, self.branch)
            == (&other.nodes, &other.results, other.store, other.overflow, other.branch)
    }

    /// The write to memory.
    pub fn store(&self) -> Option<Store> {
        self.store
    }

    /// One bit: whether the instruction sets the sticky overflow flag.
    pub fn overflow(&self) -> Option<NodeId> {
        self.overflow
    }

    /// One bit: whether the instruction jumps to its block operand.
    pub fn branch(&self) -> Option<NodeId> {
        self.branch
    }
}
