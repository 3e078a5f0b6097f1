//! The gates are what every proof trusts, so they are checked against two other readings of the algebra.

use super::Solver;
use super::circuit::{Circuit, Kind, Lit};
use super::cone::{Cone, Reach};
use super::smt::{self, Answer, Session};
use super::words::Word;
use super::world::World;
use bittracker::semantics::{self, Op};
use fastrand::Rng;
use std::time::Duration;

/// Each operation with the width of its result and of its arguments, for values of `width` bits.
fn operations(width: usize) -> Vec<(Op, usize, Vec<usize>)> {
    let half = width / 2;
    let unary = [Op::Not, Op::Reverse, Op::LeadingZeros, Op::PopCount].map(|op| (op, width, vec![width]));
    let binary = [Op::And, Op::Or, Op::Xor, Op::Add, Op::Sub, Op::Mul].map(|op| (op, width, vec![width; 2]));
    let compares = [Op::Eq, Op::Ult, Op::Slt].map(|op| (op, 1, vec![width; 2]));
    let shifts = [Op::Shl, Op::Lshr, Op::Ashr].map(|op| (op, width, vec![width, 8]));
    let others = [
        (Op::Const(0x5a5), width, vec![]),
        (Op::Slice(1), half, vec![width]),
        (Op::Concat, width, vec![half, width - half]),
        (Op::Zext, width, vec![half]),
        (Op::Sext, width, vec![half]),
        (Op::Select, width, vec![1, width, width]),
    ];
    [&unary[..], &binary, &compares, &shifts, &others].concat()
}

fn apply(circuit: &mut Circuit, op: Op, width: usize, args: &[Word]) -> Word {
    let nothing = Word::constant(0, 0);
    circuit.apply(op, width, [0, 1, 2].map(|at| args.get(at).unwrap_or(&nothing))).unwrap()
}

/// The same words in a circuit whose products are multiplied out.
fn multiplied_out(circuit: &Circuit, words: &[Word]) -> (Circuit, Vec<Word>) {
    let roots: Vec<Lit> = words.iter().flat_map(|word| word.iter().copied()).collect();
    let reach = Reach { depth: u32::MAX, gates: usize::MAX, products: true };
    let (plain, roots) =
        Cone::new(circuit, roots.iter().copied(), reach).extract(circuit, &roots, usize::MAX);
    let mut roots = roots.into_iter();
    (plain, words.iter().map(|word| Word::new(word.len(), |_| roots.next().unwrap())).collect())
}

/// Runs of constants and of repeated, inverted and computed bits: what the shortcuts look for.
fn patterned(random: &mut Rng, pool: &[Lit], width: usize) -> Word {
    let (mut pattern, mut last, change) = (random.u8(..5), Lit::TRUE, random.usize(1..=width));
    Word::new(width, |_| {
        if random.usize(..change) == 0 {
            pattern = random.u8(..5);
        }
        last = match pattern {
            0 => Lit::FALSE,
            1 => Lit::FALSE ^ random.bool(),
            2 => last,
            _ => pool[random.usize(..pool.len())] ^ random.bool(),
        };
        last
    })
}

#[test]
fn gates_agree_with_numbers() {
    for seed in 0..1500 {
        let (mut random, mut circuit) = (Rng::with_seed(seed), Circuit::default());
        let mut pool: Vec<Lit> = (0..random.usize(1..9)).map(|_| circuit.variable(Kind::Input)).collect();
        let width = if seed % 100 == 0 { 64 } else { random.usize(2..13) };
        let mut operations = operations(width);
        random.shuffle(&mut operations);
        for (op, width, widths) in operations {
            let mut words: Vec<Word> = widths.iter().map(|&it| patterned(&mut random, &pool, it)).collect();
            let mark = circuit.len();
            apply(&mut circuit, op, width, &words);
            circuit.truncate(mark);
            let result = apply(&mut circuit, op, width, &words);
            pool.push(result[random.usize(..width)]);
            words.push(result);
            let (plain, words) = multiplied_out(&circuit, &words);
            let values = plain.simulate(|| random.u64(..));
            for case in 0..64 {
                let bit = |lit: &Lit| lit.given(values[lit.gate()]) >> case & 1;
                let number = |word: &Word| word.iter().rev().fold(0, |high, lit| high << 1 | bit(lit));
                let args = [0, 1, 2].map(|at| words[..widths.len()].get(at).map_or(0, number));
                let expected = op.apply(width as u32, widths.first().map_or(64, |&it| it as u32), args);
                assert_eq!(number(&words[widths.len()]), expected, "seed {seed}: {op:?} of {args:x?}");
            }
        }
    }
}

