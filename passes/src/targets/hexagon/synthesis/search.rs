//! The state of a search for one word, and the trees of instructions that it builds.

use super::sources::Source;
use crate::rewrite::Cost;
use crate::rewrite::{Sequence, fields};
use crate::targets::hexagon::cost;
use crate::targets::hexagon::opcodes::{COPY, TFRSI};
use bittracker::lattice::{Bit, Cell};
use bittracker::mir::{Function, Operand, VReg, Value};
use bittracker::target::hexagon::{HEXAGON, INT_REGS};
use bittracker::target::{Opcode, OperandInfo};
use smallvec::SmallVec;

/// How many goals one search may try.
const FUEL: u32 = 120;

/// `mask` moved up by `distance`, or down if that is negative.
pub(super) fn moved(mask: u32, distance: i32) -> u32 {
    if distance >= 0 {
        mask.unbounded_shl(distance as u32)
    } else {
        mask.unbounded_shr(distance.unsigned_abs())
    }
}

/// The positions from `low` up to, but not including, `high`.
pub(super) fn span(low: u32, high: u32) -> u32 {
    u32::MAX.unbounded_shl(low) & !u32::MAX.unbounded_shl(high)
}

pub(super) fn bit_length(mask: u32) -> u32 {
    32 - mask.leading_zeros()
}

/// What a register must hold. Positions in none of the masks may hold anything.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    /// Positions that must hold the target's entry from `offset` positions higher.
    pub bits: u32,
    pub zeros: u32,
    pub ones: u32,
    pub offset: i32,
}

impl Goal {
    /// The part of the goal within `mask`.
    pub fn within(self, mask: u32) -> Self {
        Self { bits: self.bits & mask, zeros: self.zeros & mask, ones: self.ones & mask, ..self }
    }

    /// The same entries, `distance` positions higher.
    pub fn moved(self, distance: i32) -> Self {
        let [bits, zeros, ones] = [self.bits, self.zeros, self.ones].map(|mask| moved(mask, distance));
        Self { bits, zeros, ones, offset: self.offset - distance }
    }

    pub fn demanded(self) -> u32 {
        self.bits | self.zeros | self.ones
    }
}

/// A source, shifted so that some of its bits meet the goal.
#[derive(Clone, Copy)]
pub(super) struct Alignment {
    pub source: usize,
    /// How far it is shifted up. Zeros fill the gap.
    pub distance: i32,
    /// The positions that then hold the target's named bits.
    pub same: u32,
    pub zeros: u32,
    pub ones: u32,
}

impl Alignment {
    /// The positions of `goal` that the shifted source gets wrong.
    pub fn misses(&self, goal: Goal) -> u32 {
        goal.bits & !self.same | goal.zeros & !self.zeros | goal.ones & !self.ones
    }
}

#[derive(Clone, Copy)]
enum Term {
    Source(usize),
    Node(usize),
    Number(i32),
}

/// An operand, with the cost of making it.
#[derive(Clone, Copy)]
pub(super) struct Found {
    term: Term,
    pub cost: Cost,
}

pub(super) fn number(value: impl Into<i64>) -> Found {
    Found { term: Term::Number(value.into() as i32), cost: 0 }
}

/// The cheapest of the candidates so far.
pub(super) struct Best {
    pub found: Option<Found>,
    /// What the next one must beat.
    pub bound: Cost,
}

impl Best {
    pub fn offer(&mut self, candidate: Option<Found>) {
        if let Some(candidate) = candidate.filter(|candidate| candidate.cost < self.bound) {
            (self.found, self.bound) = (Some(candidate), candidate.cost);
        }
    }
}

pub(super) struct Search<'s> {
    function: &'s Function,
    pub sources: &'s [Source],
    pub target: Cell,
    /// In the target's own positions.
    alignments: SmallVec<[(usize, i32, u32); 8]>,
    nodes: SmallVec<[(Opcode, SmallVec<[Term; 4]>); 4]>,
    fuel: u32,
}

impl<'s> Search<'s> {
    pub fn new(function: &'s Function, sources: &'s [Source]) -> Self {
        Self {
            function,
            sources,
            target: Cell::default(),
            alignments: SmallVec::new(),
            nodes: SmallVec::new(),
            fuel: 0,
        }
    }

    /// The cheapest way found to make the `demanded` bits of the 32-bit `target`, if it is below `bound`.
    pub fn run(&mut self, target: &Cell, demanded: u64, bound: Cost) -> Option<Found> {
        self.target = target.restricted(demanded);
        self.fuel = FUEL;
        self.align();
        let (zeros, ones) = (self.target.zeros() as u32, self.target.ones() as u32);
        let goal = Goal { bits: demanded as u32 & !zeros & !ones, zeros, ones, offset: 0 };
        let mut best = Best { found: None, bound };
        self.permutations(goal, &mut best);
        best.offer(self.solve(goal, best.bound));
        best.found
    }

