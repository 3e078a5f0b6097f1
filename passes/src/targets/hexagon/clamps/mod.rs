//! Clamps, however they are spelled.
//!
//! The instructions behind a select are read as a function of one register. If that rises with the register between two
//! limits and stays at them outside, a saturating instruction or a minimum and a maximum compute it.

pub(super) mod ramp;

use super::bounds;
use super::chains::{self, Chain};
use super::cone::Cone;
use super::cost::NOTICEABLE;
use super::opcodes::*;
use super::saturation::{may_saturate, saturating};
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand, VReg, Value};
use bittracker::semantics::{Goal, Op, low_mask};
use bittracker::target::Opcode;
use bittracker::target::hexagon::INT_REGS;
use ramp::{Break, Interval, Outcome, Ramp};
use smallvec::{SmallVec, smallvec};

pub(super) const CLAMP: Rule =
    Rule::new("clamp", "the result follows one value between two limits, and stays at them outside")
        .on(&[MUX, MUXIR, MUXRI, MIN, MAX, MINU, MAXU])
        .relaxed()
        .edits(|editor, rule, inst| {
            cheapest(editor, inst).is_some_and(|sequence| editor.replace(rule, inst, &sequence))
        });

const SATH: Opcode = named("A2_sath");
const SATURATIONS: [(Opcode, Interval); 4] = [
    (named("A2_satub"), (0, 255)),
    (named("A2_satb"), (-128, 127)),
    (named("A2_satuh"), (0, 65535)),
    (SATH, (-32768, 32767)),
];
const WORDS: Interval = (i32::MIN as i128, i32::MAX as i128);

/// How many instructions a clamp may take, how many registers they may have open at once, and how many pieces it may have.
const LENGTH: usize = 10;
const BREADTH: usize = 4;
const PIECES: usize = 6;

/// A function of `variable`.
struct Curve {
    variable: Value,
    /// In order. The ramps are the numbers that the signed words stand for.
    pieces: SmallVec<[(Interval, Ramp); PIECES]>,
}

/// Tries each register on which all of the result depends.
fn cheapest(editor: &Editor, inst: Inst) -> Option<Sequence> {
    let reg = editor.sole_result(inst)?;
    let (mut cone, mut best) = (Cone::new(reg), None::<(_, Sequence)>);
    while cone.insts.len() < LENGTH
        && cone.inputs.len() <= BREADTH
        && cone.grow(editor, |value| value.sub.is_none())
    {
        if let [variable] = cone.inputs[..]
            && let Some(curve) = Curve::of(editor, &cone.insts, variable)
        {
            for sequence in curve.sequences(editor, inst, reg) {
                let gain = editor.gain(&[inst], &sequence);
                if gain > best.as_ref().map_or(NOTICEABLE, |best| best.0) {
                    best = Some((gain, sequence));
                }
            }
        }
    }
    best.map(|best| best.1)
}

/// What the first of `insts` computes, where each reads only those after it, constants and `variable`.
pub(super) fn evaluate(editor: &Editor, insts: &[Inst], variable: Value, interval: Interval) -> Outcome {
    let function = editor.function();
    let (mut results, mut nodes) = (SmallVec::<[(Value, Outcome); LENGTH]>::new(), Vec::new());
    results.push((variable, Ok(Ramp::VARIABLE)));
    for &inst in insts.iter().rev() {
        let (definition, operands) =
            (function.definition(inst).ok_or(Break::Other)?, function.operands(inst));
        definition.read_forward(
            Goal::FirstResult,
            &mut nodes,
            || Err(Break::Other),
            |operation, args| {
                let Op::Operand(position) = operation.op else {
                    return Ramp::transfer(operation, args, interval);
                };
                let operand = &operands[usize::from(position)];
                let number = match operand.input() {
                    Some(value) if let Some(known) = results.iter().find(|it| it.0 == value) => {
                        return known.1;
                    }
                    Some(value) => editor.trusted(value).as_constant().map(i128::from),
                    None => operand.imm().map(i128::from),
                };
                number.map(Ramp::constant).ok_or(Break::Other)
            },
        );
        results.push((
            operands[0].defined().ok_or(Break::Other)?.into(),
            nodes[definition.results()[0].index()],
        ));
    }
    results[insts.len()].1?.exact(interval, 32, true)
}

impl Curve {
    fn of(editor: &Editor, insts: &[Inst], variable: Value) -> Option<Self> {
        if !editor.is_in(variable, INT_REGS) || editor.trusted(variable).valued() != low_mask(32) {
            return None;
        }
        let range = bounds::of(editor, variable).signed()?;
        let mut pending: SmallVec<[Interval; PIECES]> =
            smallvec![((*range.start()).into(), (*range.end()).into())];
        let mut pieces = SmallVec::new();
        while let Some(interval) = pending.pop() {
            match evaluate(editor, insts, variable, interval) {
                Ok(ramp) => pieces.push((interval, ramp)),
                Err(Break::At(start)) if pieces.len() + pending.len() + 2 <= PIECES => {
                    pending.extend([(start, interval.1), (interval.0, start - 1)]);
                }
                Err(_) => return None,
            }
        }
        Some(Self { variable, pieces })
    }

