//! Writes the instructions of plans. Equal instructions are written once, so vectors that share work share it here too.

use super::catalogue::{self, Holder, class_at};
use super::formula::{Formulas, Node};
use super::layout::Layout;
use super::lift::Leaf;
use super::search::Plan;
use super::ways::{Goal, Way};
use crate::rewrite::Sequence;
use bittracker::mir::{Function, Operand, VReg, Value};
use bittracker::semantics::low_mask;
use bittracker::target::hexagon::{HEXAGON, HVX_QR, HVX_VR, HVX_WR, INT_REGS, VSUB_HI, VSUB_LO};
use bittracker::target::{Opcode, OperandInfo, RegClass};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

const fn opcode(name: &str) -> Opcode {
    HEXAGON.opcode(name).expect("the table has the opcode")
}

pub(super) const COPY: Opcode = opcode("COPY");
pub(super) const REG_SEQUENCE: Opcode = opcode("REG_SEQUENCE");
const NUMBER: Opcode = opcode("A2_tfrsi");
const SPLAT_BYTE: Opcode = opcode("S2_vsplatrb");
const SPLAT_HALF: Opcode = opcode("A2_combine_ll");
const ZERO: Opcode = opcode("V6_vd0");
const PREDICATES: [Opcode; 2] = [opcode("PS_qfalse"), opcode("PS_qtrue")];
const SPLATS: [(u32, Opcode); 3] =
    [(8, opcode("V6_lvsplatb")), (16, opcode("V6_lvsplath")), (32, opcode("V6_lvsplatw"))];

type Inputs = SmallVec<[Operand; 4]>;

pub(super) struct Emitter<'f> {
    function: &'f Function,
    pub sequence: Sequence,
    written: FxHashMap<(Opcode, RegClass, Inputs), VReg>,
}

/// One plan, and the registers of its inputs.
pub(super) struct Instance<'a> {
    pub formulas: &'a Formulas,
    pub plan: &'a Plan,
    /// The lanes are numbered as the plan has them.
    pub leaves: &'a [Leaf],
    pub known: FxHashMap<(Goal, u32, u32), Value>,
}

impl<'f> Emitter<'f> {
    pub fn new(function: &'f Function) -> Self {
        Self { function, sequence: Sequence::new(function), written: FxHashMap::default() }
    }

    /// The register that holds `goal` for `lane`, in the layout with this many `deals`.
    pub fn goal(&mut self, instance: &mut Instance, goal: Goal, deals: u32, lane: u32) -> Value {
        let lane =
            Layout { width: goal.width, deals }.first_lane(lane, self.function.attributes().cpu.vector_bits);
        if let Some(&known) = instance.known.get(&(goal, deals, lane)) {
            return known;
        }
        let value = match (instance.plan.get(&(goal, deals)), instance.formulas.node(goal.formula)) {
            (Some(way), _) => self.way(instance, way, deals - way.form.spread.deals(), lane),
            (_, &Node::Const(value)) if goal.is_predicate => {
                self.instruction(PREDICATES[value as usize & 1], HVX_QR, smallvec![])
            }
            (_, &Node::Const(value)) => self.splat(repeated(value as u64, goal.width)),
            (_, &Node::Input(input)) => {
                // A register that is not there would only feed lanes that nothing reads.
                let registers = &instance.leaves[usize::from(input.index)].registers;
                registers.iter().find(|register| register.0 == lane).unwrap_or(&registers[0]).1
            }
            _ => unreachable!("a plan has a way to each goal that is no constant and no input"),
        };
        instance.known.insert((goal, deals, lane), value);
        value
    }