    /// Lines up the lowest bit of each layer of the target with the same bit in each source.
    fn align(&mut self) {
        self.alignments.clear();
        let named = !self.target.constants();
        for (index, source) in self.sources.iter().enumerate() {
            for distance in
                fields::distances(&self.target, &source.cell).into_iter().filter(|it| it.abs() < 32)
            {
                let same = self.target.agreement(&source.cell.moved(distance, 32)) & named;
                self.alignments.extend((same != 0).then_some((index, distance, same as u32)));
            }
        }
    }

    /// The alignments that give `goal` at least one bit, in its positions.
    pub fn alignments(&self, goal: Goal) -> SmallVec<[Alignment; 8]> {
        let each = self.alignments.iter().filter_map(|&(source, distance, same)| {
            let (same, distance) = (moved(same, -goal.offset), distance - goal.offset);
            let cell = &self.sources[source].cell;
            let (zeros, ones) = (!moved(!cell.zeros() as u32, distance), moved(cell.ones() as u32, distance));
            (same & goal.bits != 0 && distance.abs() < 32).then_some(Alignment {
                source,
                distance,
                same,
                zeros,
                ones,
            })
        });
        each.collect()
    }

    /// The positions of `goal` that must hold the same bit as `position`, and that bit.
    pub fn repeats(&self, goal: Goal, position: u32) -> (u32, Bit) {
        let bit = self.target.bit((position as i32 + goal.offset) as u32);
        (moved(self.target.positions_of(bit) as u32, -goal.offset), bit)
    }

    /// The cheapest way found to meet `goal`, if it is below `bound`.
    pub fn solve(&mut self, goal: Goal, bound: Cost) -> Option<Found> {
        let mut best = Best { found: None, bound };
        if bound <= 0 {
            return None;
        }
        if goal.bits == 0 {
            if bound > cost::LEAST {
                best.offer(self.apply(TFRSI, &[number(goal.ones)]));
                best.offer(self.apply(TFRSI, &[number(!goal.zeros)]));
            }
            return best.found;
        }
        let alignments = self.alignments(goal);
        for ready in alignments.iter().filter(|it| it.distance == 0 && it.misses(goal) == 0) {
            best.offer(Some(self.source(ready.source)));
        }
        if best.bound > cost::LEAST && self.fuel > 0 {
            self.fuel -= 1;
            alignments.iter().for_each(|alignment| self.single(goal, alignment, &alignments, &mut best));
            self.compose(goal, &alignments, &mut best);
        }
        best.found
    }

    pub fn source(&self, index: usize) -> Found {
        Found { term: Term::Source(index), cost: self.sources[index].kept_cost }
    }

    /// The instruction `opcode` on `inputs`, if the processor can encode it.
    pub fn apply(&mut self, opcode: Opcode, inputs: &[Found]) -> Option<Found> {
        let info = HEXAGON.info(opcode);
        let placeholder = Operand::read(VReg::new(0));
        let mut operands = [placeholder; 5];
        let mut total = 0;
        for (position, input) in (1..).zip(inputs) {
            total += input.cost;
            match (input.term, info.operands[position]) {
                (Term::Number(value), OperandInfo::Imm(range)) if range.encodes(value.into()) => {
                    operands[position] = Operand::Imm(value.into());
                }
                (Term::Number(_), _) => return None,
                (Term::Source(index), OperandInfo::Reg { tied: Some(_), .. })
                    if self.sources[index].is_shared =>
                {
                    total += cost::COPY;
                }
                _ => {}
            }
        }
        (info.since <= self.function.attributes().cpu.version).then(|| {
            self.nodes.push((opcode, inputs.iter().map(|input| input.term).collect()));
            let cost = total + cost::of(self.function, opcode, &operands[..=inputs.len()]);
            Found { term: Term::Node(self.nodes.len() - 1), cost }
        })
    }

    /// Adds the instructions of `found` to `sequence`, and returns where the value is. The last one writes
    /// `result`, if that is given.
    pub fn emit(&self, found: Found, result: Option<VReg>, sequence: &mut Sequence) -> Value {
        match self.operand(found.term, result, sequence) {
            Operand::Reg { value, .. } => value,
            _ => unreachable!("a goal is met by a register"),
        }
    }

    /// The depth of a tree is bounded by the fuel.
    fn operand(&self, term: Term, result: Option<VReg>, sequence: &mut Sequence) -> Operand {
        let (opcode, terms) = match term {
            Term::Source(index) => return Operand::read(self.sources[index].value),
            Term::Number(value) => return Operand::Imm(value.into()),
            Term::Node(index) => &self.nodes[index],
        };
        let mut operands = SmallVec::<[Operand; 5]>::new();
        for (&term, needed) in terms.iter().zip(&HEXAGON.info(*opcode).operands[1..]) {
            let mut operand = self.operand(term, None, sequence);
            // A tied input must be a whole register.
            if matches!(needed, OperandInfo::Reg { tied: Some(_), .. })
                && operand.used().is_some_and(|it| it.sub.is_some())
            {
                operand = Operand::read(sequence.compute(COPY, INT_REGS, &[operand]));
            }
            operands.push(operand);
        }
        let reg = result.unwrap_or_else(|| sequence.new_reg(INT_REGS));
        operands.insert(0, Operand::write(reg));
        sequence.push(*opcode, &operands);
        Operand::read(reg)
    }
}
