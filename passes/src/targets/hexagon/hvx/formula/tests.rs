//! Chains of HVX's own definitions are read as formulas, and must have the values that the definitions give.

use super::super::catalogue::definitions;
use super::super::layout::Layout;
use super::{Formula, Formulas, Input, Int, Node, Origin, Reading, demanded_inputs};
use bittracker::semantics::{Op, low_mask};
use bittracker::target::hexagon::HEXAGON;
use fastrand::Rng;

const CASES: usize = 24;

/// The value of every formula, from the oldest on. One that has no bound is only right in its low bits.
fn evaluate(formulas: &Formulas, inputs: &[u64]) -> Vec<Int> {
    let mut values = Vec::<Int>::new();
    for (node, summary) in &formulas.nodes {
        let of = |formula: Formula| values[formula.0 as usize];
        let value = match *node {
            Node::Const(value) => value,
            Node::Input(input) => inputs[usize::from(input.index)].into(),
            Node::Sum(ref sum) => sum
                .terms
                .iter()
                .fold(sum.constant, |total, it| total.wrapping_add(of(it.0).wrapping_mul(it.1))),
            Node::Product(a, b) => of(a).wrapping_mul(of(b)),
            Node::Shift(a, by) => of(a) >> by,
            Node::Wrap(a, width, true) => of(a) << (128 - width) >> (128 - width),
            Node::Wrap(a, width, false) => of(a) & ((1 << width) - 1),
            Node::Logic(Op::And, a, b) => of(a) & of(b),
            Node::Logic(Op::Or, a, b) => of(a) | of(b),
            Node::Logic(_, a, b) => of(a) ^ of(b),
            Node::Clamp(a, least, most) => of(a).clamp(least, most),
            Node::Min(a, b) => of(a).min(of(b)),
            Node::Max(a, b) => of(a).max(of(b)),
            Node::Abs(a) => of(a).abs(),
            Node::Less(a, b) => (of(a) < of(b)).into(),
            Node::Equal(a, b) => (of(a) == of(b)).into(),
            Node::Select(condition, a, b) => of([b, a][of(condition) as usize]),
            Node::ShiftBy(Op::Shl, a, by) => of(a).unbounded_shl(of(by) as u32),
            Node::ShiftBy(_, a, by) => of(a).unbounded_shr(of(by) as u32),
            Node::Count(op, a, width) => op.apply(width, width, [of(a) as u64, 0, 0]).into(),
        };
        assert!(
            !summary.is_bounded() || (summary.least..=summary.most).contains(&value),
            "{node:?} is {value}: {summary:?}"
        );
        assert!(value.trailing_zeros() >= summary.zeros, "{node:?} is {value}: {summary:?}");
        values.push(value);
    }
    values
}

fn edge(rng: &mut Rng, width: u32) -> u64 {
    let power: u64 = 1 << [7, 8, 15, 16, width - 1, rng.u32(..width)][rng.usize(..6)];
    let choices = [
        0,
        1,
        u64::MAX,
        rng.u64(..9),
        power,
        power - 1,
        power.wrapping_neg(),
        !power,
        rng.u64(..),
        rng.u64(..),
    ];
    choices[rng.usize(..choices.len())] & low_mask(width)
}

/// Bits, as a formula and by case.
#[derive(Clone)]
struct Bits {
    formula: Formula,
    width: u32,
    values: Vec<u64>,
}

