//! What a condition says of the registers that it compares.
//!
//! A condition is followed back through definitions, as a truth table over a few *atoms*: compares, and bits that lead
//! nowhere further. So predicates, flags, and logic on either need no knowledge of opcodes.

use crate::mir::{Block, Function, Inst, Operand, RegFlags, Value};
use crate::semantics::{Definition, NodeId, Op, Order, Relation, low_mask};
use crate::target::Role;
use smallvec::SmallVec;

/// The truth table of each atom.
const COLUMNS: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];
/// How many nodes are visited for one condition.
const STEPS: u32 = 1000;
/// How many instructions may stand between the one that sets the flags and the one that reads them.
const FLAGS_REACH: usize = 32;

/// One side of a compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Value(Value),
    Number(u64),
}

/// That `value` has `relation` to `other`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Comparison {
    pub value: Value,
    pub relation: Relation,
    pub other: Side,
}

pub(super) type Comparisons = SmallVec<[Comparison; 2]>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Atom {
    Compare(Op, [Side; 2]),
    Bit(Inst, NodeId, u32),
}

/// A node of the definition of an instruction.
#[derive(Clone, Copy)]
struct Place {
    inst: Inst,
    definition: &'static Definition,
    node: NodeId,
}

impl Place {
    fn arg(self, index: usize) -> Self {
        Self { node: self.definition.node(self.node).args()[index], ..self }
    }

    fn op(self) -> Op {
        self.definition.node(self.node).op
    }

    fn width(self) -> u32 {
        self.definition.node(self.node).width
    }
}

/// What holds when control passes from the end of `from` to each successor that its branches name.
pub(super) fn on_edges(function: &Function, from: Block) -> Option<SmallVec<[(Block, Comparisons); 2]>> {
    let (mut reader, mut arrives) = (Reader::new(function), u64::MAX);
    let mut exits = SmallVec::<[(Block, u64); 3]>::new();
    let ending: SmallVec<[Inst; 4]> = function.terminators_backward(from).collect();
    for &inst in ending.iter().rev() {
        let definition = function.definition(inst)?;
        let taken = reader.bit(Place { inst, definition, node: definition.branch()? }, 0)?;
        exits.push((function.operands(inst).iter().find_map(Operand::block)?, arrives & taken));
        arrives &= !taken;
    }
    exits.push((Block::new(from.index() + 1), arrives));
    let table = |to: Block| exits.iter().filter(|exit| exit.0 == to).fold(0, |any, exit| any | exit.1);
    let direct = function.successors(from).iter().filter(|&&to| !function.is_entered_indirectly(to));
    Some(direct.map(|&to| (to, reader.comparisons(table(to)))).collect())
}

/// What holds when the one bit `node` of the definition of `inst` is set, and when it is clear.
pub(super) fn of_node(function: &Function, inst: Inst, node: NodeId) -> Option<[Comparisons; 2]> {
    let mut reader = Reader::new(function);
    let table = reader.bit(Place { inst, definition: function.definition(inst)?, node }, 0)?;
    Some([table, !table].map(|table| reader.comparisons(table)))
}

struct Reader<'f> {
    function: &'f Function,
    atoms: SmallVec<[Atom; 6]>,
    steps_left: u32,
    /// How many instructions the path to the present node passes.
    depth: u32,
}

impl<'f> Reader<'f> {
    fn new(function: &'f Function) -> Self {
        Self { function, atoms: SmallVec::new(), steps_left: STEPS, depth: 0 }
    }

    /// What follows from `table` for each pair that an atom compares. Nothing follows from one that never holds.
    fn comparisons(&self, table: u64) -> Comparisons {
        let (mut found, mut seen) = (Comparisons::new(), SmallVec::<[[Side; 2]; 6]>::new());
        for &atom in &self.atoms {
            let Atom::Compare(_, [a, b]) = atom else { continue };
            if table == 0 || seen.contains(&[a, b]) || seen.contains(&[b, a]) {
                continue;
            }
            seen.push([a, b]);
            let relation = Relation::new(|order| table & self.rows([a, b], order) != 0);
            for (value, relation, other) in [(a, relation, b), (b, relation.swapped(), a)] {
                if let Side::Value(value) = value
                    && relation != Relation::new(|_| true)
                {
                    found.push(Comparison { value, relation, other });
                }
            }
        }
        found
    }

    /// The rows of a table in which the atoms agree that `a` has `order` with `b`.
    fn rows(&self, [a, b]: [Side; 2], order: Order) -> u64 {
        self.atoms.iter().zip(COLUMNS).fold(u64::MAX, |rows, (atom, column)| {
            let holds = match *atom {
                Atom::Compare(op, sides) if sides == [a, b] => order.satisfies(op),
                Atom::Compare(op, sides) if sides == [b, a] => order.swapped().satisfies(op),
                _ => return rows,
            };
            rows & if holds { column } else { !column }
        })
    }

