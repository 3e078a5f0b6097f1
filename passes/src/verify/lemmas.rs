//! Proves that pairs of gates are equal, from as little of the circuit as will do.

use super::circuit::{Circuit, Lit};
use super::cone::{Cone, Reach};
use super::smt::{Answer, Session};

/// The attempts, cheapest first, each with whether it uses the branch conditions.
const ATTEMPTS: [(Reach, bool); 7] = [
    (Reach { depth: 2, gates: 1500, products: false }, false),
    (Reach { depth: 4, gates: 3000, products: false }, false),
    (Reach { depth: 2, gates: 1500, products: false }, true),
    (Reach { depth: 12, gates: 6000, products: false }, false),
    (Reach { depth: 6, gates: 3000, products: false }, true),
    (Reach { depth: 2, gates: 1500, products: true }, false),
    (Reach { depth: 6, gates: 3000, products: true }, true),
];

/// How often a case that parts some pairs is followed by a question about the others.
const RETRIES: usize = 4;

/// Which of `pairs` are proved equal wherever all of `conditions` hold.
pub fn equal(
    session: &mut Session,
    circuit: &Circuit,
    pairs: &[(Lit, Lit)],
    conditions: &[Lit],
) -> Vec<bool> {
    let mut proved = vec![false; pairs.len()];
    let mut seen_whole = false;
    for (reach, is_conditional) in ATTEMPTS {
        let open: Vec<usize> = (0..pairs.len()).filter(|&at| !proved[at]).collect();
        if open.is_empty() || session.is_over() {
            break;
        }
        let mut roots: Vec<Lit> = open.iter().flat_map(|&at| [pairs[at].0, pairs[at].1]).collect();
        let mut cone = Cone::new(circuit, roots.iter().copied(), reach);
        if is_conditional {
            roots.extend(related(circuit, &mut cone, conditions, reach));
        }
        let adds_conditions = roots.len() > 2 * open.len();
        let is_new = if reach.products {
            cone.has_products
        } else {
            adds_conditions || !is_conditional && !seen_whole
        };
        seen_whole |= !cone.is_cut;
        if is_new {
            let (mut small, roots) = cone.extract(circuit, &roots, 4 * reach.gates);
            let (sides, conditions) = roots.split_at(2 * open.len());
            let differences: Vec<Lit> = sides.chunks(2).map(|pair| small.xor(pair[0], pair[1])).collect();
            let assumed = conditions.iter().fold(Lit::TRUE, |all, &condition| small.and(all, condition));
            never_set(session, &mut small, &differences, assumed)
                .into_iter()
                .for_each(|at| proved[open[at]] = true);
        }
    }
    proved
}

/// The conditions that share a gate with `cone`, which grows by theirs.
fn related(circuit: &Circuit, cone: &mut Cone, conditions: &[Lit], reach: Reach) -> Vec<Lit> {
    let is_related = |&condition: &Lit| {
        let own = Cone::new(circuit, [condition].into_iter(), reach);
        let overlaps = own.overlaps(cone);
        if overlaps {
            cone.extend(&own);
        }
        overlaps
    };
    conditions.iter().copied().filter(is_related).collect()
}

/// The positions of those `goals` that are proved false when `assumed` is true.
fn never_set(session: &mut Session, circuit: &mut Circuit, goals: &[Lit], assumed: Lit) -> Vec<usize> {
    let (proved, mut open): (Vec<usize>, Vec<usize>) =
        (0..goals.len()).partition(|&at| goals[at] == Lit::FALSE);
    let mut random = fastrand::Rng::with_seed(0);
    // Mostly clear or mostly set inputs are what reaches the end of a carry chain or makes numbers equal.
    for bias in [0, 1, 2, 0] {
        let values = circuit.simulate(|| match bias {
            0 => random.u64(..),
            1 => (0..5).fold(u64::MAX, |all, _| all & random.u64(..)),
            _ => (0..5).fold(0, |any, _| any | random.u64(..)),
        });
        let value = |lit: Lit| lit.given(values[lit.gate()]);
        open.retain(|&at| value(goals[at]) & value(assumed) == 0);
    }
    for _ in 0..RETRIES {
        let asked: Vec<Lit> = open.iter().map(|&at| goals[at]).collect();
        let any = asked.iter().fold(Lit::FALSE, |any, &goal| circuit.or(any, goal));
        let wrong = circuit.and(any, assumed);
        match session.satisfy(circuit, wrong, &asked) {
            Answer::Never => return [proved, open].concat(),
            Answer::When(set) => {
                open = open.iter().zip(set).filter(|pair| !pair.1).map(|pair| *pair.0).collect()
            }
            Answer::Unknown => break,
        }
    }
    proved
}
