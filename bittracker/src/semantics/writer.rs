//! The notation in which definitions are written.

use super::{Definition, Node, NodeId, Op, Store, low_mask};
use std::cell::RefCell;

/// A definition being written. Equal terms share one node.
#[derive(Default)]
pub(crate) struct Writer(RefCell<Definition>);

/// A value in a definition being written. The operators wrap, and `>>` fills with zeros.
#[derive(Clone, Copy)]
pub(crate) struct Term<'w> {
    writer: &'w Writer,
    id: NodeId,
    width: u32,
}

impl Writer {
    /// Runs `write` and returns what it wrote, less the terms that it left unused.
    pub fn define(write: impl FnOnce(&Writer)) -> Definition {
        let writer = Self::default();
        write(&writer);
        without_unused_nodes(writer.0.into_inner())
    }

    /// The operand at `position`, read as `width` bits.
    pub fn operand(&self, position: usize, width: u32) -> Term<'_> {
        self.apply(Op::Operand(position as u8), width, &[])
    }

    pub fn constant(&self, value: u64, width: u32) -> Term<'_> {
        self.apply(Op::Const(value & low_mask(width)), width, &[])
    }

    /// Any value. No two share their bits, as other equal terms do.
    pub fn undefined(&self, width: u32) -> Term<'_> {
        let nodes = &mut self.0.borrow_mut().nodes;
        nodes.push(Node { op: Op::Undefined, width, args: [NodeId(0); 3] });
        Term { writer: self, id: NodeId(nodes.len() as u16 - 1), width }
    }

    /// Gives the next result operand its value.
    pub fn result(&self, value: Term) {
        self.0.borrow_mut().results.push(value.id);
    }

    /// Puts what `change` makes of each result, given its position, in its place.
    pub fn change_results<'w>(&'w self, change: impl Fn(usize, Term<'w>) -> Term<'w>) {
        let results = std::mem::take(&mut self.0.borrow_mut().results);
        for (position, id) in results.into_iter().enumerate() {
            let width = self.0.borrow().node(id).width;
            self.result(change(position, Term { writer: self, id, width }));
        }
    }

    pub fn store(&self, address: Term, value: Term) {
        self.0.borrow_mut().store = Some(Store { address: address.id, value: value.id });
    }

    /// Adds a case in which the instruction sets the sticky overflow flag.
    pub fn overflow_if(&self, condition: Term) {
        let earlier = self.0.borrow().overflow;
        let any = earlier.map_or(condition.id, |id| (Term { writer: self, id, width: 1 } | condition).id);
        self.0.borrow_mut().overflow = Some(any);
    }

    pub fn branch_if(&self, condition: Term) {
        self.0.borrow_mut().branch = Some(condition.id);
    }

    pub fn apply(&self, op: Op, width: u32, args: &[Term]) -> Term<'_> {
        assert!((1..=64).contains(&width), "{op:?} is {width} bits wide");
        let node =
            Node { op, width, args: std::array::from_fn(|n| args.get(n).map_or(NodeId(0), |arg| arg.id)) };
        let nodes = &mut self.0.borrow_mut().nodes;
        let index = nodes.iter().position(|other| *other == node).unwrap_or_else(|| {
            nodes.push(node);
            nodes.len() - 1
        });
        Term { writer: self, id: NodeId(index as u16), width }
    }
}

fn without_unused_nodes(mut definition: Definition) -> Definition {
    let Definition { nodes, results, store, overflow, branch, .. } = &mut definition;
    let stored = store.iter_mut().flat_map(|store| [&mut store.address, &mut store.value]);
    let roots: Vec<&mut NodeId> = results.iter_mut().chain(stored).chain(overflow).chain(branch).collect();
    let mut used = vec![false; nodes.len()];
    roots.iter().for_each(|root| used[root.index()] = true);
    for (index, node) in nodes.iter().enumerate().rev() {
        if used[index] {
            node.args().iter().for_each(|arg| used[arg.index()] = true);
        }
    }
    let mut new_ids = Vec::with_capacity(nodes.len());
    for (mut node, used) in std::mem::take(nodes).into_iter().zip(used) {
        new_ids.push(NodeId(nodes.len() as u16));
        node.args = node.args.map(|arg| new_ids[arg.index()]);
        nodes.extend(used.then_some(node));
    }
    roots.into_iter().for_each(|root| *root = new_ids[root.index()]);
    definition
}

