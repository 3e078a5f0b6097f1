//! Valid code that LLVM's later Hexagon passes miscompile, or crash on.
//!
//! Those passes were written for what instruction selection emits. The editor declines every edit that would
//! leave one of the forms below, so no rule needs a guard of its own. `docs/constraints.md` lists them.

use super::opcodes::*;
use crate::rewrite::{Constraints, Form, Preview};
use bittracker::mir::Value;
use bittracker::target::hexagon::HEXAGON;
use bittracker::target::{Opcode, OperandInfo};

macro_rules! named {
    ($($name:literal)*) => { &[$(named($name)),*] };
}

const PHI: Opcode = named("PHI");
const ADDP: Opcode = named("A2_addp");
const SHIFTING_LOADS: &[Opcode] = named!["L2_loadalignb_io" "L2_loadalignh_io"];
/// No later pass turns these into an `A2_addi`.
const STEADY_POINTERS: &[Opcode] =
    named!["A2_add" "A2_sub" "S2_addasl_rrri" "L2_loadri_io" "L2_loadalignb_pi" "L2_loadalignh_pi"];
const NARROW_ORDERINGS: &[Opcode] = named!["A4_cmpbgt" "A4_cmpbgtu" "A4_cmphgt" "A4_cmphgtu"];
/// With [`NARROW_ORDERINGS`], the compares that `hwloops` takes for a loop's exit test.
const EXIT_TESTS: &[Opcode] = named![
    "C2_cmpeq" "C2_cmpgt" "C2_cmpgtu" "C4_cmpneq" "C4_cmplte" "C4_cmplteu" "C2_cmpeqp" "C2_cmpgtp" "C2_cmpgtup"
    "C2_cmpeqi" "C2_cmpgti" "C2_cmpgtui" "C4_cmpneqi" "C4_cmpltei" "C4_cmplteui" "A4_cmpbeq" "A4_cmpheq"
];
const NUMBERS: &[Opcode] = named!["A2_tfrsi" "A2_tfrpi" "CONST32" "CONST64"];
/// `hwloops` takes these for numbers too, if their inputs are.
const JOINS: &[Opcode] =
    named!["COPY" "REG_SEQUENCE" "A2_combinew" "A2_combineii" "A4_combineii" "A4_combineir" "A4_combineri"];

pub(super) struct LaterPasses;

impl Constraints for LaterPasses {
    fn forbid(&self, code: &Preview, form: Form, position: usize) -> bool {
        match form.opcode {
            opcode if SHIFTING_LOADS.contains(&opcode) => match position {
                2 => may_become_addi(code, form.input(2)),
                // `hexagon-cext-opt` rebuilds the load without its tied operand.
                3 => is_extended(form, 3),
                _ => false,
            },
            opcode if EXIT_TESTS.contains(&opcode) || NARROW_ORDERINGS.contains(&opcode) => {
                let Some(own) = form.input(position) else { return false };
                let misleads = |other| {
                    misleads_as_bound(code, opcode, own, other) || misleads_as_bound(code, opcode, other, own)
                };
                is_part_of_counter(code, own) || form.input(3 - position).is_some_and(misleads)
            }
            // `hwloops` sign-extends the low word of a step over its high word.
            ADDP => form.input(1).zip(form.input(2)).is_some_and(|(counter, step)| {
                is_from(code, counter, PHI) && is_assembled_number(code, step)
            }),
            // `hwloops` takes the whole number for the counter's start.
            PHI => {
                form.input(position).is_some_and(|start| start.sub.is_some() && is_from(code, start, TFRPI))
            }
            // `hexagon-peephole` folds the negation by swapping the numbers, and only the first can be extended.
            MUXII => is_extended(form, 2) && form.input(1).is_some_and(|test| is_from(code, test, NOT_P)),
            _ => false,
        }
    }

    fn look_through(&self, opcode: Opcode) -> bool {
        opcode == ADDI || JOINS.contains(&opcode)
    }
}

fn is_from(code: &Preview, value: Value, opcode: Opcode) -> bool {
    code.source(value.reg).is_some_and(|def| def.opcode == opcode)
}

/// Whether the operand at `position` needs a constant extender.
fn is_extended(form: Form, position: usize) -> bool {
    let Some(OperandInfo::Imm(range)) = HEXAGON.info(form.opcode).operands.get(position) else {
        return false;
    };
    !form.imm(position).is_some_and(|number| range.holds(number))
}

/// `amode-opt` crashes on a shifting load if an `A2_addi` can reach its base, through PHIs too.
fn may_become_addi(code: &Preview, base: Option<Value>) -> bool {
    let Some(def) = base.and_then(|base| code.source(base.reg)) else { return true };
    let is_argument = def.opcode == COPY && def.input(1).is_none();
    !is_argument && !STEADY_POINTERS.contains(&def.opcode)
}

/// `hwloops` ignores the subregister of a compared counter, before and after its step.
fn is_part_of_counter(code: &Preview, value: Value) -> bool {
    value.sub.is_some() && (is_from(code, value, PHI) || is_from(code, value, ADDP))
}

/// `hwloops` moves a compare from a counter's PHI to its stepped value, and steps the bound to match.
fn misleads_as_bound(code: &Preview, compare: Opcode, counter: Value, bound: Value) -> bool {
    // It steps `add(n, #-step)` by reading `n`, and drops the subregister.
    let adds_to_part = |def: Form| def.opcode == ADDI && def.input(1).is_some_and(|it| it.sub.is_some());
    // It forgets that a byte or a halfword wraps, and it rebuilds a number's definition with one operand.
    is_from(code, counter, PHI)
        && (NARROW_ORDERINGS.contains(&compare)
            || code.source(bound.reg).is_some_and(adds_to_part)
            || is_assembled_number(code, bound))
}

/// Whether `value` is a number that no one transfer has loaded: it is joined from numbers, or cut from one.
fn is_assembled_number(code: &Preview, value: Value) -> bool {
    let is_loaded = |value: Value| code.source(value.reg).is_some_and(|def| NUMBERS.contains(&def.opcode));
    let is_joined = |def: Form| {
        JOINS.contains(&def.opcode)
            && (def.opcode != COPY || def.input(1).is_some())
            && def.inputs().all(is_loaded)
    };
    value.sub.is_some() && is_loaded(value) || code.source(value.reg).is_some_and(is_joined)
}
