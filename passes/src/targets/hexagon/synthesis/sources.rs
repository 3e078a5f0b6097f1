//! The [suppliers](crate::rewrite::fields) of a result, as words and pairs.

use crate::rewrite::Cost;
use crate::rewrite::Editor;
use crate::rewrite::fields::{self, Supplier};
use bittracker::lattice::Cell;
use bittracker::mir::{Inst, VReg, Value};
use bittracker::target::hexagon::{DOUBLE_REGS, INT_REGS};
use smallvec::SmallVec;

pub(in crate::targets::hexagon) struct Source {
    pub value: Value,
    /// Its trusted bits.
    pub cell: Cell,
    /// The cost of the instructions that would die if it were not read.
    pub kept_cost: Cost,
    /// Whether something else reads it too, so that it cannot be overwritten in place.
    pub is_shared: bool,
}

pub(in crate::targets::hexagon) struct Sources {
    /// The nearest first.
    pub words: SmallVec<[Source; 4]>,
    pub pairs: SmallVec<[Source; 1]>,
    /// The cost of the instruction and of the moves that only it needs. A rewrite must cost less.
    pub budget: Cost,
}

impl Sources {
    /// The sources for `reg`, which `inst` defines.
    pub fn gather(editor: &Editor, inst: Inst, reg: VReg) -> Self {
        let (mut words, mut pairs) = (SmallVec::new(), SmallVec::new());
        let budget = fields::suppliers(editor, inst, reg, |Supplier { reg, kept_cost, is_shared }| {
            let source = |value| Source { value, cell: editor.trusted(value), kept_cost, is_shared };
            if editor.is_in(reg, INT_REGS) {
                words.push(source(reg.into()));
            } else if editor.is_in(reg, DOUBLE_REGS) {
                words.extend(editor.pieces(reg.into(), 32).map(source));
                pairs.push(source(reg.into()));
            }
        });
        Self { words, pairs, budget }
    }
}
