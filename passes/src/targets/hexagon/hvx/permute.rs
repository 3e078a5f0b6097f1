//! Finds one instruction that does what a chain of byte moves does.

use super::catalogue::{self, class_at};
use super::code::{Code, File, Place, Step, single};
use super::cost;
use super::emit::{Emitter, half};
use super::wiring::{Kind, Wiring};
use crate::rewrite::Editor;
use bittracker::lattice::{Bit, Cell};
use bittracker::mir::Value;
use bittracker::semantics::VectorDefinition;
use bittracker::target::hexagon::{HEXAGON, HVX_VR, HVX_WR};
use bittracker::target::{Cpu, Opcode, OperandInfo};
use smallvec::{SmallVec, smallvec};
use std::sync::OnceLock;

/// How many moves a byte is followed through.
const MOVES: usize = 16;
/// The controls of `vshuff` and `vdeal` that are tried: those that work on whole elements of each size.
const TRANSPOSITIONS: [i64; 7] = [-1, -2, -4, -8, -16, -32, -64];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Byte {
    Undefined,
    Zero,
    Of(Value, u32),
}

/// A vector that an instruction reads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Zeros,
    Vector(Value),
}

/// One instruction, or none if the vector is its one source.
pub(super) struct Permutation {
    /// With its control, and whether the vector is the high one of its result.
    instruction: Option<(Opcode, i64, bool)>,
    /// By operand.
    sources: SmallVec<[Option<Source>; 4]>,
}

impl Permutation {
    pub fn find(editor: &Editor, code: &mut Code, vector: Value) -> Option<Self> {
        let cpu = &editor.function().attributes().cpu;
        let bytes = origins(editor, code, vector)?;
        let (at, first) = (0..)
            .zip(&bytes)
            .find_map(|(at, byte)| if let Byte::Of(_, from) = *byte { Some((at, from)) } else { None })?;
        if let Some(sources) = sources(&bytes, 2, |byte| Some((1, byte))) {
            return Some(Self { instruction: None, sources });
        }
        let count = bytes.len() as u32;
        let mut found = Vec::new();
        for &(opcode, definition) in moves(cpu).iter().filter(|it| catalogue::has(editor.function(), it.0)) {
            let operands = HEXAGON.info(opcode).operands;
            let distance = i64::from((count + first - at) % count);
            let controls: SmallVec<[i64; 7]> = match operands.last() {
                _ if !definition.needs_control() => smallvec![0],
                _ if class_at(opcode, 0) == Some(HVX_WR) => TRANSPOSITIONS.into(),
                Some(OperandInfo::Reg { class: HVX_VR, .. }) => {
                    [true, false].into_iter().filter_map(|it| delta_control(&bytes, it)).collect()
                }
                Some(OperandInfo::Imm(range)) => [distance, i64::from(count) - distance]
                    .into_iter()
                    .filter(|&it| range.holds(it))
                    .collect(),
                _ => smallvec![distance],
            };
            for control in controls {
                let word = u64::from(control as u32) * 0x1_0000_0001;
                let words = definition.control().map_or(0, |it| it.width.div_ceil(64));
                let Some(wiring) = Wiring::new(definition.given(&vec![word; words as usize])) else {
                    continue;
                };
                for start in (0..wiring.result_width() / 8).step_by(count as usize) {
                    let source = |byte| {
                        wiring
                            .source(0, wiring.width, wiring.spot(8 * (start + byte)))
                            .map(|it| (it.0, it.1 / 8))
                    };
                    let instruction = Some((opcode, control, start > 0));
                    found.extend(
                        sources(&bytes, operands.len(), source).map(|sources| Self { instruction, sources }),
                    );
                }
            }
        }
        let needs_register = |(opcode, control, _): (Opcode, i64, bool)| {
            control != 0 && class_at(opcode, HEXAGON.info(opcode).operands.len() - 1).is_some()
        };
        found.into_iter().min_by_key(|it| it.instruction.map(|it| (cost::of(it.0, cpu), needs_register(it))))
    }

    /// The vectors that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = Value> {
        self.sources
            .iter()
            .filter_map(|source| if let Some(Source::Vector(value)) = *source { Some(value) } else { None })
    }

    pub fn emit(&self, emitter: &mut Emitter) -> Value {
        let any = self.inputs().next().expect("a permutation has a source");
        let Some((opcode, control, is_high)) = self.instruction else { return any };
        let operand = |(position, source): (usize, &Option<Source>)| match source {
            Some(Source::Zeros) => [Some(emitter.splat(0)), None],
            Some(Source::Vector(value)) => [Some(*value), None],
            None if class_at(opcode, position) != Some(HVX_VR) => [None; 2],
            None if control != 0 && position + 1 == self.sources.len() => {
                [Some(emitter.splat(control as u32)), None]
            }
            None => [Some(any), None],
        };
        let halves: Vec<_> = self.sources.iter().enumerate().map(operand).collect();
        let result = emitter.operation(opcode, &halves, &vec![control; halves.len()]);
        if class_at(opcode, 0) == Some(HVX_WR) { half(result.reg, is_high) } else { result }
    }
}

