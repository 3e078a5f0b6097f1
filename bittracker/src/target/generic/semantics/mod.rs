//! What generic opcodes compute. A definition depends on the types, the numbers and the flags of an
//! instruction, and is written once for each combination that occurs.

mod arithmetic;
mod bits;
mod floats;
mod layout;
mod memory;
mod wide;

use super::{G_CONSTANT, G_FCONSTANT, Shape};
use crate::semantics::{Definition, Lanes, Op, Term, VectorDefinition, Writer, written_once};
use crate::target::{MAX_WIDTH, MiFlags, Opcode, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::num::NonZeroU8;
use std::sync::{LazyLock, Mutex};

/// All that a definition depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    opcode: Opcode,
    shapes: SmallVec<[Shape; 4]>,
    flags: MiFlags,
    /// What is in memory.
    memory: Option<Type>,
    /// How many low bits of that its range leaves open.
    significant_bits: Option<NonZeroU8>,
}

impl Key {
    #[inline]
    pub fn new(
        opcode: Opcode,
        mut shapes: SmallVec<[Shape; 4]>,
        mi_flags: MiFlags,
        memory: Option<Type>,
    ) -> Option<Self> {
        if matches!(opcode, G_CONSTANT | G_FCONSTANT) {
            shapes[1] = Shape::Number(shapes.get(1)?.number().map(|_| 0)?);
        }
        Some(Self {
            opcode,
            shapes,
            flags: mi_flags.intersection(MiFlags::POISON_GENERATING),
            memory,
            significant_bits: None,
        })
    }

    pub fn with_range(self, significant_bits: Option<NonZeroU8>) -> Self {
        Self { significant_bits, ..self }
    }

    /// The width of its widest register.
    pub fn widest(&self) -> u32 {
        self.shapes.iter().filter_map(|shape| shape.ty()).map(Type::bits).max().unwrap_or(0)
    }

    /// Only such a key has a definition, so an instruction that has one needs no other check of its types.
    fn is_well_formed(&self) -> bool {
        let info = self
            .opcode
            .index()
            .checked_sub(Opcode::FIRST_GENERIC)
            .and_then(|index| super::OPCODES.get(index));
        info.is_some_and(|info| super::misfit(self.opcode, info, &self.shapes).is_none())
    }

    /// No register may be wider than 64 bits.
    pub fn definition(self) -> Option<&'static Definition> {
        type Index = FxHashMap<Key, Option<&'static Definition>>;
        static SHARED: LazyLock<Mutex<Index>> = LazyLock::new(Mutex::default);
        thread_local!(static LOCAL: RefCell<Index> = RefCell::default());
        LOCAL.with_borrow_mut(|local| written_once(local, &SHARED, self, write))
    }

    pub fn vector_definition(self) -> Option<&'static VectorDefinition> {
        type Index = FxHashMap<Key, Option<&'static VectorDefinition>>;
        static SHARED: LazyLock<Mutex<Index>> = LazyLock::new(Mutex::default);
        thread_local!(static LOCAL: RefCell<Index> = RefCell::default());
        if self.widest() > MAX_WIDTH {
            return None;
        }
        let write = |key: &Key| {
            if key.is_well_formed() { Some(&*Box::leak(Box::new(wide::define(key)?))) } else { None }
        };
        LOCAL.with_borrow_mut(|local| written_once(local, &SHARED, self, write))
    }

    fn ty(&self, position: usize) -> Option<Type> {
        self.shapes.get(position)?.ty()
    }

    fn number(&self, position: usize) -> Option<i64> {
        self.shapes.get(position)?.number()
    }
}

/// What `opcode` computes on operands of these `shapes`, with no flags. No register may be wider than 64 bits.
pub fn definition(opcode: Opcode, shapes: &[Shape]) -> Option<&'static Definition> {
    Key::new(opcode, SmallVec::from_slice(shapes), MiFlags::empty(), None)?.definition()
}

