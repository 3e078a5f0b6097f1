//! Why a bit has its entry, one instruction at a time.
//!
//! The solver keeps no reasons. They are found afterwards, by following one bit of a result backward
//! through the instruction's definition for as long as it is only moved.

use super::Report;
use crate::lattice::Bit;
use crate::mir::{Inst, Operand, VReg, Value};
use crate::semantics::{Computation, Definition, NodeId, Op, OperandWord};
use crate::target::Role;

macro_rules! reasons {
    ($($name:ident $code:literal $phrase:literal,)*) => {
        /// Where the explanation of a bit ends.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Reason {
            $($name,)*
        }

        impl Reason {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// Its name in JSON.
            pub fn code(self) -> &'static str {
                match self { $(Self::$name => $code,)* }
            }

            pub fn phrase(self) -> &'static str {
                match self { $(Self::$name => $phrase,)* }
            }
        }
    };
}

reasons! {
    Fixed "fixed" "known: the instruction itself sets the value",
    Argument "argument" "known: the caller extends this argument",
    Alignment "alignment" "known: the stack object is aligned",
    Derived "derived" "known: it follows from the known bits of the inputs",
    Physical "physical" "origin: the value arrives in a physical register",
    Memory "memory" "origin: the value is loaded from memory",
    Address "address" "origin: the value is an address that is fixed later",
    Undefined "undefined" "origin: the value is undefined",
    Unreached "unreached" "no value: the block never runs",
    Opaque "opaque" "lost: the instruction is opaque to the analysis",
    Disagreement "disagreement" "lost: the live inputs of the PHI disagree",
    Scope "scope" "lost: what the inputs share may not hold at the PHI, or in every round of its loop",
    Carry "carry" "lost: a sum of unknown bits, or a carry from them",
    Product "product" "lost: a product of unknown bits",
    Logic "logic" "lost: logic on two unknown bits",
    Shift "shift" "lost: a shift by an unknown amount",
    Compare "compare" "lost: the known bits do not decide the compare",
    Select "select" "lost: a choice between different bits on an unknown condition",
    Count "count" "lost: a count of unknown bits",
    Quotient "quotient" "lost: a division of unknown bits",
    Barrier "barrier" "lost: nothing may be assumed past a freeze, a folding barrier or a floating-point compare",
}

impl Reason {
    fn losing(op: Op) -> Self {
        match op {
            Op::Load => Self::Memory,
            Op::Add | Op::Sub => Self::Carry,
            Op::Mul => Self::Product,
            Op::Shl | Op::Lshr | Op::Ashr => Self::Shift,
            Op::Eq | Op::Ult | Op::Slt => Self::Compare,
            Op::Select => Self::Select,
            Op::LeadingZeros | Op::PopCount => Self::Count,
            Op::Udiv | Op::Urem => Self::Quotient,
            Op::Freeze | Op::Hide => Self::Barrier,
            Op::Undefined => Self::Undefined,
            _ => Self::Logic,
        }
    }

    /// Whether the facts about the instruction's inputs help to understand it.
    pub fn rests_on_inputs(self) -> bool {
        self == Self::Derived || self.phrase().starts_with("lost") && self != Self::Opaque
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// The bit is a copy or the complement of this bit of an input, or of a lower bit of its own register.
    Follows(VReg, u32),
    Ends(Reason),
}

impl Report<'_> {
    /// The cause of each bit of one `word` of `reg`, as a function of its position in the register.
    pub(super) fn causes(&self, reg: VReg, word: u32) -> impl Fn(u32) -> Cause {
        let def = self.function.def(reg);
        let tracer = def.and_then(|inst| Tracer::new(self, inst, reg, word));
        let cell = self.facts.word(self.function, reg.into(), word);
        move |position| {
            let bit = cell.bit(position % 64);
            let Some(inst) = def else { return Cause::Ends(Reason::Undefined) };
            if !self.facts.is_reached(self.function.block_of(inst)) {
                return Cause::Ends(Reason::Unreached);
            }
            let is_own = bit == Bit::Of { reg, position, inverted: false };
            match (bit, &tracer) {
                (Bit::Unvisited, _) => Cause::Ends(Reason::Undefined),
                (_, Some(tracer)) if is_own => Cause::Ends(tracer.loss(position % 64)),
                (_, Some(tracer)) => tracer.knowledge(position % 64, bit),
                (_, None) if self.function.role(inst) != Role::Phi => Cause::Ends(Reason::Opaque),
                (_, None) if is_own => Cause::Ends(self.phi_loss(inst, position)),
                (Bit::Of { reg: origin, position, .. }, None) if origin == reg => {
                    Cause::Follows(reg, position)
                }
                (_, None) => self.phi_source(inst, position),
            }
        }
    }

