//! Rows of cells. Narrow lanes let every abstract input be tried, and those of three bits straddle the words.

use crate::reg;
use bittracker::interpreter::{Inputs, Program};
use bittracker::lattice::{Bit, Cell};
use bittracker::mir::text::{Module, Options};
use bittracker::mir::{Cfg, Function, VReg};
use bittracker::solver::{Demand, Facts};

const LANE_WISE: [&str; 16] = [
    "G_ADD",
    "G_SUB",
    "G_MUL",
    "G_AND",
    "G_OR",
    "G_XOR",
    "G_SHL",
    "G_LSHR",
    "G_ASHR",
    "G_UDIV",
    "G_SREM",
    "G_SMIN",
    "G_UMAX",
    "G_UADDSAT",
    "G_ABDS",
    "G_ROTL",
];

/// Generic code, written a line at a time. Registers are numbers.
#[derive(Default)]
struct Code(Vec<String>);

struct Solved {
    function: Function,
    facts: Facts,
    demand: Demand,
}

impl Code {
    fn add(&mut self, ty: &str, text: &str) -> usize {
        self.0.push(format!("%{}:_({ty}) = {text}", self.0.len()));
        self.0.len() - 1
    }

    /// A register of which nothing is known.
    fn unknown(&mut self, ty: &str) -> usize {
        self.add(ty, "G_READCYCLECOUNTER")
    }

    /// A vector with these lanes of `width` bits, or a scalar if there is one.
    fn constants(&mut self, width: u32, lanes: &[u64]) -> usize {
        let lane = |&value: &u64| self.add(&ty(width, 1), &format!("G_CONSTANT i{width} {value}"));
        match &lanes.iter().map(lane).collect::<Vec<_>>()[..] {
            [only] => *only,
            all => self.add(&ty(width, all.len()), &format!("G_BUILD_VECTOR {}", list(all))),
        }
    }

    fn with_lanes(
        &mut self,
        opcode: &str,
        input: usize,
        width: u32,
        lanes: impl Iterator<Item = u64>,
    ) -> usize {
        let lanes: Vec<u64> = lanes.collect();
        let constants = self.constants(width, &lanes);
        self.add(&ty(width, lanes.len()), &format!("{opcode} %{input}, %{constants}"))
    }

    /// Applies `opcode` to the inputs that `cases` give, lane by lane. Returns the two unknown inputs and the result.
    fn apply(&mut self, opcode: &str, width: u32, cases: &[Case]) -> [usize; 3] {
        let ty = &ty(width, cases.len());
        let [(x, a), (y, b)] = [0, 1].map(|side| {
            let unknown = self.unknown(ty);
            let masked =
                self.with_lanes("G_AND", unknown, width, cases.iter().map(|case| case.unknown[side]));
            (unknown, self.with_lanes("G_OR", masked, width, cases.iter().map(|case| case.ones[side])))
        });
        let result = self.add(ty, &format!("{opcode} %{a}, %{b}"));
        let seen = self.with_lanes("G_AND", result, width, cases.iter().map(|case| case.demanded));
        self.0.push(format!("FAKE_USE %{seen}"));
        [x, y, result]
    }

    fn solve(&self) -> Solved {
        let mut options = Options::default();
        options.triple = "aarch64".into();
        let text = format!("name: f\nbody: |\n  bb.0:\n    {}\n", self.0.join("\n    "));
        let function = Module::read(&text, &options).unwrap().functions().unwrap().remove(0);
        let cfg = Cfg::new(&function);
        let facts = Facts::new(&function, &cfg);
        Solved { demand: Demand::new(&function, &cfg, &facts), function, facts }
    }
}

fn ty(width: u32, lanes: usize) -> String {
    if lanes == 1 { format!("s{width}") } else { format!("<{lanes} x s{width}>") }
}

fn list(regs: &[usize]) -> String {
    regs.iter().map(|reg| format!("%{reg}")).collect::<Vec<_>>().join(", ")
}

