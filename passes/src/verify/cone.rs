//! Cuts a small problem out of a large circuit.
//!
//! A gate that is left out becomes a free variable. That only adds cases, so what holds in the cone holds in
//! the circuit. Gates are numbered afresh, so repeated code gives the same problem again.

use super::circuit::{Circuit, Kind, Lit};
use super::words::Word;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// How much of the circuit to take.
#[derive(Clone, Copy)]
pub struct Reach {
    /// How many instructions back from the roots.
    pub depth: u32,
    pub gates: usize,
    /// Whether products are multiplied out, or stay unknown.
    pub products: bool,
}

/// Some gates of a circuit.
#[derive(Default)]
pub struct Cone {
    inner: FxHashSet<usize>,
    /// The inner gates and their arguments.
    touched: FxHashSet<usize>,
    /// Whether a plain gate was left out.
    pub is_cut: bool,
    pub has_products: bool,
}

impl Cone {
    /// The gates nearest to `roots`.
    pub fn new(circuit: &Circuit, roots: impl Iterator<Item = Lit>, reach: Reach) -> Self {
        let mut cone = Self::default();
        let mut queue: VecDeque<(usize, u32)> = roots.map(|root| (root.gate(), 0)).collect();
        while let Some((index, depth)) = queue.pop_front() {
            if index == 0 || !cone.touched.insert(index) {
                continue;
            }
            let gate = circuit.gate(index);
            cone.has_products |= gate.kind == Kind::Product;
            let args = if gate.kind == Kind::Product && reach.products { &gate.args } else { gate.inputs() };
            if args.is_empty() {
                continue;
            }
            if depth >= reach.depth || cone.inner.len() >= reach.gates {
                cone.is_cut = true;
                continue;
            }
            cone.inner.insert(index);
            for arg in args {
                if circuit.origin(arg.gate()) == circuit.origin(index) {
                    queue.push_front((arg.gate(), depth));
                } else {
                    queue.push_back((arg.gate(), depth + 1));
                }
            }
        }
        cone
    }

    pub fn touches(&self, lit: Lit) -> bool {
        self.touched.contains(&lit.gate())
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.touched.is_disjoint(&other.touched)
    }

    pub fn extend(&mut self, other: &Self) {
        self.inner.extend(&other.inner);
        self.touched.extend(&other.touched);
    }

    /// A circuit of plain gates, and what has become of `roots` in it. Once it has `limit` gates, further
    /// products stay unknown.
    pub fn extract(&self, circuit: &Circuit, roots: &[Lit], limit: usize) -> (Circuit, Vec<Lit>) {
        let mut copy = Copier { from: circuit, to: Circuit::default(), gates: FxHashMap::default() };
        copy.gates.insert(0, Lit::FALSE);
        let mut inner: Vec<usize> = self.inner.iter().copied().collect();
        inner.sort_unstable();
        for index in inner {
            let gate = circuit.gate(index);
            let copied = match gate.kind {
                Kind::Product if copy.to.len() > limit => continue,
                Kind::Product => copy.product(index),
                kind => {
                    let args = gate.args.map(|arg| copy.lit(arg));
                    copy.to.build(kind, args)
                }
            };
            copy.gates.insert(index, copied);
        }
        let roots = roots.iter().map(|&root| copy.lit(root)).collect();
        (copy.to, roots)
    }
}

struct Copier<'c> {
    from: &'c Circuit,
    to: Circuit,
    gates: FxHashMap<usize, Lit>,
}

impl Copier<'_> {
    fn lit(&mut self, lit: Lit) -> Lit {
        *self.gates.entry(lit.gate()).or_insert_with(|| self.to.variable(Kind::Input)) ^ lit.is_inverted()
    }

    fn product(&mut self, index: usize) -> Lit {
        let from = self.from;
        let below = |&index: &usize| Some(from.gate(index).args[0].gate()).filter(|&below| below != 0);
        let chain: Vec<usize> = std::iter::successors(Some(index), below).collect();
        let width = chain.len();
        let [a, b] = [1, 2]
            .map(|factor| Word::new(width, |at| self.lit(from.gate(chain[width - 1 - at]).args[factor])));
        self.to.long_multiply(&a, &b)[width - 1]
    }
}
