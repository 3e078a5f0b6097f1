//! Checks both abstract readings of each primitive against the concrete one, on every small input.

use super::{Bit, Cell, Transfer};
use crate::mir::VReg;
use crate::semantics::{Definition, Op, Writer, low_mask};

/// The register that every unknown input bit names, and the one that holds the result.
const INPUTS: VReg = VReg::new(0);
const RESULT: VReg = VReg::new(1);

/// The only primitives whose known bits are not the best possible on independent inputs.
const NOT_OPTIMAL: [Op; 4] = [Op::Mul, Op::Udiv, Op::Urem, Op::LeadingZeros];

struct Case {
    op: Op,
    widths: Vec<u32>,
    definition: Definition,
}

/// Every primitive, on arguments of about `w` bits.
fn cases(w: u32) -> Vec<Case> {
    use Op::*;
    let mut shapes =
        vec![(Slice(1), vec![w], w - 1), (Concat, vec![w, 2], w + 2), (Select, vec![1, w, w], w)];
    shapes.extend([Zext, Sext].map(|op| (op, vec![w], w + 2)));
    shapes.extend([Not, LeadingZeros, PopCount, Reverse].map(|op| (op, vec![w + 1], w + 1)));
    shapes.extend([And, Or, Xor, Add, Sub, Mul, Udiv, Urem, Shl, Lshr, Ashr].map(|op| (op, vec![w, w], w)));
    shapes.extend([Eq, Ult, Slt].map(|op| (op, vec![w, w], 1)));
    let case = |(op, widths, width): (Op, Vec<u32>, u32)| {
        let definition = Writer::define(|writer| {
            let args: Vec<_> =
                widths.iter().enumerate().map(|(at, &width)| writer.operand(at, width)).collect();
            writer.result(writer.apply(op, width, &args));
        });
        Case { op, widths, definition }
    };
    shapes.into_iter().map(case).collect()
}

fn input(position: u32, inverted: bool) -> Bit {
    Bit::Of { reg: INPUTS, position, inverted }
}

/// Every way to give the arguments entries from `choices`, which is told the running position.
fn abstract_inputs(widths: &[u32], choices: impl Fn(u32) -> Vec<Bit>) -> impl Iterator<Item = Vec<Cell>> {
    let menus: Vec<_> = (0..widths.iter().sum()).map(choices).collect();
    (0..menus.iter().map(Vec::len).product()).map(move |mut code: usize| {
        let mut bits = menus.iter().map(|menu| {
            let bit = menu[code % menu.len()];
            code /= menu.len();
            bit
        });
        widths.iter().map(|&width| Cell::from_bits(bits.by_ref().take(width as usize))).collect()
    })
}

fn independent(position: u32) -> Vec<Bit> {
    vec![Bit::Zero, Bit::One, input(position, false)]
}

/// Adds a bit that all arguments share, and its complement.
fn entangled(position: u32) -> Vec<Bit> {
    [independent(position), vec![input(20, false), input(20, true)]].concat()
}

fn subsets(mask: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(mask), move |&subset| (subset != 0).then(|| (subset - 1) & mask))
}

/// Every value of `INPUTS` that the cells can tell apart.
fn worlds(cells: &[Cell]) -> impl Iterator<Item = u64> {
    let named = cells.iter().flat_map(|cell| (0..cell.width()).map(|position| cell.bit(position)));
    subsets(
        named.fold(
            0,
            |mask, bit| if let Bit::Of { position, .. } = bit { mask | 1 << position } else { mask },
        ),
    )
}

fn value_of(cell: &Cell, inputs: u64, result: u64) -> u64 {
    let bit = |at| match cell.bit(at) {
        Bit::Of { reg, position, inverted } => {
            (if reg == INPUTS { inputs } else { result }) >> position & 1 ^ u64::from(inverted)
        }
        Bit::Unvisited => panic!("bit {at} of {cell:?} has no name"),
        constant => u64::from(constant == Bit::One),
    };
    (0..cell.width()).fold(0, |value, at| value | bit(at) << at)
}

impl Case {
    fn args(&self, cells: &[Cell], world: u64) -> [u64; 3] {
        std::array::from_fn(|at| cells.get(at).map_or(0, |cell| value_of(cell, world, 0)))
    }

    fn width(&self) -> u32 {
        self.definition.node(self.definition.results()[0]).width
    }

