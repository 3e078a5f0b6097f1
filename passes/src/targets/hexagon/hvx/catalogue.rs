//! The instructions that a lane's formula can be built from. All that is known of one is read from its definition.

use super::formula::{Formula, Formulas, Input, Origin, Reading};
use super::layout::{Layout, Spread, WIDTHS};
use super::wiring::{Kind, Wiring};
use bittracker::mir::Function;
use bittracker::semantics::{VectorDefinition, low_mask};
use bittracker::target::hexagon::{HEXAGON, HVX_QR, HVX_VR, HVX_WR, hvx_version};
use bittracker::target::{Cpu, Opcode, OpcodeFlags, OperandInfo, RegClass};
use smallvec::SmallVec;
use std::sync::OnceLock;

/// The controls with which `vshuff` and `vdeal` work on whole elements.
const CONTROLS: [i64; 3] = [-1, -2, -4];

/// An opcode, seen as lanes of one width.
pub(super) struct Form {
    pub opcode: Opcode,
    /// The number for its last operand, if that controls a permutation.
    pub control: Option<i64>,
    /// The width of an element of the result.
    pub width: u32,
    pub is_predicate: bool,
    pub spread: Spread,
    /// How many lanes one instruction has.
    pub lanes: u32,
    pub reading: Reading,
    /// How many lanes of the definition make one of the form. Only moves are joined so.
    pub parts: u32,
    pub variables: SmallVec<[Variable; 3]>,
    /// For each part and each input of the definition: its variable, and its offset in that.
    pub inputs: SmallVec<[(usize, u32); 4]>,
    /// The variable that is the amount of a shift, if it has one.
    pub amount: Option<usize>,
    /// By that amount. The first is for one that is not constant.
    patterns: Box<[OnceLock<Option<Pattern>>]>,
}

/// What an instruction needs for each lane.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Variable {
    pub width: u32,
    pub holder: Holder,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Holder {
    /// One or two registers, each as an operand and the number of a vector in that.
    Vectors { spread: Spread, registers: [(usize, u32); 2], is_predicate: bool },
    /// A scalar operand, which must have the value at each of these bits.
    Scalar { operand: usize, lows: u32 },
}

/// What a form computes, with its variables as the inputs.
pub(super) struct Pattern {
    pub formulas: Formulas,
    pub root: Formula,
}

/// The forms for the length of vector that `function` has, in a fixed order.
pub(super) fn forms(function: &Function) -> &'static [Form] {
    static FORMS: [OnceLock<Vec<Form>>; 2] = [OnceLock::new(), OnceLock::new()];
    let cpu = &function.attributes().cpu;
    FORMS[usize::from(cpu.vector_bits == 1024)].get_or_init(|| {
        let forms_of = |(opcode, definition): (Opcode, &'static VectorDefinition)| {
            let controls: &[i64] = match HEXAGON.info(opcode).operands {
                _ if !definition.needs_control() => &[0],
                [OperandInfo::Reg { class: HVX_WR, .. }, ..] => &CONTROLS,
                _ => &[],
            };
            let wirings = controls
                .iter()
                .filter_map(move |&it| Some((it, Wiring::new(definition.given(&[it as u64]))?)));
            wirings.flat_map(move |(control, wiring)| {
                Form::all(opcode, (control != 0).then_some(control), &wiring, cpu)
            })
        };
        definitions(cpu).flat_map(forms_of).collect()
    })
}

/// The opcodes that have an encoding, and compute one register from others.
pub(super) fn definitions(cpu: &Cpu) -> impl Iterator<Item = (Opcode, &'static VectorDefinition)> {
    let excluded = OpcodeFlags::PSEUDO | OpcodeFlags::LOAD | OpcodeFlags::STORE;
    let is_plain = move |&opcode: &Opcode| {
        HEXAGON.info(opcode).results == 1 && !HEXAGON.info(opcode).flags.intersects(excluded)
    };
    HEXAGON
        .opcodes()
        .filter(is_plain)
        .filter_map(|opcode| Some((opcode, HEXAGON.vector_definition(opcode, cpu)?)))
}

