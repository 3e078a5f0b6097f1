//! Instruction sets: their opcodes, register classes and semantics. One folder holds each.

pub mod aarch64;
pub mod amdgpu;
mod calls;
pub mod generic;
pub mod hexagon;
mod mi_flags;
mod opcode;
mod registers;
mod release;
mod rows;
mod types;

pub use calls::{Argument, Extension, Param};
pub use mi_flags::MiFlags;
pub use opcode::{ImmRange, Opcode, OpcodeFlags, OpcodeInfo, OperandInfo, Role};
pub use registers::{ClassInfo, PhysicalReg, RegClass, SubReg, SubRegInfo};
pub use release::Release;
pub use types::Type;

use crate::semantics::{Definition, VectorDefinition};
use generic::Shape;

/// Of a register with more bits than this, only so many are tracked, and only a copy or a PHI is understood to write it.
pub const MAX_WIDTH: u32 = 8192;

/// The processor that a function is compiled for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cpu {
    /// The version of the architecture, to compare with [`OpcodeInfo::since`].
    pub version: u16,
    /// The width of a vector register, in bits.
    pub vector_bits: u32,
    /// What else it has. Each target names the bits.
    pub features: u64,
}

impl Cpu {
    /// A size from a target's table. If it `is_scaled`, the table has it for vectors of 1,024 bits.
    fn scale(&self, bits: u16, is_scaled: bool) -> u32 {
        if is_scaled { u32::from(bits) * self.vector_bits / 1024 } else { bits.into() }
    }
}

type Variant = fn(Opcode, &[Shape]) -> Option<&'static Definition>;

/// An instruction set.
pub struct Target {
    pub(crate) name: &'static str,
    /// Its other names in a triple.
    pub(crate) aliases: &'static [&'static str],
    /// In the order of their names.
    pub(crate) opcodes: &'static [OpcodeInfo],
    /// The same for the [generic] opcodes.
    pub(crate) generic: &'static [OpcodeInfo],
    pub(crate) classes: &'static [ClassInfo],
    /// `_` and then the register banks, or nothing if the target has no generic code.
    pub(crate) banks: &'static [ClassInfo],
    pub(crate) pointer_bits: fn(address_space: u32) -> u32,
    pub(crate) subregs: &'static [SubRegInfo],
    pub(crate) physical: fn(name: &str, &Cpu) -> Option<PhysicalReg>,
    /// The physical registers that read as zero, whatever is written to them.
    pub(crate) zero_registers: &'static [&'static str],
    /// Its own flags of a memory operand that are known to order nothing.
    pub(crate) unordered_access_flags: &'static [&'static str],
    pub(crate) opaque_opcodes_overlap: bool,
    pub(crate) definition: fn(Opcode) -> Option<&'static Definition>,
    /// The definition of an instruction whose opcode alone has none.
    pub(crate) variant: Option<Variant>,
    pub(crate) vector_definition: fn(Opcode, &Cpu) -> Option<&'static VectorDefinition>,
    pub(crate) clears_upper_bits: fn(&OpcodeInfo) -> bool,
    /// The physical register in which a compare leaves its outcome for a branch, if there is one.
    pub(crate) flags_register: Option<&'static str>,
    /// The registers that hold the sticky overflow flag.
    pub(crate) overflow_registers: &'static [&'static str],
    pub(crate) cpu: fn(name: &str, features: &str) -> Option<Cpu>,
    pub(crate) arguments: fn(&[Param]) -> Vec<Argument>,
}

/// An instruction set is the same one in every [`Release`].
impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.name == other.name
    }
}