#[test]
fn equal_sums_share_gates_and_no_others_do() {
    const WIDTH: usize = 5;
    let mut shared = 0;
    for seed in 0..300 {
        let (mut random, mut world) = (Rng::with_seed(seed), World::default());
        let pool: Vec<Lit> = (0..6).map(|_| world.circuit.variable(Kind::Input)).collect();
        let mut words: Vec<Word> = (0..3).map(|_| patterned(&mut random, &pool, WIDTH)).collect();
        words.extend([1, 2].map(|_| Word::constant(random.u64(..8), WIDTH)));
        let mut plain = words.clone();
        for _ in 0..30 {
            let op = random.choice([Op::Add, Op::Add, Op::Sub, Op::Sub, Op::Shl, Op::Mul, Op::Or]).unwrap();
            let [a, b] = [0, 1].map(|_| random.usize(..words.len()));
            let mark = world.mark();
            world.apply(Op::Sub, WIDTH, [&words[b], &words[a], &words[0]]);
            world.rewind(mark);
            words.push(world.apply(op, WIDTH, [&words[a], &words[b], &words[0]]).unwrap());
            plain.push(apply(&mut world.circuit, op, WIDTH, &[plain[a], plain[b]]));
        }
        shared += words.iter().zip(&plain).filter(|(word, plain)| word[..] != plain[..]).count();
        let (circuit, both) = multiplied_out(&world.circuit, &[words, plain].concat());
        let values = circuit.simulate(|| random.u64(..));
        let cases: Vec<u64> =
            both.iter().flat_map(|word| word.iter()).map(|bit| bit.given(values[bit.gate()])).collect();
        assert_eq!(cases[..cases.len() / 2], cases[cases.len() / 2..], "seed {seed}");
    }
    assert!(shared > 100, "only {shared} sums took the gates of another");
}

#[test]
fn gates_agree_with_each_solver() {
    let vector = |word: &Word| {
        let bits = word.iter().map(|&bit| format!("(ite {} #b1 #b0)", smt::term(bit)));
        bits.reduce(|low, high| format!("(concat {high} {low})")).unwrap()
    };
    for solver in [Solver::Z3, Solver::Cvc5] {
        let mut session = Session::new(solver, Duration::from_secs(600));
        for (op, width, widths) in operations(5) {
            let mut circuit = Circuit::default();
            let mut words: Vec<Word> =
                widths.iter().map(|&it| Word::new(it, |_| circuit.variable(Kind::Input))).collect();
            words.push(apply(&mut circuit, op, width, &words));
            let (plain, words) = multiplied_out(&circuit, &words);
            let terms: Vec<String> = words.iter().map(vector).collect();
            let args: Vec<(&str, u32)> =
                terms.iter().zip(&widths).map(|(term, &it)| (&**term, it as u32)).collect();
            let (theirs, ours) =
                (semantics::smt::term(op, width as u32, &args).unwrap(), &terms[widths.len()]);
            let mut ask = |relation| {
                session.ask(&format!("{}(assert ({relation} {theirs} {ours}))", smt::gates(&plain)), 0)
            };
            assert!(matches!(ask("distinct"), Answer::Never), "{solver:?}, {op:?}");
            assert!(matches!(ask("="), Answer::When(_)), "{solver:?}, {op:?}");
        }
    }
}
