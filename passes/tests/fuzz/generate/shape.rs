//! Random control-flow graphs: diamonds, loops of one block, nested and irreducible loops, early returns
//! and unreachable blocks.
//!
//! Forward edges alone lead to every reachable block, so a block's dominators come before it.

use crate::numbers::{one_of, percent};
use fastrand::Rng;

#[derive(Clone, Copy)]
pub enum Exit {
    Return,
    Jump(usize),
    /// To this block, or else to the next.
    Branch(usize),
}

pub struct Shape {
    pub exits: Vec<Exit>,
    /// By block: one bit for each block whose registers it may read.
    dominators: Vec<u32>,
}

impl Shape {
    pub fn new(rng: &mut Rng) -> Self {
        let large = rng.usize(6..16);
        let count = if percent(rng, 3) { large } else { one_of(rng, &[1, 1, 1, 1, 1, 3, 3, 3, 4, 4, 5]) };
        let mut shape = Self { exits: Vec::new(), dominators: vec![u32::MAX; count] };
        let mut reached: Vec<bool> = (0..count).map(|block| block == 0).collect();
        for block in 0..count {
            shape.exits.push(choose_exit(rng, block, &reached));
            for successor in shape.successors(block) {
                reached[successor] |= reached[block];
            }
        }
        for _ in 0..count {
            for block in 0..count {
                let reaching = shape.predecessors(block).filter(|&from| reached[from]);
                let shared = reaching.map(|from| shape.dominators[from]).reduce(|a, b| a & b);
                shape.dominators[block] = shared.unwrap_or(1) | 1 << block;
            }
        }
        shape
    }

    pub fn successors(&self, block: usize) -> impl Iterator<Item = usize> + use<> {
        let successors = match self.exits[block] {
            Exit::Return => [None, None],
            Exit::Jump(to) => [Some(to), None],
            Exit::Branch(to) => [Some(to), Some(block + 1)],
        };
        successors.into_iter().flatten()
    }

    pub fn predecessors(&self, block: usize) -> impl Iterator<Item = usize> {
        (0..self.exits.len()).filter(move |&from| self.successors(from).any(|to| to == block))
    }

    /// The first two lines of `block` in MIR.
    pub fn heading(&self, block: usize) -> String {
        let successors: Vec<_> = self.successors(block).map(|to| format!("%bb.{to}")).collect();
        format!("  bb.{block}:\n    successors: {}\n", successors.join(", "))
    }

    pub fn dominates(&self, above: usize, block: usize) -> bool {
        self.dominators[block] >> above & 1 != 0
    }
}

fn choose_exit(rng: &mut Rng, block: usize, reached: &[bool]) -> Exit {
    let (next, count) = (block + 1, reached.len());
    if next == count {
        return Exit::Return;
    }
    let further = (next + 1 < count).then(|| rng.usize(next + 1..count.min(next + 4)));
    let back = (block > 0).then(|| rng.usize(1..=block)).filter(|&back| reached[back]);
    match (rng.u8(..100), further, back) {
        (0..3, Some(further), _) => Exit::Jump(further),
        (3..40, Some(further), _) if reached[next] => Exit::Jump(further),
        (40..46, ..) if reached[next] => Exit::Return,
        (0..55, Some(further), _) => Exit::Branch(further),
        (30..80, ..) if block > 0 => Exit::Branch(block),
        (80..94, _, Some(back)) => Exit::Branch(back),
        _ => Exit::Jump(next),
    }
}
