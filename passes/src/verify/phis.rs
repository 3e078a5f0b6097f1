//! Which bits of a block's PHIs are equal, in both versions at once.
//!
//! Bits that take the same gates on every forward edge are first supposed equal, and a bit that takes one
//! gate on all of them is supposed to be that gate. Each back edge then splits what it contradicts. What
//! no back edge contradicts holds in every round, by induction.

use super::circuit::{Circuit, Kind, Lit};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

#[derive(Default)]
pub struct Phis {
    /// Bits in different classes are never again supposed equal.
    classes: Vec<u32>,
    /// The bits that a back edge has changed.
    varies: Vec<bool>,
    /// Bits in one group are now supposed equal, or opposite where `inverted` differs.
    groups: Vec<u32>,
    inverted: Vec<bool>,
    /// The gate that a bit is now supposed to keep.
    kept: Vec<Option<Lit>>,
}

impl Phis {
    /// The bits on entry, given those that each forward edge brings. There is at least one such edge.
    pub fn enter(&mut self, circuit: &mut Circuit, edges: &[Vec<Lit>]) -> Vec<Lit> {
        let first = &edges[0];
        self.classes.resize(first.len(), 0);
        self.varies.resize(first.len(), false);
        self.inverted = first.iter().map(|bit| bit.is_inverted()).collect();
        let is_kept = |at: usize| !self.varies[at] && edges.iter().all(|edge| edge[at] == first[at]);
        self.kept = (0..first.len()).map(|at| is_kept(at).then_some(first[at])).collect();
        self.groups = edges.iter().fold(self.classes.clone(), |groups, edge| self.split(&groups, edge));
        let mut variables = vec![None; first.len()];
        let bit = |at: usize| {
            self.kept[at].unwrap_or_else(|| {
                let variable = &mut variables[self.groups[at] as usize];
                *variable.get_or_insert_with(|| circuit.variable(Kind::Input)) ^ self.inverted[at]
            })
        };
        (0..first.len()).map(bit).collect()
    }

    /// Whether the bits that a back edge brings agree with what was supposed. If not, less is from now on.
    pub fn holds_on(&mut self, edge: &[Lit]) -> bool {
        let classes = self.split(&self.groups, edge);
        // Both are numbered by first appearance, so equal partitions are equal lists.
        let mut holds = classes == self.groups;
        for (at, kept) in self.kept.iter().enumerate() {
            if kept.is_some_and(|kept| kept != edge[at]) {
                (self.varies[at], holds) = (true, false);
            }
        }
        if !holds {
            self.classes = numbered(classes.iter().zip(&self.varies));
        }
        holds
    }

    fn split(&self, groups: &[u32], edge: &[Lit]) -> Vec<u32> {
        numbered((0..edge.len()).map(|at| (groups[at], edge[at] ^ self.inverted[at])))
    }
}

/// Gives a bit the same gate on all `edges` where that is right on each, given the literals that are
/// `implied` there. So `x` where it is known to be zero, and zero elsewhere, is zero.
pub fn unify(edges: &mut [Vec<Lit>], implied: &[FxHashSet<Lit>]) {
    for at in 0..edges[0].len() {
        let fits = |&common: &Lit| {
            edges.iter().zip(implied).all(|(edge, implied)| {
                let both =
                    |value: bool| [edge[at], common].iter().all(|&bit| implied.contains(&(bit ^ value)));
                edge[at] == common || both(false) || both(true)
            })
        };
        let gate = edges.iter().map(|edge| edge[at]).find(|bit| !bit.is_constant());
        if edges.iter().any(|edge| edge[at] != edges[0][at])
            && let Some(common) = [Lit::FALSE, Lit::TRUE].into_iter().chain(gate).find(fits)
        {
            edges.iter_mut().for_each(|edge| edge[at] = common);
        }
    }
}

fn numbered<K: Eq + Hash>(keys: impl ExactSizeIterator<Item = K>) -> Vec<u32> {
    let mut numbers = FxHashMap::with_capacity_and_hasher(keys.len(), Default::default());
    let number = |key| {
        let next = numbers.len() as u32;
        *numbers.entry(key).or_insert(next)
    };
    keys.map(number).collect()
}
