//! The addresses of global variables.

use crate::rewrite::{Builder, Editor, Rule, Sequence};
use bittracker::mir::{Inst, Operand};
use bittracker::target::aarch64::TAGGED_GLOBALS;
use bittracker::target::generic::*;

/// Every format of object files can hold an offset below this.
const REACH: u64 = 1 << 20;

/// The root's address as a symbol with an offset. That must stay within the variable, which the code model keeps in
/// reach, and no other user may need the plain address.
fn symbol_with_offset(b: &Builder) -> Option<String> {
    let (base, offset) = b.step(b.result)?;
    let &[_, Operand::Symbol(symbol)] = b.function.operands(b.def_by(base, G_GLOBAL_VALUE)?) else {
        return None;
    };
    let offset = u64::try_from(offset).ok()?;
    let folds = (1..REACH).contains(&offset)
        && offset <= b.function.symbol_size(symbol)?
        && b.has_one_use(base)
        && b.function.attributes().cpu.features & TAGGED_GLOBALS == 0;
    folds.then(|| format!("{} + {offset}", b.function.text(symbol)))
}

pub(super) fn offset(editor: &mut Editor, rule: &Rule, inst: Inst) -> bool {
    let Some(b) = Builder::new(editor, inst) else { return false };
    let (result, Some(symbol)) = (b.result, symbol_with_offset(&b)) else { return false };
    let operands = [Operand::write(result), Operand::Symbol(editor.intern(&symbol))];
    editor.replace(rule, inst, &Sequence::single(editor.function(), G_GLOBAL_VALUE, &operands))
}