/// The bits of two inputs that are unknown and that are 1, and the demanded bits of the result.
#[derive(Clone, Copy, Debug)]
struct Case {
    unknown: [u64; 2],
    ones: [u64; 2],
    demanded: u64,
}

/// Every pair of abstract inputs of `width` bits. The demand takes every value in turn.
fn cases(width: u32) -> Vec<Case> {
    let masks = 0..1u64 << width;
    let inputs = masks.clone().flat_map(|unknown| masks.clone().map(move |ones| (unknown, ones)));
    let inputs: Vec<_> = inputs.filter(|(unknown, ones)| unknown & ones == 0).collect();
    let pairs = inputs.iter().flat_map(|a| inputs.iter().map(move |b| (a, b))).zip(masks.cycle());
    pairs.map(|((a, b), demanded)| Case { unknown: [a.0, b.0], ones: [a.1, b.1], demanded }).collect()
}

impl Solved {
    /// All that is known and demanded of one lane, with each name as which of `regs` it is in, and where in that lane.
    fn lane(&self, regs: [VReg; 3], lane: usize, width: u32) -> (Vec<Bit>, [Vec<bool>; 2]) {
        let low = lane as u32 * width;
        let cell = self.facts.field(&self.function, regs[2].into(), low, width);
        let relative = |at| match cell.bit(at) {
            Bit::Of { reg, position, inverted } => {
                let reg = VReg::new(regs.iter().position(|&other| other == reg).unwrap());
                // Equal bits in two words of a result are not known to be equal.
                if reg.index() == 2 {
                    Bit::Unvisited
                } else {
                    Bit::Of { reg, position: position - low, inverted }
                }
            }
            constant => constant,
        };
        let demanded = |reg: VReg| {
            let word = |at: u32| self.demand.word(&self.function, reg.into(), at / 64);
            (low..low + width).map(|at| word(at) >> (at % 64) & 1 != 0).collect()
        };
        ((0..width).map(relative).collect(), [regs[0], regs[1]].map(demanded))
    }
}

/// Asserts that each lane of each vector has the facts and the demand of the same operation on scalars.
fn assert_like_scalars(width: u32, vectors: &[Vec<usize>]) {
    let cases = cases(width);
    for opcode in LANE_WISE {
        let mut code = Code::default();
        let scalars: Vec<_> = cases.iter().map(|case| code.apply(opcode, width, &[*case])).collect();
        let lanes = |vector: &Vec<usize>| vector.iter().map(|&case| cases[case]).collect::<Vec<_>>();
        let wide: Vec<_> = vectors.iter().map(|vector| code.apply(opcode, width, &lanes(vector))).collect();
        let solved = code.solve();
        let defined: Vec<_> = solved.function.insts(solved.function.blocks().next().unwrap()).collect();
        let regs =
            |lines: [usize; 3]| lines.map(|line| solved.function.results(defined[line]).next().unwrap());
        for (vector, &lines) in vectors.iter().zip(&wide) {
            for (lane, &case) in vector.iter().enumerate() {
                let expected = solved.lane(regs(scalars[case]), 0, width);
                assert_eq!(
                    solved.lane(regs(lines), lane, width),
                    expected,
                    "{opcode}, lane {lane}, {:?}",
                    cases[case]
                );
            }
        }
    }
}

#[test]
fn lanes_that_differ_have_the_facts_of_scalars() {
    assert_like_scalars(3, &[(0..cases(3).len()).collect()]);
}

#[test]
fn lanes_that_are_alike_have_the_facts_of_scalars() {
    let count = cases(2).len();
    // The last word is half full. In the second kind of vector, one lane of the third word is another.
    let alike = (0..count).map(|case| vec![case; 112]);
    let but_one = (0..count)
        .step_by(9)
        .map(|case| (0..112).map(|lane| if lane == 70 { count - 1 - case } else { case }).collect());
    assert_like_scalars(2, &alike.chain(but_one).collect::<Vec<_>>());
}

