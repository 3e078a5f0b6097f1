//! An estimate of the packet in which each instruction will issue, and the price of changing that.
//!
//! A *region* is a stretch of a block between calls. It takes as many packets as its longest chain of dependences, or
//! as its instructions need for their slots, whichever is more. By LLVM's itineraries, most results reach the next
//! packet, and slow ones take longer to reach an address or a factor. These reach the same packet: a predicate, the value
//! of a store, and the input of a compare-and-jump.

use super::cost;
use super::opcodes::{NOT_P, TFRPI, TFRSI};
use crate::rewrite::{Cost, Editor, Sequence};
use bittracker::mir::{Block, Function, Inst, Operand, VReg, Value};
use bittracker::target::hexagon::{HEXAGON, PRED_REGS};
use bittracker::target::{Opcode, OpcodeFlags, OperandInfo, Role};
use smallvec::SmallVec;

/// A number of packets from the start of a region.
pub(super) type Time = i32;

/// When a value is ready if LLVM will lift it out of the loop.
pub(super) const HOISTED: Time = -64;

/// The price of a packet in an inner loop, in another loop, and elsewhere. Higher ones gave larger code and no faster.
const HOT_PACKET: Cost = 90;
const WARM_PACKET: Cost = 60;
const COLD_PACKET: Cost = 40;
/// Another chain is seldom much shorter than the longest, so no more packets than this count as saved.
const MOST_SAVED: Time = 2;
/// How many users of a result are asked whether they would stall.
const USERS: usize = 4;
/// How often one run of a pass may estimate a block. This keeps the work linear.
const ESTIMATES: u8 = 24;

/// What is expected of one instruction.
#[derive(Clone, Copy)]
struct Slot {
    /// Its position in the order in which all instructions were estimated. A region is a range of those.
    position: usize,
    region: usize,
    /// When it may issue for all that memory cares.
    earliest: Time,
    issue: Time,
    ready: Time,
    /// How much later it could issue at no loss.
    slack: Time,
    /// By how much the region's longest chain exceeds the packets that its slots need.
    excess: Time,
}

#[derive(Default)]
struct Schedule {
    slots: Vec<Option<Slot>>,
    estimates: Vec<u8>,
    count: usize,
    /// The instructions of the present region.
    region: Vec<Inst>,
    /// Each has the earlier instruction, the later one, and the least distance between them.
    dependences: Vec<(Inst, Inst, Time)>,
}

/// The packets after which the first result of an instruction can be read.
fn latency(function: &Function, opcode: Opcode, operands: &[Operand]) -> Time {
    let is_real = HEXAGON.info(opcode).role == Role::Ordinary;
    Time::from(is_real && !makes_predicate(opcode) && !cost::joins_select(function, opcode, operands))
}

fn makes_predicate(opcode: Opcode) -> bool {
    matches!(HEXAGON.info(opcode).operands.first(), Some(OperandInfo::Reg { class: PRED_REGS, .. }))
}

/// How much longer `user` waits, at `position`, for the first result of `writer`.
fn stall(writer: Opcode, user: Opcode, position: usize) -> Time {
    let is_early = HEXAGON.info(user).early_reads.unbounded_shr(position as u32) & 1 != 0;
    if is_early { HEXAGON.info(writer).stall.into() } else { 0 }
}

/// The same where `def` is the writer and `value` any of its results.
fn stall_for(function: &Function, def: Inst, value: Value, user: Opcode, position: usize) -> Time {
    let is_first = function.operands(def)[0].defined() == Some(value.reg);
    if is_first { stall(function.opcode(def), user, position) } else { 0 }
}

/// How much sooner than that an instruction can read the operand at `position`.
fn head_start(function: &Function, opcode: Opcode, operands: &[Operand], position: usize) -> Time {
    let info = HEXAGON.info(opcode);
    let is_stored = info.flags.intersects(OpcodeFlags::STORE) && position + 1 == info.operands.len();
    let leaves = matches!(operands[0], Operand::Physical { .. });
    Time::from(is_stored || leaves || makes_predicate(opcode) && cost::joins_jump(function, opcode, operands))
}

impl Schedule {
    fn slot(&self, inst: Inst) -> Option<Slot> {
        *self.slots.get(inst.index())?
    }

    fn slot_or_estimate(&mut self, editor: &Editor, inst: Inst) -> Option<Slot> {
        if self.slot(inst).is_none() {
            self.estimate(editor, editor.function().block_of(inst));
        }
        self.slot(inst)
    }