/// The opcodes that move the bytes of single vectors.
fn moves(cpu: &Cpu) -> &'static [(Opcode, &'static VectorDefinition)] {
    static MOVES: [OnceLock<Vec<(Opcode, &VectorDefinition)>>; 2] = [OnceLock::new(), OnceLock::new()];
    let is_move = |&(opcode, definition): &(Opcode, &'static VectorDefinition)| {
        let reads_vectors =
            || (1..HEXAGON.info(opcode).operands.len()).all(|at| class_at(opcode, at) == Some(HVX_VR));
        definition.needs_control()
            || reads_vectors() && Wiring::new(definition).is_some_and(|it| it.kind == Kind::Move)
    };
    MOVES[usize::from(cpu.vector_bits == 1024)]
        .get_or_init(|| catalogue::definitions(cpu).filter(is_move).collect())
}

/// Where each byte of `vector` comes from, unless one is computed.
fn origins(editor: &Editor, code: &mut Code, vector: Value) -> Option<Vec<Byte>> {
    let function = editor.function();
    let mut bytes = Vec::new();
    for word in editor.facts().words(function, vector) {
        for cell in (0..8).map(|byte| word.slice(8 * byte, 8)) {
            let mut place = match cell.bit(0) {
                _ if cell.zeros() == cell.mask() => {
                    bytes.push(Byte::Zero);
                    continue;
                }
                Bit::Of { reg, position, .. } if position % 8 == 0 && function.def(reg).is_some() => {
                    Place { reg, bit: position }
                }
                _ => return None,
            };
            let whole = (place.bit..place.bit + 8).map(|position| Bit::Of {
                reg: place.reg,
                position,
                inverted: false,
            });
            if cell != Cell::from_bits(whole) {
                return None;
            }
            // The facts name no undefined bit, so the way to one goes on through the moves.
            for _ in 0..MOVES {
                let register = code.register(editor, place.reg);
                let Some(Step::From(source)) =
                    register.operation.as_ref().map(|it| code.step(editor, it, place.bit, 8))
                else {
                    break;
                };
                place = source;
            }
            let (register, (value, bit)) = (code.register(editor, place.reg), single(editor, place));
            if register.file != File::Vector || place.reg == vector.reg {
                return None;
            }
            bytes.push(if register.is_undefined { Byte::Undefined } else { Byte::Of(value, bit / 8) });
        }
    }
    Some(bytes)
}

/// What each of `count` operands must be so that an instruction gives `bytes`. `source` says from which byte of which
/// operand it takes each.
fn sources(
    bytes: &[Byte],
    count: usize,
    source: impl Fn(u32) -> Option<(usize, u32)>,
) -> Option<SmallVec<[Option<Source>; 4]>> {
    let mut sources = smallvec![None; count];
    for (at, &byte) in (0..).zip(bytes) {
        let (operand, from) = source(at)?;
        let needed = match byte {
            Byte::Undefined => continue,
            Byte::Zero => Source::Zeros,
            Byte::Of(value, own) if own == from => Source::Vector(value),
            Byte::Of(..) => return None,
        };
        let slot: &mut Option<Source> = &mut sources[operand];
        if *slot.get_or_insert(needed) != needed {
            return None;
        }
    }
    Some(sources)
}

/// A word whose splat might steer a delta network to give `bytes`. Going back from a result, the stages settle the bits of
/// a byte's number from the lowest up, or in the reverse network from the highest down.
fn delta_control(bytes: &[Byte], goes_upward: bool) -> Option<i64> {
    let (stages, mut control, mut settled) = (bytes.len().ilog2(), 0, 0);
    for (mut at, byte) in (0..).zip(bytes) {
        let &Byte::Of(_, from) = byte else { continue };
        for stage in (0..stages).map(|stage| if goes_upward { stage } else { stages - 1 - stage }) {
            let (bit, flips) = (1_u32 << (at % 4 * 8 + stage), (at ^ from) & 1 << stage);
            let wanted = if flips == 0 { 0 } else { bit };
            if settled & bit != 0 && control & bit != wanted {
                return None;
            }
            (control, settled, at) = (control | wanted, settled | bit, at ^ flips);
        }
    }
    (control != 0).then_some(control.into())
}
