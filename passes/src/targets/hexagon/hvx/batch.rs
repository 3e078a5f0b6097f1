//! Makes the proposals for some roots as one edit, if that lowers the cost of their block.

use super::cost::{self, Usage};
use super::emit::{Emitter, Instance, REG_SEQUENCE};
use super::layout::Spread;
use super::lift::{Leaf, Lifted, Scope};
use super::roots::{Meaning, Planner, Recipe, Root};
use crate::rewrite::{Cost, Editor, Rule, Sequence};
use bittracker::mir::{Function, Inst, Operand, Use, VReg, Value};
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{Opcode, OperandInfo, Role};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// How many roots one edit has at most.
const ROOTS: usize = 64;

pub(super) struct Proposal {
    pub root: Root,
    pub recipe: Recipe,
}

/// Proposals whose code can stand in one place.
pub(super) struct Batch {
    pub proposals: Vec<Proposal>,
    /// The last instruction of the block that computes one of their inputs.
    last_input: Option<Inst>,
    /// The first that reads one of their roots.
    first_read: Option<Inst>,
}

/// What the block costs now.
pub(super) struct Ledger {
    scope: Scope,
    usage: Usage,
    /// The instructions that LLVM will lift out of the loop.
    hoisted: FxHashSet<Inst>,
}

impl Ledger {
    pub fn new(editor: &Editor, scope: Scope) -> Self {
        let mut ledger = Self {
            scope,
            usage: Usage::new(editor.function().attributes().cpu),
            hoisted: FxHashSet::default(),
        };
        editor.function().insts(scope.block).for_each(|inst| ledger.enter(editor, inst));
        ledger
    }

    fn enter(&mut self, editor: &Editor, inst: Inst) {
        let function = editor.function();
        let mut inputs = function.operands(inst).iter().filter_map(Operand::input);
        if self.scope.hoists && editor.is_pure(inst) && inputs.all(|it| self.is_invariant(function, it.reg)) {
            self.hoisted.insert(inst);
        }
        self.usage.add(function.opcode(inst), self.is_hoisted(inst), 1);
    }

    pub fn is_hoisted(&self, inst: Inst) -> bool {
        self.hoisted.contains(&inst)
    }

    fn is_invariant(&self, function: &Function, reg: VReg) -> bool {
        self.scope.hoists
            && function
                .def(reg)
                .is_some_and(|def| function.block_of(def) != self.scope.block || self.is_hoisted(def))
    }

    /// The usage without what dies when `sequence` takes over `reads`, and how much more that and the new code cost.
    fn price(&self, editor: &Editor, sequence: &Sequence, reads: &[(Use, VReg)]) -> (Usage, Cost) {
        let (function, mut remaining) = (editor.function(), self.usage);
        let mut changes = FxHashMap::<VReg, i32>::default();
        let new_inputs =
            sequence.instructions().flat_map(|(_, operands, _)| operands.iter().filter_map(Operand::input));
        new_inputs
            .map(|it| it.reg)
            .chain(reads.iter().map(|read| read.1))
            .for_each(|reg| *changes.entry(reg).or_default() += 1);
        let uses = |changes: &FxHashMap<VReg, i32>, reg| {
            changes.get(&reg).unwrap_or(&0)
                + if sequence.position(reg).is_none() { function.use_count(reg) as i32 } else { 0 }
        };
        let mut released: Vec<Value> =
            reads.iter().filter_map(|(at, _)| function.operands(at.inst)[at.operand].used()).collect();
        let mut outside = 0;
        while let Some(Value { reg, .. }) = released.pop() {
            *changes.entry(reg).or_default() -= 1;
            let Some(def) = function.def(reg).filter(|&def| uses(&changes, reg) == 0 && editor.is_pure(def))
            else {
                continue;
            };
            if editor.sole_result(def).is_some() {
                match function.block_of(def) == self.scope.block {
                    true => remaining.add(function.opcode(def), self.is_hoisted(def), -1),
                    false => {
                        outside += cost::hoisted(cost::of(function.opcode(def), &function.attributes().cpu))
                    }
                }
                released.extend(function.operands(def).iter().filter_map(Operand::used));
            }
        }
        let (mut usage, mut invariants, mut copies) = (remaining, FxHashSet::default(), 0);
        for (opcode, operands, _) in sequence.instructions() {
            let is_invariant = |reg| {
                invariants.contains(&reg)
                    || sequence.position(reg).is_none() && self.is_invariant(function, reg)
            };
            let is_hoisted = self.scope.hoists
                && operands.iter().filter_map(Operand::input).all(|it| is_invariant(it.reg));
            let lives_on =
                |it: Value| is_invariant(it.reg) || uses(&changes, it.reg) > 1 + i32::from(it.sub.is_some());
            if !is_hoisted && overwritten(opcode, operands).any(lives_on) {
                copies += cost::copy(
                    function
                        .class_width(sequence.class(function, operands[0].defined().unwrap_or(VReg::new(0))))
                        / function.attributes().cpu.vector_bits,
                );
            }
            usage.add(opcode, is_hoisted, 1);
            invariants.extend(operands[0].defined().filter(|_| is_hoisted));
        }
        (remaining, usage.cost() + copies - outside - self.usage.cost())
    }
}

