//! What LLVM's numbers for opcodes, registers and classes mean. They are matched by name, so the engine
//! does not depend on how one build of LLVM numbers them.

use super::wire::{Fault, NONE, Reader};
use bittracker::target::{Opcode, RegClass, Target};
use rustc_hash::FxHashMap;

pub struct Names {
    pub target: &'static Target,
    /// By LLVM's number.
    pub opcodes: Vec<Opcode>,
    /// The names of the opcodes that the target lacks, by LLVM's number.
    pub unknown_opcodes: FxHashMap<u32, String>,
    /// By LLVM's number, as MIR spells them.
    pub registers: Vec<String>,
    /// By LLVM's number.
    pub classes: Vec<Option<RegClass>>,
    /// LLVM's number for each of the target's opcodes.
    opcode_numbers: Vec<u32>,
}

impl Names {
    pub fn read(input: &mut Reader) -> Result<Self, Fault> {
        let triple = input.string()?;
        let target = Target::from_triple(&triple).ok_or_else(|| format!("{triple} is not supported"))?;
        let (mut opcodes, mut unknown_opcodes) = (Vec::new(), FxHashMap::default());
        let mut opcode_numbers = vec![NONE; target.opcodes().len()];
        let (all, mut next) = (Vec::from_iter(target.opcodes()), 0);
        for number in 0..input.word()? {
            let name = input.string()?;
            // Both tables are sorted in long stretches, which spares most of the searches.
            let guess = all.get(next).copied().filter(|&guess| target.info(guess).name == name);
            let found = guess.or_else(|| target.opcode(&name).filter(|it| it.index() < all.len()));
            opcodes.push(found.unwrap_or(Opcode::UNKNOWN));
            if let Some(opcode) = found {
                opcode_numbers[opcode.index()] = number;
                next = opcode.index() + 1;
            } else {
                unknown_opcodes.insert(number, name.into_owned());
            }
        }
        let registers = input.list(|input| Ok(input.string()?.to_ascii_lowercase()))?;
        let classes = input.list(|input| Ok(target.class(&input.string()?.to_ascii_lowercase())))?;
        Ok(Self { target, opcodes, unknown_opcodes, registers, classes, opcode_numbers })
    }

    pub fn opcode_number(&self, opcode: Opcode) -> Result<u32, Fault> {
        let number = self.opcode_numbers.get(opcode.index()).copied().filter(|&number| number != NONE);
        number.ok_or_else(|| format!("LLVM has no opcode {}", self.target.info(opcode).name).into())
    }

    pub fn register_number(&self, name: &str) -> Result<usize, Fault> {
        let number = self.registers.iter().position(|register| register == name);
        number.ok_or_else(|| format!("LLVM has no register ${name}").into())
    }

    pub fn class_number(&self, class: RegClass) -> Result<usize, Fault> {
        let number = self.classes.iter().position(|&candidate| candidate == Some(class));
        number.ok_or_else(|| format!("LLVM has no class {}", self.target.class_info(class).name).into())
    }
}