    /// The truth table of one bit, unless that takes too many atoms or steps.
    fn bit(&mut self, place: Place, position: u32) -> Option<u64> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let mut arg = |index, position| self.bit(place.arg(index), position);
        let constant = |number: u64| (number >> position & 1).wrapping_neg();
        Some(match place.op() {
            Op::Const(number) => constant(number),
            Op::Poison | Op::Promise => arg(0, position)?,
            Op::Slice(low) => arg(0, position + u32::from(low))?,
            Op::Zext if position >= place.arg(0).width() => 0,
            Op::Zext | Op::Sext => arg(0, position.min(place.arg(0).width() - 1))?,
            Op::Concat => match position.checked_sub(place.arg(1).width()) {
                Some(position) => arg(0, position)?,
                None => arg(1, position)?,
            },
            Op::Not => !arg(0, position)?,
            Op::And => arg(0, position)? & arg(1, position)?,
            Op::Or => arg(0, position)? | arg(1, position)?,
            Op::Xor => arg(0, position)? ^ arg(1, position)?,
            Op::Select => {
                let condition = arg(0, 0)?;
                condition & arg(1, position)? | !condition & arg(2, position)?
            }
            Op::Eq if self.side(place.arg(1)) == Some(Side::Number(0)) && self.is_boolean(place.arg(0)) => {
                !self.bit(place.arg(0), 0)?
            }
            op @ (Op::Eq | Op::Ult | Op::Slt)
                if let [Some(a), Some(b)] = [0, 1].map(|at| self.side(place.arg(at))) =>
            {
                self.atom(Atom::Compare(op, [a, b]))?
            }
            Op::Operand(_) if let Some(Side::Number(number)) = self.side(place) => constant(number),
            Op::Operand(index) if let Some((source, low)) = self.source(place, index.into()) => {
                self.depth += 1;
                let table = self.bit(source, low + position);
                self.depth -= 1;
                table?
            }
            _ => self.atom(Atom::Bit(place.inst, place.node, position))?,
        })
    }

    fn atom(&mut self, atom: Atom) -> Option<u64> {
        if !self.atoms.contains(&atom) {
            self.atoms.push(atom);
        }
        COLUMNS.get(self.atoms.iter().position(|&other| other == atom)?).copied()
    }

    /// Whether every bit but the lowest is plainly clear.
    fn is_boolean(&mut self, place: Place) -> bool {
        let count = self.atoms.len();
        (1..place.width()).rev().all(|position| {
            let is_clear = self.bit(place, position) == Some(0);
            self.atoms.truncate(count);
            is_clear
        })
    }

    /// The number or the whole register that `place` is. An undefined register is none: each read may see another value.
    fn side(&self, place: Place) -> Option<Side> {
        let (function, node) = (self.function, place.definition.node(place.node));
        match place.op() {
            Op::Const(number) => Some(Side::Number(number)),
            Op::Operand(index) => {
                let operand = &function.operands(place.inst)[usize::from(index)];
                if let Some(number) = function.number(operand) {
                    return Some(Side::Number(number as u64 & low_mask(node.width)));
                }
                let value = operand.input()?;
                let is_defined = function.role(function.def(value.reg)?) != Role::Undefined;
                (is_defined && function.width(value) == node.width).then_some(Side::Value(value))
            }
            Op::Slice(_) | Op::Concat | Op::Zext | Op::Sext | Op::Not => {
                let mut args = [0; 3];
                for (index, arg) in args.iter_mut().enumerate().take(node.args().len()) {
                    let Side::Number(number) = self.side(place.arg(index))? else { return None };
                    *arg = number;
                }
                Some(Side::Number(node.op.apply(node.width, place.arg(0).width(), args)))
            }
            _ => None,
        }
    }

    /// The result that the operand at `index` reads, and the bit of that at which it starts.
    fn source(&self, place: Place, index: usize) -> Option<(Place, u32)> {
        const DEEPEST: u32 = 8;
        let (function, operand) = (self.function, self.function.operands(place.inst)[index]);
        let is_same = |written: &Operand| match (*written, operand) {
            (Operand::Physical { name, .. }, Operand::Physical { name: read, .. }) => name == read,
            _ => written.defined().is_some() && written.defined() == operand.input().map(|value| value.reg),
        };
        let (inst, low) = match operand {
            Operand::Physical { name, .. }
                if function.target().flags_register == Some(function.text(name)) =>
            {
                let earlier = std::iter::successors(function.previous_inst(place.inst), |&it| {
                    function.previous_inst(it)
                });
                let mut earlier =
                    earlier.filter(|&inst| function.role(inst) != Role::Debug).take(FLAGS_REACH);
                let may_set =
                    |&inst: &Inst| !function.is_defined(inst) || written(function, inst).any(is_same);
                (earlier.find(may_set)?, 0)
            }
            _ => (function.def(operand.input()?.reg)?, function.span(operand.input()?).0),
        };
        let definition = function.definition(inst)?;
        let node = *definition.results().get(written(function, inst).position(is_same)?)?;
        let source = Place { inst, definition, node };
        (self.depth < DEEPEST && low + place.width() <= source.width()).then_some((source, low))
    }
}

/// The registers that `inst` writes, virtual or physical, in the order of its definition's results.
fn written(function: &Function, inst: Inst) -> impl Iterator<Item = &Operand> {
    function.operands(inst).iter().filter(|operand| operand.reg_flags().intersects(RegFlags::DEF))
}
