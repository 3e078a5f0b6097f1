//! Loop rescheduling: carries a value round a loop unshuffled, and shuffles it at the top.
//!
//! If a PHI gets `shuffle(a)` on entry and `shuffle(b)` from its own block, it equals `shuffle(phi(a, b))`.
//! Bit simplification can then fold the shuffle into the PHI's users, which it cannot do through a PHI.

use super::constants;
use crate::rewrite::{BuiltIn, Editor, Rule, Sequence};
use bittracker::lattice::{Bit, Cell};
use bittracker::mir::{Block, Inst, Operand, VReg, Value};
use bittracker::target::{OpcodeFlags, Role};
use smallvec::SmallVec;

pub(super) fn pass() -> BuiltIn {
    let summary = "move a shuffle from the end of a one-block loop to its top";
    BuiltIn::whole("reschedule", summary, &[CARRY_UNSHUFFLED, ZERO_START], run)
}

const CARRY_UNSHUFFLED: Rule =
    Rule::new("carry-unshuffled", "both inputs of the PHI are the same shuffle of another value").enabling();
const ZERO_START: Rule =
    Rule::new("zero-start", "the unshuffled value needs a zero of its own class").enabling();

/// How many instructions a shuffle may have.
const LIMIT: usize = 8;

fn run(editor: &mut Editor) {
    let function = editor.function();
    let is_loop = |&block: &Block| {
        function.predecessors(block).len() == 2 && function.predecessors(block).contains(&block)
    };
    let phis = function.blocks().filter(is_loop).flat_map(|block| function.phis(block));
    // The facts are not worth computing for a function in which no back edge brings a likely shuffle.
    let candidates: Vec<_> =
        phis.filter(|&phi| Carried::new(editor, phi).is_some_and(|it| it.looks_shuffled(editor))).collect();
    if candidates.is_empty() {
        return;
    }
    editor.renew_facts();
    let found = candidates.iter().filter_map(|&phi| Shuffle::find(editor, Carried::new(editor, phi)?));
    for shuffle in found.collect::<Vec<_>>() {
        shuffle.hoist(editor);
    }
}

/// A PHI of a one-block loop.
#[derive(Clone, Copy)]
struct Carried {
    phi: Inst,
    reg: VReg,
    block: Block,
    entry: (Value, Block),
    /// Its input from the loop itself.
    looped: VReg,
}

impl Carried {
    fn new(editor: &Editor, phi: Inst) -> Option<Self> {
        let (function, reg) = (editor.function(), editor.sole_result(phi)?);
        let block = function.block_of(phi);
        let input = |is_back: bool| function.phi_inputs(phi).find(|input| (input.1 == block) == is_back);
        let (entry, from) = input(false)?;
        let looped = input(true)?.0.input().filter(|value| value.sub.is_none())?.reg;
        Some(Self { phi, reg, block, entry: (entry.input()?, from), looped })
    }

    /// Whether, going by opcodes alone, the loop ends in a shuffle and begins with something that could absorb it.
    fn looks_shuffled(&self, editor: &Editor) -> bool {
        let function = editor.function();
        let absorbs =
            |inst| editor.only_moves_bits(inst) || function.info(inst).flags.intersects(OpcodeFlags::STORE);
        function
            .def(self.looped)
            .is_some_and(|def| function.block_of(def) == self.block && editor.only_moves_bits(def))
            && function.real_uses(self.reg).all(|at| function.block_of(at.inst) == self.block)
            && function.real_uses(self.reg).any(|at| absorbs(at.inst))
    }
}

/// Instructions at the end of a loop that make a PHI's next value from one register.
struct Shuffle {
    carried: Carried,
    /// In program order.
    insts: SmallVec<[Inst; LIMIT]>,
    input: VReg,
    /// What takes the place of `input` on entry. `None` stands for a new zero.
    start: Option<VReg>,
}

impl Shuffle {
    fn find(editor: &Editor, carried: Carried) -> Option<Self> {
        let function = editor.function();
        let mut insts = SmallVec::<[Inst; LIMIT]>::new();
        let mut inputs = SmallVec::<[VReg; 4]>::from_slice(&[carried.looped]);
        // A register joins once the loop reads it only for this PHI.
        let joins = |reg: VReg, insts: &[Inst]| {
            let is_own = |inst| {
                inst == carried.phi || insts.contains(&inst) || function.block_of(inst) != carried.block
            };
            let def = function.def(reg).filter(|&def| function.block_of(def) == carried.block)?;
            let moves = editor.is_pure(def) && editor.moved_result(def).is_some();
            (moves && function.real_uses(reg).all(|at| is_own(at.inst))).then_some(def)
        };
        while insts.len() < LIMIT
            && let Some((index, def)) =
                inputs.iter().enumerate().find_map(|(at, &reg)| Some((at, joins(reg, &insts)?)))
        {
            inputs.remove(index);
            insts.insert(0, def);
            for read in function.operands(def).iter().filter_map(Operand::input) {
                if !inputs.contains(&read.reg) {
                    inputs.push(read.reg);
                }
            }
        }
        let [input] = inputs[..] else { return None };
        let does_work = insts.iter().any(|&inst| function.role(inst) == Role::Ordinary);
        if !does_work {
            return None;
        }
        Self { carried, insts, input, start: None }.with_start(editor)
    }