impl Target {
    /// Every supported instruction set.
    pub fn all() -> impl Iterator<Item = &'static Target> {
        [&hexagon::HEXAGON, &aarch64::AARCH64, &amdgpu::AMDGPU].into_iter()
    }

    /// The target of an LLVM triple or `-march` name.
    pub fn from_triple(triple: &str) -> Option<&'static Target> {
        let name = triple.split('-').next()?;
        Self::all().find(|target| name == target.name || target.aliases.contains(&name))
    }

    /// The architecture's name in a triple.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The processor with this `-mcpu` name (empty for the default) and these `-mattr` features.
    pub fn cpu(&self, name: &str, features: &str) -> Option<Cpu> {
        (self.cpu)(name, features)
    }

    /// Where the calling convention puts the leading parameters that travel in registers.
    pub fn arguments(&self, params: &[Param]) -> Vec<Argument> {
        (self.arguments)(params)
    }

    /// Every opcode but the [generic] ones.
    pub fn opcodes(&self) -> impl ExactSizeIterator<Item = Opcode> + use<> {
        (0..self.opcodes.len()).map(Opcode::new)
    }

    /// The [generic] opcodes, if the target has generic code.
    pub fn generic_opcodes(&self) -> impl ExactSizeIterator<Item = Opcode> + use<> {
        (0..if self.banks.is_empty() { 0 } else { generic::OPCODES.len() }).map(Opcode::generic)
    }

    /// The opcode that MIR spells `name`.
    pub const fn opcode(&self, name: &str) -> Option<Opcode> {
        match (position(self.opcodes, name), position(generic::OPCODES, name)) {
            (_, Some(index)) if !self.banks.is_empty() => Some(Opcode::generic(index)),
            (Some(index), _) => Some(Opcode::new(index)),
            (None, _) => None,
        }
    }

    /// What LLVM says of `opcode`.
    pub fn info(&self, opcode: Opcode) -> &'static OpcodeInfo {
        let generic = || self.generic.get(opcode.index().checked_sub(Opcode::FIRST_GENERIC)?);
        self.opcodes.get(opcode.index()).or_else(generic).unwrap_or(&OpcodeInfo::UNKNOWN)
    }

    /// What `opcode` computes. `COPY` and its like have no definition here, because theirs depends on the
    /// operands, and nor have AArch64's opcodes: ask [`Function::definition`](crate::mir::Function::definition).
    pub fn definition(&self, opcode: Opcode) -> Option<&'static Definition> {
        (self.definition)(opcode)
    }

    /// What `opcode` computes on `cpu`, if it has a register that may be wider than 64 bits.
    pub fn vector_definition(&self, opcode: Opcode, cpu: &Cpu) -> Option<&'static VectorDefinition> {
        (self.vector_definition)(opcode, cpu)
    }

    /// Whether `opcode` zeroes the rest of the physical register that it writes, as a `SUBREG_TO_REG` counts on.
    pub fn clears_upper_bits(&self, opcode: Opcode) -> bool {
        (self.clears_upper_bits)(self.info(opcode))
    }

    /// The register class or bank that MIR spells `name`.
    pub fn class(&self, name: &str) -> Option<RegClass> {
        let among = |classes: &[ClassInfo]| classes.iter().position(|class| class.name == name);
        among(self.banks).map(RegClass::bank).or_else(|| among(self.classes).map(RegClass::new))
    }

    /// `pN`.
    pub fn pointer(&self, address_space: u32) -> Type {
        Type::pointer(address_space, (self.pointer_bits)(address_space))
    }

    /// The facts about `class`, whatever its type.
    pub fn class_info(&self, class: RegClass) -> &'static ClassInfo {
        self.classes.get(class.index()).unwrap_or_else(|| &self.banks[class.bank_index().unwrap_or(0)])
    }

    /// The width of the registers in `class` on `cpu`, up to [`MAX_WIDTH`].
    pub fn width(&self, class: RegClass, cpu: &Cpu) -> u32 {
        let info = self.class_info(class);
        class.ty().map_or_else(|| cpu.scale(info.width, info.is_scaled), |ty| ty.bits().min(MAX_WIDTH))
    }

    /// The lowest bit and the width of the part `sub` on `cpu`.
    pub fn span(&self, sub: SubReg, cpu: &Cpu) -> (u32, u32) {
        let info = self.subreg_info(sub);
        (cpu.scale(info.low, info.is_scaled), cpu.scale(info.width, info.is_scaled))
    }

    /// Whether the registers in `class` have more than 64 bits on some processor.
    pub fn is_wide(&self, class: RegClass) -> bool {
        class.ty().map_or_else(|| self.class_info(class).width.into(), Type::bits) > 64
    }

    /// Whether every register of `inner` is in `outer`.
    pub fn is_subclass(&self, inner: RegClass, outer: RegClass) -> bool {
        let is_listed = |word: &u64| word >> (outer.index() % 64) & 1 != 0;
        let is_within = || self.class_info(inner).superclasses.get(outer.index() / 64).is_some_and(is_listed);
        inner == outer || outer.ty().is_none_or(|ty| inner.ty() == Some(ty)) && is_within()
    }

    /// The largest class within both of these, if there is one.
    pub fn common_subclass(&self, first: RegClass, second: RegClass) -> Option<RegClass> {
        // LLVM lists a class before its subclasses.
        let mut classes = [first].into_iter().chain((0..self.classes.len()).map(RegClass::new));
        classes.find(|&class| self.is_subclass(class, first) && self.is_subclass(class, second))
    }

    /// The class of the part `sub` of the registers in `class`, if they have that part.
    pub fn subreg_class(&self, class: RegClass, sub: SubReg) -> Option<RegClass> {
        self.class_info(class).parts.iter().find(|part| part.0 == sub).map(|part| part.1)
    }

    /// The subregister index that MIR spells `name`.
    pub fn subreg(&self, name: &str) -> Option<SubReg> {
        self.subregs.iter().position(|sub| sub.name == name).map(SubReg::new)
    }

    /// The facts about `sub`.
    pub fn subreg_info(&self, sub: SubReg) -> &'static SubRegInfo {
        &self.subregs[sub.index()]
    }

    /// The physical register that MIR spells `$name`, on `cpu`.
    pub fn physical(&self, name: &str, cpu: &Cpu) -> Option<PhysicalReg> {
        (self.physical)(name, cpu)
    }

    /// Whether one opcode without a definition may stand for others, as a fused multiply-add does. If so, two functions
    /// that differ in such instructions may still be equal.
    pub fn opaque_opcodes_overlap(&self) -> bool {
        self.opaque_opcodes_overlap
    }

    /// Whether the physical register that MIR spells `$name` always reads as zero.
    pub fn is_zero_register(&self, name: &str) -> bool {
        self.zero_registers.contains(&name)
    }
}

/// Where `name` is among `opcodes`, which are in the order of their names.
const fn position(opcodes: &[OpcodeInfo], name: &str) -> Option<usize> {
    let (mut low, mut high) = (0, opcodes.len());
    while low < high {
        let middle = (low + high) / 2;
        match compare(opcodes[middle].name.as_bytes(), name.as_bytes()) {
            0 => return Some(middle),
            ..0 => low = middle + 1,
            _ => high = middle,
        }
    }
    None
}

/// The sign of the difference of two names, for use in constants.
const fn compare(left: &[u8], right: &[u8]) -> isize {
    let mut at = 0;
    while at < left.len() && at < right.len() {
        if left[at] != right[at] {
            return left[at] as isize - right[at] as isize;
        }
        at += 1;
    }
    left.len() as isize - right.len() as isize
}
