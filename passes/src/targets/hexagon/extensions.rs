//! Extensions that the values make needless: by their ranges, or because their loads can extend them.

use super::clamps::{self, ramp::Ramp};
use super::cost::WORD;
use super::opcodes::*;
use super::{bounds, roots};
use crate::rewrite::{Editor, Rule, Sequence};
use bittracker::lattice::Cell;
use bittracker::mir::{Block, Inst, Operand, VReg, Value};
use bittracker::semantics::{low_mask, sign_extend};
use bittracker::solver::Ranges;
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{Opcode, Role};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub(super) const IN_RANGE: Rule = Rule::new("in-range", "it changes no value that its input can have here");
pub(super) const AT_SOURCE: Rule = Rule::new(
    "extend-at-source",
    "the loads and numbers that reach it can come extended, and nothing else minds",
);

/// How many registers may lead to an extension.
const WEB: usize = 24;
/// How many users of a register are searched for a compare.
const USERS: usize = 8;
/// A compare with a greater number seldom makes an extension needless.
const SHORT: i64 = 0xffff;

/// The width that is extended, and whether by its sign.
type Kind = (u32, bool);

fn extension(opcode: Opcode) -> Option<Kind> {
    let at = [ZXTB, SXTB, ZXTH, SXTH].iter().position(|&it| it == opcode)?;
    Some((8 << (at / 2), at % 2 == 1))
}

/// Removes the extensions, masks, minimums and maximums that ranges decide. The whole function's are solved only if a
/// branch or a loop may know more of an input than its own instructions show.
pub(super) fn use_ranges(editor: &mut Editor) {
    let (mut ranges, known) = (None, editor.function().regs().len());
    editor.walk(|editor, inst| {
        let Some((reg, value)) = limited(editor, inst).filter(|it| it.1.reg.index() < known) else { return };
        let function = editor.function();
        let range = match is_compared(editor, value, function.block_of(inst)) {
            true => {
                let ranges =
                    ranges.get_or_insert_with(|| Ranges::new(function, editor.cfg(), editor.facts()));
                ranges.range_in(function, value, function.block_of(inst))
            }
            false => bounds::of(editor, value),
        };
        let interval = range.signed().map(|range| ((*range.start()).into(), (*range.end()).into()));
        if interval
            .is_some_and(|it| matches!(clamps::evaluate(editor, &[inst], value, it), Ok(Ramp::VARIABLE)))
        {
            editor.replace_result(&IN_RANGE, reg, value);
        }
    });
}

/// The result and the one variable input of `inst`, if it passes on some range of values.
fn limited(editor: &Editor, inst: Inst) -> Option<(VReg, Value)> {
    let (opcode, operands) = (editor.function().opcode(inst), editor.function().operands(inst));
    let limits = match opcode {
        ANDIR => (operands[2].imm()? as u32).checked_add(1)?.is_power_of_two(),
        EXTRACTU | EXTRACT => operands[3].imm() == Some(0),
        _ => extension(opcode).is_some() || matches!(opcode, MIN | MAX | MINU | MAXU),
    };
    let reg = editor.sole_result(inst).filter(|_| limits && editor.is_pure(inst))?;
    let mut variables =
        operands.iter().filter_map(Operand::input).filter(|&it| editor.trusted(it).as_constant().is_none());
    variables.next().filter(|_| variables.next().is_none()).map(|value| (reg, value))
}

/// Whether a branch may keep `value` short in `block`: another block orders it against a short number, or it is a counter
/// whose next value is compared with one.
fn is_compared(editor: &Editor, value: Value, block: Block) -> bool {
    let function = editor.function();
    let users = |reg| function.real_uses(reg).take(USERS).map(|at| at.inst);
    let compares = |inst, opcodes: &[Opcode]| {
        opcodes.contains(&function.opcode(inst))
            && function.operands(inst)[2].imm().is_some_and(|it| (1..=SHORT).contains(&it))
    };
    let phi = function.def(value.reg).filter(|&def| function.role(def) == Role::Phi);
    users(value.reg).any(|user| match function.opcode(user) {
        ADDI if phi.is_some() => {
            let next = || function.results(user).flat_map(users);
            next().any(|it| Some(it) == phi) && next().any(|it| compares(it, &[CMPGTI, CMPGTUI, CMPEQI]))
        }
        _ => function.block_of(user) != block && compares(user, &[CMPGTI, CMPGTUI]),
    })
}

