//! Whether a candidate computes what a cone does: a quick test on numbers, and a proof.

use super::Candidate;
use super::reading::Reading;
use crate::rewrite::Editor;
use crate::targets::hexagon::cone::Cone;
use bittracker::lattice::Bit;
use bittracker::semantics::bdd::{Bdd, Bits, FALSE, Store, TRUE};
use bittracker::semantics::{Op, Operation};
use smallvec::SmallVec;

/// Pairs of inputs. The first has no pattern, and the others make words and halfwords overflow.
const SAMPLES: [[u32; 2]; 8] = [
    [0x9e37_b9b1, 0x85eb_4a77],
    [0x72b2_6e35, 0x67d4_7b2f],
    [0x6656_a7b1, 0x94d0_69bb],
    [0x8000_0000, 0x8000_0000],
    [0x8000_8000, 0x0000_0001],
    [0xffff_fffd, 0x0000_0007],
    [0x0000_0009, 0x0000_0005],
    [0, 0],
];
/// How many nodes a proof may take.
const NODES: usize = 40_000;
/// How many words of variables it may have: the inputs, and the products.
const WORDS: u32 = 6;

pub(super) struct Question<'q, 'a> {
    editor: &'q Editor<'a>,
    cone: &'q Cone,
    demanded: u32,
    /// For each input, from its lowest bit up.
    sources: SmallVec<[[Source; 32]; 2]>,
}

/// What the facts say of one bit of an input.
#[derive(Clone, Copy)]
enum Source {
    Constant(bool),
    /// It is this bit of an input, or its complement. If that is the bit itself, it may have any value.
    Of {
        input: u8,
        position: u8,
        inverted: bool,
    },
}

impl<'q, 'a> Question<'q, 'a> {
    pub fn new(editor: &'q Editor<'a>, cone: &'q Cone, demanded: u32) -> Self {
        let cells: SmallVec<[_; 2]> = cone.inputs.iter().map(|&input| editor.trusted(input)).collect();
        let source = |input: usize, position: u32| {
            let own = Source::Of { input: input as u8, position: position as u8, inverted: false };
            let first_holder = |bit: Bit| {
                cells.iter().enumerate().find_map(|(input, cell)| {
                    let (same, opposite) = (cell.positions_of(bit), cell.positions_of(!bit));
                    let position = (same | opposite).trailing_zeros();
                    (position < 32).then(|| Source::Of {
                        input: input as u8,
                        position: position as u8,
                        inverted: same >> position & 1 == 0,
                    })
                })
            };
            match cells[input].bit(position) {
                Bit::Unvisited => own,
                Bit::Zero => Source::Constant(false),
                Bit::One => Source::Constant(true),
                bit @ Bit::Of { .. } => first_holder(bit).unwrap_or(own),
            }
        };
        let sources =
            (0..cells.len()).map(|input| std::array::from_fn(|at| source(input, at as u32))).collect();
        Self { editor, cone, demanded, sources }
    }

    /// Those of `candidates` that agree with the cone on every sample.
    pub fn plausible(&self, candidates: impl Iterator<Item = Candidate>) -> Vec<Candidate> {
        let mut left: Vec<_> = candidates.collect();
        for sample in SAMPLES {
            if left.is_empty() {
                break;
            }
            let bit = |source: &Source| match *source {
                Source::Constant(value) => value,
                Source::Of { input, position, inverted } => {
                    (sample[usize::from(input)] >> position & 1 == 1) != inverted
                }
            };
            let word = |bits: &[Source; 32]| bits.iter().rfold(0, |word, it| word << 1 | u64::from(bit(it)));
            let inputs: SmallVec<[u64; 2]> = self.sources.iter().map(word).collect();
            let Some(expected) = Numbers.of_cone(self.editor, self.cone, &inputs) else { return Vec::new() };
            let agrees = |actual: u64| (actual ^ expected) & u64::from(self.demanded) == 0;
            left.retain(|&candidate| Numbers.of_candidate(candidate, &inputs).is_some_and(agrees));
        }
        left
    }

    pub fn is_proved(&self, candidate: Candidate) -> bool {
        let mut diagrams = Diagrams { store: Store::new(NODES), products: Vec::new(), possible: TRUE };
        let mut bit = |source| match source {
            Source::Constant(value) => Bdd::from(value),
            Source::Of { input, position, inverted } => {
                let variable = diagrams.variable(input.into(), position.into());
                diagrams.store.xor(variable, inverted.into())
            }
        };
        let inputs: Vec<Bits> = self.sources.iter().map(|bits| bits.map(&mut bit).to_vec()).collect();
        let old = diagrams.of_cone(self.editor, self.cone, &inputs);
        let Some((old, new)) = old.zip(diagrams.of_candidate(candidate, &inputs)) else { return false };
        let Diagrams { mut store, possible, .. } = diagrams;
        let agree = (0..32).filter(|at| self.demanded >> at & 1 == 1).all(|at| {
            let differs = store.xor(old[at], new[at]);
            store.and(possible, differs) == FALSE
        });
        agree && !store.is_full()
    }
}

struct Numbers;

impl Reading for Numbers {
    type Word = u64;

    fn apply(&mut self, operation: &Operation, args: &[&u64]) -> Option<u64> {
        Some(operation.apply(std::array::from_fn(|at| args.get(at).map_or(0, |&&arg| arg))))
    }
}

struct Diagrams {
    store: Store,
    /// The factors of each product, in order, and its bits.
    products: Vec<([Bits; 2], Bits)>,
    /// Where every product is within its range.
    possible: Bdd,
}

impl Diagrams {
    /// The bits of one weight are tested together, the highest first.
    fn variable(&mut self, word: u32, position: u32) -> Bdd {
        self.store.variable((63 - position) * WORDS + word)
    }

    /// A product has no small diagram. So it stands for any number in its range, and for the same one each time.
    fn product(&mut self, factors: [&Bits; 2], width: usize) -> Option<Bits> {
        let mut factors = factors.map(|bits| {
            let repeats = bits.iter().rev().take_while(|&bit| Some(bit) == bits.last()).count();
            bits[..=bits.len() - repeats].to_vec()
        });
        factors.sort();
        if !self.products.iter().any(|known| known.0 == factors) {
            let word = Some(2 + self.products.len() as u32).filter(|&word| word < WORDS)?;
            let length = factors[0].len() + factors[1].len();
            let bits: Bits =
                (0..length.min(64) as u32).map(|position| self.variable(word, position)).collect();
            if length <= 64 {
                // It is above `-limit` and at most `limit`.
                let limit = 1 << (length - 2);
                let offset = self.store.apply(Op::Const(limit - 1), length, &[])?;
                let is_outside = self.store.apply(Op::Add, length, &[&bits, &offset])?[length - 1];
                self.possible = self.store.choose(is_outside, FALSE, self.possible);
            }
            self.products.push((factors.clone(), bits));
        }
        let (_, bits) = self.products.iter().find(|known| known.0 == factors)?;
        Some((0..width).map(|at| bits[at.min(bits.len() - 1)]).collect())
    }
}

impl Reading for Diagrams {
    type Word = Bits;

    fn apply(&mut self, operation: &Operation, args: &[&Bits]) -> Option<Bits> {
        let width = operation.width as usize;
        match (operation.op, args) {
            (Op::Mul, &[a, b]) => self.product([a, b], width),
            (op, _) => self.store.apply(op, width, &args.iter().map(|bits| &bits[..]).collect::<Vec<_>>()),
        }
    }
}