/// Asserts that each bit of what `write` returns is the one that `expected` gives, of the first two registers, both in the
/// facts and in a run.
fn assert_moves(
    inputs: [&str; 2],
    write: impl Fn(&mut Code) -> usize,
    expected: impl Fn(u32) -> Option<(u32, u32)>,
) {
    let mut code = Code::default();
    inputs.into_iter().for_each(|ty| _ = code.unknown(ty));
    let result = write(&mut code) as u32;
    let Solved { function, facts, .. } = &code.solve();
    let (program, result, mut values) = (Program::new(function), reg(function, result), Vec::new());
    program.watch(&Inputs::new(1), 1, |_, all| values = all.to_vec());
    let value = |reg, at: u32| values[program.slot(reg, at / 64)].value >> (at % 64) & 1;
    for at in 0..function.width(result) {
        let origin = expected(at).map(|(input, position)| (reg(function, input), position));
        let bit = origin.map_or(Bit::Zero, |(reg, position)| Bit::Of { reg, position, inverted: false });
        assert_eq!(
            facts.field(function, result.into(), at, 1),
            Cell::from_bits([bit]),
            "bit {at} of {:?}",
            code.0
        );
        assert_eq!(
            value(result, at),
            origin.map_or(0, |(reg, position)| value(reg, position)),
            "bit {at} of {:?}",
            code.0
        );
    }
}

#[test]
fn moves_name_each_bit() {
    let plain = |ty: &'static str, text: &'static str| move |code: &mut Code| code.add(ty, text);
    assert_moves(["s96"; 2], plain("s192", "G_MERGE_VALUES %1, %0"), |at| Some((1 - at / 96, at % 96)));
    assert_moves(["s70"; 2], plain("s130", "G_ZEXT %0"), |at| (at < 70).then_some((0, at)));
    assert_moves(["s72"; 2], plain("s192", "G_SEXT %0"), |at| Some((0, at.min(71))));
    assert_moves(["s192"; 2], plain("s50", "G_EXTRACT %1, 100"), |at| Some((1, 100 + at)));
    assert_moves(["s128", "s24"], plain("s128", "G_INSERT %0, %1, 52"), |at| {
        Some(if (52..76).contains(&at) { (1, at - 52) } else { (0, at) })
    });
    assert_moves(
        ["<4 x s24>"; 2],
        plain("<4 x s24>", "G_SHUFFLE_VECTOR %0, %1, shufflemask(6, 2, 2, 5)"),
        |at| {
            let index = [6, 2, 2, 5][at as usize / 24];
            Some((index / 4, index % 4 * 24 + at % 24))
        },
    );
}

#[test]
fn a_splat_of_a_lane_names_that_lane_in_every_word() {
    let write = |code: &mut Code| {
        let index = code.constants(64, &[5]);
        let lane = code.add("s32", &format!("G_EXTRACT_VECTOR_ELT %0, %{index}"));
        code.add("<8 x s32>", &format!("G_BUILD_VECTOR {}", list(&[lane; 8])))
    };
    assert_moves(["<8 x s32>"; 2], write, |at| Some((0, 160 + at % 32)));
}

#[test]
fn every_shift_of_a_wide_scalar_names_each_bit() {
    for amount in 0..192 {
        let shift = |opcode: &'static str| {
            move |code: &mut Code| {
                let amount = code.constants(192, &[amount.into()]);
                code.add("s192", &format!("{opcode} %0, %{amount}"))
            }
        };
        assert_moves(["s192"; 2], shift("G_SHL"), |at| Some((0, at.checked_sub(amount)?)));
        assert_moves(["s192"; 2], shift("G_LSHR"), |at| (at + amount < 192).then_some((0, at + amount)));
        assert_moves(["s192"; 2], shift("G_ASHR"), |at| Some((0, (at + amount).min(191))));
    }
}
