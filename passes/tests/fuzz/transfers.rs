//! The abstract readings of every defined opcode, against its concrete one.

use crate::campaign::{Campaign, Fault, guarded};
use crate::facts::claimed;
use crate::numbers::{immediate, mask, number, percent, position};
use crate::require;
use bittracker::lattice::{Bit, Cell, Range, Transfer};
use bittracker::mir::VReg;
use bittracker::semantics::{Definition, Goal, Op};
use bittracker::target::{OpcodeInfo, OperandInfo, Target};
use fastrand::Rng;

/// Operands name bits of the registers before this one, which takes the result.
pub const RESULT: VReg = VReg::new(3);

/// An opcode with a definition.
#[derive(Clone, Copy)]
pub struct Defined {
    pub info: &'static OpcodeInfo,
    pub definition: &'static Definition,
}

impl Defined {
    pub fn all() -> Vec<Self> {
        let opcodes = Target::all().flat_map(|target| target.opcodes().map(move |opcode| (target, opcode)));
        let defined = |(target, opcode): (&Target, _)| {
            Some(Self { info: target.info(opcode), definition: target.definition(opcode)? })
        };
        opcodes.filter_map(defined).collect()
    }

    /// A cell for each operand: a constant for a number, and what `register` gives for a width otherwise.
    pub fn operands(&self, rng: &mut Rng, mut register: impl FnMut(&mut Rng, u32) -> Cell) -> Vec<Cell> {
        let mut cells = vec![Cell::default(); self.info.operands.len()];
        for node in self.definition.nodes() {
            if let Op::Operand(position) = node.op {
                cells[usize::from(position)] = match self.info.operands[usize::from(position)] {
                    OperandInfo::Imm(range) => Cell::constant(immediate(rng, range) as u64, node.width),
                    _ => register(rng, node.width),
                };
            }
        }
        cells
    }

    /// The cell of each result.
    pub fn forward(&self, transfer: &mut Transfer, operands: &[Cell]) -> Vec<Cell> {
        transfer.forward(self.definition, |position, width| operands[position].slice(0, width));
        (0..self.definition.results().len()).map(|at| transfer.result(self.definition, at, RESULT)).collect()
    }

    /// The value of each node. Memory depends on the address and on `world`.
    pub fn evaluate(&self, operands: &[u64], world: u64) -> Vec<u64> {
        let mut values = Vec::new();
        let load = |address: u64, _| Rng::with_seed(address ^ world).u64(..);
        self.definition.evaluate(|position| operands[position], load, &mut values);
        values
    }
}

/// A few stretches of constants and of shifted, repeated and inverted names. Now and then it is made from
/// `earlier`, because transfers treat equal and opposite operands specially.
fn random_cell(rng: &mut Rng, width: u32, earlier: &Cell) -> Cell {
    let mut bits = Vec::new();
    while bits.len() < width as usize {
        let (reg, inverted) = (VReg::new(rng.usize(..RESULT.index())), percent(rng, 25));
        let (low, shift, constant) = (bits.len() as u32, position(rng, 64), number(rng, 64));
        let (kind, below) = (rng.u8(..14), bits.last().copied());
        let high = if percent(rng, 35) { width } else { low + 1 + position(rng, width - low) };
        bits.extend((low..high).map(|at| match kind {
            0..2 => Bit::Zero,
            2 => Bit::One,
            3 | 4 => (constant >> at & 1 != 0).into(),
            5 | 6 => below.unwrap_or(Bit::Of { reg, position: shift, inverted }),
            7 | 8 if at < earlier.width() => [earlier.bit(at), !earlier.bit(at)][usize::from(inverted)],
            9 | 10 => Bit::Of { reg, position: (at + shift) % 64, inverted },
            _ => Bit::Of { reg, position: at, inverted },
        }));
    }
    Cell::from_bits(bits)
}

