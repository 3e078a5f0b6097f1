//! The forward solver, on domains that have nothing to do with known bits.

use crate::{edit, parse, reg};
use bittracker::mir::{Block, Operand};
use bittracker::semantics::{Op, Operation};
use bittracker::solver::{Analysis, Forward, ForwardSolution, Phi};
use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Constant {
    Unvisited,
    Is(u64),
    Varies,
}

use Constant::{Is, Unvisited, Varies};

/// Constant propagation. It counts its transfers.
#[derive(Default)]
struct Constants(Cell<usize>);

impl Analysis for Constants {
    type Value = Constant;

    fn unvisited(&self, _width: u32) -> Constant {
        Unvisited
    }

    fn unknown(&self, _width: u32) -> Constant {
        Varies
    }

    fn meet(&self, a: &Constant, b: &Constant) -> Constant {
        assert!(*a != Unvisited && *b != Unvisited);
        if a == b { *a } else { Varies }
    }
}

impl Forward for Constants {
    fn transfer(&self, operation: &Operation, args: &[&Constant]) -> Constant {
        self.0.set(self.0.get() + 1);
        let mut numbers = [0; 3];
        for (number, arg) in numbers.iter_mut().zip(args) {
            match **arg {
                Unvisited => panic!("{operation:?} is given an unvisited value"),
                Is(value) => *number = value,
                Varies => return Varies,
            }
        }
        if operation.op == Op::Load { Varies } else { Is(operation.apply(numbers)) }
    }

    fn decide(&self, condition: &Constant) -> Option<bool> {
        if let Is(value) = condition { Some(*value != 0) } else { None }
    }
}

/// `%2` stays 1 only because the edge that would change it is dead for as long as it is 1.
const LOOP: &str = "
  bb.0:
    successors: %bb.1
    %0:intregs = COPY $r0
    %1:intregs = A2_tfrsi 1
  bb.1:
    successors: %bb.2, %bb.3
    %2:intregs = PHI %1, %bb.0, %5, %bb.3
    %3:predregs = C2_cmpeqi %2, 1
    J2_jumpt %3, %bb.3, implicit-def dead $pc
  bb.2:
    successors: %bb.3
    %4:intregs = A2_addi %2, 1
  bb.3:
    successors: %bb.1, %bb.4
    %5:intregs = PHI %2, %bb.1, %4, %bb.2
    %6:predregs = C2_cmpeqi %0, 0
    J2_jumpt %6, %bb.1, implicit-def dead $pc
  bb.4:
    %7:doubleregs = A4_combineri %5, 9
    %8:intregs = A2_add %7.isub_hi, %7.isub_lo
    %9:intregs = IMPLICIT_DEF
";

#[test]
fn values_pass_loops_dead_edges_and_subregisters() {
    let (function, cfg) = parse(LOOP);
    let solution = ForwardSolution::new(&Constants::default(), &function, &cfg);
    let values = [0, 2, 4, 7, 8, 9].map(|number| *solution.value(reg(&function, number)));
    assert_eq!(values, [Varies, Is(1), Unvisited, Is(1 << 32 | 9), Is(10), Varies]);
    assert!(!solution.is_reached(Block::new(2)) && !solution.is_edge_live(Block::new(1), Block::new(2)));
    assert!(solution.is_edge_live(Block::new(3), Block::new(1)));
}

#[test]
fn an_update_revives_an_edge_and_finds_what_a_new_solution_does() {
    let ((mut function, cfg), analysis) = (parse(LOOP), Constants::default());
    let mut solution = ForwardSolution::new(&analysis, &function, &cfg);
    let edited = edit(&mut function, 3, 2, Operand::Imm(2));
    solution.update(&analysis, &function, &cfg, [edited]);
    let fresh = ForwardSolution::new(&analysis, &function, &cfg);
    assert!(function.regs().all(|reg| solution.value(reg) == fresh.value(reg)));
    assert!(solution.is_reached(Block::new(2)));
    let has_changed = |number| solution.changed().contains(&reg(&function, number));
    assert_eq!([1, 4, 6, 8].map(has_changed), [false, true, false, true]);
}

#[test]
fn an_update_evaluates_only_what_changes() {
    let lines = (1..1000).map(|number| format!("    %{number}:intregs = A2_addi %0, {number}\n"));
    let (mut function, cfg) =
        parse(&format!("\n  bb.0:\n    %0:intregs = A2_tfrsi 0\n{}", lines.collect::<String>()));
    let mut solution = ForwardSolution::new(&Constants::default(), &function, &cfg);
    let (edited, analysis) = (edit(&mut function, 500, 2, Operand::Imm(7)), Constants::default());
    solution.update(&analysis, &function, &cfg, [edited]);
    assert_eq!((solution.revisited(), analysis.0.get()), (&[edited][..], 2));
    assert_eq!(*solution.value(reg(&function, 500)), Is(7));
}

/// How many operations may lie behind a value. Round a loop that grows for ever, unless it is widened.
struct Depth {
    widens_after: u32,
}

impl Analysis for Depth {
    type Value = u64;

    fn unvisited(&self, _width: u32) -> u64 {
        0
    }

    fn unknown(&self, _width: u32) -> u64 {
        u64::MAX
    }

    fn meet(&self, a: &u64, b: &u64) -> u64 {
        *a.max(b)
    }
}

impl Forward for Depth {
    fn transfer(&self, _operation: &Operation, args: &[&u64]) -> u64 {
        args.iter().map(|depth| depth.saturating_add(1)).max().unwrap_or(0)
    }

    fn widen(&self, phi: &Phi<u64>, _old: Option<&u64>, new: u64) -> u64 {
        if phi.descents >= self.widens_after { u64::MAX } else { new }
    }
}

#[test]
fn widening_ends_a_loop_and_the_bound_on_work_ends_any() {
    let (function, cfg) = parse(
        "
  bb.0:
    successors: %bb.1
    %0:intregs = A2_tfrsi 0
  bb.1:
    successors: %bb.1
    %1:intregs = PHI %0, %bb.0, %2, %bb.1
    %3:intregs = PHI %0, %bb.0, %3, %bb.1
    %2:intregs = A2_addi %1, 1
    J2_jump %bb.1, implicit-def dead $pc
",
    );
    let depths = |widens_after| {
        let solution = ForwardSolution::new(&Depth { widens_after }, &function, &cfg);
        [1, 3].map(|number| *solution.value(reg(&function, number)))
    };
    assert_eq!(depths(3), [u64::MAX, 0]);
    assert_eq!(depths(u32::MAX), [u64::MAX, u64::MAX]);
}