    /// The entry of an input, or `Unvisited` if it is no virtual register.
    fn input_bit(&self, operand: &Operand, position: u32) -> Bit {
        operand.input().map_or(Bit::Unvisited, |value| self.bit(value, position))
    }

    fn follow(&self, value: Value, position: u32) -> Cause {
        Cause::Follows(value.reg, self.function.span(value).0 + position)
    }

    /// The inputs of `phi` on executable edges, each with whether its edge closes a loop.
    fn live_inputs(&self, phi: Inst) -> impl Iterator<Item = (&Operand, bool)> {
        let block = self.function.block_of(phi);
        let live = self.function.phi_inputs(phi).filter(move |input| self.facts.is_edge_live(input.1, block));
        live.map(move |(operand, from)| (operand, self.cfg.is_back_edge(from, block)))
    }

    fn phi_loss(&self, phi: Inst, position: u32) -> Reason {
        let bits: Vec<_> = self.live_inputs(phi).map(|input| self.input_bit(input.0, position)).collect();
        if bits.contains(&Bit::Unvisited) {
            Reason::Undefined
        } else if bits.windows(2).all(|pair| pair[0] == pair[1]) {
            Reason::Scope
        } else {
            Reason::Disagreement
        }
    }

    /// All live inputs agree, so any explains the bit. One from outside the loop leads to an origin.
    fn phi_source(&self, phi: Inst, position: u32) -> Cause {
        let first = self.live_inputs(phi).min_by_key(|input| input.1).and_then(|input| input.0.input());
        first.map_or(Cause::Ends(Reason::Derived), |value| self.follow(value, position))
    }
}

/// As far back as one bit of a node can be followed.
#[derive(Clone, Copy)]
enum End {
    Operand { index: usize, position: u32 },
    Literal,
    Computed(Op),
}

/// An [`End`], and the value of the bit that was followed if that is plain to see.
type Trail = (End, Option<bool>);

/// Follows the bits of one word of a result through its definition.
struct Tracer<'r> {
    report: &'r Report<'r>,
    operands: &'r [Operand],
    computation: Computation<'static>,
    definition: &'static Definition,
    reg: VReg,
    result: NodeId,
    /// By node: its value, if all that it reads is constant.
    constants: Vec<Option<u64>>,
}

impl<'r> Tracer<'r> {
    fn new(report: &'r Report<'r>, inst: Inst, reg: VReg, word: u32) -> Option<Self> {
        let Report { function, facts, .. } = report;
        let operands = function.operands(inst);
        let place = OperandWord { operand: operands.iter().position(|it| it.defined() == Some(reg))?, word };
        let (computation, result) = function.computations(inst).find_map(|computation| {
            Some((computation, computation.results().find(|result| result.1 == place)?.0))
        })?;
        let definition = computation.definition;
        let mut constants: Vec<Option<u64>> = Vec::new();
        for node in definition.nodes() {
            let apply = || {
                let mut values = [0; 3];
                for (value, arg) in values.iter_mut().zip(node.args()) {
                    *value = constants[arg.index()]?;
                }
                let first_width = node.args().first().map_or(node.width, |&arg| definition.node(arg).width);
                Some(node.op.apply(node.width, first_width, values))
            };
            constants.push(match node.op {
                Op::Operand(at) => {
                    facts.input(function, inst, computation.input(at.into()), node.width).as_constant()
                }
                Op::Load | Op::Undefined | Op::Freeze | Op::Hide => None,
                _ => apply(),
            });
        }
        Some(Self { report, operands, computation, definition, reg, result, constants })
    }

    /// Why nothing is known of the result's bit at `position`.
    fn loss(&self, position: u32) -> Reason {
        match self.trail(self.result, position).0 {
            End::Computed(op) => Reason::losing(op),
            End::Literal => Reason::Fixed,
            End::Operand { index, .. } => match self.operands[index] {
                Operand::Physical { .. } => Reason::Physical,
                Operand::Reg { .. } => Reason::Undefined,
                _ => Reason::Address,
            },
        }
    }

    /// Why the result holds `bit`, which is not its own name, at `position`.
    fn knowledge(&self, position: u32, bit: Bit) -> Cause {
        let end = self.trail(self.result, position).0;
        let operand = match end {
            End::Operand { index, position } => Some((self.operands[index], position)),
            _ => None,
        };
        match (operand, bit) {
            (Some((Operand::Physical { .. }, _)), _) => Cause::Ends(Reason::Argument),
            (_, Bit::Of { reg, position, .. }) if reg == self.reg => Cause::Follows(reg, position),
            (Some((Operand::Reg { value, .. }, position)), _) => self.report.follow(value, position),
            (Some((Operand::Frame { .. }, _)), _) => Cause::Ends(Reason::Alignment),
            (_, Bit::Of { .. }) => self.holder(bit).unwrap_or(Cause::Ends(Reason::Derived)),
            _ if matches!(end, End::Computed(_)) => Cause::Ends(self.computed()),
            _ => Cause::Ends(Reason::Fixed),
        }
    }

