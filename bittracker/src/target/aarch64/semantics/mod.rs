//! What AArch64's integer opcodes compute.
//!
//! Many take a *mode*: a number that says what the instruction does, such as a shift, a condition or the
//! bounds of a field. So a definition is written for an opcode with its modes, when it is first asked for,
//! and a mode that has no encoding has none. The tests compare every opcode that gets one with QEMU.
//!
//! A live `implicit-def $nzcv` is the last result of a definition, and an `implicit $nzcv` is an operand.

mod arithmetic;
mod bits;
mod conditions;
mod memory;
mod packed;

use super::AARCH64;
use crate::semantics::{Definition, Term, Writer, written_once};
use crate::target::generic::Shape;
use crate::target::{Opcode, OpcodeInfo, OperandInfo};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::sync::{LazyLock, Mutex};

pub(super) const FLAGS: &str = "nzcv";
/// Where the four flags are in their register.
const FLAGS_LOW: u32 = 28;

/// All that a definition depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    opcode: Opcode,
    modes: [u16; 2],
    /// Whether it writes flags that are not marked `dead`.
    sets_flags: bool,
}

pub(super) fn definition(opcode: Opcode, operands: &[Shape]) -> Option<&'static Definition> {
    type Index = FxHashMap<Variant, Option<&'static Definition>>;
    static SHARED: LazyLock<Mutex<Index>> = LazyLock::new(Mutex::default);
    thread_local!(static LOCAL: RefCell<Index> = RefCell::default());
    let variant = Variant::of(opcode, operands)?;
    let write = |variant: &Variant| variant.write().map(|definition| &*Box::leak(Box::new(definition)));
    LOCAL.with_borrow_mut(|local| written_once(local, &SHARED, variant, write))
}

impl Variant {
    /// A symbol stands for some bits of an address that only the linker knows, so its reader has no variant.
    fn of(opcode: Opcode, operands: &[Shape]) -> Option<Self> {
        let info = AARCH64.info(opcode);
        let (explicit, implicit) = operands.split_at_checked(info.operands.len())?;
        let mut variant = Self { opcode, modes: [0; 2], sets_flags: false };
        let mut modes = variant.modes.iter_mut();
        for pair in info.operands.iter().zip(explicit) {
            match pair {
                (OperandInfo::Other, &Shape::Number(mode)) => *modes.next()? = mode.try_into().ok()?,
                (OperandInfo::Other, Shape::Block) | (OperandInfo::Imm(_), Shape::Number(_)) => {}
                (&OperandInfo::Reg { class, .. }, _) if !AARCH64.is_wide(class) => {}
                _ => return None,
            }
        }
        let written = info.implicit_defs.iter().map(|&name| (name, true));
        for (at, (name, is_written)) in
            written.chain(info.implicit_uses.iter().map(|&it| (it, false))).enumerate()
        {
            let Shape::Flags { is_result, is_dead } = *implicit.get(at)? else { return None };
            if name != FLAGS || is_result != is_written {
                return None;
            }
            variant.sets_flags |= is_written && !is_dead;
        }
        Some(variant)
    }

    fn write(self) -> Option<Definition> {
        let info = AARCH64.info(self.opcode);
        // `ADDSWrr` is the mnemonic `ADDS`, the letter of a width, and a suffix for the kinds of operands.
        let suffix_at = info.name.find(|c: char| c.is_ascii_lowercase()).unwrap_or(info.name.len());
        let (head, suffix) = info.name.split_at(suffix_at);
        let mnemonic = head.strip_suffix(['W', 'X']).unwrap_or(head);
        let definition = Writer::define(|writer| {
            let form = Form { writer, info, variant: self };
            let value = (arithmetic::product(form, mnemonic, suffix))
                .or_else(|| bits::value(form, mnemonic, suffix))
                .or_else(|| conditions::choice(form, mnemonic, suffix))
                .or_else(|| packed::value(form, mnemonic, suffix));
            _ = (value.map(|value| writer.result(value)))
                .or_else(|| arithmetic::sum_or_logic(form, mnemonic, suffix))
                .or_else(|| conditions::compare(form, mnemonic, suffix))
                .or_else(|| conditions::branch(form, mnemonic, suffix).map(|taken| writer.branch_if(taken)))
                .or_else(|| memory::access(form, head, suffix));
        });
        (!definition.nodes().is_empty()).then_some(definition)
    }
}

/// The operands of the variant being defined.
#[derive(Clone, Copy)]
struct Form<'w> {
    writer: &'w Writer,
    info: &'static OpcodeInfo,
    variant: Variant,
}

impl<'w> Form<'w> {
    /// The first inputs: a register at its own width, and a number at that of the first operand. A family may
    /// name more than an opcode has, and leave those unused.
    fn inputs<const N: usize>(self) -> [Term<'w>; N] {
        std::array::from_fn(|index| {
            let position = usize::from(self.info.results) + index;
            self.writer.operand(position, self.width_at(position).unwrap_or(self.width()))
        })
    }

    fn modes(self) -> [u32; 2] {
        self.variant.modes.map(u32::from)
    }

    /// The width of the first operand.
    fn width(self) -> u32 {
        self.width_at(0).unwrap_or(64)
    }

    fn width_at(self, position: usize) -> Option<u32> {
        match *self.info.operands.get(position)? {
            OperandInfo::Reg { class, .. } => Some(AARCH64.class_info(class).width.into()),
            _ => None,
        }
    }

    /// The flags that the instruction reads: N, Z, C and V, from the top down.
    fn flags(self) -> Term<'w> {
        self.writer.operand(self.info.operands.len() + self.info.implicit_defs.len(), 32).slice(FLAGS_LOW, 4)
    }

    fn set_flags(self, flags: Term) {
        if self.variant.sets_flags {
            self.writer.result(flags.concat(self.writer.constant(0, FLAGS_LOW)));
        }
    }
}

/// `value` shifted by a number below its width. `kind` is 0 to 3, for `lsl`, `lsr`, `asr` and `ror`.
fn shifted(value: Term<'_>, kind: u32, amount: u32) -> Option<Term<'_>> {
    let width = value.width();
    let kept = width.checked_sub(amount).filter(|&kept| kept > 0)?;
    Some(match kind {
        0..4 if amount == 0 => value,
        0 => value.slice(0, kept).concat(value.slice(0, amount).number(0)),
        1 | 2 => value.slice(amount, kept).extend(width, kind == 2),
        3 => value.slice(0, amount).concat(value.slice(amount, kept)),
        _ => return None,
    })
}
