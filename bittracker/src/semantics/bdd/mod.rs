//! The reading of a definition as reduced ordered binary decision diagrams, in which equal functions are the same node.
//!
//! The diagrams of sums, compares and selects are small if the bits of one weight are tested together. Those of products
//! are not.

mod words;

use super::Op;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// A Boolean function.
pub type Bdd = u32;
/// A word, from its lowest bit up.
pub type Bits = Vec<Bdd>;

/// The function that never holds.
pub const FALSE: Bdd = 0;
/// The function that always holds.
pub const TRUE: Bdd = 1;

/// The function that is `high` if the variable at `level` is true, and else `low`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    level: u32,
    low: Bdd,
    high: Bdd,
}

/// The nodes of some diagrams.
pub struct Store {
    capacity: usize,
    nodes: Vec<Node>,
    index: FxHashMap<Node, Bdd>,
    /// Recent results of [`Store::choose`], after their arguments.
    cache: Vec<[Bdd; 4]>,
}

impl Store {
    /// A store that [is full](Store::is_full) at `capacity` nodes.
    pub fn new(capacity: usize) -> Self {
        let nodes = [FALSE, TRUE].map(|leaf| Node { level: u32::MAX, low: leaf, high: leaf }).to_vec();
        Self { capacity, nodes, index: FxHashMap::default(), cache: vec![[FALSE; 4]; 1 << 12] }
    }

    /// Whether it has run out of nodes. Its results mean nothing from then on.
    pub fn is_full(&self) -> bool {
        self.nodes.len() >= self.capacity
    }

    /// The `width` bits that `op` makes of `arguments`, or `None` if it is no function of their values.
    pub fn apply(&mut self, op: Op, width: usize, arguments: &[&[Bdd]]) -> Option<Bits> {
        words::apply(self, op, width, arguments)
    }

    fn node(&mut self, node: Node) -> Bdd {
        if node.low == node.high {
            return node.low;
        }
        if self.nodes.len() > 2 * self.cache.len() {
            self.cache = vec![[FALSE; 4]; 4 * self.cache.len()];
        }
        *self.index.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as Bdd - 1
        })
    }

    /// The variable that is tested at `level`. Level 0 is tested first.
    pub fn variable(&mut self, level: u32) -> Bdd {
        self.node(Node { level, low: FALSE, high: TRUE })
    }

    /// `then` where `condition` holds, and elsewhere `otherwise`.
    pub fn choose(&mut self, condition: Bdd, then: Bdd, otherwise: Bdd) -> Bdd {
        match (condition, then, otherwise) {
            (TRUE, ..) => return then,
            (FALSE, ..) => return otherwise,
            (_, TRUE, FALSE) => return condition,
            _ if then == otherwise => return then,
            _ if self.is_full() => return FALSE,
            _ => {}
        }
        let hash = FxBuildHasher.hash_one((condition, then, otherwise)) as usize;
        let [a, b, c, result] = self.cache[hash & (self.cache.len() - 1)];
        if a == condition && b == then && c == otherwise {
            return result;
        }
        let (a, b, c) =
            (self.nodes[condition as usize], self.nodes[then as usize], self.nodes[otherwise as usize]);
        let level = a.level.min(b.level).min(c.level);
        let split =
            |node: Node, whole| if node.level == level { (node.low, node.high) } else { (whole, whole) };
        let (a, b, c) = (split(a, condition), split(b, then), split(c, otherwise));
        let (low, high) = (self.choose(a.0, b.0, c.0), self.choose(a.1, b.1, c.1));
        let result = self.node(Node { level, low, high });
        let slot = hash & (self.cache.len() - 1);
        self.cache[slot] = [condition, then, otherwise, result];
        result
    }

    /// The complement of `a`.
    pub fn not(&mut self, a: Bdd) -> Bdd {
        self.choose(a, FALSE, TRUE)
    }

    /// Where both hold.
    pub fn and(&mut self, a: Bdd, b: Bdd) -> Bdd {
        self.choose(a, b, FALSE)
    }

    /// Where either holds.
    pub fn or(&mut self, a: Bdd, b: Bdd) -> Bdd {
        self.choose(a, TRUE, b)
    }

    /// Where they differ.
    pub fn xor(&mut self, a: Bdd, b: Bdd) -> Bdd {
        if a == b {
            return FALSE;
        }
        let opposite = self.not(b);
        self.choose(a, opposite, b)
    }

    /// Whether `a` holds for both values of each variable whose level is marked in `bound`.
    pub fn for_all(&mut self, a: Bdd, bound: &[bool], done: &mut FxHashMap<Bdd, Bdd>) -> Bdd {
        if let Some(known) = done.get(&a).copied().or((a <= TRUE).then_some(a)) {
            return known;
        }
        let Node { level, low, high } = self.nodes[a as usize];
        let (low, high) = (self.for_all(low, bound, done), self.for_all(high, bound, done));
        let result =
            if bound[level as usize] { self.and(low, high) } else { self.node(Node { level, low, high }) };
        done.insert(a, result);
        result
    }

    /// The levels of some variables whose truth makes `a` true if the others are false. `a` is not `FALSE`.
    pub fn example(&self, mut a: Bdd) -> Vec<u32> {
        let mut levels = Vec::new();
        while a != TRUE {
            let Node { level, low, high } = self.nodes[a as usize];
            levels.extend((low == FALSE).then_some(level));
            a = if low == FALSE { high } else { low };
        }
        levels
    }
}