    /// Why a computed bit is constant: registers have a part in it if the instruction reads any.
    fn computed(&self) -> Reason {
        if self.operands.iter().any(|operand| matches!(operand, Operand::Frame { .. })) {
            Reason::Alignment
        } else if self.operands.iter().any(|operand| operand.input().is_some()) {
            Reason::Derived
        } else {
            Reason::Fixed
        }
    }

    /// A bit of an input that has the same origin as `bit`.
    fn holder(&self, bit: Bit) -> Option<Cause> {
        self.operands.iter().filter_map(Operand::input).find_map(|value| {
            (0..).zip(self.report.facts.words(self.report.function, value)).find_map(|(word, cell)| {
                let positions = cell.positions_of(bit) | cell.positions_of(!bit);
                (positions != 0).then(|| self.report.follow(value, 64 * word + positions.trailing_zeros()))
            })
        })
    }

    /// The recursion is as deep as the definition, whatever the input.
    fn trail(&self, id: NodeId, position: u32) -> Trail {
        const ZERO: Trail = (End::Literal, Some(false));
        let node = self.definition.node(id);
        let known = self.constants[id.index()].map(|value| value >> position & 1 != 0);
        let arg = |index: usize, position: u32| self.trail(node.args()[index], position);
        let width = |index: usize| self.definition.node(node.args()[index]).width;
        let amount = || self.constants[node.args()[1].index()].map(|amount| amount.min(64) as u32);
        let moved = match node.op {
            Op::Operand(index) => Some(self.operand_trail(index.into(), position, known)),
            Op::Const(_) => Some((End::Literal, known)),
            Op::Poison | Op::Promise => Some(arg(0, position)),
            Op::Slice(low) => Some(arg(0, position + u32::from(low))),
            Op::Concat => {
                Some(position.checked_sub(width(1)).map_or_else(|| arg(1, position), |at| arg(0, at)))
            }
            Op::Zext => Some(if position < width(0) { arg(0, position) } else { ZERO }),
            Op::Sext => Some(arg(0, position.min(width(0) - 1))),
            Op::Reverse => Some(arg(0, node.width - 1 - position)),
            Op::Not => Some(inverted(arg(0, position), true)),
            Op::And | Op::Or | Op::Xor => through_logic(node.op, arg(0, position), arg(1, position)),
            Op::Shl => amount().map(|by| position.checked_sub(by).map_or(ZERO, |at| arg(0, at))),
            Op::Lshr => {
                amount().map(|by| if position + by < node.width { arg(0, position + by) } else { ZERO })
            }
            Op::Ashr => amount().map(|by| arg(0, (position + by).min(node.width - 1))),
            Op::Select => match arg(0, 0).1 {
                Some(condition) => Some(arg(if condition { 1 } else { 2 }, position)),
                None => lost_both_ways(arg(1, position), arg(2, position)),
            },
            _ => None,
        };
        moved.unwrap_or((End::Computed(node.op), known))
    }

    fn operand_trail(&self, input: usize, position: u32, known: Option<bool>) -> Trail {
        let OperandWord { operand: index, word } = self.computation.input(input);
        let position = 64 * word + position;
        let value = match self.report.input_bit(&self.operands[index], position) {
            Bit::Zero => Some(false),
            Bit::One => Some(true),
            _ => known,
        };
        (End::Operand { index, position }, value)
    }
}

fn inverted((end, value): Trail, invert: bool) -> Trail {
    (end, value.map(|value| value != invert))
}

/// A choice is not to blame if either way would lose the bit, as in a shift that may go left or right.
fn lost_both_ways(first: Trail, second: Trail) -> Option<Trail> {
    matches!((first, second), ((End::Computed(_), None), (End::Computed(_), None))).then_some(first)
}

/// The argument that decides a bit of a logic operation: one that absorbs, or one whose partner is constant.
fn through_logic(op: Op, first: Trail, second: Trail) -> Option<Trail> {
    let absorbs = |trail: &Trail| op != Op::Xor && trail.1 == Some(op == Op::Or);
    let passes =
        |trail: Trail, partner: Trail| partner.1.map(|value| inverted(trail, op == Op::Xor && value));
    [second, first].into_iter().find(absorbs).or(passes(first, second)).or(passes(second, first))
}
