//! The rules of a list of passes, by opcode.

use super::Rule;
use super::analyses::Movement;
use super::worklist::Sweep;
use bittracker::target::{Opcode, Role, Target};
use std::sync::OnceLock;

/// How many opcodes share an allocation.
const PAGE: usize = 16;

type Page = [OnceLock<Candidates>; PAGE];

/// A compilation meets few of a target's thousands of opcodes, so each entry is made when it is first needed.
pub(super) struct Dispatch {
    target: &'static Target,
    /// The rules of each sweep.
    sweeps: Vec<Vec<&'static Rule>>,
    /// The target's own opcodes come first, and then the generic ones.
    pages: Box<[OnceLock<Box<Page>>]>,
    own_count: usize,
    first_generic: usize,
}

/// The rules that start from one opcode.
pub(super) struct Candidates {
    /// By sweep, and then in their order.
    rules: Box<[&'static Rule]>,
    /// Where those of each sweep start.
    starts: [u16; Sweep::COUNT + 1],
    /// By [`Movement`]: the sweeps that have a rule for such an instruction.
    interested: [Sweep; 3],
}

impl Candidates {
    pub fn rules(&self, sweep: usize) -> &[&'static Rule] {
        &self.rules[self.starts[sweep].into()..self.starts[sweep + 1].into()]
    }

    /// The sweeps that have a rule for an instruction. `movement` is asked only if that matters.
    #[inline]
    pub fn interested(&self, movement: impl FnOnce() -> Movement) -> Sweep {
        let [none, _, whole] = self.interested;
        if none == whole { none } else { self.interested[movement() as usize] }
    }
}

impl Dispatch {
    pub fn new(target: &'static Target, sweeps: Vec<Vec<&'static Rule>>) -> Self {
        assert!(sweeps.len() <= Sweep::COUNT, "the work list has a bit for each sweep");
        let (own_count, mut generic) = (target.opcodes().len(), target.generic_opcodes());
        let pages = (0..(own_count + generic.len()).div_ceil(PAGE)).map(|_| OnceLock::new()).collect();
        Self {
            target,
            sweeps,
            pages,
            own_count,
            first_generic: generic.next().map_or(usize::MAX, Opcode::index),
        }
    }

    /// `None` for an opcode that the target does not know.
    #[inline]
    pub fn get(&self, opcode: Opcode) -> Option<&Candidates> {
        let slot =
            opcode.index().checked_sub(self.first_generic).map_or(opcode.index(), |at| self.own_count + at);
        let page = self.pages.get(slot / PAGE)?;
        let known = page.get().and_then(|page| page[slot % PAGE].get());
        Some(known.unwrap_or_else(|| self.fill(page, slot % PAGE, opcode)))
    }

    #[cold]
    fn fill<'p>(&self, page: &'p OnceLock<Box<Page>>, slot: usize, opcode: Opcode) -> &'p Candidates {
        page.get_or_init(|| Box::new([const { OnceLock::new() }; PAGE]))[slot]
            .get_or_init(|| self.select(opcode))
    }

    fn select(&self, opcode: Opcode) -> Candidates {
        let info = self.target.info(opcode);
        let (mut rules, mut starts, mut interested) = (Vec::new(), [0; Sweep::COUNT + 1], [Sweep::NONE; 3]);
        for (index, sweep) in self.sweeps.iter().enumerate() {
            for &rule in
                sweep.iter().filter(|rule| info.role != Role::Debug && rule.starts_from(opcode, info))
            {
                rules.push(rule);
                for sweeps in &mut interested[rule.least_movement() as usize..] {
                    *sweeps = sweeps.union(Sweep::numbered(index));
                }
            }
            starts[index + 1] = rules.len() as u16;
        }
        Candidates { rules: rules.into(), starts, interested }
    }
}
