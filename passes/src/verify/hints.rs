//! Lemmas worth trying when building both versions in one circuit is not enough.
//!
//! The dataflow analyses only suggest them. Nothing is used before the solver has proved it, and a proved
//! lemma puts one gate in the place of another, so that all that is built from them is shared again.

use super::circuit::{Circuit, Lit};
use super::lemmas;
use super::side::Side;
use super::smt::Session;
use super::words::Word;
use super::world::World;
use bittracker::interpreter::{Place, Source};
use bittracker::lattice::Bit;
use bittracker::mir::{Cfg, Function, Inst, VReg};
use bittracker::semantics::Op;
use bittracker::solver::{Demand, Facts, Ranges};

/// A wider range of a PHI is not worth a lemma.
const NARROW: usize = 16;

/// What the analyses claim of one version.
pub struct Hints<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    facts: Facts,
    demand: Demand,
    ranges: Ranges,
}

impl<'f> Hints<'f> {
    pub fn new(function: &'f Function, cfg: &'f Cfg) -> Self {
        let facts = Facts::new(function, cfg);
        Self {
            function,
            cfg,
            demand: Demand::new(function, cfg, &facts),
            ranges: Ranges::new(function, cfg, &facts),
            facts,
        }
    }

    /// What the word at `index` of the result `reg` of `inst` is claimed to be, given the registers of `side`.
    pub fn claimed(&self, inst: Inst, reg: VReg, index: u32, side: &Side) -> Word {
        let (own, cell) = (side.word(reg, index), self.facts.word(self.function, reg.into(), index));
        // The gates of a register that has not run yet are left over from an earlier round.
        let has_run = |def| def == inst || self.cfg.inst_dominates(self.function, def, inst);
        Word::new(own.len(), |at| match cell.bit(at as u32) {
            Bit::Zero => Lit::FALSE,
            Bit::One => Lit::TRUE,
            Bit::Of { reg, position, inverted } if self.function.def(reg).is_some_and(has_run) => side
                .word(reg, position / 64)
                .get(position as usize % 64)
                .map_or(own[at], |&origin| origin ^ inverted),
            _ => own[at],
        })
    }

    /// `word` extended from as few bits as the range of the PHI `reg` takes, if its known bits do not show that.
    pub fn narrowed(&self, reg: VReg, word: &Word) -> Option<Word> {
        let range = self.ranges.range(reg).signed().filter(|_| self.function.width(reg) == 32)?;
        let size = 64 - (!range.start()).max(*range.end()).leading_zeros() as usize;
        let is_news = size <= NARROW && (self.facts.cell(reg).sign_bits() as usize) < 32 - size;
        let top = || if *range.start() < 0 { word[size] } else { Lit::FALSE };
        is_news.then(|| Word::new(32, |at| if at < size { word[at] } else { top() }))
    }

    /// The bits of `source` that are claimed to matter.
    pub fn demanded(&self, source: &Source) -> u64 {
        match *source {
            Source::Place(Place { reg: Some(reg), word, low, .. }) => {
                self.demand.word(self.function, reg.into(), word.into()) >> low
            }
            _ => 0,
        }
    }
}

/// Gives `word` those bits of `model` in `mask` that are proved equal to its own wherever `conditions` hold.
pub fn adopt(
    session: &mut Session,
    circuit: &Circuit,
    word: &mut Word,
    (model, mask): (&Word, u64),
    conditions: impl FnOnce() -> Vec<Lit>,
) {
    let is_open = |&at: &usize| mask >> at & 1 != 0 && word[at] != model[at];
    let open: Vec<usize> = (0..word.len().min(model.len())).filter(is_open).collect();
    if open.is_empty() {
        return;
    }
    let pairs: Vec<(Lit, Lit)> = open.iter().map(|&at| (model[at], word[at])).collect();
    for (at, is_proved) in open.into_iter().zip(lemmas::equal(session, circuit, &pairs, &conditions())) {
        if is_proved {
            word[at] = model[at];
        }
    }
}

/// Lemmas cannot see through products and loads. So `word`, which is a factor or an address, takes the
/// gates of that one of `models` with which it is proved to share the most low bits.
pub fn adopt_argument(
    session: &mut Session,
    world: &mut World,
    (op, word): (Op, &mut Word),
    models: &[Word],
    conditions: &[Lit],
) {
    let mut models = models.to_vec();
    if op == Op::Load {
        let offset = world.sums.form(word).offset;
        for model in models.clone() {
            let distance = offset.wrapping_sub(world.sums.form(&model).offset);
            models.push(world.add_number(&model, distance));
        }
    }
    let shared =
        |word: &Word, model: &Word| word.iter().zip(model.iter()).take_while(|(a, b)| a == b).count();
    let (own, mut best) = (*word, models.iter().map(|model| shared(word, model)).max().unwrap_or(0));
    for model in &models {
        if best < own.len().min(model.len()) {
            let mut trial = own;
            adopt(session, &world.circuit, &mut trial, (model, u64::MAX), || conditions.to_vec());
            // A part of an address is of no use.
            if shared(&trial, model) > best && (op == Op::Mul || *trial == **model) {
                (*word, best) = (trial, shared(&trial, model));
            }
        }
    }
}
