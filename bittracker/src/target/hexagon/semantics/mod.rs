//! What Hexagon's opcodes compute.
//!
//! LLVM's names spell out an opcode's family and variant, so each family here matches on the parts of the
//! name between underscores, and takes the widths of registers from the opcode table. A definition is
//! written when it is first asked for. Every opcode that gets one is compared with QEMU by the tests.

mod arithmetic;
mod bits;
mod hvx;
mod memory;
mod moves;
mod multiply;
mod packed;
mod predicates;
mod shifts;

use super::{HEXAGON, table};
use crate::semantics::{Definition, Term, VectorDefinition, Writer};
use crate::target::{Cpu, Opcode, OpcodeInfo, OperandInfo};
use std::sync::OnceLock;

pub(super) fn definition(opcode: Opcode) -> Option<&'static Definition> {
    static WRITTEN: [OnceLock<Option<Box<Definition>>>; table::OPCODE_COUNT] =
        [const { OnceLock::new() }; table::OPCODE_COUNT];
    WRITTEN.get(opcode.index())?.get_or_init(|| write(HEXAGON.info(opcode)).map(Box::new)).as_deref()
}

pub(super) fn vector_definition(opcode: Opcode, cpu: &Cpu) -> Option<&'static VectorDefinition> {
    // By opcode, and then by the length of a vector.
    static WRITTEN: [[OnceLock<Option<Box<VectorDefinition>>>; 2]; table::OPCODE_COUNT] =
        [const { [const { OnceLock::new() }; 2] }; table::OPCODE_COUNT];
    let info = HEXAGON.info(opcode);
    let is_pseudo = matches!(info.name, "PS_qfalse" | "PS_qtrue" | "PS_vdd0");
    let name = info.name.strip_prefix(if is_pseudo { "PS_" } else { "V6_" })?;
    let length = [512, 1024].iter().position(|&bits| bits == cpu.vector_bits)?;
    let write = || {
        let width = |operand: &OperandInfo| match *operand {
            OperandInfo::Reg { class, .. } => HEXAGON.width(class, cpu),
            _ => 32,
        };
        hvx::define(name, &info.operands.iter().map(width).collect::<Vec<_>>(), cpu.vector_bits).map(Box::new)
    };
    WRITTEN.get(opcode.index())?[length].get_or_init(write).as_deref()
}

/// Gives the one result of the opcodes that it knows by these parts of their names.
type Family = for<'w> fn(Form<'w>, &[&str]) -> Option<Term<'w>>;

const FAMILIES: [Family; 7] = [
    moves::value,
    arithmetic::value,
    shifts::value,
    predicates::value,
    bits::value,
    multiply::value,
    packed::value,
];

fn write(info: &'static OpcodeInfo) -> Option<Definition> {
    let is_wide =
        |operand: &OperandInfo| matches!(*operand, OperandInfo::Reg { class, .. } if HEXAGON.is_wide(class));
    if info.operands.iter().any(is_wide) {
        return None;
    }
    let name: Vec<&str> = info.name.split('_').collect();
    let definition = Writer::define(|writer| {
        let form = Form { writer, info };
        if let Some(value) = FAMILIES.iter().find_map(|family| family(form, &name)) {
            writer.result(value);
        } else if let Some(condition) = predicates::branch(form, &name) {
            writer.branch_if(condition);
        } else if let Some(results) = arithmetic::with_carry(form, &name) {
            results.into_iter().for_each(|value| writer.result(value));
        } else {
            memory::access(form, &name);
        }
    });
    (!definition.nodes().is_empty()).then_some(definition)
}

/// The operands of the opcode being defined.
#[derive(Clone, Copy)]
struct Form<'w> {
    writer: &'w Writer,
    info: &'static OpcodeInfo,
}