    /// `deals` is that of the instruction's own lanes.
    fn way(&mut self, instance: &mut Instance, way: &Way, deals: u32, lane: u32) -> Value {
        let form = way.form;
        let first = lane & !((form.lanes - 1) << deals);
        let count = HEXAGON.info(form.opcode).operands.len();
        let mut halves: SmallVec<[[Option<Value>; 2]; 5]> = smallvec![[None; 2]; count];
        let mut numbers: SmallVec<[i64; 5]> = smallvec![0; count];
        numbers[count - 1] = form.control.unwrap_or(0);
        for (variable, &goal) in form.variables.iter().zip(&way.goals) {
            match (&variable.holder, instance.formulas.node(goal.formula)) {
                (&Holder::Vectors { spread, registers, .. }, _) => {
                    for (index, (operand, half)) in (0..spread.registers()).zip(registers) {
                        let lane = first | (index * spread.second(form.lanes)) << deals;
                        halves[operand][half as usize] =
                            Some(self.goal(instance, goal, deals + spread.deals(), lane));
                    }
                }
                (&Holder::Scalar { operand, lows }, &Node::Const(value)) => {
                    numbers[operand] |=
                        (value as u64 & low_mask(variable.width)).wrapping_mul(lows.into()) as i64;
                }
                (&Holder::Scalar { operand, lows }, &Node::Input(input)) => {
                    let scalar = Operand::read(instance.leaves[usize::from(input.index)].registers[0].1);
                    halves[operand][0] = match (lows, variable.width) {
                        (1, _) => scalar.input(),
                        (_, 8) => Some(self.instruction(SPLAT_BYTE, INT_REGS, smallvec![scalar])),
                        _ => Some(self.instruction(SPLAT_HALF, INT_REGS, smallvec![scalar, scalar])),
                    };
                }
                _ => unreachable!("a scalar variable is a constant or an input"),
            }
        }
        let result = self.operation(form.opcode, &halves, &numbers);
        match form.spread.registers() {
            1 => result,
            _ => half(result.reg, lane != first),
        }
    }

    /// An instruction whose operands are these registers, or where there is none these numbers. Both are by position.
    pub fn operation(&mut self, opcode: Opcode, halves: &[[Option<Value>; 2]], numbers: &[i64]) -> Value {
        let mut inputs = Inputs::new();
        for (position, needed) in HEXAGON.info(opcode).operands.iter().enumerate().skip(1) {
            let number = Operand::Imm((numbers[position] as i32).into());
            let &OperandInfo::Reg { class, tied } = needed else {
                inputs.push(number);
                continue;
            };
            let value = match halves[position] {
                [None, None] => self.instruction(NUMBER, class, smallvec![number]),
                [Some(low), Some(high)] => self.pair(low, high),
                [Some(value), None] | [None, Some(value)] if class == HVX_WR => self.pair(value, value),
                [Some(value), None] | [None, Some(value)] => value,
            };
            let needs_copy = match value.sub {
                Some(_) => tied.is_some(),
                None => !HEXAGON.is_subclass(self.sequence.class(self.function, value.reg), class),
            };
            inputs.push(Operand::read(if needs_copy { self.copy(value, class) } else { value }));
        }
        self.instruction(opcode, class_at(opcode, 0).unwrap_or(HVX_VR), inputs)
    }

    pub fn pair(&mut self, low: Value, high: Value) -> Value {
        if [low, high] == [false, true].map(|is_high| half(low.reg, is_high)) {
            return low.reg.into();
        }
        let inputs =
            [Operand::read(low), Operand::SubIndex(VSUB_LO), Operand::read(high), Operand::SubIndex(VSUB_HI)];
        self.instruction(REG_SEQUENCE, HVX_WR, inputs.into())
    }

    pub fn copy(&mut self, value: Value, class: RegClass) -> Value {
        self.instruction(COPY, class, smallvec![Operand::read(value)])
    }

    /// A vector with `word` in each word. The narrowest splat has the smallest number.
    pub fn splat(&mut self, word: u32) -> Value {
        if word == 0 {
            return self.instruction(ZERO, HVX_VR, smallvec![]);
        }
        let fits = |&(width, opcode): &(u32, Opcode)| {
            repeated(word.into(), width) == word && catalogue::has(self.function, opcode)
        };
        let (width, opcode) = SPLATS.into_iter().find(fits).unwrap_or(SPLATS[2]);
        self.operation(opcode, &[[None; 2]; 2], &[0, bittracker::semantics::sign_extend(word.into(), width)])
    }

    fn instruction(&mut self, opcode: Opcode, class: RegClass, inputs: Inputs) -> Value {
        let sequence = &mut self.sequence;
        (*self
            .written
            .entry((opcode, class, inputs))
            .or_insert_with_key(|key| sequence.compute(opcode, class, &key.2)))
        .into()
    }
}

pub(super) fn half(pair: VReg, is_high: bool) -> Value {
    Value { reg: pair, sub: Some(if is_high { VSUB_HI } else { VSUB_LO }) }
}

/// A word that is filled with the low `width` bits of `value`.
fn repeated(value: u64, width: u32) -> u32 {
    ((value & low_mask(width)) * (low_mask(32) / low_mask(width))) as u32
}
