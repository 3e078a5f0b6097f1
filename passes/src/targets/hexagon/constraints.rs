//! Valid code that LLVM's later Hexagon passes miscompile, or crash on.
//!
//! Those passes were written for what instruction selection emits. The editor declines every edit that would
//! leave one of the forms below, so no rule needs a guard of its own, and [`repair`](super::repair) removes
//! those that the input has. `docs/constraints.md` lists them.

use super::opcodes::*;
use super::roots::accesses_memory;
use crate::rewrite::{Constraints, Form, Preview};
use bittracker::mir::Value;
use bittracker::target::hexagon::{DOUBLE_REGS, HEXAGON};
use bittracker::target::{Opcode, OpcodeFlags, OperandInfo};

macro_rules! named {
    ($($name:literal)*) => { &[$(named($name)),*] };
}

const PHI: Opcode = named("PHI");
const ADDP: Opcode = named("A2_addp");
const SHIFTING_LOADS: &[Opcode] = named!["L2_loadalignb_io" "L2_loadalignh_io"];
/// No later pass turns these into an `A2_addi`.
const STEADY_POINTERS: &[Opcode] = named!["A2_add" "A2_sub" "S2_addasl_rrri" "S2_asl_i_r" "L2_loadri_io" "L2_loadalignb_pi" "L2_loadalignh_pi"];
/// The accesses that `hexagon-widen-loads` and `hexagon-widen-stores` merge.
const WIDENED: &[Opcode] =
    named!["L2_loadri_io" "S2_storeri_io" "S4_storeirb_io" "S4_storeirh_io" "S4_storeiri_io"];
const WORD_STORES: &[Opcode] = named!["S2_storerb_io" "S2_storerh_io" "S2_storerf_io" "S2_storeri_io"];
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

/// How many users of a register are looked at. An index with more is taken to be shared.
const USERS: usize = 256;

pub(super) struct LaterPasses;

impl Constraints for LaterPasses {
    fn forbid(&self, code: &Preview, form: Form, position: usize) -> bool {
        match form.opcode {
            opcode if is_access(opcode) => forbid_in_access(code, form, position),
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
            // `hwloops` takes the whole number for a counter's start. The pipeliner crashes as it copies a
            // subregister at the end of a loop that holds nothing but PHIs.
            PHI => form.input(position).is_some_and(|input| {
                input.sub.is_some()
                    && (is_from(code, input, TFRPI) || form.block_operand(position + 1) == form.block)
            }),
            // `hexagon-peephole` folds the negation by swapping the numbers, and only the first can be extended.
            MUXII => is_extended(form, 2) && form.input(1).is_some_and(|test| is_from(code, test, NOT_P)),
            // The assembler extends this factor, and the packetizer has left no room for that.
            MPYSMI => form.imm(2) == Some(-256),
            // `amode-opt` takes a shifted symbol for the one that is added.
            ADDASL => position == 2 && form.input(2).is_some_and(|shifted| is_symbol(code, shifted)),
            _ => false,
        }
    }

    fn look_through(&self, opcode: Opcode) -> bool {
        opcode == ADDI || JOINS.contains(&opcode)
    }
}

fn is_access(opcode: Opcode) -> bool {
    accesses_memory(HEXAGON.info(opcode))
}

fn forbid_in_access(code: &Preview, form: Form, position: usize) -> bool {
    if SHIFTING_LOADS.contains(&form.opcode) {
        // `hexagon-cext-opt` rebuilds such a load without its tied operand.
        return position == 2 && may_become_addi(code, form.input(2))
            || position == 3 && is_extended(form, 3);
    }
    let (info, Some(value)) = (HEXAGON.info(form.opcode), form.input(position)) else { return false };
    let first = usize::from(info.results);
    let forbids_base = || match info.name {
        // `hexagon-cext-opt` looks for an indexed form of this load, and there is none.
        _ if is_far_unpacking_load(form) => true,
        // The passes that widen accesses take the two halves of a pair for one base.
        _ if value.sub.is_some() && WIDENED.contains(&form.opcode) => true,
        name if name.ends_with("_ur") => is_index_shared(code, form, value),
        // `amode-opt` folds the base's symbol into the offset, which it takes for a number.
        name => name.ends_with("_io") && form.imm(first + 1).is_none() && is_symbol(code, value),
    };
    position == first && forbids_base()
        || info.name.ends_with("_rr") && adds_symbol_to_itself(code, form, position, first)
        || info.flags.intersects(OpcodeFlags::STORE) && forbid_stored(code, form)
}

/// Whether `form` is a `membh` or `memubh` with a constant extender.
fn is_far_unpacking_load(form: Form) -> bool {
    let name = HEXAGON.info(form.opcode).name;
    name.starts_with("L4_loadb") && name.ends_with("_ur")
        || name.starts_with("L2_loadb") && name.ends_with("_io") && is_extended(form, 2)
}

fn is_symbol(code: &Preview, value: Value) -> bool {
    code.source(value.reg).is_some_and(|def| def.opcode == TFRSI && def.imm(1).is_none())
}

