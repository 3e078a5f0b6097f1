//! What LLVM's numbers for opcodes, registers and classes mean. They are matched by name, so the engine
//! does not depend on how one build of LLVM numbers them.

use super::wire::{Fault, NONE, Reader};
use bittracker::target::{Opcode, RegClass, Release, SubReg, Target};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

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
    /// LLVM's number for each of the target's own opcodes.
    opcode_numbers: Vec<u32>,
    generic_numbers: FxHashMap<Opcode, u32>,
    /// By LLVM's number, less one. LLVM knows them only once it has a function.
    subregs: OnceCell<Vec<Option<SubReg>>>,
}

impl Names {
    pub fn read(input: &mut Reader) -> Result<Self, Fault> {
        let triple = input.string()?;
        let target = Target::from_triple(&triple).ok_or_else(|| format!("{triple} is not supported"))?;
        let number = input.word()?;
        let release = Release::numbered(number).ok_or_else(|| format!("LLVM {number} is not supported"))?;
        let target = target.in_release(release);
        let (mut opcodes, mut unknown_opcodes) = (Vec::new(), FxHashMap::default());
        let mut opcode_numbers = vec![NONE; target.opcodes().len()];
        let mut generic_numbers = FxHashMap::default();
        let (all, mut next) = (Vec::from_iter(target.opcodes()), 0);
        for number in 0..input.word()? {
            let name = input.string()?;
            // Both tables are sorted in long stretches, which spares most of the searches.
            let guess = all.get(next).copied().filter(|&guess| target.info(guess).name == name);
            let found = guess.or_else(|| target.opcode(&name));
            opcodes.push(found.unwrap_or(Opcode::UNKNOWN));
            if let Some(opcode) = found
                && opcode.is_generic()
            {
                generic_numbers.insert(opcode, number);
            } else if let Some(opcode) = found {
                opcode_numbers[opcode.index()] = number;
                next = opcode.index() + 1;
            } else {
                unknown_opcodes.insert(number, name.into_owned());
            }
        }
        let registers = input.list(|input| Ok(input.string()?.to_ascii_lowercase()))?;
        let classes = input.list(|input| Ok(target.class(&input.string()?.to_ascii_lowercase())))?;
        Ok(Self {
            target,
            opcodes,
            unknown_opcodes,
            registers,
            classes,
            opcode_numbers,
            generic_numbers,
            subregs: OnceCell::new(),
        })
    }

    /// Reads the names of the subregister indices. Each function brings the same, so they are looked up only once.
    pub fn read_subregs(&self, input: &mut Reader) -> Result<(), Fault> {
        if self.subregs.get().is_some() {
            return (0..input.word()?).try_for_each(|_| input.skip_string());
        }
        let subregs = input.list(|input| Ok(self.target.subreg(&input.string()?)))?;
        self.subregs.get_or_init(|| subregs);
        Ok(())
    }

    /// By LLVM's number, less one.
    pub fn subregs(&self) -> &[Option<SubReg>] {
        self.subregs.get().map_or(&[], Vec::as_slice)
    }

    pub fn opcode_number(&self, opcode: Opcode) -> Result<u32, Fault> {
        let number = self
            .opcode_numbers
            .get(opcode.index())
            .or_else(|| self.generic_numbers.get(&opcode))
            .copied()
            .filter(|&number| number != NONE);
        number.ok_or_else(|| format!("LLVM has no opcode {}", self.target.info(opcode).name).into())
    }

    pub fn register_number(&self, name: &str) -> Result<usize, Fault> {
        let number = self.registers.iter().position(|register| register == name);
        number.ok_or_else(|| format!("LLVM has no register ${name}").into())
    }

    pub fn class_number(&self, class: RegClass) -> Result<usize, Fault> {
        let number = self.classes.iter().position(|&candidate| candidate == Some(class.without_type()));
        number.ok_or_else(|| format!("LLVM has no class {}", self.target.class_info(class).name).into())
    }
}