    /// Finds a register of which the PHI's entry value is the same shuffle, and tries it on the copies.
    fn with_start(self, editor: &Editor) -> Option<Self> {
        let (function, (entry, from)) = (editor.function(), self.carried.entry);
        let initial = editor.facts().value(function, entry);
        let is_usable = |&reg: &VReg| {
            function.class(reg) == function.class(self.input)
                && editor.check_edge(reg, from, self.carried.block).is_ok()
        };
        let gives_entry = |start: &Cell| {
            self.apply(editor, start).is_some_and(|cell| cell.agreement(&initial) == initial.mask())
        };
        let origin = (0..initial.width())
            .find_map(|at| if let Bit::Of { reg, .. } = initial.bit(at) { Some(reg) } else { None });
        let mut starts = origin.into_iter().chain([entry.reg]).filter(is_usable);
        match starts.find(|&reg| gives_entry(editor.facts().cell(reg))) {
            Some(start) => Some(Self { start: Some(start), ..self }),
            None => gives_entry(&Cell::constant(0, function.width(self.input))).then_some(self),
        }
    }

    /// The result of the instructions if their input is `start`. No other fact is used: what is known of the
    /// input inside the loop need not hold for the start.
    fn apply(&self, editor: &Editor, start: &Cell) -> Option<Cell> {
        let function = editor.function();
        let mut cells = vec![(self.input, start.clone())];
        let mut transfer = bittracker::lattice::Transfer::default();
        for &inst in &self.insts {
            let (definition, operands) = (function.definition(inst)?, function.operands(inst));
            transfer.forward(definition, |position, width| {
                let read = operands[position].input();
                match cells.iter().find(|cell| Some(cell.0) == read.map(|read| read.reg)).zip(read) {
                    Some((cell, read)) => cell.1.slice(function.span(read).0, width),
                    None => editor.facts().operand(function, &operands[position], width),
                }
            });
            let reg = editor.sole_result(inst)?;
            cells.push((reg, transfer.result(definition, 0, reg)));
        }
        cells.pop().map(|last| last.1)
    }

    fn hoist(&self, editor: &mut Editor) -> Option<()> {
        let Carried { phi, reg, block, entry: (_, from), .. } = self.carried;
        let class = editor.function().class(self.input);
        let start = self.start.or_else(|| {
            let function = editor.function();
            let is_branch = |&inst: &Inst| function.info(inst).flags.intersects(OpcodeFlags::TERMINATOR);
            let place = function.def(self.carried.entry.0.reg).filter(|def| !is_branch(def))?;
            let mut zero = Sequence::new(function);
            let reg = zero.new_reg(class);
            constants::load(function, &mut zero, reg, 0)?;
            editor.insert(&ZERO_START, place, &zero).then_some(reg)
        })?;
        let function = editor.function();
        let mut sequence = Sequence::new(function);
        let mut renamed = vec![(self.input, sequence.new_reg(class))];
        for &inst in &self.insts {
            let old = editor.sole_result(inst)?;
            renamed.push((
                old,
                if old == self.carried.looped { reg } else { sequence.new_reg(function.class(old)) },
            ));
            let rename = |operand: &Operand| match *operand {
                Operand::Reg { value, flags, tied } => {
                    let reg =
                        renamed.iter().find(|pair| pair.0 == value.reg).map_or(value.reg, |pair| pair.1);
                    Operand::Reg { value: Value { reg, ..value }, flags, tied }
                }
                other => other,
            };
            sequence
                .push(function.opcode(inst), &function.operands(inst).iter().map(rename).collect::<Vec<_>>());
        }
        let inputs =
            [Operand::read(start), Operand::Block(from), Operand::read(self.input), Operand::Block(block)];
        editor.replace_phi(&CARRY_UNSHUFFLED, phi, (renamed[0].1, &inputs), &sequence, None);
        Some(())
    }
}
