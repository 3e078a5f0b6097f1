//! Proves that words of two vectors are equal, a byte at a time.
//!
//! A byte depends on a few elements of other vectors, however many instructions lie between. So its whole cone is small,
//! and it is the same problem in each lane. Where that has few inputs, all their values are tried.

use super::circuit::{Circuit, Gate, Kind, Lit};
use super::cone::{Cone, Reach};
use super::smt::{Answer, Session};
use super::words::Word;
use rustc_hash::FxHashMap;

const GATES: usize = 30_000;
/// How many gates may be evaluated, in 64 cases each, to try all the values of a problem's inputs.
const EVALUATIONS: usize = 1 << 27;
/// How many gates the problems that are remembered may have together.
const REMEMBERED: usize = 1 << 22;

#[derive(Default)]
pub struct Lanes {
    /// Whether each problem's last gate is never true.
    verdicts: FxHashMap<(Vec<Gate>, Lit), bool>,
    remembered: usize,
}

impl Lanes {
    /// Gives `word` those bytes of `model` whose bits in `mask` are proved equal to its own.
    pub fn adopt(
        &mut self,
        session: &mut Session,
        circuit: &Circuit,
        word: &mut Word,
        (model, mask): (&Word, u64),
    ) {
        let width = word.len().min(model.len());
        for low in (0..width).step_by(8) {
            let open: Vec<usize> = (low..width.min(low + 8))
                .filter(|&at| mask >> at & 1 != 0 && word[at] != model[at])
                .collect();
            let roots: Vec<Lit> = open.iter().flat_map(|&at| [model[at], word[at]]).collect();
            if !open.is_empty() && !session.is_over() && self.are_equal(session, circuit, &roots) {
                open.into_iter().for_each(|at| word[at] = model[at]);
            }
        }
    }

    /// `roots` come in pairs. Products that both sides share need not be multiplied out, so they first stay unknown.
    fn are_equal(&mut self, session: &mut Session, circuit: &Circuit, roots: &[Lit]) -> bool {
        for products in [false, true] {
            let cone =
                Cone::new(circuit, roots.iter().copied(), Reach { depth: u32::MAX, gates: GATES, products });
            let (mut small, sides) = cone.extract(circuit, roots, 4 * GATES);
            let differs = sides.chunks(2).fold(Lit::FALSE, |any, pair| {
                let differs = small.xor(pair[0], pair[1]);
                small.or(any, differs)
            });
            if self.is_never(session, &small, differs) {
                return true;
            } else if !cone.has_products {
                break;
            }
        }
        false
    }

    fn is_never(&mut self, session: &mut Session, circuit: &Circuit, goal: Lit) -> bool {
        if self.remembered > REMEMBERED {
            *self = Self::default();
        }
        let gates: Vec<Gate> = (0..circuit.len()).map(|index| *circuit.gate(index)).collect();
        *self.verdicts.entry((gates, goal)).or_insert_with_key(|(gates, _)| {
            self.remembered += gates.len();
            let inputs =
                gates.iter().filter(|gate| matches!(gate.kind, Kind::Input | Kind::Undefined)).count();
            let mut random = fastrand::Rng::with_seed(0);
            let is_met = |values: Vec<u64>| goal.given(values[goal.gate()]) != 0;
            if (0..4).any(|_| is_met(circuit.simulate(|| random.u64(..)))) {
                return false;
            }
            match 1_usize
                .checked_shl(inputs.saturating_sub(6) as u32)
                .filter(|&rounds| rounds <= EVALUATIONS / gates.len())
            {
                Some(rounds) => !(0..rounds).any(|round| {
                    let mut columns = (0..).map(|input| column(input, round));
                    is_met(circuit.simulate(|| columns.next().unwrap_or(0)))
                }),
                None => matches!(session.satisfy(circuit, goal, &[]), Answer::Never),
            }
        })
    }
}

/// The values of one input in the 64 cases of one round. The first six inputs count through the cases, and the others
/// through the rounds.
fn column(input: u32, round: usize) -> u64 {
    match input.checked_sub(6) {
        None => u64::MAX / ((1 << (1 << input)) + 1),
        Some(bit) => ((round >> bit & 1) as u64).wrapping_neg(),
    }
}

#[test]
fn the_rounds_try_every_value() {
    let value =
        |(round, case): (usize, u32)| (0..9).map(|input| (column(input, round) >> case & 1) << input).sum();
    let mut values: Vec<u64> =
        (0..8).flat_map(|round| (0..64).map(move |case| (round, case))).map(value).collect();
    values.sort_unstable();
    assert!(values.into_iter().eq(0..512));
}
