//! The types of generic code.

use super::cursor::Cursor;
use super::error::{Parse, fault, unsupported};
use crate::target::{Target, Type};

/// LLVM has 24 bits for an address space, and no more for a width.
const LLVM_LIMIT: u32 = 1 << 24;

pub(super) fn parse_type(target: &Target, cursor: &mut Cursor<'_>) -> Parse<Type> {
    if !cursor.eat("<") {
        return lane_type(target, cursor);
    }
    if cursor.sees("vscale") {
        return unsupported(cursor.at, "scalable vectors are not supported");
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
        (start, number @ Type::LIMIT..LLVM_LIMIT) => {
            unsupported(start, format!("{number} is more than a type can have here"))
        }
        (start, _) => fault(start, format!("expected a number from {least} to {}", Type::LIMIT)),
    }
}
