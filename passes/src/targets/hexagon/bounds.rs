//! The range of one value, from the few instructions that compute it.

use super::opcodes::{MAX, MAXU, MIN, MINU};
use crate::rewrite::Editor;
use bittracker::lattice::Range;
use bittracker::mir::Value;
use bittracker::semantics::{Goal, Op};

/// How many definitions in a row are followed.
const DEPTH: u32 = 4;

/// The values that `value`, of at most 64 bits, has in the function as it now is.
pub(super) fn of(editor: &Editor, value: Value) -> Range {
    within(editor, value, DEPTH)
}

fn within(editor: &Editor, value: Value, depth: u32) -> Range {
    let (function, cell) = (editor.function(), editor.trusted(value));
    let is_open = |&def: &_| {
        depth > 0 && value.sub.is_none() && editor.is_pure(def) && editor.sole_result(def).is_some()
    };
    let Some((def, definition)) =
        function.def(value.reg).filter(is_open).and_then(|def| Some((def, function.definition(def)?)))
    else {
        return Range::of_cell(&cell);
    };
    let mut ranges = Vec::new();
    definition.read_forward(
        Goal::FirstResult,
        &mut ranges,
        || Range::full(1),
        |operation, args| {
            let Op::Operand(position) = operation.op else { return Range::transfer(operation, args) };
            let operand = &function.operands(def)[usize::from(position)];
            match (operand.input(), operand.imm()) {
                (Some(input), _) if function.width(input) == operation.width => {
                    within(editor, input, depth - 1)
                }
                (_, Some(number)) => Range::between(number.into(), number.into(), operation.width),
                _ => Range::full(operation.width),
            }
        },
    );
    let mut range = ranges[definition.results()[0].index()];
    // A minimum is at most each input and a maximum at least, which a select of ranges does not show.
    if let Some(kind) = [MIN, MAX, MINU, MAXU].iter().position(|&it| it == function.opcode(def)) {
        let ends = |range: &Range| match kind {
            0 | 1 => range.signed().map(|it| (i128::from(*it.start()), i128::from(*it.end()))),
            _ => range.unsigned().map(|it| (i128::from(*it.start()), i128::from(*it.end()))),
        };
        let inputs =
            definition.nodes().iter().zip(&ranges).filter(|(node, _)| matches!(node.op, Op::Operand(_)));
        let pick = if kind % 2 == 0 { i128::min } else { i128::max };
        let limits =
            inputs.filter_map(|(_, input)| ends(input)).reduce(|a, b| (pick(a.0, b.0), pick(a.1, b.1)));
        range = limits.map_or(range, |(least, most)| Range::between(least, most, 32));
    }
    range.within(&cell)
}