impl<'w> Term<'w> {
    pub fn width(self) -> u32 {
        self.width
    }

    pub fn as_constant(self) -> Option<u64> {
        match self.writer.0.borrow().node(self.id).op {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }

    /// A constant as wide as this term.
    pub fn number(self, value: i64) -> Self {
        self.writer.constant(value as u64, self.width)
    }

    /// The `width` bits from `low` up.
    pub fn slice(self, low: u32, width: u32) -> Self {
        assert!(low + width <= self.width, "the slice ends past bit {}", self.width);
        self.resize(Op::Slice(low as u8), width)
    }

    pub fn bit(self, position: u32) -> Self {
        self.slice(position, 1)
    }

    /// The top bit.
    pub fn sign(self) -> Self {
        self.bit(self.width - 1)
    }

    /// The `width`-bit piece at `index`, counting pieces from the lowest.
    pub fn lane(self, index: u32, width: u32) -> Self {
        self.slice(index * width, width)
    }

    /// Every `width`-bit piece, lowest first.
    pub fn lanes(self, width: u32) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.width / width).map(move |index| self.lane(index, width))
    }

    /// The pieces side by side, lowest first.
    pub fn join(pieces: impl IntoIterator<Item = Self>) -> Self {
        pieces.into_iter().reduce(|low, high| high.concat(low)).expect("there is a piece to join")
    }

    /// This term above `low`.
    pub fn concat(self, low: Self) -> Self {
        self.writer.apply(Op::Concat, self.width + low.width, &[self, low])
    }

    pub fn zext(self, width: u32) -> Self {
        assert!(width >= self.width, "an extension cannot narrow");
        self.resize(Op::Zext, width)
    }

    pub fn sext(self, width: u32) -> Self {
        assert!(width >= self.width, "an extension cannot narrow");
        self.resize(Op::Sext, width)
    }

    pub fn extend(self, width: u32, signed: bool) -> Self {
        if signed { self.sext(width) } else { self.zext(width) }
    }

    /// This term with undefined bits above it.
    pub fn any_extend(self, width: u32) -> Self {
        if width == self.width {
            return self;
        }
        self.writer.undefined(width - self.width).concat(self)
    }

    /// The low `width` bits, or an extension to that width.
    pub fn resized(self, width: u32, signed: bool) -> Self {
        if width < self.width { self.slice(0, width) } else { self.extend(width, signed) }
    }

    pub fn udiv(self, divisor: Self) -> Self {
        self.binary(Op::Udiv, self.width, divisor)
    }

    pub fn urem(self, divisor: Self) -> Self {
        self.binary(Op::Urem, self.width, divisor)
    }

    /// The upper half of the product at twice the width.
    pub fn high_product(self, other: Self, signed: bool) -> Self {
        let width = self.width;
        if width <= 32 {
            return (self.extend(2 * width, signed) * other.extend(2 * width, signed)).slice(width, width);
        }
        if signed {
            let excess = (self.sign().sext(width) & other) + (other.sign().sext(width) & self);
            return self.high_product(other, false) - excess;
        }
        let half = |word: Self, index| word.zext(64).lane(index, 32).zext(64);
        let product = |own, others| half(self, own) * half(other, others);
        let inner = product(1, 0) + half(product(0, 0), 1);
        let outer = product(0, 1) + half(inner, 0);
        let high = product(1, 1) + half(inner, 1) + half(outer, 1);
        match 64 - width {
            0 => high,
            spare => {
                high.slice(0, width - spare).concat((self.zext(64) * other.zext(64)).slice(width, spare))
            }
        }
    }

    pub fn poison_if(self, condition: Self) -> Self {
        self.writer.apply(Op::Poison, self.width, &[self, condition])
    }

    /// This term, all of which is poison if any part is. Only a term that moves bits needs telling.
    pub fn as_one_lane(self) -> Self {
        let op = self.writer.0.borrow().node(self.id).op;
        let moves = matches!(op, Op::Operand(_) | Op::Slice(_) | Op::Concat | Op::Load);
        if moves { self.poison_if(self.writer.constant(0, 1)) } else { self }
    }

    pub fn frozen(self) -> Self {
        self.writer.apply(Op::Freeze, self.width, &[self])
    }

    pub fn hidden(self) -> Self {
        self.writer.apply(Op::Hide, self.width, &[self])
    }

    pub fn ashr(self, amount: Self) -> Self {
        self.writer.apply(Op::Ashr, self.width, &[self, amount])
    }

    pub fn eq(self, other: Self) -> Self {
        self.binary(Op::Eq, 1, other)
    }

    pub fn ult(self, other: Self) -> Self {
        self.binary(Op::Ult, 1, other)
    }

    pub fn slt(self, other: Self) -> Self {
        self.binary(Op::Slt, 1, other)
    }

    pub fn less(self, other: Self, signed: bool) -> Self {
        if signed { self.slt(other) } else { self.ult(other) }
    }

    /// One bit: whether no bit is set.
    pub fn is_zero(self) -> Self {
        self.eq(self.number(0))
    }

    /// The magnitude. That of the most negative number is itself.
    pub fn abs(self) -> Self {
        self.sign().select(-self, self)
    }

    /// This signed number, clamped to what `width` bits hold. Clamping sets the overflow flag.
    pub fn saturate(self, width: u32, signed: bool) -> Self {
        let low = self.slice(0, width);
        let fits = low.extend(self.width, signed).eq(self);
        low.unless_overflow(!fits, self.sign(), signed)
    }

    /// This term; or if `overflow` is set, the least number when `negative` is set and else the greatest.
    pub fn unless_overflow(self, overflow: Self, negative: Self, signed: bool) -> Self {
        self.writer.overflow_if(overflow);
        let greatest = self.writer.constant(low_mask(self.width - u32::from(signed)), self.width);
        overflow.select(negative.sext(self.width) ^ greatest, self)
    }

    /// `then` if this one bit is set, else `otherwise`.
    pub fn select(self, then: Self, otherwise: Self) -> Self {
        assert!(self.width == 1 && then.width == otherwise.width, "a select of unequal widths");
        self.writer.apply(Op::Select, then.width, &[self, then, otherwise])
    }

    /// The one of `options` that the low bits of this term number. There is a power of two of them.
    pub fn choose(self, options: &[Self]) -> Self {
        match options.split_at(options.len() / 2) {
            ([], _) => options[0],
            (low, high) => self.bit(low.len().ilog2()).select(self.choose(high), self.choose(low)),
        }
    }

    /// The byte that this term numbers, among a power of two of 64-bit `words`.
    pub fn choose_byte(self, words: &[Self]) -> Self {
        let distance = self.slice(0, 3).concat(self.writer.constant(0, 3));
        (self.slice(3, self.width - 3).choose(words) >> distance).slice(0, 8)
    }

    pub fn leading_zeros(self) -> Self {
        self.writer.apply(Op::LeadingZeros, self.width, &[self])
    }

    pub fn pop_count(self) -> Self {
        self.writer.apply(Op::PopCount, self.width, &[self])
    }

    pub fn reverse(self) -> Self {
        self.writer.apply(Op::Reverse, self.width, &[self])
    }

    /// The `width` bits in memory at this address.
    pub fn load(self, width: u32) -> Self {
        self.writer.apply(Op::Load, width, &[self])
    }

    fn resize(self, op: Op, width: u32) -> Self {
        if width == self.width { self } else { self.writer.apply(op, width, &[self]) }
    }

    fn binary(self, op: Op, width: u32, other: Self) -> Self {
        assert_eq!(self.width, other.width, "{op:?} of unequal widths");
        self.writer.apply(op, width, &[self, other])
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident |$a:ident, $b:ident| $body:expr;)*) => {$(
        impl std::ops::$trait for Term<'_> {
            type Output = Self;

            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    )*};
}

operators! {
    BitAnd bitand |a, b| a.binary(Op::And, a.width, b);
    BitOr bitor |a, b| a.binary(Op::Or, a.width, b);
    BitXor bitxor |a, b| a.binary(Op::Xor, a.width, b);
    Add add |a, b| a.binary(Op::Add, a.width, b);
    Sub sub |a, b| a.binary(Op::Sub, a.width, b);
    Mul mul |a, b| a.binary(Op::Mul, a.width, b);
    Shl shl |a, b| a.writer.apply(Op::Shl, a.width, &[a, b]);
    Shr shr |a, b| a.writer.apply(Op::Lshr, a.width, &[a, b]);
}

impl std::ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.writer.apply(Op::Not, self.width, &[self])
    }
}

impl std::ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.number(0) - self
    }
}