/// Removes each extension whose input comes, through PHIs and selects, only from places that can extend it for nothing.
/// The facts about those are false afterwards, so each serves one extension, or others of the same kind.
pub(super) fn extend_at_source(editor: &mut Editor) {
    let mut settled = FxHashMap::default();
    editor.walk_relaxed(|editor, inst| {
        let Some(kind) = extension(editor.function().opcode(inst)) else { return };
        let (Some(reg), Some(value)) =
            (editor.sole_result(inst), editor.function().operands(inst)[1].input())
        else {
            return;
        };
        let Some((web, edits)) = sources(editor, value, kind, &settled) else { return };
        settled.extend(web.into_iter().map(|reg| (reg, kind)));
        let mut edit = |(def, opcode, operands): &Edit| {
            let mut sequence = Sequence::new(editor.function());
            match roots::accesses_memory(HEXAGON.info(*opcode)) {
                true => sequence.push_access(*opcode, operands, *def),
                false => sequence.push(*opcode, operands),
            }
            editor.replace_with_credit(&AT_SOURCE, *def, &sequence, WORD)
        };
        if edits.iter().all(&mut edit) {
            editor.replace_result(&AT_SOURCE, reg, value);
        }
    });
}

/// An instruction, and the opcode and the operands that it is to have.
type Edit = (Inst, Opcode, SmallVec<[Operand; 5]>);

/// The registers that lead to `value`, and the edits after which it is extended as `kind` says.
fn sources(
    editor: &Editor,
    value: Value,
    kind: Kind,
    settled: &FxHashMap<VReg, Kind>,
) -> Option<(SmallVec<[VReg; WEB]>, Vec<Edit>)> {
    let (function, (width, signed)) = (editor.function(), kind);
    let (mut web, mut edits, mut next): (SmallVec<[VReg; WEB]>, _, _) =
        (smallvec![whole(value)?], Vec::new(), 0);
    while let Some(&reg) = web.get(next) {
        next += 1;
        let def = function.def(reg).filter(|&def| function.operands(def)[0].defined() == Some(reg))?;
        let (mut opcode, old) = (function.opcode(def), function.operands(def));
        if function.width(reg) != 32
            || settled.get(&reg).is_some_and(|&other| other != kind)
            || old.len() > 2 * WEB
        {
            return None;
        }
        let mut operands = SmallVec::from_slice(old);
        let passed = match (function.role(def), opcode) {
            (Role::Copy, _) if old[1].used().is_none() => {
                is_extended(editor.facts().cell(reg), kind).then_some(0..0)?
            }
            (Role::Phi | Role::Copy, _) | (_, TFRSI) => 1..old.len(),
            (_, MUX | MUXIR | MUXRI | MUXII) => 2..old.len(),
            _ => {
                opcode = twin(opcode, kind).filter(|_| function.definition(def).is_some())?;
                0..0
            }
        };
        for operand in &mut operands[passed] {
            match operand {
                Operand::Block(_) => {}
                Operand::Imm(number) if signed => *number = sign_extend(*number as u64, width),
                Operand::Imm(number) => *number &= low_mask(width) as i64,
                _ if web.contains(&whole(operand.input()?)?) => {}
                _ => web.push(operand.input().filter(|_| web.len() < WEB)?.reg),
            }
        }
        if opcode != function.opcode(def) || operands[..] != *old {
            if editor.bits_read(reg) >> width != 0 {
                return None;
            }
            edits.push((def, opcode, operands));
        }
    }
    Some((web, edits))
}

fn whole(value: Value) -> Option<VReg> {
    value.sub.is_none().then_some(value.reg)
}

fn is_extended(cell: &Cell, (width, signed): Kind) -> bool {
    if signed { cell.sign_bits() > 32 - width } else { (cell.zeros() as u32).leading_ones() >= 32 - width }
}

/// The load or the extension like `opcode` that extends as `kind` says. That may be `opcode` itself.
fn twin(opcode: Opcode, (width, signed): Kind) -> Option<Opcode> {
    if let Some((own, _)) = extension(opcode) {
        return [ZXTB, SXTB, ZXTH, SXTH]
            .into_iter()
            .find(|&it| own == width && extension(it) == Some((width, signed)));
    }
    let (stem, rest) = HEXAGON.info(opcode).name.split_once("_loadr")?;
    let rest = rest.strip_prefix('u').unwrap_or(rest);
    rest.starts_with(if width == 8 { 'b' } else { 'h' }).then_some(())?;
    HEXAGON.opcode(&format!("{stem}_loadr{}{rest}", if signed { "" } else { "u" }))
}
