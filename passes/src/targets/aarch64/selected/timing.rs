//! When each value of one block is ready, if only dependences through virtual registers delay it. A value
//! from another block is ready at the start.

use super::latency::Latency;
use crate::rewrite::Sequence;
use bittracker::mir::{Block, Function, Inst, MiFlags, Operand, RegFlags, VReg};
use bittracker::target::{OpcodeFlags, Role};
use smallvec::SmallVec;

#[derive(Clone, Copy)]
struct Arrival {
    cycle: u32,
    producer: Latency,
}

#[derive(Clone, Copy, Default)]
struct Times {
    /// The block for which the rest holds.
    block: Option<Block>,
    arrival: Option<Arrival>,
    /// The longest path from the value to the end of the block, as the block was found.
    tail: u32,
}

/// It follows a forward sweep.
#[derive(Default)]
pub(super) struct Timing {
    block: Option<Block>,
    /// By register.
    times: Vec<Times>,
    /// The longest path of all.
    critical: u32,
    /// The arrivals are current up to this instruction.
    reached: Option<Inst>,
    /// How many instructions the function had then.
    inst_count: usize,
    /// Whether the block has changed since it was measured.
    has_rewrites: bool,
    /// Up to there: the last call or instruction with side effects.
    last_effect: Option<Inst>,
    /// The last one that wrote the floating-point control register.
    last_mode_change: Option<Inst>,
}

fn takes_time(function: &Function, inst: Inst) -> bool {
    !matches!(function.role(inst), Role::Phi | Role::Debug)
}

impl Timing {
    /// Brings the arrivals up to date as far as `root`.
    pub fn advance(&mut self, function: &Function, root: Inst) {
        let block = function.block_of(root);
        self.times.resize(function.regs().len(), Times::default());
        if self.block != Some(block) {
            self.measure(function, block);
        }
        for new in (self.inst_count..function.inst_count()).map(Inst::new) {
            self.has_rewrites = true;
            self.record(function, new);
        }
        self.inst_count = function.inst_count();
        let first = self.reached.map_or(function.first_inst(block), |reached| function.next_inst(reached));
        let rest = std::iter::successors(first, |&inst| function.next_inst(inst));
        for inst in rest.take_while(|&inst| !function.precedes(root, inst)) {
            self.reached = Some(inst);
            self.note_fences(function, inst);
            if self.has_rewrites && takes_time(function, inst) {
                self.record(function, inst);
            }
        }
    }

    fn measure(&mut self, function: &Function, block: Block) {
        let times = std::mem::take(&mut self.times);
        *self = Self { block: Some(block), times, inst_count: function.inst_count(), ..Self::default() };
        for inst in function.insts(block).filter(|&inst| takes_time(function, inst)) {
            self.record(function, inst);
        }
        for inst in function.insts_backward(block).filter(|&inst| takes_time(function, inst)) {
            let tail = function.results(inst).map(|reg| self.of(reg).tail).max().unwrap_or(0);
            let latency = Latency::of(function, function.opcode(inst));
            for (position, operand) in function.operands(inst).iter().enumerate() {
                let Some(reg) = operand.input().map(|value| value.reg) else { continue };
                let mut times = self.of(reg);
                let producer = times.arrival.map(|arrival| arrival.producer);
                times.tail = times.tail.max(tail + latency.after_input(position, producer));
                self.times[reg.index()] = times;
                self.critical = self.critical.max(self.ready(reg) + times.tail);
            }
        }
    }

    fn of(&self, reg: VReg) -> Times {
        match self.times.get(reg.index()) {
            Some(&times) if times.block == self.block => times,
            _ => Times { block: self.block, ..Times::default() },
        }
    }

    /// Notes when the results of `inst` are ready, now that its inputs may have changed.
    fn record(&mut self, function: &Function, inst: Inst) {
        let arrival = finish(Latency::of(function, function.opcode(inst)), function.operands(inst), |reg| {
            self.of(reg).arrival
        });
        for reg in function.results(inst) {
            self.times[reg.index()] = Times { arrival: Some(arrival), ..self.of(reg) };
        }
    }

    fn note_fences(&mut self, function: &Function, inst: Inst) {
        if function.info(inst).flags.intersects(OpcodeFlags::CALL.union(OpcodeFlags::SIDE_EFFECTS)) {
            self.last_effect = Some(inst);
        }
        let sets_mode = |operand: &Operand| match *operand {
            Operand::Physical { name, flags, .. } => {
                flags.intersects(RegFlags::DEF) && function.text(name) == "fpcr"
            }
            _ => false,
        };
        if function.operands(inst).iter().any(sets_mode) {
            self.last_mode_change = Some(inst);
        }
    }

    /// Whether the floating-point instruction `inst` may move down to the root.
    pub fn lets_float_sink(&self, function: &Function, inst: Inst) -> bool {
        let follows = |fence: Option<Inst>| fence.is_none_or(|fence| function.precedes(fence, inst));
        follows(self.last_mode_change)
            && (function.mi_flags(inst).intersects(MiFlags::NO_FP_EXCEPT) || follows(self.last_effect))
    }

    pub fn ready(&self, reg: VReg) -> u32 {
        self.of(reg).arrival.map_or(0, |arrival| arrival.cycle)
    }

    /// How late `reg` may be ready without making the critical path longer.
    pub fn deadline(&self, reg: VReg) -> u32 {
        self.ready(reg).max(self.critical.saturating_sub(self.of(reg).tail))
    }

    /// When the last result of `sequence` would be ready.
    pub fn ready_after(&self, function: &Function, sequence: &Sequence) -> u32 {
        let mut new = SmallVec::<[(Option<VReg>, Arrival); 4]>::new();
        for (opcode, operands, _) in sequence.instructions() {
            let own = |reg| new.iter().find(|entry| entry.0 == Some(reg)).map(|entry| entry.1);
            let arrival = finish(Latency::of(function, opcode), operands, |reg| {
                own(reg).or_else(|| self.of(reg).arrival)
            });
            new.push((operands.first().and_then(Operand::defined), arrival));
        }
        new.last().map_or(0, |entry| entry.1.cycle)
    }
}

fn finish(latency: Latency, operands: &[Operand], find: impl Fn(VReg) -> Option<Arrival>) -> Arrival {
    let through = |(position, operand): (usize, &Operand)| {
        let input = find(operand.input()?.reg)?;
        Some(input.cycle + latency.after_input(position, Some(input.producer)))
    };
    let cycle = operands.iter().enumerate().filter_map(through).fold(latency.cycles(), u32::max);
    Arrival { cycle, producer: latency }
}