    /// Whether its `demanded` bits are those of `ramp`, held within `limits` and then shifted `up`.
    fn is_clamp(&self, ramp: Ramp, (least, most): Interval, up: u32, demanded: u64) -> bool {
        let clamped = |x| ramp.at(x).max(least).min(most) << up;
        self.pieces.iter().all(|&((first, last), piece)| match piece.slope {
            0 => clamped(first) == clamped(last) && (clamped(first) ^ piece.base) as u64 & demanded == 0,
            _ => {
                let scale = |it: Ramp| (it.slope, it.down, it.up);
                let is_same = scale(piece) == (ramp.slope, ramp.down, ramp.up + up)
                    && (piece.offset - ramp.offset) & low_mask(piece.down) as i128 == 0;
                is_same
                    && [first, last]
                        .into_iter()
                        .all(|x| clamped(x) == piece.at(x) && clamped(x) == ramp.at(x) << up)
            }
        })
    }

    /// The ways to compute the demanded bits of `reg`, in the place of `inst`.
    fn sequences(&self, editor: &Editor, inst: Inst, reg: VReg) -> SmallVec<[Sequence; 2]> {
        let mut found = SmallVec::new();
        let mut rising = self.pieces.iter().filter(|piece| piece.1.slope == 1);
        let Some(&((start, first_end), piece)) = rising.next() else { return found };
        let end = rising.next_back().map_or(first_end, |last| last.0.1);
        let Ok(ramp) = piece.shifted_down(piece.up) else { return found };
        let domain = [self.pieces[0].0.0, self.pieces[self.pieces.len() - 1].0.1];
        if domain.iter().any(|x| i32::try_from(x + ramp.offset).is_err()) || ramp.down > 31 || piece.up > 31 {
            return found;
        }
        let (function, demanded) = (editor.function(), editor.demanded(reg));
        let mut offer = |clamp: &dyn Fn(&mut Sequence, Operand) -> Operand, up: u32| {
            let (mut sequence, mut word) = (Sequence::new(function), Operand::read(self.variable));
            word = step(&mut sequence, ADDI, word, ramp.offset);
            word = step(&mut sequence, ASR, word, ramp.down.into());
            word = clamp(&mut sequence, word);
            word = step(&mut sequence, ASL, word, up.into());
            chains::assign(&mut sequence, reg, word);
            found.push(sequence);
        };
        let saturation = SATURATIONS.iter().find(|it| self.is_clamp(ramp, it.1, piece.up, demanded));
        if let Some(&(opcode, _)) = saturation.filter(|_| may_saturate(editor)) {
            offer(&|sequence, word| saturating(editor, sequence, opcode, &[word]), piece.up);
            if opcode == SATH
                && ramp == Ramp::VARIABLE
                && let Some((opcode, inputs)) = self.of_halves(editor, inst)
            {
                offer(&|sequence, _| saturating(editor, sequence, opcode, &inputs), piece.up);
            }
        } else if piece.up > 0
            && self.is_clamp(Ramp { up: piece.up, ..ramp }, WORDS, 0, demanded)
            && may_saturate(editor)
        {
            let amount = Operand::Imm(piece.up.into());
            offer(
                &|sequence, word| saturating(editor, sequence, named("S2_asl_i_r_sat"), &[word, amount]),
                0,
            );
        }
        let limits = [0, 1]
            .into_iter()
            .flat_map(|below| [0, 1].map(|above| (ramp.at(start) - below, ramp.at(end) + above)));
        if let Some((least, most)) =
            limits.into_iter().find(|&it| self.is_clamp(ramp, it, piece.up, demanded))
        {
            let limit =
                |sequence: &mut Sequence, opcode, word, (limit, extreme): Interval| match limit == extreme {
                    true => word,
                    false => {
                        let limit =
                            Operand::read(sequence.compute(TFRSI, INT_REGS, &[Operand::Imm(limit as i64)]));
                        Operand::read(sequence.compute(opcode, INT_REGS, &[word, limit]))
                    }
                };
            let (lowest, highest) = (ramp.at(domain[0]), ramp.at(domain[1]));
            let both = |sequence: &mut Sequence, word| {
                let word = limit(sequence, MAX, word, (least.max(lowest), lowest));
                limit(sequence, MIN, word, (most.min(highest), highest))
            };
            offer(&both, piece.up);
        }
        found
    }

    /// The saturating form of the variable, if that is the sum or the difference of two signed halfwords.
    fn of_halves(&self, editor: &Editor, inst: Inst) -> Option<(Opcode, [Operand; 2])> {
        const FORMS: [[Opcode; 2]; 2] = [
            [named("A2_addh_l16_sat_ll"), named("A2_addh_l16_sat_hl")],
            [named("A2_subh_l16_sat_ll"), named("A2_subh_l16_sat_hl")],
        ];
        let def = editor
            .function()
            .def(self.variable.reg)
            .filter(|&def| matches!(editor.function().opcode(def), ADD | SUB))?;
        let [a, b] = &Chain::of(editor, def, &|_| false)?.links[..] else { return None };
        let [first, second] = [&a.first, &b.first].map(|leaf| {
            let (word, half) = chains::half_holding(editor, inst, leaf.value?, &leaf.bits.slice(0, 16))?;
            (leaf.bits.sign_bits() > 16).then_some((word, half, leaf.value?))
        });
        let (first, second) = (first?, second?);
        let low = if first.1 == 0 { first.0 } else { first.2 };
        Some((FORMS[usize::from(b.factor < 0)][second.1], [low, second.0].map(Operand::read)))
    }
}

/// `opcode` on `word` and `number`, unless that is zero.
fn step(sequence: &mut Sequence, opcode: Opcode, word: Operand, number: i128) -> Operand {
    match number {
        0 => word,
        _ => Operand::read(sequence.compute(opcode, INT_REGS, &[word, Operand::Imm(number as i64)])),
    }
}
