//! How often the forward transfer finds every constant bit that there is to find.
//!
//! Operands have so few unknown bits that all their values can be tried, which gives the best answer.

use crate::campaign::{Campaign, Fault, Tally};
use crate::facts::claimed;
use crate::numbers::{number, percent, position};
use crate::transfers::Defined;
use bittracker::lattice::{Bit, Cell, Transfer};
use bittracker::mir::VReg;
use bittracker::semantics::Op;
use bittracker::target::OperandInfo;
use fastrand::Rng;
use std::sync::Mutex;

const UNKNOWN_BITS: u32 = 10;

type IsMember = fn(Op) -> bool;

/// An opcode belongs to the first family that has one of its operations. Those that saturate stand apart.
const FAMILIES: [(&str, IsMember); 7] = [
    ("Saturating", |_| false),
    ("Multiplies", |op| op == Op::Mul),
    ("Bit counts", |op| matches!(op, Op::LeadingZeros | Op::PopCount)),
    ("Compares, minimum and maximum", |op| matches!(op, Op::Eq | Op::Ult | Op::Slt)),
    ("Adds and subtracts", |op| matches!(op, Op::Add | Op::Sub)),
    ("Shifts and fields", |op| matches!(op, Op::Shl | Op::Lshr | Op::Ashr)),
    ("Logic, moves and muxes", |_| true),
];

#[derive(Clone, Copy, Default)]
struct Score {
    cases: u64,
    best_cases: u64,
    constants: u64,
    found: u64,
}

/// `None` for an opcode whose results do not follow from its operands.
fn family(opcode: Defined) -> Option<usize> {
    let has = |is_member: IsMember| opcode.definition.nodes().iter().any(|node| is_member(node.op));
    if opcode.definition.results().is_empty() || has(|op| op == Op::Load) {
        return None;
    }
    opcode.definition.overflow().map(|_| 0).or_else(|| FAMILIES.iter().position(|family| has(family.1)))
}

/// Constants with a few unknown bits, together or scattered. If `shared`, one bit may stand in several
/// places, plain or inverted.
fn operands(opcode: Defined, rng: &mut Rng, shared: bool) -> Vec<Cell> {
    let inputs = &opcode.info.operands[opcode.info.results.into()..];
    let registers = inputs.iter().filter(|operand| matches!(operand, OperandInfo::Reg { .. })).count() as u32;
    let mut used = 0;
    opcode.operands(rng, |rng, width| {
        let (constant, start, together) = (number(rng, width), position(rng, width), percent(rng, 60));
        let mut bits: Vec<Bit> = (0..width).map(|at| (constant >> at & 1 != 0).into()).collect();
        for step in 0..rng.u32(1..=UNKNOWN_BITS / if shared { 1 } else { registers }) {
            let name = if shared { (step + used * rng.u32(..2)) % UNKNOWN_BITS } else { used };
            let at = if together { (start + step) % width } else { rng.u32(..width) };
            bits[at as usize] =
                Bit::Of { reg: VReg::new(0), position: name, inverted: shared && percent(rng, 20) };
            used += 1;
        }
        Cell::from_bits(bits)
    })
}

/// Returns false if a claimed constant is not one.
fn measure(opcode: Defined, cells: &[Cell], score: &mut Score) -> bool {
    let results = opcode.forward(&mut Transfer::default(), cells);
    let mut best: Vec<_> = results.iter().map(|cell| (cell.mask(), cell.mask())).collect();
    for unknown in 0..1 << UNKNOWN_BITS {
        let values =
            opcode.evaluate(&cells.iter().map(|cell| claimed(cell, |_, _| unknown)).collect::<Vec<_>>(), 0);
        for ((zeros, ones), id) in best.iter_mut().zip(opcode.definition.results()) {
            (*zeros, *ones) = (*zeros & !values[id.index()], *ones & values[id.index()]);
        }
    }
    let constants: u32 = best.iter().map(|(zeros, ones)| (zeros | ones).count_ones()).sum();
    let found: u32 = results.iter().map(|cell| cell.constants().count_ones()).sum();
    score.cases += 1;
    score.best_cases += u64::from(found == constants);
    score.constants += u64::from(constants);
    score.found += u64::from(found);
    results.iter().zip(best).all(|(cell, (zeros, ones))| cell.zeros() & !zeros | cell.ones() & !ones == 0)
}

/// Each seed tries every opcode twice: with independent unknown bits, and with shared ones.
#[test]
fn known_bits_are_among_the_best() {
    let opcodes: Vec<_> = Defined::all().into_iter().filter_map(|it| Some((it, family(it)?))).collect();
    let scores = Mutex::new([[Score::default(); 2]; FAMILIES.len()]);
    Campaign { target: "precision", short: 1, batch: 1 }.run(|seeds, tally: &mut Tally| {
        let mut rng = Rng::with_seed(seeds.start);
        for (&(opcode, family), shared) in opcodes.iter().flat_map(|it| [(it, false), (it, true)]) {
            let cells = operands(opcode, &mut rng, shared);
            if !measure(opcode, &cells, &mut scores.lock().unwrap()[family][usize::from(shared)]) {
                let detail = format!("a constant is wrong for {} on {cells:x?}", opcode.info.name);
                tally.fail(seeds.start, &Fault { check: "known bits", detail }, "");
            }
        }
    });
    println!("| Family | Opcodes | Best | Bits found | Best, shared | Bits found, shared |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (index, scores) in scores.into_inner().unwrap().iter().enumerate() {
        print!("| {} | {} |", FAMILIES[index].0, opcodes.iter().filter(|it| it.1 == index).count());
        for (part, whole) in
            scores.iter().flat_map(|it| [(it.best_cases, it.cases), (it.found, it.constants)])
        {
            print!(" {:.1}% |", 100.0 * part as f64 / whole as f64);
        }
        println!();
    }
}