fn forbid_stored(code: &Preview, store: Form) -> bool {
    let Some(value) = stored_value(store) else { return false };
    let Some(def) = code.source(value.reg) else { return false };
    match def.opcode {
        ADDI => WORD_STORES.contains(&store.opcode) && stores_own_base(code, store, def),
        // LLVM removes a PHI whose other edges are dead.
        PHI => def.inputs().take(USERS).any(|input| {
            code.source(input.reg)
                .is_some_and(|it| is_stepped_pointer(code.origin(input), it) && loads_pair(it))
        }),
        _ => is_stepped_pointer(value, def) && (loads_pair(def) || is_base(code, store, def)),
    }
}

/// Whether `def`, from which `value` comes, is a post-increment access, and `value` is not what it loads.
fn is_stepped_pointer(value: Value, def: Form) -> bool {
    increments(def) && (def.results().count() == 1 || def.results().next() != Some(value.reg))
}

/// The packetizer puts `store` beside the access that increments its base, and makes up for that in its offset alone.
fn is_base(code: &Preview, store: Form, access: Form) -> bool {
    let is_its = |value: Value| code.source(value.reg).is_some_and(|def| def.results().eq(access.results()));
    HEXAGON.info(store.opcode).name.ends_with("_io") && store.input(0).is_some_and(is_its)
}

/// The schedulers may crash where a store takes the pointer that a load of a pair has just incremented. Blocks
/// may have been merged by then.
fn loads_pair(access: Form) -> bool {
    let info = HEXAGON.info(access.opcode);
    info.results > 1 && matches!(info.operands[0], OperandInfo::Reg { class: DOUBLE_REGS, .. })
}

fn increments(form: Form) -> bool {
    is_access(form.opcode) && HEXAGON.info(form.opcode).name.ends_with("_pi")
}

/// `amode-opt` folds a symbol into one of the two operands from `first` on, and erases it though the other reads it.
fn adds_symbol_to_itself(code: &Preview, form: Form, position: usize, first: usize) -> bool {
    let mut operands = first..first + 2;
    operands.contains(&position) && operands.all(|at| form.input(at).is_some_and(|it| is_symbol(code, it)))
}

fn stored_value(store: Form) -> Option<Value> {
    store.input(HEXAGON.info(store.opcode).operands.len().checked_sub(1)?)
}

/// LLVM takes the index and the shift of `(index << shift) + number` for a base and an offset. So its schedulers
/// find no dependence on another access through that register, and its packetizer adds an increment to the shift.
fn is_index_shared(code: &Preview, access: Form, index: Value) -> bool {
    let index = code.origin(index);
    let stores = |form: Form| HEXAGON.info(form.opcode).flags.intersects(OpcodeFlags::STORE);
    let shift = access.imm(usize::from(HEXAGON.info(access.opcode).results) + 1);
    let clashes = |(other, position): (Form, usize)| {
        let (info, offset) = (HEXAGON.info(other.opcode), other.imm(position + 1));
        let is_base = position == usize::from(info.results)
            && other.input(position).is_some_and(|it| code.origin(it) == index);
        let differs = info.name.ends_with("_io") || info.name.ends_with("_ur") && offset != shift;
        is_access(other.opcode)
            && is_base
            && (increments(other) || offset.is_some() && differs && (stores(access) || stores(other)))
    };
    // `amode-opt` makes the index the base of the accesses through a sum.
    let clashes_once_folded = |(sum, _): (Form, usize)| {
        let folded = |&(other, position): &(Form, usize)| {
            let info = HEXAGON.info(other.opcode);
            let is_base = position == usize::from(info.results) && info.name.ends_with("_io");
            is_base && other.imm(position + 1).is_some() && (stores(access) || stores(other))
        };
        sum.opcode == ADDI && sum.results().flat_map(|reg| code.users(reg).take(1)).any(|it| folded(&it))
    };
    let copies = code.users(index.reg).take(USERS).filter(|(user, _)| user.opcode == COPY);
    let copies = copies.flat_map(|(copy, _)| copy.results());
    let mut users = [index.reg].into_iter().chain(copies).flat_map(|reg| code.users(reg));
    let is_incremented = |def: Form| increments(def) && def.results().last() == Some(index.reg);
    code.def(index.reg).is_some_and(is_incremented)
        || users.by_ref().take(USERS).any(|user| clashes(user) || clashes_once_folded(user))
        || users.next().is_some()
}

/// `amode-opt` folds an `A2_addi` into the offset of a store and erases it, even if the sum is also the value.
fn stores_own_base(code: &Preview, store: Form, sum: Form) -> bool {
    let base = store.input(0).and_then(|base| code.source(base.reg));
    let offset = store.imm(1).zip(sum.imm(2)).map(|(own, added)| own.wrapping_add(added));
    // LLVM merges equal sums before that.
    let is_twin = |base: Form| {
        let addend = |form: Form| form.input(1).map(|input| code.origin(input));
        base.opcode == ADDI && addend(base) == addend(sum) && base.imm(2) == sum.imm(2)
    };
    base.is_some_and(is_twin) && offset.is_some_and(|it| holds(store.opcode, 1, it))
}

fn is_from(code: &Preview, value: Value, opcode: Opcode) -> bool {
    code.source(value.reg).is_some_and(|def| def.opcode == opcode)
}

/// Whether `number` fits the operand at `position` with no constant extender.
fn holds(opcode: Opcode, position: usize, number: i64) -> bool {
    matches!(HEXAGON.info(opcode).operands[position], OperandInfo::Imm(range) if range.holds(number))
}

fn is_extended(form: Form, position: usize) -> bool {
    !form.imm(position).is_some_and(|number| holds(form.opcode, position, number))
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