    fn estimate(&mut self, editor: &Editor, block: Block) {
        let function = editor.function();
        self.slots.resize(function.inst_count(), None);
        self.estimates.resize(function.blocks().len(), 0);
        if self.estimates[block.index()] == ESTIMATES {
            return;
        }
        self.estimates[block.index()] += 1;
        let (mut last_store, mut last_access) = (None, None);
        for inst in function.insts(block).filter(|&inst| function.role(inst) != Role::Debug) {
            let flags = function.info(inst).flags;
            let base = |inst| function.operands(inst).iter().find_map(Operand::input);
            let earlier = match flags.intersects(OpcodeFlags::STORE) {
                true => last_access.map(|access| (access, 0)),
                false if !flags.intersects(OpcodeFlags::LOAD) => None,
                false => last_store.filter(|&store| base(store) != base(inst)).map(|store| (store, 1)),
            };
            self.add(editor, inst, earlier);
            if flags.intersects(OpcodeFlags::CALL) {
                self.end_region(function);
                (last_store, last_access) = (None, None);
            } else if flags.intersects(OpcodeFlags::STORE) {
                (last_store, last_access) = (Some(inst), Some(inst));
            } else if flags.intersects(OpcodeFlags::LOAD) {
                last_access = Some(inst);
            }
        }
        self.end_region(function);
    }

    /// `earlier` is an access that `inst` must follow, and the distance.
    fn add(&mut self, editor: &Editor, inst: Inst, earlier: Option<(Inst, Time)>) {
        let function = editor.function();
        let (opcode, operands) = (function.opcode(inst), function.operands(inst));
        let (position, region, known) = (self.count, self.count - self.region.len(), self.dependences.len());
        self.dependences.extend(earlier.map(|(access, distance)| (access, inst, distance)));
        for (at, operand) in operands.iter().enumerate().take_while(|_| function.role(inst) != Role::Phi) {
            if let Some(value) = operand.input()
                && let Some(def) = function.def(value.reg)
                && let Some(slot) = self.slot(def).filter(|slot| slot.region == region)
            {
                let distance = slot.ready - slot.issue + stall_for(function, def, value, opcode, at)
                    - head_start(function, opcode, operands, at);
                self.dependences.push((def, inst, distance));
            }
        }
        let after = |&(def, _, distance): &(Inst, Inst, Time)| Some(self.slot(def)?.issue + distance);
        let mut times = self.dependences[known..].iter().filter_map(after).peekable();
        let earliest = earlier.and(times.peek().copied()).unwrap_or(0);
        let issue = times.fold(0, Time::max);
        let is_hoisted =
            matches!(opcode, TFRSI | TFRPI) && editor.loop_header(function.block_of(inst)).is_some();
        let ready = if is_hoisted { HOISTED } else { issue + latency(function, opcode, operands) };
        self.slots[inst.index()] =
            Some(Slot { position, region, earliest, issue, ready, slack: 0, excess: 0 });
        self.region.push(inst);
        self.count += 1;
    }

    fn end_region(&mut self, function: &Function) {
        let (mut chain, mut words, mut by_pair) = (0, 0, [0; 2]);
        for &inst in &self.region {
            let (info, Some(slot)) = (function.info(inst), self.slot(inst)) else { continue };
            let is_free = info.slots == 0 || slot.ready == HOISTED || function.opcode(inst) == NOT_P;
            if info.role == Role::Ordinary && !is_free {
                chain = chain.max(slot.issue + 1);
                words += 1;
                by_pair[0] += u32::from(info.slots & 0b1100 == 0);
                by_pair[1] += u32::from(info.slots & 0b0011 == 0);
            }
        }
        let needed = u32::div_ceil(words, 4).max(by_pair[0].max(by_pair[1]).div_ceil(2)) as Time;
        for &inst in &self.region {
            if let Some(slot) = &mut self.slots[inst.index()] {
                let end = chain.max(needed) - Time::from(function.role(inst) == Role::Ordinary);
                (slot.slack, slot.excess) = (end - slot.issue, chain - needed);
            }
        }
        while let Some((earlier, later, distance)) = self.dependences.pop() {
            if let (Some(later), Some(slot)) = (self.slot(later), &mut self.slots[earlier.index()]) {
                slot.slack = slot.slack.min(later.issue + later.slack - distance - slot.issue);
            }
        }
        self.region.clear();
    }