pub(super) fn has(function: &Function, opcode: Opcode) -> bool {
    HEXAGON.info(opcode).since <= hvx_version(&function.attributes().cpu)
}

pub(super) fn class_at(opcode: Opcode, position: usize) -> Option<RegClass> {
    match HEXAGON.info(opcode).operands[position] {
        OperandInfo::Reg { class, .. } => Some(class),
        _ => None,
    }
}

impl Form {
    fn all(opcode: Opcode, control: Option<i64>, wiring: &Wiring, cpu: &Cpu) -> Vec<Self> {
        let is_predicate = class_at(opcode, 0) == Some(HVX_QR);
        let own = if is_predicate { 8 * wiring.width } else { wiring.width };
        let fits = |&width: &u32| match wiring.kind {
            Kind::Move => width == own || width == 2 * own && !is_predicate,
            Kind::Logic => true,
            Kind::Arithmetic => width == own,
        };
        let spreads: &[Spread] = if class_at(opcode, 0) == Some(HVX_WR) {
            &[Spread::Dealt, Spread::Halved]
        } else {
            &[Spread::Whole]
        };
        let form = |width| {
            spreads.iter().find_map(|&spread| Self::new(opcode, control, wiring, (width, spread), cpu))
        };
        WIDTHS.into_iter().filter(fits).filter_map(form).collect()
    }

    fn new(
        opcode: Opcode,
        control: Option<i64>,
        wiring: &Wiring,
        (width, spread): (u32, Spread),
        cpu: &Cpu,
    ) -> Option<Self> {
        let is_predicate = class_at(opcode, 0) == Some(HVX_QR);
        let bits = if is_predicate { width / 8 } else { width };
        let parts = if wiring.kind == Kind::Move { bits / wiring.width } else { 1 };
        let (lanes, part_width) = (wiring.result_width() / bits, bits / parts);
        let spot = |lane, part| {
            let (register, position) = spread.place(lane, lanes);
            wiring.spot(register * cpu.vector_bits + position * bits + part * part_width)
        };
        let (mut variables, mut inputs) = (SmallVec::<[Variable; 3]>::new(), SmallVec::new());
        for part in 0..parts {
            for (input, input_width) in wiring.definition.map().input_widths().enumerate() {
                let source = |lane| {
                    wiring
                        .source(input, input_width, spot(lane, part))
                        .filter(|_| spot(lane, part).result == 0)
                };
                let sources = (0..lanes).map(source).collect::<Option<Vec<_>>>()?;
                let (variable, offset) =
                    Variable::new(opcode, &sources, wiring.input_width(input_width, part_width), cpu)?;
                let index = variables.iter().position(|other| *other == variable).unwrap_or(variables.len());
                if variables[..index].iter().any(|other| other.overlaps(&variable)) {
                    return None;
                }
                variables.extend((index == variables.len()).then_some(variable));
                inputs.push((index, offset));
            }
        }
        // The double-vector form of an instruction on single vectors offers nothing else.
        let is_paired =
            |it: &Variable| matches!(it.holder, Holder::Vectors { spread: own, .. } if own == spread);
        if spread != Spread::Whole && variables.iter().all(is_paired) {
            return None;
        }
        let amount = variables.iter().position(|it| it.width < 8);
        let patterns =
            (0..amount.map_or(1, |at| 1 << variables[at].width)).map(|_| OnceLock::new()).collect();
        let reading = wiring.reading(0, part_width);
        Some(Self {
            opcode,
            control,
            width,
            is_predicate,
            spread,
            lanes,
            reading,
            parts,
            variables,
            inputs,
            amount,
            patterns,
        })
    }

