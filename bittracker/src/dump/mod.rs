//! Facts in forms for people and tools to read.
//!
//! A [`Report`] solves one function and prints what it found: as a listing, as a graph, or as the
//! explanation of one register. A [`History`] follows a function through the passes, and [`json`] and
//! [`html`] publish histories. Whatever comes from the input stays text in every form.
//!
//! ```
//! use bittracker::dump::{Report, TextOptions};
//!
//! let mir = "
//! name: f
//! body: |
//!   bb.0:
//!     %0:intregs = COPY $r0
//!     %1:intregs = A2_zxtb %0
//!     $r0 = COPY %1
//! ";
//! let functions = bittracker::mir::text::read_functions(mir)?;
//! let listing = Report::new(&functions[0]).text(&TextOptions::default());
//! assert!(listing.contains("%1: [31:8]=0 [7:0]=%0[7:0]"));
//! # Ok::<(), bittracker::mir::text::ReadError>(())
//! ```

mod cause;
mod dot;
mod explain;
mod history;
mod json;
mod lanes;
mod notation;
mod page;
mod records;
mod rewrite;
mod sheet;
mod text;

pub use history::{History, Record, json};
pub use page::html;
pub use rewrite::Rewrite;
pub use text::TextOptions;

use crate::lattice::Range;
use crate::mir::text::{Binding, Holder};
use crate::mir::{Block, Cfg, Function, Inst, Operand, VReg, Value};
use crate::solver::{Demand, Facts, Forward, Ranges, View};
use crate::target::Role;
use bitvec::vec::BitVec;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

/// A line of the program's source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SourceLine {
    /// The name of the file.
    pub file: String,
    /// The line's number, from 1.
    pub line: u32,
    /// What the line says, if the file could be read.
    pub text: Option<String>,
}

impl SourceLine {
    /// A line with these fields.
    pub fn new(file: String, line: u32, text: Option<String>) -> Self {
        Self { file, line, text }
    }
}

/// The known bits, demanded bits, ranges and executable edges of one function, ready to print.
pub struct Report<'f> {
    function: &'f Function,
    cfg: Cfg,
    facts: Facts,
    demand: Demand,
    ranges: Ranges,
    source: &'f dyn Fn(Inst) -> Option<SourceLine>,
    /// Whether any instruction has a source line, once that has been asked.
    has_lines: OnceCell<bool>,
    bindings: &'f dyn Fn(&Function, Inst) -> Option<Binding>,
    demangled: Option<&'f str>,
    extra_columns: Vec<Column<'f>>,
}

/// What another analysis says of a register, under its name.
struct Column<'f> {
    name: &'f str,
    describe: Box<dyn Fn(VReg) -> Option<String> + 'f>,
}

impl<'f> Report<'f> {
    /// Solves `function`.
    pub fn new(function: &'f Function) -> Self {
        let cfg = Cfg::new(function);
        let facts = Facts::new(function, &cfg);
        let demand = Demand::new(function, &cfg, &facts);
        let ranges = Ranges::new(function, &cfg, &facts);
        Self {
            function,
            cfg,
            facts,
            demand,
            ranges,
            source: &|_| None,
            has_lines: OnceCell::new(),
            bindings: &|_, _| None,
            demangled: None,
            extra_columns: Vec::new(),
        }
    }

    /// Shows instructions with the line that `source` gives for them.
    pub fn with_source(self, source: &'f dyn Fn(Inst) -> Option<SourceLine>) -> Self {
        Self { source, has_lines: OnceCell::new(), ..self }
    }

    /// Shows registers with the names of the variables that they hold. `bindings` reads a debug instruction, as
    /// [`Source::binding`](crate::mir::text::Source::binding) does.
    pub fn with_variables(self, bindings: &'f dyn Fn(&Function, Inst) -> Option<Binding>) -> Self {
        Self { bindings, ..self }
    }

    /// Shows the function under the name that its source gives it, as well as under its symbol.
    pub fn with_demangled_name(self, name: &'f str) -> Self {
        Self { demangled: Some(name), ..self }
    }

    /// Also shows, after `name`, the value that a forward analysis has for each register.
    pub fn with_analysis<A: Forward>(self, name: &'f str, view: View<'f, A>) -> Self {
        self.with_column(name, move |reg| view.describe(reg))
    }

    /// Also shows, after `name`, whatever `describe` gives for each register.
    pub fn with_column(mut self, name: &'f str, describe: impl Fn(VReg) -> Option<String> + 'f) -> Self {
        self.extra_columns.push(Column { name, describe: Box::new(describe) });
        self
    }

    /// The instructions of `block` that are shown. Debug instructions would bury the code, and affect no fact.
    fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.function.insts(block).filter(|&inst| self.function.role(inst) != Role::Debug)
    }

    fn has_lines(&self) -> bool {
        let mut insts = self.function.blocks().flat_map(|block| self.insts(block));
        *self.has_lines.get_or_init(|| insts.any(|inst| (self.source)(inst).is_some()))
    }

    /// The debug instructions that read `reg`, in the order of the input.
    fn debug_users(&self, reg: VReg) -> Vec<Inst> {
        let users = self.function.uses(reg).map(|at| at.inst);
        let mut users: Vec<_> = users.filter(|&inst| self.function.role(inst) == Role::Debug).collect();
        users.sort_unstable();
        users
    }

    /// The variables that `reg` holds, each once: `green`, `pair[63:32]`, or `low in isub_lo`.
    fn variables(&self, reg: VReg) -> Vec<String> {
        let spell = |binding: Binding| match binding.holder {
            Holder::Register(Value { sub: None, .. }) => Some(binding.to_string()),
            Holder::Register(Value { sub: Some(sub), .. }) => {
                Some(format!("{binding} in {}", self.function.target().subreg_info(sub).name))
            }
            _ => None,
        };
        let bindings =
            self.debug_users(reg).into_iter().filter_map(|inst| (self.bindings)(self.function, inst));
        let mut seen = FxHashSet::default();
        bindings.filter_map(spell).filter(|name| seen.insert(name.clone())).collect()
    }

    /// Whether `reg` is a number, and not a vector.
    fn has_range(&self, reg: VReg) -> bool {
        self.function.width(reg) <= 64 && self.function.class(reg).ty().is_none_or(|ty| !ty.is_vector())
    }

    /// The range of `reg`, if that says more than its known bits do.
    fn notable_range(&self, reg: VReg) -> Option<Range> {
        let range = self.ranges.range(reg);
        (self.has_range(reg) && range.unsigned().is_some() && range != Range::of_cell(self.facts.cell(reg)))
            .then_some(range)
    }

    /// If `inst` is a PHI, the block from which its operand at `index` comes.
    fn predecessor(&self, inst: Inst, index: usize) -> Option<Block> {
        if self.function.role(inst) != Role::Phi {
            return None;
        }
        self.function.operands(inst).get(index + 1)?.block()
    }

    /// For each operand of `inst`, the bits that it demands of the whole register that it reads.
    fn input_demands(&self, inst: Inst) -> Vec<BitVec<u64>> {
        let Self { function, facts, demand, .. } = self;
        let width = |operand: &Operand| operand.input().map_or(0, |value| function.width(value.reg) as usize);
        let mut masks: Vec<_> =
            function.operands(inst).iter().map(|it| BitVec::repeat(false, width(it))).collect();
        for (place, mask) in demand.of_reads(function, facts, inst) {
            masks[place.operand].as_raw_mut_slice()[place.word as usize] |= mask;
        }
        masks
    }
}