fn check(opcode: Defined, rng: &mut Rng, transfer: &mut Transfer) -> Result<(), Fault> {
    let (Defined { info, definition }, mut earlier) = (opcode, Cell::default());
    let cells = opcode.operands(rng, |rng, width| {
        earlier = match rng.u8(..12) {
            0 => Cell::unvisited(width),
            1 => Cell::constant(number(rng, width), width),
            _ => random_cell(rng, width, &earlier),
        };
        earlier.clone()
    });
    let (results, taken) = (opcode.forward(transfer, &cells), transfer.branch_taken(definition));
    let of_results: Vec<_> = results.iter().map(|cell| mask(rng, cell.width())).collect();
    let mut demanded = vec![0; cells.len()];
    let operand = |position: usize, width| cells[position].slice(0, width);
    transfer.backward(definition, operand, of_results.iter().copied(), |position, mask| {
        demanded[position] |= mask
    });

    let loads = definition.nodes().iter().filter(|node| node.op == Op::Load).map(|node| node.args()[0]);
    let stored = definition.store().into_iter().flat_map(|store| [store.address, store.value]);
    let effects = loads.chain(stored).chain(definition.overflow()).chain(definition.branch());
    let observed: Vec<_> = effects
        .map(|id| (id, u64::MAX))
        .chain(definition.results().iter().copied().zip(of_results))
        .collect();
    for _ in 0..6 {
        let mut origins = [(); RESULT.index() + 1].map(|()| number(rng, 64));
        let value =
            |cell: &Cell| claimed(cell, |reg, _| origins[reg.index()]) | number(rng, 64) & !cell.valued();
        let (operands, world): (Vec<_>, _) = (cells.iter().map(value).collect(), rng.u64(..));
        let values = opcode.evaluate(&operands, world);
        let context = || format!("{} on {operands:x?}, known as {cells:x?}", info.name);

        for (cell, id) in results.iter().zip(definition.results()) {
            origins[RESULT.index()] = values[id.index()];
            let wrong = claimed(cell, |reg, _| origins[reg.index()]) ^ values[id.index()];
            require!(wrong == 0, "known bits", "bits {wrong:#x} of {cell:x?} are wrong for {}", context());
        }
        check_ranges(definition, &operands, &values, rng)?;
        let branch = definition.branch().map(|id| values[id.index()] != 0);
        require!(taken.is_none() || taken == branch, "known bits", "the branch is wrong for {}", context());

        let flips = if rng.bool() { u64::MAX } else { rng.u64(..) };
        let flipped: Vec<_> = (0..)
            .zip(operands.iter().zip(&demanded))
            .map(|(turn, (it, kept))| it ^ flips.rotate_left(turn) & !kept)
            .collect();
        let changed = opcode.evaluate(&flipped, world);
        let holds = observed.iter().all(|(id, mask)| (values[id.index()] ^ changed[id.index()]) & mask == 0);
        require!(
            holds,
            "demanded bits",
            "{flipped:x?} differs from {}, with demands {demanded:x?}",
            context()
        );
    }
    Ok(())
}

/// Each node's value lies in the range that follows from random ranges round the `operands`.
fn check_ranges(
    definition: &Definition,
    operands: &[u64],
    values: &[u64],
    rng: &mut Rng,
) -> Result<(), Fault> {
    let mut ranges = Vec::new();
    definition.read_forward(
        Goal::Everything,
        &mut ranges,
        || Range::empty(1),
        |operation, args| {
            let Op::Operand(position) = operation.op else { return Range::transfer(operation, args) };
            let value = i128::from(operands[usize::from(position)]);
            let [below, above] =
                [(); 2].map(|()| i128::from(rng.u64(..).unbounded_shr(rng.u32(64 - operation.width..72))));
            Range::between(value - below, value + above, operation.width)
        },
    );
    for ((node, range), &value) in definition.nodes().iter().zip(&ranges).zip(values) {
        require!(
            range.contains(value),
            "ranges",
            "{value:#x} is not in {range} for {node:?} on {operands:x?}"
        );
    }
    Ok(())
}

/// Each seed tries every opcode once.
#[test]
fn transfers_agree_with_values() {
    let opcodes = Defined::all();
    assert!(!opcodes.is_empty());
    Campaign { target: "fuzz-transfers", short: 100, batch: 10 }.run(|seeds, tally| {
        let mut transfer = Transfer::default();
        for seed in seeds {
            let mut rng = Rng::with_seed(seed);
            if let Err(fault) =
                guarded(|| opcodes.iter().try_for_each(|&it| check(it, &mut rng, &mut transfer)))
            {
                return tally.fail(seed, &fault, "");
            }
        }
    });
    println!("{} opcodes", opcodes.len());
}