    fn ready(&mut self, editor: &Editor, reg: VReg, user: Inst) -> Time {
        let (function, block) = (editor.function(), editor.function().block_of(user));
        match function.def(reg).filter(|&def| function.block_of(def) == block) {
            Some(def) => match (self.slot_or_estimate(editor, def), self.slot(user)) {
                (Some(def), Some(user)) if def.position >= user.region => def.ready,
                _ => 0,
            },
            None if editor.is_invariant(reg, block) => HOISTED,
            None => 0,
        }
    }
}

/// When `reg` is ready for an instruction in the place of `user`.
pub(super) fn ready(editor: &Editor, reg: VReg, user: Inst) -> Time {
    editor.notes::<Schedule>().borrow_mut().ready(editor, reg, user)
}

/// Whether the region would be shorter if `inst` issued sooner, and all that is as late as it did too.
pub(super) fn is_critical(editor: &Editor, inst: Inst) -> bool {
    let slot = editor.notes::<Schedule>().borrow_mut().slot_or_estimate(editor, inst);
    slot.is_some_and(|slot| slot.slack <= 0 && slot.excess > 0 && slot.issue > slot.earliest)
}

/// Estimates `block` anew, after an edit.
pub(super) fn renew(editor: &Editor, block: Block) {
    editor.notes::<Schedule>().borrow_mut().estimate(editor, block);
}

/// The price of the packets that are saved if `sequence` takes the place of `inst`. It is negative if some are lost.
pub(super) fn time_saved(editor: &Editor, inst: Inst, sequence: &Sequence) -> Cost {
    let function = editor.function();
    if function.attributes().optimize_size {
        return 0;
    }
    let (notes, block) = (editor.notes::<Schedule>(), function.block_of(inst));
    let is_in_loop = editor.loop_header(block).is_some();
    let schedule = &mut *notes.borrow_mut();
    if schedule.slot_or_estimate(editor, inst).is_none() {
        return 0;
    }
    // Each register has its time and its writer. The last issue time and latency are those of the result.
    let (mut written, mut last) = (SmallVec::<[(VReg, Time, Opcode); 8]>::new(), (0, 0));
    for (opcode, operands, _) in sequence.instructions() {
        let mut issue = HOISTED;
        for (at, value) in operands.iter().enumerate().filter_map(|(at, it)| Some((at, it.input()?))) {
            let (ready, stall) = match written.iter().find(|it| it.0 == value.reg) {
                Some(&(_, ready, writer)) => (ready, stall(writer, opcode, at)),
                None => {
                    let def = function.def(value.reg).filter(|&def| function.block_of(def) == block);
                    (
                        schedule.ready(editor, value.reg, inst),
                        def.map_or(0, |it| stall_for(function, it, value, opcode, at)),
                    )
                }
            };
            if ready != HOISTED {
                issue = issue.max(ready + stall - head_start(function, opcode, operands, at));
            }
        }
        last = (issue.max(0), latency(function, opcode, operands));
        let ready = if issue == HOISTED && is_in_loop { HOISTED } else { last.0 + last.1 };
        written.extend(operands.iter().map_while(Operand::defined).map(|reg| (reg, ready, opcode)));
    }
    let (Some(old), Some(opcode)) = (schedule.slot(inst), sequence.last_opcode()) else { return 0 };
    let stalls = |writer| {
        let uses = function.results(inst).take(1).flat_map(|reg| function.real_uses(reg).take(USERS));
        let near = uses.filter(|at| function.block_of(at.inst) == block);
        near.map(|at| stall(writer, function.opcode(at.inst), at.operand)).max().unwrap_or(0)
    };
    let is_hoisted = old.earliest == 0 && written.last().is_some_and(|it| it.1 == HOISTED);
    let new = if is_hoisted { 0 } else { last.0.max(old.earliest) + last.1 + stalls(opcode) };
    let sooner = old.ready.max(0) + stalls(function.opcode(inst)) - new;
    let packets = match sooner {
        ..=0 => (sooner + old.slack.max(0)).min(0),
        _ if old.slack > 0 => 0,
        _ => sooner.min(old.excess.clamp(0, MOST_SAVED)),
    };
    let price = match is_in_loop {
        true if editor.is_in_inner_loop(block) => HOT_PACKET,
        true => WARM_PACKET,
        false => COLD_PACKET,
    };
    packets * price
}
