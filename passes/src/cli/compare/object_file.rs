//! The code in an object file: its sizes from the ELF tables, and its instructions from `llvm-objdump`.

use super::disassembly::{self, Listing};
use crate::cli::Failure;
use crate::cli::toolchain::llvm::{Llvm, output_of};
use object::elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_WRITE};
use object::{Architecture, Object, ObjectSection, ObjectSymbol, SectionFlags, SymbolKind};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::path::Path;

pub struct ObjectFile {
    /// Whether its instructions come in packets.
    pub is_hexagon: bool,
    /// The bytes of the executable sections.
    pub code_bytes: u64,
    /// The same with the read-only data, which `llvm-size` calls text.
    pub text_bytes: u64,
    pub functions: Vec<Code>,
}

/// The code of one function.
pub struct Code {
    /// All its names, in alphabetical order. A C++ constructor often has two.
    pub symbols: Vec<String>,
    pub bytes: u64,
    pub listing: Listing,
}

impl ObjectFile {
    pub fn read(path: &Path, llvm: &Llvm) -> Result<Self, Failure> {
        let data =
            std::fs::read(path).map_err(|error| Failure::input(format!("it gives no object: {error}")))?;
        let file = object::File::parse(&*data).map_err(|_| Failure::input("it gives no ELF object"))?;
        let bytes_where = |is_counted: fn(u32) -> bool| {
            let counted = file.sections().filter(
                |section| matches!(section.flags(), SectionFlags::Elf { sh_flags } if is_counted(sh_flags as u32)),
            );
            counted.map(|section| section.size()).sum()
        };
        let mut objdump = llvm.command("llvm-objdump")?;
        objdump.args(["--disassemble", "--disassemble-zeroes", "--reloc", "--no-show-raw-insn"]).arg(path);
        let printed = output_of(&mut objdump, "disassemble its object")?;
        Ok(Self {
            is_hexagon: file.architecture() == Architecture::Hexagon,
            code_bytes: bytes_where(|flags| flags & SHF_EXECINSTR != 0),
            text_bytes: bytes_where(|flags| {
                flags & SHF_ALLOC != 0 && (flags & SHF_EXECINSTR != 0 || flags & SHF_WRITE == 0)
            }),
            functions: functions(&file, &String::from_utf8_lossy(&printed)),
        })
    }
}

fn functions(file: &object::File, disassembly: &str) -> Vec<Code> {
    let mut places = BTreeMap::<_, Vec<String>>::new();
    let mut ranges = FxHashMap::default();
    for symbol in file.symbols().filter(|it| it.kind() == SymbolKind::Text && it.size() > 0) {
        let (Some(section), Ok(name)) = (symbol.section_index(), symbol.name_bytes()) else { continue };
        let name = String::from_utf8_lossy(name).into_owned();
        ranges.insert(name.clone(), symbol.address()..symbol.address() + symbol.size());
        places.entry((section.0, symbol.address(), symbol.size())).or_default().push(name);
    }
    let mut listings = disassembly::listings(disassembly, &ranges);
    let code = |((_, _, bytes), mut symbols): (_, Vec<String>)| {
        symbols.sort();
        let listing = symbols.iter().find_map(|symbol| listings.remove(symbol)).unwrap_or_default();
        Code { symbols, bytes, listing }
    };
    places.into_iter().map(code).collect()
}
