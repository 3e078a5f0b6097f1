//! Which types and numbers each generic opcode takes.

use super::*;
use crate::target::{Opcode, OpcodeFlags, OpcodeInfo, OperandInfo, Type};

/// All that matters of an operand for the meaning of its instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A generic register that is written.
    Result(Type),
    /// A generic register that is read.
    Input(Type),
    /// A number.
    Number(i64),
    /// A block.
    Block,
    /// The target's register of flags.
    Flags {
        /// Whether it is written.
        is_result: bool,
        /// Whether nothing reads what is written.
        is_dead: bool,
    },
    /// Anything else.
    Other,
}

impl Shape {
    pub(crate) fn ty(self) -> Option<Type> {
        match self {
            Self::Result(ty) | Self::Input(ty) => Some(ty),
            _ => None,
        }
    }

    pub(super) fn number(self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

/// What `opcode`, whose facts are `info`, takes in the place of these explicit operands. `None` if it takes them.
pub fn misfit(opcode: Opcode, info: &OpcodeInfo, shapes: &[Shape]) -> Option<&'static str> {
    let listed = info.operands.len();
    let is_open = info.flags.intersects(OpcodeFlags::VARIADIC) || opcode == G_SHUFFLE_VECTOR;
    if shapes.len() < listed || shapes.len() > listed && !is_open {
        return Some("another number of operands");
    }
    // The last operand of an unmerge is the one that its list shows second.
    let ends =
        [shapes[..1.min(listed)].first(), shapes.last()].map(|end| end.copied().unwrap_or(Shape::Other));
    let fixed = if opcode == G_UNMERGE_VALUES { &ends[..] } else { shapes };
    let mut types = [None; 8];
    for (position, (wanted, shape)) in info.operands.iter().zip(fixed).enumerate() {
        let &OperandInfo::Typed(index) = wanted else { continue };
        match (*shape, position < info.results.into()) {
            (Shape::Result(ty), true) | (Shape::Input(ty), false) => {
                if *types[usize::from(index)].get_or_insert(ty) != ty {
                    return Some("registers of one type");
                }
            }
            _ => return Some("registers that have types, the results first"),
        }
    }
    let [first, second] = [0, 1].map(|index| types[index].unwrap_or(Type::scalar(1)));
    unmet(opcode, first, second, shapes)
}

/// The demand of `opcode` on its first two types and its other operands, if they fail it.
fn unmet(opcode: Opcode, first: Type, second: Type, shapes: &[Shape]) -> Option<&'static str> {
    let is_lanewise = first.lanes() == second.lanes();
    let are_integers = first.address_space().is_none() && second.address_space().is_none();
    let number = |position: usize| shapes.get(position).and_then(|shape| shape.number());
    let count = shapes.len().saturating_sub(1) as u64;
    let inputs_are_alike = || shapes[1..].iter().all(|&shape| shape == Shape::Input(second));
    let fills =
        |whole: Type, part: Type| u64::from(whole.bits()) == count * u64::from(part.bits()) && count > 1;
    let (holds, demand) = match opcode {
        G_ZEXT | G_SEXT | G_ANYEXT | G_FPEXT => {
            (is_lanewise && are_integers && first.lane_bits() > second.lane_bits(), "a narrower input")
        }
        G_TRUNC | G_FPTRUNC | G_TRUNC_SSAT_S | G_TRUNC_SSAT_U | G_TRUNC_USAT_U => {
            (is_lanewise && are_integers && first.lane_bits() < second.lane_bits(), "a wider input")
        }
        G_BITCAST => (first.bits() == second.bits(), "an input of the same size"),
        G_INTTOPTR | G_PTR_ADD | G_PTRMASK => (
            is_lanewise && first.address_space().is_some() && second.address_space().is_none(),
            "a pointer result",
        ),
        G_PTRTOINT => {
            (is_lanewise && first.address_space().is_none() && second.address_space().is_some(), "a pointer")
        }
        G_SHL | G_LSHR | G_ASHR | G_ROTL | G_ROTR | G_FSHL | G_FSHR | G_SSHLSAT | G_USHLSAT | G_FCOPYSIGN
        | G_CTLZ | G_CTTZ | G_CTPOP | G_CTLZ_ZERO_UNDEF | G_CTTZ_ZERO_UNDEF | G_SCMP | G_UCMP | G_UADDO
        | G_SADDO | G_USUBO | G_SSUBO | G_UMULO | G_SMULO | G_UADDE | G_SADDE | G_USUBE | G_SSUBE => {
            (is_lanewise, "equally many lanes")
        }
        G_UBFX | G_SBFX => (!first.is_vector() && !second.is_vector(), "scalars"),
        G_ICMP | G_FCMP => {
            let predicate = number(1).and_then(Predicate::from_number);
            let is_apt = predicate.is_some_and(|it| it.intersects(Predicate::INTEGER) == (opcode == G_ICMP));
            (is_lanewise && is_apt, "a predicate of its kind, and equally many lanes")
        }
        G_SELECT => (is_lanewise || !second.is_vector(), "one condition, or one for each lane"),
        G_CONSTANT | G_FCONSTANT => (!first.is_vector() && shapes[1].ty().is_none(), "a scalar constant"),
        G_SEXT_INREG | G_ASSERT_SEXT | G_ASSERT_ZEXT => {
            let most = i64::from(first.lane_bits()) - i64::from(opcode == G_SEXT_INREG);
            (number(2).is_some_and(|bits| (1..=most).contains(&bits)), "a width below that of its input")
        }
        G_LOAD | G_ZEXTLOAD | G_SEXTLOAD | G_STORE => (second.address_space().is_some(), "a pointer"),
        G_MERGE_VALUES | G_CONCAT_VECTORS => {
            (inputs_are_alike() && fills(first, second), "like inputs that fill it")
        }
        G_BUILD_VECTOR | G_BUILD_VECTOR_TRUNC => {
            let is_lane = if opcode == G_BUILD_VECTOR { second == first.lane() } else { second.is_scalar() };
            let has_all = first.is_vector() && count == u64::from(first.lanes());
            (
                has_all && is_lane && second.bits() >= first.lane_bits() && inputs_are_alike(),
                "an input for each lane",
            )
        }
        G_UNMERGE_VALUES => {
            let are_alike = shapes[..shapes.len() - 1].iter().all(|&shape| shape == Shape::Result(first));
            (are_alike && fills(second, first), "like results that fill its input")
        }
        G_EXTRACT_VECTOR_ELT => (second.is_vector() && !first.is_vector(), "a vector"),
        G_INSERT_VECTOR_ELT => (first.is_vector() && !second.is_vector(), "a vector and a lane"),
        G_SHUFFLE_VECTOR => {
            let indices = -1..2 * i64::from(second.lanes());
            let is_index = |shape: &Shape| shape.number().is_some_and(|index| indices.contains(&index));
            let has_all = shapes.len() - 3 == first.lanes() as usize && shapes[3..].iter().all(is_index);
            (first.lane() == second.lane() && has_all, "a mask with an index into its inputs for each lane")
        }
        _ => return None,
    };
    (!holds).then_some(demand)
}