    /// What it computes from formulas for its variables. For a predicate, that is the condition.
    pub fn apply(&self, formulas: &mut Formulas, values: &[Formula]) -> Option<Formula> {
        let mut input = |&(variable, offset): &(usize, u32)| match self.variables[variable].holder {
            Holder::Vectors { is_predicate: true, .. } => formulas.affine(values[variable], -1, 0),
            _ => formulas.shift(values[variable], offset),
        };
        let inputs: SmallVec<[Formula; 8]> = self.inputs.iter().map(&mut input).collect();
        let result = match inputs[..] {
            [low, high] if self.parts == 2 => {
                let low = formulas.wrap(low, self.reading.width, false);
                formulas.add(low, high, 1 << self.reading.width)
            }
            _ => formulas.read(self.reading, &inputs)?,
        };
        Some(if self.is_predicate { formulas.wrap(result, 1, false) } else { result })
    }

    /// Its pattern when it shifts by `amount`, or with the amount as a variable if that is 0.
    pub fn pattern(&self, amount: u32) -> Option<&Pattern> {
        let write = || {
            let mut formulas = Formulas::default();
            let value = |(index, variable): (usize, &Variable)| {
                if amount > 0 && self.amount == Some(index) {
                    return formulas.constant(amount.into());
                }
                let (origin, most) = match variable.holder {
                    Holder::Vectors { is_predicate: true, .. } => (Origin::Predicate, 1),
                    Holder::Vectors { .. } => (Origin::Vector, low_mask(variable.width)),
                    Holder::Scalar { .. } => {
                        (Origin::Scalar { is_invariant: true }, low_mask(variable.width))
                    }
                };
                let layout = Layout { width: variable.width, deals: 0 };
                formulas.input(Input { index: index as u16, origin, layout, most: most as u32 })
            };
            let values: Vec<Formula> = self.variables.iter().enumerate().map(value).collect();
            let root = self.apply(&mut formulas, &values)?;
            Some(Pattern { formulas, root })
        };
        self.patterns.get(amount as usize)?.get_or_init(write).as_ref()
    }
}

impl Variable {
    /// The variable that holds an input of `width` bits, which each lane finds at one of `sources`, and its offset there.
    fn new(opcode: Opcode, sources: &[(usize, u32)], width: u32, cpu: &Cpu) -> Option<(Self, u32)> {
        let (operand, lanes) = (sources[0].0, sources.len() as u32);
        let class = class_at(opcode, operand)?;
        if ![HVX_VR, HVX_WR, HVX_QR].contains(&class) {
            let low = |lows: u32, source: &(usize, u32)| (source.0 == operand).then(|| lows | 1 << source.1);
            return Some((
                Self { width, holder: Holder::Scalar { operand, lows: sources.iter().try_fold(0, low)? } },
                0,
            ));
        }
        let is_predicate = class == HVX_QR;
        let place = |lane: u32| {
            let (operand, bit) = sources[lane as usize];
            let bit = if is_predicate { 8 * bit } else { bit };
            ((operand, bit / cpu.vector_bits), bit % cpu.vector_bits)
        };
        [Spread::Whole, Spread::Dealt, Spread::Halved].into_iter().find_map(|spread| {
            let (element, offset) = (spread.registers() * cpu.vector_bits / lanes, place(0).1);
            let registers = [place(0).0, place(spread.second(lanes)).0];
            let is_regular = |lane| {
                let (register, position) = spread.place(lane, lanes);
                place(lane) == (registers[register as usize], position * element + offset)
            };
            let fits =
                WIDTHS.contains(&element) && offset + width <= element && (offset == 0 || !is_predicate);
            let is_apart = spread == Spread::Whole || registers[0] != registers[1];
            (fits && is_apart && (0..lanes).all(is_regular)).then_some((
                Self { width: element, holder: Holder::Vectors { spread, registers, is_predicate } },
                offset,
            ))
        })
    }

    fn overlaps(&self, other: &Self) -> bool {
        match (&self.holder, &other.holder) {
            (Holder::Vectors { registers, .. }, Holder::Vectors { registers: others, .. }) => {
                registers.iter().any(|register| others.contains(register))
            }
            (&Holder::Scalar { operand, lows }, &Holder::Scalar { operand: same, lows: others }) => {
                operand == same && lows & others != 0
            }
            _ => false,
        }
    }
}
