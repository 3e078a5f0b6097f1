//! What an instruction does besides computing its results. No edit changes that, so it is worked out once.

use super::Editor;
use super::legality::is_tied;
use bitflags::bitflags;
use bittracker::mir::{Function, Inst, InstFlags, MiFlags, Operand, RegFlags, VReg};
use bittracker::target::{OpcodeFlags, Role};
use std::cell::Cell;

const EFFECTS: OpcodeFlags = OpcodeFlags::STORE
    .union(OpcodeFlags::SIDE_EFFECTS)
    .union(OpcodeFlags::CALL)
    .union(OpcodeFlags::RETURN)
    .union(OpcodeFlags::BRANCH)
    .union(OpcodeFlags::TERMINATOR);

bitflags! {
    #[derive(Clone, Copy)]
    struct Properties: u8 {
        const KNOWN = 1;
        const REMOVABLE = 1 << 1;
        const ARITHMETIC = 1 << 2;
        const PURE = 1 << 3;
        /// No change to the undemanded bits of its inputs can reach its first result.
        const ANCHORS_FIRST = 1 << 4;
        /// Nor its other results.
        const ANCHORS_ALL = 1 << 5;
    }
}

/// By instruction.
pub(super) struct PropertyCache(Vec<Cell<Properties>>);

impl PropertyCache {
    pub fn new(function: &Function) -> Self {
        Self(vec![Cell::new(Properties::empty()); function.inst_count()])
    }

    /// Makes room for new instructions.
    pub fn grow(&mut self, function: &Function) {
        self.0.resize(function.inst_count(), Cell::new(Properties::empty()));
    }

    #[inline]
    fn get(&self, function: &Function, inst: Inst) -> Properties {
        let slot = &self.0[inst.index()];
        if slot.get().is_empty() {
            slot.set(Properties::of(function, inst));
        }
        slot.get()
    }
}

impl Properties {
    #[inline(never)]
    fn of(function: &Function, inst: Inst) -> Self {
        let (info, operands) = (function.info(inst), function.operands(inst));
        let (is_defined, loads) = (function.is_defined(inst), info.flags.intersects(OpcodeFlags::LOAD));
        let mut properties = Self::KNOWN;
        if only_writes_results(function, inst) {
            let is_quiet = !info.flags.intersects(OpcodeFlags::RAISES)
                || function.mi_flags(inst).intersects(MiFlags::NO_FP_EXCEPT);
            let is_fixed = |operand| is_fixed(function, operand);
            properties.set(Self::REMOVABLE, is_quiet);
            properties.set(Self::ARITHMETIC, !loads);
            properties.set(Self::PURE, is_quiet && is_defined && !loads && operands.iter().all(is_fixed));
        }
        if is_defined && loads {
            properties.set(Self::ANCHORS_FIRST, !(0..operands.len()).any(|position| is_tied(info, position)));
        } else if is_defined && info.role == Role::Copy && operands[1].used().is_none()
            || !is_defined && info.role != Role::Phi
        {
            properties |= Self::ANCHORS_FIRST | Self::ANCHORS_ALL;
        }
        properties
    }
}

/// A flag may be sticky, and then counts even if it is marked `dead`. Only a definition can say that it is not.
fn only_writes_results(function: &Function, inst: Inst) -> bool {
    let (info, operands) = (function.info(inst), function.operands(inst));
    let are_flags_plain = || function.definition(inst).is_some_and(|it| it.overflow().is_none());
    let writes_physical = |operand: &Operand| match *operand {
        Operand::Physical { name, flags, .. } if flags.intersects(RegFlags::DEF) => {
            !(flags.intersects(RegFlags::DEAD) && info.implicit_defs.contains(&function.text(name)))
        }
        _ => false,
    };
    keeps_memory(function, inst)
        && info.role != Role::Debug
        && operands.first().is_some_and(|first| first.defined().is_some())
        && (info.implicit_defs.is_empty() || are_flags_plain())
        && !operands.iter().any(writes_physical)
}

fn keeps_memory(function: &Function, inst: Inst) -> bool {
    let info = function.info(inst);
    !info.flags.intersects(EFFECTS)
        && !function.flags(inst).intersects(InstFlags::ORDERED.union(InstFlags::BUNDLED))
        && !matches!(info.role, Role::InlineAsm | Role::Label)
}

/// Whether `operand` is a result, or an input that has one value wherever it is read.
fn is_fixed(function: &Function, operand: &Operand) -> bool {
    match *operand {
        Operand::Physical { name, flags, .. } => {
            flags.intersects(RegFlags::DEF) || function.target().is_zero_register(function.text(name))
        }
        Operand::Other(_) => false,
        _ => operand.used() == operand.input(),
    }
}

impl Editor<'_> {
    /// Whether `inst` does nothing but write virtual registers, and flags that nothing reads.
    #[inline]
    pub fn is_removable(&self, inst: Inst) -> bool {
        self.properties.get(self.function, inst).contains(Properties::REMOVABLE)
    }

    /// Whether it does no more than that, but for floating-point exceptions, and reads no memory.
    pub(crate) fn is_arithmetic(&self, inst: Inst) -> bool {
        self.properties.get(self.function, inst).contains(Properties::ARITHMETIC)
    }

    /// Whether `inst` is removable, and its results follow from its virtual inputs and numbers alone.
    #[inline]
    pub fn is_pure(&self, inst: Inst) -> bool {
        self.properties.get(self.function, inst).contains(Properties::PURE)
    }

    /// Whether a load may move past `inst`.
    pub(crate) fn keeps_memory(&self, inst: Inst) -> bool {
        keeps_memory(self.function, inst)
    }

    /// Whether no change to other registers can reach `reg`: it is loaded, opaque, or a physical register.
    #[inline]
    pub(super) fn is_anchored(&self, reg: VReg) -> bool {
        let Some(def) = self.function.def(reg) else { return false };
        let properties = self.properties.get(self.function, def);
        properties.contains(Properties::ANCHORS_FIRST)
            && (properties.contains(Properties::ANCHORS_ALL)
                || self.function.operands(def)[0].defined() == Some(reg))
    }
}
