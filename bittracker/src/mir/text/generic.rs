//! What only generic code has: types, and the operands that [`spelling`](crate::target::generic) holds as numbers.

use super::cursor::Cursor;
use super::error::{Parse, fault};
use super::parser::Parser;
use crate::mir::Operand;
use crate::target::generic::spelling;
use crate::target::{Opcode, Target, Type};

pub(super) fn parse_type(target: &Target, cursor: &mut Cursor<'_>) -> Parse<Type> {
    if !cursor.eat("<") {
        return lane_type(target, cursor);
    }
    if cursor.sees("vscale") {
        return fault(cursor.at, "scalable vectors are not supported");
    }
    let lanes = limited(cursor, 2)?;
    cursor.skip_blanks();
    cursor.expect("x")?;
    cursor.skip_blanks();
    let lane = lane_type(target, cursor)?;
    cursor.expect(">").map(|()| lane.with_lanes(lanes))
}

fn lane_type(target: &Target, cursor: &mut Cursor<'_>) -> Parse<Type> {
    if cursor.eat("s") {
        limited(cursor, 1).map(Type::scalar)
    } else if cursor.eat("p") {
        limited(cursor, 0).map(|space| target.pointer(space))
    } else {
        cursor.expected("a type, such as 's32', 'p0' or '<4 x s16>'")
    }
}

fn limited(cursor: &mut Cursor<'_>, least: u32) -> Parse<u32> {
    match (cursor.at, cursor.number()?) {
        (_, number) if (least..=Type::LIMIT).contains(&number) => Ok(number),
        (start, _) => fault(start, format!("expected a number from {least} to {}", Type::LIMIT)),
    }
}

impl Parser<'_> {
    /// Turns the constant, predicate or mask among the operands of a generic instruction into numbers.
    pub fn decode(&mut self, opcode: Opcode) {
        let Some(at) = self.operands.iter().position(|operand| matches!(operand, Operand::Other(_))) else {
            return;
        };
        let Operand::Other(text) = self.operands[at] else { return };
        let function = self.builder.function();
        let ty = self.operands[0].defined().and_then(|reg| function.class(reg).ty());
        if let Some(numbers) = spelling::read(opcode, at, ty, function.text(text)) {
            let slot = self.operand_offsets.len() - self.operands.len() + at;
            let offset = self.operand_offsets[slot];
            self.operand_offsets.splice(slot..=slot, numbers.iter().map(|_| offset));
            self.operands.splice(at..=at, numbers.into_iter().map(Operand::Imm));
        }
    }
}