fn check_chain(rng: &mut Rng, readings: &[(Reading, Vec<u32>)]) {
    let (mut formulas, mut known) = (Formulas::default(), Vec::new());
    for index in 0..2 {
        let width = 8 << rng.u32(..3);
        let input = Input {
            index,
            origin: Origin::Vector,
            layout: Layout { width, deals: 0 },
            most: low_mask(width) as u32,
        };
        known.push(Bits {
            formula: formulas.input(input),
            width,
            values: (0..CASES).map(|_| edge(rng, width)).collect(),
        });
    }
    for _ in 0..rng.usize(1..9) {
        let (reading, widths) = &readings[rng.usize(..readings.len())];
        let mut input = |&width: &u32| {
            if rng.u8(..3) == 0 {
                let value = edge(rng, width);
                return Bits { formula: formulas.constant(value.into()), width, values: vec![value; CASES] };
            }
            let Bits { formula, width: own, values } =
                known[known.len() - 1 - rng.usize(..known.len()).min(rng.usize(..4))].clone();
            let (signed, by) = (rng.bool(), if rng.u8(..6) == 0 { own / 2 } else { 0 });
            let extended = formulas.wrap(formula, own, signed);
            let op = if signed { Op::Sext } else { Op::Zext };
            let values =
                values.iter().map(|&it| (op.apply(64, own, [it, 0, 0]) >> by) & low_mask(width)).collect();
            let shifted = formulas.shift(extended, by);
            Bits { formula: formulas.low(shifted, width), width, values }
        };
        let inputs: Vec<Bits> = widths.iter().map(&mut input).collect();
        let Some(formula) = formulas.read(*reading, &Vec::from_iter(inputs.iter().map(|it| it.formula)))
        else {
            continue;
        };
        let run = |value: &dyn Fn(usize) -> u64| {
            let mut nodes = Vec::new();
            reading.definition.evaluate(value, |_, _| 0, &mut nodes);
            nodes[reading.result.index()] & low_mask(reading.width)
        };
        let values: Vec<u64> = (0..CASES).map(|case| run(&|at| inputs[at].values[case])).collect();
        let bits = rng.u32(1..=reading.width);
        let demands = demanded_inputs(
            *reading,
            bits,
            &Vec::from_iter(inputs.iter().map(|it| Some(it.values[0]).filter(|_| it.width < 8))),
        );
        let noise = rng.u64(..);
        let disturbed = run(&|at| {
            inputs[at].values[0] ^ if inputs[at].width < 8 { 0 } else { noise & !low_mask(demands[at]) }
        });
        assert_eq!((disturbed ^ values[0]) & low_mask(bits), 0, "{:?} demands more", reading.definition);
        known.push(Bits {
            formula: formulas.low(formula, bits),
            width: bits,
            values: values.iter().map(|it| it & low_mask(bits)).collect(),
        });
        known.push(Bits { formula, width: reading.width, values });
    }
    for case in 0..CASES {
        let values = evaluate(&formulas, &[known[0].values[case], known[1].values[case]]);
        for bits in &known {
            let nodes = Vec::from_iter(formulas.nodes.iter().map(|it| &it.0).enumerate());
            assert_eq!(
                values[bits.formula.0 as usize] as u64 & low_mask(bits.width),
                bits.values[case],
                "{:?} of {nodes:?}",
                bits.formula
            );
        }
    }
}

#[test]
fn formulas_have_the_values_of_the_definitions() {
    let mut readings = Vec::new();
    for (opcode, definition) in definitions(&HEXAGON.cpu("", "").unwrap()).filter(|it| !it.1.needs_control())
    {
        let (lane, name) = (definition.lane(), HEXAGON.info(opcode).name);
        let own = lane.node(lane.results()[0]).width;
        let is_logic = own == 64;
        for width in if is_logic { vec![8, 16, 32] } else { vec![own] } {
            let widths =
                definition.map().input_widths().map(|it| if it == own { width } else { it }).collect();
            let reading = (Reading { definition: lane, result: lane.results()[0], width }, widths);
            // Selects, compares and plain arithmetic meet the most rules.
            readings.extend(std::iter::repeat_n(
                reading,
                if is_logic || name == "V6_vmux" || lane.nodes().len() <= 4 { 5 } else { 1 },
            ));
        }
    }
    let count = std::env::var("FUZZ_COUNT").map_or(20_000, |count| count.parse().unwrap());
    (0..count).for_each(|seed| check_chain(&mut Rng::with_seed(seed), &readings));
}
