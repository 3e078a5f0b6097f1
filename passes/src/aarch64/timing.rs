//! When each value of one block is ready, if only dependences through virtual registers delay it. A value
//! from another block is ready at the start.

use super::latency;
use crate::Sequence;
use bittracker::mir::{Block, Function, Inst, Operand, VReg};
use bittracker::target::{OpcodeInfo, Role};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
struct Arrival {
    cycle: u32,
    producer: &'static OpcodeInfo,
}

#[derive(Default)]
pub(super) struct Timing {
    arrivals: FxHashMap<VReg, Arrival>,
    /// The longest path from each value to the end of the block, as the block was found.
    tails: FxHashMap<VReg, u32>,
    /// The longest path of all.
    critical: u32,
}

impl Timing {
    pub fn new(function: &Function, block: Block) -> Self {
        let mut timing = Self::default();
        let works = |&inst: &Inst| !matches!(function.role(inst), Role::Phi | Role::Debug);
        function.insts(block).filter(works).for_each(|inst| timing.record(function, inst));
        for inst in function.insts_backward(block).filter(works) {
            let tail = function.results(inst).map(|reg| timing.tail(reg)).max().unwrap_or(0);
            for (position, operand) in function.operands(inst).iter().enumerate() {
                let Some(reg) = operand.input().map(|value| value.reg) else { continue };
                let producer = timing.arrivals.get(&reg).map(|arrival| arrival.producer);
                let tail =
                    timing.tail(reg).max(tail + latency::from_input(function.info(inst), position, producer));
                timing.tails.insert(reg, tail);
                timing.critical = timing.critical.max(timing.ready(reg) + tail);
            }
        }
        timing
    }

    /// Notes when the results of `inst` are ready, now that its inputs may have changed.
    pub fn record(&mut self, function: &Function, inst: Inst) {
        let arrival =
            finish(function.info(inst), function.operands(inst), |reg| self.arrivals.get(&reg).copied());
        self.arrivals.extend(function.results(inst).map(|reg| (reg, arrival)));
    }

    pub fn ready(&self, reg: VReg) -> u32 {
        self.arrivals.get(&reg).map_or(0, |arrival| arrival.cycle)
    }

    fn tail(&self, reg: VReg) -> u32 {
        self.tails.get(&reg).copied().unwrap_or(0)
    }

    /// How late `reg` may be ready without making the critical path longer.
    pub fn deadline(&self, reg: VReg) -> u32 {
        self.ready(reg).max(self.critical.saturating_sub(self.tail(reg)))
    }

    /// When the last result of `sequence` would be ready.
    pub fn ready_after(&self, function: &Function, sequence: &Sequence) -> u32 {
        let mut new = SmallVec::<[(Option<VReg>, Arrival); 4]>::new();
        for (opcode, operands, _) in sequence.instructions() {
            let own = |reg| new.iter().find(|entry| entry.0 == Some(reg)).map(|entry| &entry.1);
            let find = |reg| own(reg).or_else(|| self.arrivals.get(&reg)).copied();
            let arrival = finish(function.target().info(opcode), operands, find);
            new.push((operands.first().and_then(Operand::defined), arrival));
        }
        new.last().map_or(0, |entry| entry.1.cycle)
    }
}

fn finish(
    info: &'static OpcodeInfo,
    operands: &[Operand],
    find: impl Fn(VReg) -> Option<Arrival>,
) -> Arrival {
    let through = |(position, operand): (usize, &Operand)| {
        let input = find(operand.input()?.reg)?;
        Some(input.cycle + latency::from_input(info, position, Some(input.producer)))
    };
    Arrival {
        cycle: operands.iter().enumerate().filter_map(through).fold(latency::of(info), u32::max),
        producer: info,
    }
}
