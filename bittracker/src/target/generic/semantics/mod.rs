//! What generic opcodes compute. A definition depends on the types, the numbers and the promises of an
//! instruction, and is written once for each combination that occurs. One with a wide register has none.

mod arithmetic;
mod bits;
mod floats;
mod layout;
mod memory;

use super::{G_CONSTANT, G_FCONSTANT, Shape};
use crate::mir::{Function, Inst, Marks};
use crate::semantics::{Definition, Op, Term, Writer};
use crate::target::{Opcode, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::sync::{LazyLock, Mutex};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    opcode: Opcode,
    shapes: SmallVec<[Shape; 4]>,
    promises: Marks,
    /// What is in memory.
    memory: Option<Type>,
}

/// `inst` must have passed the checks of its types.
pub(crate) fn definition(function: &Function, inst: Inst) -> Option<&'static Definition> {
    let (opcode, mut shapes) = (function.opcode(inst), function.shapes(inst));
    if shapes.iter().any(|shape| shape.ty().is_some_and(|ty| ty.bits() > 64)) {
        return None;
    }
    if matches!(opcode, G_CONSTANT | G_FCONSTANT) {
        shapes[1] = Shape::Number(shapes[1].number().map(|_| 0)?);
    }
    let memory = if let [access] = function.accesses(inst) { access.ty } else { None };
    let key = Key { opcode, shapes, promises: function.marks(inst).common(Marks::PROMISES), memory };
    type Index = FxHashMap<Key, Option<&'static Definition>>;
    static SHARED: LazyLock<Mutex<Index>> = LazyLock::new(Mutex::default);
    thread_local!(static LOCAL: RefCell<Index> = RefCell::default());
    LOCAL.with_borrow_mut(|local| crate::semantics::written_once(local, &SHARED, key, write))
}

fn write(key: &Key) -> Option<&'static Definition> {
    let mut is_known = false;
    let definition = Writer::define(|writer| {
        let form = Form { writer, key, lane: None };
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
    /// The lane being defined, if they are taken one at a time.
    lane: Option<u32>,
}

impl<'w> Form<'w> {
    fn lane_by_lane(self) -> Option<()> {
        let lanes = (0..self.ty(0)?.lanes()).map(|lane| {
            let form = Form { lane: Some(lane), ..self };
            let single =
                arithmetic::value(form).or_else(|| bits::value(form)).or_else(|| floats::value(form));
            single.map(|value| Results::from_iter([value])).or_else(|| arithmetic::pair(form))
        });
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
        self.key.shapes.get(position)?.ty()
    }

    /// The width of a lane of the first result.
    fn width(self) -> u32 {
        self.ty(0).map_or(1, Type::lane_bits)
    }

    fn number(self, position: usize) -> Option<i64> {
        self.key.shapes.get(position)?.number()
    }

    /// The register at `position`, or the present lane of it.
    fn input(self, position: usize) -> Option<Term<'w>> {
        let Shape::Input(ty) = *self.key.shapes.get(position)? else { return None };
        let whole = self.writer.operand(position, ty.bits());
        match self.lane.filter(|_| ty.is_vector()) {
            Some(lane) => (lane < ty.lanes()).then(|| whole.lane(lane, ty.lane_bits())),
            None => Some(whole),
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

    /// `value`, which is poison if the instruction makes `promise` and it is `broken`.
    fn promising(self, promise: Marks, value: Term<'w>, broken: impl FnOnce() -> Term<'w>) -> Term<'w> {
        if self.key.promises.has(promise) {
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
