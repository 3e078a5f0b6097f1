//! What vector code costs.
//!
//! A packet has four slots and four vector units, of which two multiply, one shifts and one permutes, and it has at most one
//! vector load and one vector store. Each instruction has a price by what it takes of those. A block also pays for the
//! packets that its busiest resource needs.

use crate::rewrite::Cost;
use bittracker::target::hexagon::{HEXAGON, VectorUnits, vector_units};
use bittracker::target::{Cpu, Opcode, OpcodeFlags, Role};

/// About the least that one vector of results costs.
pub(super) const LEAST: Cost = 100;
const SCALAR: Cost = 60;
const PACKET: Cost = 200;
/// A loop is taken to turn this often for each time that it is entered.
const TURNS: Cost = 16;

pub(super) fn of(opcode: Opcode, cpu: &Cpu) -> Cost {
    match vector_units(opcode, cpu) {
        _ if HEXAGON.info(opcode).role != Role::Ordinary => 0,
        None if HEXAGON.info(opcode).name.starts_with("V6_") => 100,
        None => SCALAR,
        Some(VectorUnits::Any) => 100,
        Some(VectorUnits::Multiplier) => 130,
        Some(VectorUnits::Shifter | VectorUnits::Network) => 160,
        Some(VectorUnits::AnyTwo) => 150,
        Some(VectorUnits::Multipliers) => 210,
        Some(_) => 280,
    }
}

/// The price of a copy of this many vectors.
pub(super) fn copy(vectors: u32) -> Cost {
    50 + 50 * vectors as Cost
}

/// The price of an instruction that will leave its loop.
pub(super) fn hoisted(cost: Cost) -> Cost {
    (cost + TURNS - 1) / TURNS
}

/// The price of a splat of a number.
pub(super) fn constant(hoists: bool) -> Cost {
    if hoists { hoisted(SCALAR + 130) } else { SCALAR + 130 }
}

/// What some instructions take: slots, units, multipliers, the shifter, the permute network, loads and stores.
#[derive(Clone, Copy, Debug)]
pub(super) struct Usage {
    cpu: Cpu,
    taken: [Cost; 7],
    price: Cost,
}

impl Usage {
    const IN_A_PACKET: [Cost; 7] = [4, 4, 2, 1, 1, 1, 1];

    pub fn new(cpu: Cpu) -> Self {
        Self { cpu, taken: [0; 7], price: 0 }
    }

    /// Adds `count` instructions, or takes them away if it is negative.
    pub fn add(&mut self, opcode: Opcode, is_hoisted: bool, count: Cost) {
        let (cost, flags) = (of(opcode, &self.cpu), HEXAGON.info(opcode).flags);
        self.price += count * if is_hoisted { hoisted(cost) } else { cost };
        if is_hoisted || cost == 0 {
            return;
        }
        let [units, multipliers, shifter, network] = match vector_units(opcode, &self.cpu) {
            None => [0; 4],
            Some(VectorUnits::Any) => [1, 0, 0, 0],
            Some(VectorUnits::AnyTwo) => [2, 0, 0, 0],
            Some(VectorUnits::Multiplier) => [1, 1, 0, 0],
            Some(VectorUnits::Multipliers) => [2, 2, 0, 0],
            Some(VectorUnits::Shifter) => [1, 0, 1, 0],
            Some(VectorUnits::Network) => [1, 0, 0, 1],
            Some(_) => [2, 0, 1, 1],
        };
        let [loads, stores] =
            [OpcodeFlags::LOAD, OpcodeFlags::STORE].map(|it| (units > 0 && flags.contains(it)).into());
        for (taken, own) in
            self.taken.iter_mut().zip([1, units, multipliers, shifter, network, loads, stores])
        {
            *taken += count * own;
        }
    }

    pub fn cost(self) -> Cost {
        let packets = self.taken.iter().zip(Self::IN_A_PACKET).map(|(taken, room)| PACKET * taken / room);
        self.price + packets.max().unwrap_or(0)
    }
}