    fn run(&self, args: [u64; 3]) -> u64 {
        self.op.apply(self.width(), self.widths[0], args)
    }

    /// Asserts soundness, and returns whether the constants are the best possible.
    fn check_forward(&self, transfer: &mut Transfer, cells: &[Cell]) -> bool {
        transfer.forward(&self.definition, |position, _| cells[position].clone());
        let claim = transfer.result(&self.definition, 0, RESULT);
        let (mut zeros, mut ones) = (claim.mask(), claim.mask());
        for world in worlds(cells) {
            let truth = self.run(self.args(cells, world));
            assert_eq!(value_of(&claim, world, truth), truth, "{:?} of {cells:?} gave {claim:?}", self.op);
            (zeros, ones) = (zeros & !truth, ones & truth);
        }
        (zeros, ones) == (claim.zeros(), claim.ones())
    }

    fn check_backward(&self, transfer: &mut Transfer, cells: &[Cell], demanded: u64) {
        let mut free = [0; 3];
        let record = |position: usize, mask: u64| free[position] = low_mask(self.widths[position]) & !mask;
        transfer.backward(&self.definition, |position, _| cells[position].clone(), [demanded], record);
        for args in worlds(cells).map(|world| self.args(cells, world)) {
            for flips in subsets(free[0] | free[1] << 8 | free[2] << 16) {
                let changed = std::array::from_fn(|at| args[at] ^ flips >> (8 * at) & 0xff);
                let difference = (self.run(args) ^ self.run(changed)) & demanded;
                assert_eq!(difference, 0, "{:?} of {args:?} and {changed:?}, given {cells:?}", self.op);
            }
        }
    }
}

#[test]
fn known_bits_are_sound_and_optimal_on_independent_bits() {
    let mut transfer = Transfer::default();
    let imprecise = cases(4).into_iter().filter(|case| {
        let inputs = abstract_inputs(&case.widths, independent);
        inputs.filter(|cells| !case.check_forward(&mut transfer, cells)).count() > 0
    });
    let mut imprecise: Vec<_> = imprecise.map(|case| case.op).collect();
    imprecise.sort_by_key(|op| NOT_OPTIMAL.iter().position(|waived| waived == op));
    assert_eq!(imprecise, NOT_OPTIMAL);
}

#[test]
fn names_are_sound_on_shared_and_inverted_bits() {
    let mut transfer = Transfer::default();
    for case in cases(3) {
        abstract_inputs(&case.widths, entangled)
            .for_each(|cells| _ = case.check_forward(&mut transfer, &cells));
    }
}

/// Three bits are too few for sums and products to keep a sign.
#[test]
fn sign_bits_are_sound() {
    let extended = |first: u32| {
        let signs = [Bit::Zero, Bit::One, input(first + 7, false), input(21, false), input(21, true)];
        (0..5).flat_map(move |size| {
            signs.map(|sign| {
                Cell::from_bits((0..7).map(|at| if at < size { input(first + at, false) } else { sign }))
            })
        })
    };
    let mut transfer = Transfer::default();
    for case in cases(7).iter().filter(|case| case.widths == [7, 7]) {
        for (a, b) in extended(0).flat_map(|a| extended(8).map(move |b| (a.clone(), b))) {
            case.check_forward(&mut transfer, &[a, b]);
        }
    }
}

#[test]
fn undemanded_bits_never_matter() {
    let mut transfer = Transfer::default();
    for case in cases(3) {
        for cells in abstract_inputs(&case.widths, independent) {
            subsets(low_mask(case.width()))
                .for_each(|demanded| case.check_backward(&mut transfer, &cells, demanded));
        }
    }
}

#[test]
fn copies_of_an_unknown_bit_name_the_lowest() {
    let definition = Writer::define(|writer| {
        let byte = writer.operand(0, 32).load(8);
        writer.result((!byte).concat(byte.sext(16)));
    });
    let mut transfer = Transfer::default();
    transfer.forward(&definition, |_, width| Cell::unvisited(width));
    let own = |position, inverted| Bit::Of { reg: RESULT, position, inverted };
    let expected = (0..16).map(|at| own(at.min(7), false)).chain((0..8).map(|at| own(at, true)));
    assert_eq!(transfer.result(&definition, 0, RESULT), Cell::from_bits(expected));
}
