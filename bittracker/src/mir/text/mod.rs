//! Reads and writes MIR, the text form of LLVM's machine functions.
//!
//! [`Module::read`] only splits the file. Each function is then parsed on its own, so a caller can work on
//! many at once and hold few in memory. The [`Source`] that comes with a function prints it back: what has
//! not changed, and all that the reader does not understand, comes out byte for byte.
//!
//! ```
//! use bittracker::mir::text::{Module, Options};
//!
//! let text = "
//! name: f
//! body: |
//!   bb.0:
//!     %0:intregs = A2_tfrsi 7 ; never read
//!     PS_jmpret $r31, implicit-def dead $pc
//! ";
//! let module = Module::read(text, &Options::default())?;
//! let (mut function, source) = module.parse(0)?;
//! let unread = function.regs().find_map(|reg| function.def(reg)).unwrap();
//! assert_eq!(function.display(unread).to_string(), "%0:intregs = A2_tfrsi 7");
//!
//! function.erase(unread);
//! let output = module.preamble().to_owned() + &source.print(&function);
//! assert_eq!(output, text.replace("%0:intregs = A2_tfrsi 7 ", ""));
//! # Ok::<(), bittracker::mir::text::ReadError>(())
//! ```

mod body;
mod cursor;
mod error;
mod header;
mod ir;
mod layout;
mod memory;
mod module;
mod names;
mod operands;
mod parser;
mod printer;
mod source;
mod types;
mod variables;
mod yaml;

pub use error::ReadError;
pub use ir::Location;
pub use module::{Module, Options};
pub use printer::Style;
pub use source::Source;
pub use variables::{Binding, Holder};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Every function of a file that names its target or shows it by its opcodes.
pub fn read_functions(text: &str) -> Result<Vec<super::Function>, ReadError> {
    Module::read(text, &Options::default())?.functions()
}