impl<'w> Form<'w> {
    /// The first inputs: a register at its own width, and anything else as 32 bits. A family may name more
    /// than an opcode has, and leave those unused.
    fn inputs<const N: usize>(self) -> [Term<'w>; N] {
        std::array::from_fn(|index| self.input(index))
    }

    fn input(self, index: usize) -> Term<'w> {
        let position = usize::from(self.info.results) + index;
        self.writer.operand(position, self.width_at(position))
    }

    /// The last `N` inputs.
    fn last_inputs<const N: usize>(self) -> [Term<'w>; N] {
        let count = self.info.operands.len() - usize::from(self.info.results);
        std::array::from_fn(|index| self.input(count.saturating_sub(N) + index))
    }

    /// The width of the first result.
    fn width(self) -> u32 {
        self.width_at(0)
    }

    fn width_at(self, position: usize) -> u32 {
        match self.info.operands.get(position) {
            Some(&OperandInfo::Reg { class, .. }) => HEXAGON.class_info(class).width.into(),
            _ => 32,
        }
    }
}

/// The operation on two values that a part of a name stands for. `acc`, `nac` and `xacc` are the
/// accumulating forms `+=`, `-=` and `^=`.
fn combine<'w>(operation: &str, a: Term<'w>, b: Term<'w>) -> Option<Term<'w>> {
    Some(match operation {
        "add" | "acc" => a + b,
        "sub" | "nac" => a - b,
        "and" => a & b,
        "or" => a | b,
        "xor" | "xacc" => a ^ b,
        "andn" => a & !b,
        "orn" => a | !b,
        _ => return None,
    })
}

/// The halves of two words that `hh`, `hl`, `lh` or `ll` selects.
fn halves<'w>(letters: &str, a: Term<'w>, b: Term<'w>) -> Option<[Term<'w>; 2]> {
    let index = ["ll", "lh", "hl", "hh"].iter().position(|&known| known == letters)? as u32;
    Some([a.lane(index / 2, 16), b.lane(index % 2, 16)])
}

/// The width of the element that a name starts with (`b`, `ub`, `h`, `uh`, `w` or `uw`), whether it is
/// signed, and the rest of the name.
fn element(name: &str) -> Option<(u32, bool, &str)> {
    let unsigned = name.strip_prefix('u');
    let (letter, rest) = unsigned.unwrap_or(name).split_at_checked(1)?;
    Some((8 << "bhw".find(letter)?, unsigned.is_none(), rest))
}

/// A term as wide as `like` whose low `count` bits are set.
fn low_ones<'w>(like: Term<'w>, count: Term<'w>) -> Term<'w> {
    !(like.number(-1) << count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantics::Op;
    use crate::target::OpcodeFlags;

    #[test]
    fn definitions_agree_with_the_opcode_table() {
        for opcode in HEXAGON.opcodes() {
            let (info, Some(definition)) = (HEXAGON.info(opcode), definition(opcode)) else { continue };
            let (name, form) = (info.name, Form { writer: &Writer::default(), info });
            let widths = definition.results().iter().map(|&id| definition.node(id).width);
            assert!(widths.eq((0..info.results.into()).map(|at| form.width_at(at))), "{name}");
            let has = |op| definition.nodes().iter().any(|node| node.op == op);
            for position in 0..8 {
                let is_read = position >= info.results
                    && info.operands.get(usize::from(position)).is_some_and(|&op| op != OperandInfo::Other);
                assert_eq!(has(Op::Operand(position)), is_read, "operand {position} of {name}");
            }
            assert_eq!(has(Op::Load), info.flags.intersects(OpcodeFlags::LOAD), "{name}");
            assert_eq!(definition.store().is_some(), info.flags.intersects(OpcodeFlags::STORE), "{name}");
            assert_eq!(definition.branch().is_some(), info.flags.intersects(OpcodeFlags::BRANCH), "{name}");
            assert_eq!(definition.overflow().is_some(), info.implicit_defs.contains(&"usr_ovf"), "{name}");
        }
    }
}
