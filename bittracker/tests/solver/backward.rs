//! The backward solver, on a toy domain and on demanded bits.

use crate::{edit, parse, reg};
use bittracker::mir::{Function, Inst, Operand};
use bittracker::semantics::Operation;
use bittracker::solver::{Analysis, Backward, BackwardSolution, Demand, Facts};

/// Whether a value may reach a branch.
struct Decisive<'f>(&'f Function);

impl Analysis for Decisive<'_> {
    type Value = bool;

    fn unvisited(&self, _width: u32) -> bool {
        false
    }

    fn unknown(&self, _width: u32) -> bool {
        true
    }

    fn meet(&self, a: &bool, b: &bool) -> bool {
        a | b
    }
}

impl Backward for Decisive<'_> {
    fn transfer(&self, _operation: &Operation, result: &bool) -> [bool; 3] {
        [*result; 3]
    }

    fn observed(&self, inst: Inst, _width: u32) -> bool {
        self.0.definition(inst).is_some_and(|definition| definition.branch().is_some())
    }
}

/// `%3` reaches the branch only in the next round.
const LOOP: &str = "
  bb.0:
    successors: %bb.1
    %0:doubleregs = COPY $d0
    %1:intregs = COPY $r2
    %6:intregs = COPY $r3
    %7:intregs = A2_zxth %6
    %8:intregs = A2_andir %7, 255
  bb.1:
    successors: %bb.1, %bb.2
    %2:intregs = PHI %1, %bb.0, %3, %bb.1
    %3:intregs = A2_add %2, %0.isub_hi
    %4:predregs = C2_cmpeqi %2, 0
    J2_jumpt %4, %bb.1, implicit-def dead $pc
  bb.2:
    %5:intregs = A2_add %3, %8
    $r0 = COPY %5
";

#[test]
fn requirements_pass_loops_and_subregisters() {
    let (function, cfg) = parse(LOOP);
    let solution = BackwardSolution::new(&mut Decisive(&function), &function, &cfg);
    let values = [0, 1, 3, 5, 6].map(|number| *solution.value(reg(&function, number)).unwrap());
    assert_eq!(values, [true, true, true, false, false]);
}

#[test]
fn an_update_raises_and_lowers_demand() {
    let (mut function, cfg) = parse(LOOP);
    let mut facts = Facts::new(&function, &cfg);
    let mut demand = Demand::new(&function, &cfg, &facts);
    for (mask, expected) in [(-1, 0xffff), (0xf0, 0xf0), (0x10f00, 0xf00)] {
        let edited = edit(&mut function, 8, 2, Operand::Imm(mask));
        facts.update(&function, &cfg, [edited]);
        demand.update(&function, &facts, facts.revisited().iter().copied(), []);
        assert_eq!(demand.mask(reg(&function, 6)), expected);
        assert!(demand.changed().contains(&reg(&function, 6)));
    }
    let (released, other) = (reg(&function, 8), reg(&function, 1));
    let edited = edit(&mut function, 5, 2, Operand::read(other));
    facts.update(&function, &cfg, [edited]);
    demand.update(&function, &facts, facts.revisited().iter().copied(), [released]);
    let fresh = Demand::new(&function, &cfg, &facts);
    assert!(function.regs().all(|reg| demand.mask(reg) == fresh.mask(reg)));
    assert_eq!(demand.mask(reg(&function, 6)), 0);
}
