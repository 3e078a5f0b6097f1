//! Memory operands: what follows `::`.

use super::cursor::{Bytes, Cursor, WORD};
use super::error::Parse;
use super::ir::Ir;
use super::types::parse_type;
use crate::mir::Access;
use crate::target::Target;
use std::fmt::Write;
use std::num::NonZero;

/// Takes the list, and passes `each` a cursor on the inside of each operand's brackets.
pub(super) fn operands<'a>(cursor: &mut Cursor<'a>, mut each: impl FnMut(Cursor<'a>)) -> Parse<usize> {
    loop {
        let mut inside = *cursor;
        inside.expect("(")?;
        cursor.skip_group()?;
        each(inside.until(cursor.at - 1));
        let end = cursor.at;
        cursor.skip_space();
        if !cursor.eat(",") {
            return Ok(end);
        }
        cursor.skip_space();
    }
}

/// Whether the access is neither volatile nor atomic. Whatever orders it stands before its size.
pub(super) fn is_plain(target: &Target, mut words: Cursor<'_>) -> bool {
    if words.sees("load (") || words.sees("store (") {
        return true;
    }
    loop {
        words.skip_space();
        match words.take(WORD) {
            "load" | "store" | "dereferenceable" | "invariant" | "non-temporal" => {}
            "unknown-size" => return true,
            "" if words.peek() == b'"' => {
                if !words.string().is_ok_and(|flag| target.unordered_access_flags.contains(&flag)) {
                    return false;
                }
            }
            word => return word.is_empty() && words.peek() == b'(' || word.parse::<u64>().is_ok(),
        }
    }
}

/// The parts of one memory operand.
struct Parts<'a> {
    /// What stands before `load` or `store`.
    qualities: &'a str,
    access: Access,
    /// `from %ir.p` or the like, and the offset after it.
    pointer: Option<(&'a str, i64)>,
    address_space: &'a str,
    /// The number of its `!range`.
    range: Option<&'a str>,
}

impl<'a> Parts<'a> {
    fn of(target: &Target, mut cursor: Cursor<'a>) -> Option<Self> {
        let start = cursor.at;
        let (qualities, is_store) = loop {
            cursor.skip_space();
            let before = cursor.since(start);
            match cursor.take(WORD) {
                "" if cursor.peek() == b'"' => _ = cursor.string().ok()?,
                "" => return None,
                kind @ ("load" | "store") => break (before, kind == "store"),
                _ => {}
            }
        };
        let mut is_atomic = false;
        let ty = loop {
            cursor.skip_space();
            match cursor.take(WORD) {
                "syncscope" if cursor.peek() == b'(' => cursor.skip_group().ok()?,
                "" if cursor.eat("(") => {
                    let ty = parse_type(target, &mut cursor).ok()?;
                    break if cursor.eat(")") { Some(ty) } else { None };
                }
                "" | "unknown-size" => break None,
                _ => is_atomic = true,
            }
        };
        let natural = ty.map_or(1, |ty| u64::from(ty.bits().div_ceil(8).next_power_of_two()));
        let pointer = field(&mut cursor)?;
        let (mut align, mut address_space, mut range) = (natural, "", None);
        while cursor.eat(",") {
            match field(&mut cursor)? {
                text if let Some(bytes) = text.strip_prefix("align ") => align = bytes.trim().parse().ok()?,
                text if text.starts_with("addrspace ") => address_space = text,
                text if let Some(number) = text.strip_prefix("!range !") => range = Some(number),
                _ => {}
            }
        }
        let access = Access { is_atomic, ..Access::new(ty, align.checked_ilog2()? as u8, is_store) };
        let is_known = !pointer.is_empty() && !pointer.contains("unknown-address");
        Some(Self {
            qualities,
            access,
            pointer: is_known.then(|| split_offset(pointer)),
            address_space,
            range,
        })
    }
}

/// Takes all up to the next comma that is outside brackets and quotes.
fn field<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let start = cursor.at;
    loop {
        cursor.skip_to(const { &Bytes::of(b",(\"`\n") });
        match cursor.peek() {
            b'(' => cursor.skip_group().ok()?,
            b'"' | b'`' => _ = cursor.string().ok()?,
            _ => return Some(cursor.since(start).trim()),
        }
    }
}

fn split_offset(pointer: &str) -> (&str, i64) {
    let split = |sign: &str| {
        let (base, number) = pointer.rsplit_once(sign)?;
        Some((base, number.parse::<i64>().ok()?))
    };
    split(" + ").or(split(" - ").map(|(base, size)| (base, size.wrapping_neg()))).unwrap_or((pointer, 0))
}

pub(super) fn access(target: &Target, ir: &Ir, operand: Cursor<'_>) -> Option<Access> {
    let Parts { mut access, range, .. } = Parts::of(target, operand)?;
    if access.ty.is_some_and(|ty| ty.is_scalar()) {
        access.significant_bits = range.and_then(|number| NonZero::new(ir.significant_bits(number)? as u8));
    }
    Some(access)
}

/// Spells `access`, which was made from one of the operands in `list`. Notes on aliases and ranges may no
/// longer hold, and are left out. So is what is said of the old bytes, unless the new ones are among them.
pub(super) fn derived(target: &Target, list: &str, access: Access) -> Option<String> {
    let mut found = None;
    let mut consider = |operand| {
        found =
            found.take().or(Parts::of(target, operand).filter(|old| old.access.is_store == access.is_store));
    };
    operands(&mut Cursor::new(list, 0..list.len()), &mut consider).ok()?;
    let (old, ty) = (found?, access.ty?);
    let end = access.offset.saturating_add(ty.bits().div_ceil(8).into());
    let lasting = if old.qualities.split(' ').any(|word| word == "volatile") { "volatile " } else { "" };
    let is_within = access.offset >= 0 && old.access.ty.is_some_and(|old| end <= (old.bits() / 8).into());
    let kind = if access.is_store { "store" } else { "load" };
    let mut text = format!("({}{kind} ({ty})", if is_within { old.qualities } else { lasting });
    let align = 1u64 << access.align_log2;
    if access.is_placed
        && let Some((pointer, offset)) = old.pointer
    {
        let offset = offset.wrapping_add(access.offset);
        // llc refuses an alignment that the offset lacks.
        if offset.trailing_zeros() >= access.align_log2.into() {
            write!(text, " {pointer}").ok()?;
            if offset != 0 {
                write!(text, " {} {}", if offset < 0 { '-' } else { '+' }, offset.unsigned_abs()).ok()?;
            }
        }
    }
    if align != u64::from(ty.bits().div_ceil(8)) {
        write!(text, ", align {align}").ok()?;
    }
    if !old.address_space.is_empty() {
        write!(text, ", {}", old.address_space).ok()?;
    }
    Some(text + ")")
}