/// The inputs that must share their registers with the result.
fn overwritten(opcode: Opcode, operands: &[Operand]) -> impl Iterator<Item = Value> {
    let is_tied = move |position| {
        opcode == REG_SEQUENCE
            || matches!(
                HEXAGON.info(opcode).operands.get(position),
                Some(OperandInfo::Reg { tied: Some(_), .. })
            )
    };
    operands.iter().enumerate().filter(move |it| is_tied(it.0)).filter_map(|it| it.1.input())
}

/// Goes through the proposals in the order of their first reads, and ends a batch where an input comes too late for it.
pub(super) fn split(editor: &Editor, planner: &Planner, proposals: Vec<Proposal>) -> Vec<Batch> {
    let function = editor.function();
    let order = |a: &Inst, b: &Inst| function.precedes(*b, *a).cmp(&function.precedes(*a, *b));
    let alone = |proposal: Proposal| {
        let is_here = |&inst: &Inst| function.block_of(inst) == function.block_of(proposal.root.def);
        let inputs = planner.inputs(&proposal.recipe).into_iter().filter_map(|reg| function.def(reg));
        let readers =
            proposal.root.reads.iter().map(|at| at.inst).filter(|&it| function.role(it) != Role::Phi);
        let (last_input, first_read) =
            (inputs.filter(is_here).max_by(order), readers.filter(is_here).min_by(order));
        Batch { proposals: vec![proposal], last_input, first_read }
    };
    let mut singles: Vec<Batch> = proposals.into_iter().map(alone).collect();
    singles.sort_by(|a, b| match (a.first_read, b.first_read) {
        (Some(a), Some(b)) => order(&a, &b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    });
    let mut batches = Vec::<Batch>::new();
    for single in singles {
        let has_room = |batch: &&mut Batch| {
            let is_late = single
                .last_input
                .zip(batch.first_read)
                .is_some_and(|(input, read)| !function.precedes(input, read));
            !is_late && batch.proposals.len() < ROOTS
        };
        match batches.last_mut().filter(has_room) {
            Some(batch) => {
                batch.last_input = batch.last_input.into_iter().chain(single.last_input).max_by(order);
                batch.proposals.extend(single.proposals);
            }
            None => batches.push(single),
        }
    }
    batches
}

impl Batch {
    pub fn apply(&self, editor: &mut Editor, rule: &Rule, planner: &Planner, ledger: &mut Ledger) -> bool {
        let function = editor.function();
        let Some(anchor) = self.anchor(editor, planner) else { return false };
        let (mut emitter, mut reads) = (Emitter::new(function), Vec::new());
        for Proposal { root, recipe } in &self.proposals {
            let vectors: SmallVec<[Value; 2]> = match recipe {
                Recipe::Moves(permutations) => permutations.iter().map(|it| it.emit(&mut emitter)).collect(),
                Recipe::Lanes(Meaning { lifted, goal, spread }, plan) => {
                    let (formulas, leaves) = (&planner.formulas, &self.leaves(lifted));
                    let instance = &mut Instance { formulas, plan, leaves, known: FxHashMap::default() };
                    let lanes = spread.registers() * function.attributes().cpu.vector_bits / goal.width;
                    let first_lanes =
                        (0..spread.registers()).map(|at| lifted.start + at * Spread::second(*spread, lanes));
                    first_lanes.map(|lane| emitter.goal(instance, *goal, spread.deals(), lane)).collect()
                }
            };
            let mut value = if let [low, high] = vectors[..] { emitter.pair(low, high) } else { vectors[0] };
            if value.sub.is_some() || emitter.sequence.position(value.reg).is_none() {
                let Some(class) = editor.class_of(root.value) else { return false };
                value = emitter.copy(value, class);
            }
            reads.extend(root.reads.iter().map(|&at| (at, value.reg)));
        }
        let sequence = emitter.sequence;
        let (remaining, rise) = ledger.price(editor, &sequence, &reads);
        // Code that comes out as it went in is no news.
        let first_new = function.inst_count();
        let is_made = rise != 0
            && editor.replace_reads(rule, (self.proposals[0].root.def, anchor), &sequence, &reads, -rise);
        if is_made {
            ledger.usage = remaining;
            (first_new..editor.function().inst_count()).for_each(|new| ledger.enter(editor, Inst::new(new)));
        }
        is_made
    }

    /// The instruction before which the new code goes: the one after the last root, or else the first that reads one.
    /// There is none if an earlier edit has taken away something that a proposal names.
    fn anchor(&self, editor: &Editor, planner: &Planner) -> Option<Inst> {
        let function = editor.function();
        let is_current = |Proposal { root, recipe }: &Proposal| {
            let is_read = |at: &Use| {
                function.operands(at.inst)[at.operand].used() == Some(root.value)
                    && !function.flags(at.inst).intersects(bittracker::mir::InstFlags::ERASED)
            };
            root.reads.iter().all(is_read)
                && planner.inputs(recipe).into_iter().all(|reg| function.def(reg).is_some())
        };
        if !self.proposals.iter().all(is_current) {
            return None;
        }
        let last = self
            .proposals
            .iter()
            .map(|it| it.root.def)
            .reduce(|a, b| if function.precedes(a, b) { b } else { a })?;
        let mut later = std::iter::successors(function.next_inst(last), |&it| function.next_inst(it));
        match self.first_read {
            Some(read) if !function.precedes(last, read) => Some(read),
            _ => later.find(|&it| function.role(it) != Role::Debug).or(Some(last)),
        }
    }

    /// The leaves of `lifted`, with their lanes numbered as its plan has them. The roots that hold the other lanes of the
    /// same computation add their registers, so that they all come to the same instructions.
    fn leaves(&self, lifted: &Lifted) -> Vec<Leaf> {
        let widest = |it: &Lifted| {
            it.leaves
                .iter()
                .enumerate()
                .max_by_key(|(_, leaf)| leaf.layout.span(1024))
                .map(|(at, leaf)| (at, leaf.registers[0].1))
        };
        let mut leaves: Vec<Leaf> = lifted
            .leaves
            .iter()
            .map(|leaf| Leaf { layout: leaf.layout, registers: SmallVec::new() })
            .collect();
        let all = self.proposals.iter().filter_map(|it| {
            if let Recipe::Lanes(meaning, _) = &it.recipe { Some(&meaning.lifted) } else { None }
        });
        let is_sibling = |other: &&Lifted| {
            (other.formula, other.lanes, widest(other)) == (lifted.formula, lifted.lanes, widest(lifted))
                && other.start != lifted.start
        };
        for member in [lifted].into_iter().chain(all.filter(is_sibling)) {
            for (leaf, own) in
                leaves.iter_mut().zip(&member.leaves).filter(|(leaf, own)| leaf.layout == own.layout)
            {
                leaf.registers.extend(
                    own.registers.iter().map(|&(lane, value)| (lane.wrapping_add(member.start), value)),
                );
            }
        }
        leaves
    }
}
