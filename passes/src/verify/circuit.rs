//! Boolean circuits in which equal gates are one gate.
//!
//! Two equal [`Lit`]s always have the same value, so most of a proof is done by building both sides in one
//! circuit. A gate comes after its arguments, and the newest gates can be taken back.

use rustc_hash::FxHashSet;
use std::ops::{BitXor, Not};

/// The output of a gate, plain or inverted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

impl Lit {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of_gate(index: usize) -> Self {
        Self(index as u32 * 2)
    }

    pub fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub fn code(self) -> u32 {
        self.0
    }

    pub fn is_inverted(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn is_constant(self) -> bool {
        self.gate() == 0
    }

    /// Its value in 64 cases, given that of its gate.
    pub fn given(self, gate: u64) -> u64 {
        if self.is_inverted() { !gate } else { gate }
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        self ^ true
    }
}

impl BitXor<bool> for Lit {
    type Output = Self;

    fn bitxor(self, invert: bool) -> Self {
        Self(self.0 ^ u32::from(invert))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Gate 0.
    False,
    /// A variable.
    Input,
    /// A variable that stands for an undefined bit.
    Undefined,
    And,
    Xor,
    Majority,
    /// The second argument if the first is set, else the third.
    Mux,
    /// A bit of a product. Its arguments are the gate of the bit below (or false) and one bit of each factor.
    Product,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Gate {
    pub kind: Kind,
    /// Those that the kind does not take are false.
    pub args: [Lit; 3],
}

impl Gate {
    /// The arguments that alone decide its value. Variables and products have none.
    pub fn inputs(&self) -> &[Lit] {
        match self.kind {
            Kind::And | Kind::Xor => &self.args[..2],
            Kind::Majority | Kind::Mux => &self.args,
            _ => &[],
        }
    }

    /// Its value in 64 cases, given those of the gates of its [inputs](Self::inputs).
    pub fn evaluate(&self, value: impl Fn(usize) -> u64) -> u64 {
        let arg = |position: usize| self.args[position].given(value(self.args[position].gate()));
        match self.kind {
            Kind::And => arg(0) & arg(1),
            Kind::Xor => arg(0) ^ arg(1),
            Kind::Majority => arg(0) & arg(1) | arg(2) & (arg(0) | arg(1)),
            Kind::Mux => arg(0) & arg(1) | !arg(0) & arg(2),
            _ => 0,
        }
    }

    fn bucket(&self, buckets: usize) -> usize {
        let mix = |hash: u64, arg: &Lit| (hash ^ u64::from(arg.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (self.args.iter().fold((self.kind as u64) << 32, mix) >> 32) as usize & (buckets - 1)
    }
}

struct Node {
    gate: Gate,
    /// The next older gate in its bucket, or 0.
    older: u32,
    origin: u32,
}

pub struct Circuit {
    nodes: Vec<Node>,
    /// The newest gate of each bucket, or 0. A power of two of them.
    buckets: Vec<u32>,
    origin: u32,
}

impl Default for Circuit {
    fn default() -> Self {
        let gate = Gate { kind: Kind::False, args: [Lit::FALSE; 3] };
        Self { nodes: vec![Node { gate, older: 0, origin: 0 }], buckets: vec![0; 256], origin: 0 }
    }
}

impl Circuit {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn gate(&self, index: usize) -> &Gate {
        &self.nodes[index].gate
    }

    /// The same number for the gates that one instruction made.
    pub fn origin(&self, index: usize) -> u32 {
        self.nodes[index].origin
    }

    /// Starts the gates of another instruction.
    pub fn next_origin(&mut self) {
        self.origin = self.origin.wrapping_add(1);
    }

    /// Takes back all but the first `len` gates.
    pub fn truncate(&mut self, len: usize) {
        for node in self.nodes.drain(len..).rev() {
            if !matches!(node.gate.kind, Kind::Input | Kind::Undefined) {
                let bucket = node.gate.bucket(self.buckets.len());
                self.buckets[bucket] = node.older;
            }
        }
    }

    /// A new variable, of kind `Input` or `Undefined`.
    pub fn variable(&mut self, kind: Kind) -> Lit {
        self.nodes.push(Node { gate: Gate { kind, args: [Lit::FALSE; 3] }, older: 0, origin: self.origin });
        Lit::of_gate(self.nodes.len() - 1)
    }

    /// A gate of any kind that has arguments.
    pub fn build(&mut self, kind: Kind, [a, b, c]: [Lit; 3]) -> Lit {
        match kind {
            Kind::And => self.and(a, b),
            Kind::Xor => self.xor(a, b),
            Kind::Majority => self.majority(a, b, c),
            Kind::Mux => self.mux(a, b, c),
            _ => self.intern(kind, [a, b, c]),
        }
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        match (a.min(b), a.max(b)) {
            (Lit::FALSE, _) => Lit::FALSE,
            (Lit::TRUE, b) => b,
            (a, b) if a == b => a,
            (a, b) if a == !b => Lit::FALSE,
            (a, b) => self.intern(Kind::And, [a, b, Lit::FALSE]),
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let plain = match (a.gate().min(b.gate()), a.gate().max(b.gate())) {
            (0, b) => Lit::of_gate(b),
            (a, b) if a == b => Lit::FALSE,
            (a, b) => self.intern(Kind::Xor, [Lit::of_gate(a), Lit::of_gate(b), Lit::FALSE]),
        };
        plain ^ (a.is_inverted() != b.is_inverted())
    }

    pub fn majority(&mut self, a: Lit, b: Lit, c: Lit) -> Lit {
        let (low, high) = (a.min(b), a.max(b));
        match [low.min(c), c.clamp(low, high), high.max(c)] {
            [Lit::FALSE, b, c] => self.and(b, c),
            [Lit::TRUE, b, c] => self.or(b, c),
            [a, b, c] if a == b || b == c => b,
            [a, b, c] if a == !b => c,
            [a, b, c] if b == !c => a,
            args => {
                let invert = args[0].is_inverted();
                self.intern(Kind::Majority, args.map(|arg| arg ^ invert)) ^ invert
            }
        }
    }

    pub fn mux(&mut self, test: Lit, then: Lit, otherwise: Lit) -> Lit {
        let given =
            |arm: Lit, value: Lit| if arm.gate() == test.gate() { value ^ (arm != test) } else { arm };
        if test.is_constant() {
            return if test == Lit::TRUE { then } else { otherwise };
        }
        match (given(then, Lit::TRUE), given(otherwise, Lit::FALSE)) {
            (a, b) if a == b => a,
            (a, b) if a == !b => self.xor(test, b),
            (a, b) if a.is_constant() => self.and(!test, b ^ a.is_inverted()) ^ a.is_inverted(),
            (a, b) if b.is_constant() => self.and(test, a ^ b.is_inverted()) ^ b.is_inverted(),
            (a, b) if test.is_inverted() => self.mux(!test, b, a),
            (a, b) => {
                self.intern(Kind::Mux, [test, a ^ a.is_inverted(), b ^ a.is_inverted()]) ^ a.is_inverted()
            }
        }
    }

    /// The value of every gate in 64 cases, given those of each variable. There must be no products.
    pub fn simulate(&self, mut variable: impl FnMut() -> u64) -> Vec<u64> {
        let mut values = Vec::with_capacity(self.len());
        for Node { gate, .. } in &self.nodes {
            let is_variable = matches!(gate.kind, Kind::Input | Kind::Undefined);
            values.push(if is_variable { variable() } else { gate.evaluate(|index| values[index]) });
        }
        values
    }

    /// Some of the literals that are true when all of `conditions` are, taking the first conditions first.
    pub fn implied(&self, conditions: impl DoubleEndedIterator<Item = Lit>) -> FxHashSet<Lit> {
        const LIMIT: usize = 256;
        let (mut implied, mut waiting) =
            (FxHashSet::from_iter([Lit::TRUE]), Vec::from_iter(conditions.rev()));
        while implied.len() < LIMIT
            && let Some(lit) = waiting.pop()
        {
            let gate = self.gate(lit.gate());
            if implied.insert(lit) && gate.kind == Kind::And && !lit.is_inverted() {
                waiting.extend(gate.inputs());
            }
        }
        implied
    }

    fn intern(&mut self, kind: Kind, args: [Lit; 3]) -> Lit {
        let gate = Gate { kind, args };
        let bucket = gate.bucket(self.buckets.len());
        let newest_arg = args.iter().fold(0, |newest, arg| arg.gate().max(newest));
        let mut index = self.buckets[bucket] as usize;
        while index > newest_arg {
            if self.nodes[index].gate == gate {
                return Lit::of_gate(index);
            }
            index = self.nodes[index].older as usize;
        }
        if let Some(existing) = self.collapsed(&gate) {
            return existing;
        }
        let index = self.nodes.len();
        let older = std::mem::replace(&mut self.buckets[bucket], index as u32);
        self.nodes.push(Node { gate, older, origin: self.origin });
        if index > self.buckets.len() {
            self.grow();
        }
        Lit::of_gate(index)
    }

    fn grow(&mut self) {
        let count = self.nodes.len().next_power_of_two() * 2;
        self.buckets = vec![0; count];
        for (index, node) in self.nodes.iter_mut().enumerate().skip(1) {
            if !matches!(node.gate.kind, Kind::Input | Kind::Undefined) {
                node.older = std::mem::replace(&mut self.buckets[node.gate.bucket(count)], index as u32);
            }
        }
    }

    /// The constant, argument or argument's argument that has the truth table of `gate`. This is what makes
    /// `x ^ y ^ y` into `x`, and the carries of a sum of two sign-extended numbers into one.
    fn collapsed(&self, gate: &Gate) -> Option<Lit> {
        const COLUMNS: [u64; 6] = [
            0xaaaa_aaaa_aaaa_aaaa,
            0xcccc_cccc_cccc_cccc,
            0xf0f0_f0f0_f0f0_f0f0,
            0xff00_ff00_ff00_ff00,
            0xffff_0000_ffff_0000,
            0xffff_ffff_0000_0000,
        ];
        let (mut leaves, mut count, mut overlap) = ([0; 9], 0, false);
        for arg in gate.inputs() {
            for below in self.gate(arg.gate()).inputs() {
                let is_new = !leaves[..count].contains(&below.gate());
                overlap |= !is_new || gate.inputs().iter().any(|arg| arg.gate() == below.gate());
                leaves[count] = below.gate();
                count += usize::from(is_new);
            }
        }
        if !overlap {
            return None;
        }
        // An argument that another one reads must be the same column in both places.
        let is_leaf = |index: usize| leaves[..count].contains(&index) || self.gate(index).inputs().is_empty();
        let mut columns = smallvec::SmallVec::<[usize; 9]>::new();
        for arg in gate.inputs() {
            let below =
                if is_leaf(arg.gate()) { std::slice::from_ref(arg) } else { self.gate(arg.gate()).inputs() };
            for leaf in below {
                if !columns.contains(&leaf.gate()) {
                    columns.push(leaf.gate());
                }
            }
        }
        if columns.len() > COLUMNS.len() {
            return None;
        }
        let column = |index| columns.iter().position(|&leaf| leaf == index).map(|at| COLUMNS[at]);
        let table = |index| {
            column(index).unwrap_or_else(|| self.gate(index).evaluate(|leaf| column(leaf).unwrap_or(0)))
        };
        let wanted = gate.evaluate(table);
        let candidates = [0].into_iter().chain(columns.iter().copied());
        candidates.chain(gate.inputs().iter().map(|arg| arg.gate())).find_map(|index| {
            let found = table(index);
            (found == wanted || found == !wanted).then(|| Lit::of_gate(index) ^ (found != wanted))
        })
    }
}