fn write(key: &Key) -> Option<&'static Definition> {
    if !key.is_well_formed() {
        return None;
    }
    let mut is_known = false;
    let definition = Writer::define(|writer| {
        let form = Form { writer, key, scope: Scope::Whole };
        is_known =
            layout::define(form).or_else(|| memory::define(form)).or_else(|| form.lane_by_lane()).is_some();
        if key.shapes.iter().any(|shape| matches!(shape, Shape::Input(_))) {
            writer.change_results(|position, value| {
                let lane_bits = form.ty(position).map_or(value.width(), Type::lane_bits);
                Term::join(value.lanes(lane_bits).map(Term::as_one_lane))
            });
        }
    });
    is_known.then(|| &*Box::leak(Box::new(definition)))
}

/// The results in one lane, or in all if the type is no vector.
type Results<'w> = SmallVec<[Term<'w>; 2]>;

/// The instruction being defined.
#[derive(Clone, Copy)]
struct Form<'w> {
    writer: &'w Writer,
    key: &'w Key,
    scope: Scope<'w>,
}

/// What a [`Form`] reads of a vector.
#[derive(Clone, Copy)]
enum Scope<'w> {
    Whole,
    /// This lane of a vector of at most 64 bits.
    Lane(u32),
    /// Each lane's own, in the definition of one lane of a wide vector.
    EachLane(Lanes<'w>),
}

impl<'w> Form<'w> {
    fn lane_results(self) -> Option<Results<'w>> {
        let single = arithmetic::value(self).or_else(|| bits::value(self)).or_else(|| floats::value(self));
        single.map(|value| Results::from_iter([value])).or_else(|| arithmetic::pair(self))
    }

    fn lane_by_lane(self) -> Option<()> {
        let lanes =
            (0..self.ty(0)?.lanes()).map(|lane| Form { scope: Scope::Lane(lane), ..self }.lane_results());
        let lanes: Vec<Results> = lanes.collect::<Option<_>>()?;
        for position in 0..lanes[0].len() {
            self.writer.result(Term::join(lanes.iter().map(|results| results[position])));
        }
        Some(())
    }

    fn opcode(self) -> Opcode {
        self.key.opcode
    }

    fn ty(self, position: usize) -> Option<Type> {
        self.key.ty(position)
    }

    /// The width of a lane of the first result.
    fn width(self) -> u32 {
        self.ty(0).map_or(1, Type::lane_bits)
    }

    fn number(self, position: usize) -> Option<i64> {
        self.key.number(position)
    }

    /// The register at `position`, or the present lane of it.
    fn input(self, position: usize) -> Option<Term<'w>> {
        let Shape::Input(ty) = *self.key.shapes.get(position)? else { return None };
        let whole = || self.writer.operand(position, ty.bits());
        match self.scope {
            Scope::EachLane(lanes) if ty.is_vector() => Some(lanes.own(position, ty.lane_bits())),
            Scope::EachLane(lanes) => Some(lanes.scalar(position, ty.bits())),
            Scope::Lane(lane) if ty.is_vector() => {
                (lane < ty.lanes()).then(|| whole().lane(lane, ty.lane_bits()))
            }
            _ => Some(whole()),
        }
    }

    /// The condition at `position`. Its upper bits must conform to its lowest, so all are read.
    fn condition(self, position: usize) -> Option<Term<'w>> {
        self.input(position).map(|it| if it.width() == 1 { it } else { !it.is_zero() })
    }

    /// One bit as the result at `position`: true is 1 in a scalar, and all ones in a lane.
    fn truth(self, position: usize, bit: Term<'w>) -> Option<Term<'w>> {
        self.ty(position).map(|ty| bit.extend(ty.lane_bits(), ty.is_vector()))
    }

    /// `value`, which is poison if the instruction has `flag` and what that asserts is `broken`.
    fn poison_under(self, flag: MiFlags, value: Term<'w>, broken: impl FnOnce() -> Term<'w>) -> Term<'w> {
        if self.key.flags.intersects(flag) {
            self.writer.apply(Op::Promise, value.width(), &[value, broken()])
        } else {
            value
        }
    }
}

/// One bit: whether the unsigned `amount` is `limit` or more.
fn reaches(amount: Term<'_>, limit: u32) -> Term<'_> {
    let amount = amount.zext(amount.width().max(8));
    !amount.ult(amount.number(limit.into()))
}

/// One bit: whether the unsigned `index` is `lane`.
fn is_index(index: Term<'_>, lane: i64) -> Term<'_> {
    let index = index.zext(index.width().max(8));
    index.eq(index.number(lane))
}
