//! The numbers that logical instructions hold.

use crate::semantics::low_mask;

/// The `width`-bit number that a logical instruction makes of its operand `code`, if that is an encoding: a
/// run of ones, rotated within an element that is then repeated.
pub fn logical_immediate(code: u64, width: u32) -> Option<u64> {
    let code = u32::try_from(code).ok().filter(|&code| code < 1 << 13)?;
    // The highest zero of the low six bits gives the size of the element, unless bit 12 makes it a whole word.
    let size = 1 << (code >> 12 << 6 | !code & 63).checked_ilog2()?;
    let (ones, rotation) = (code % size + 1, (code >> 6 & 63) % size);
    (ones < size && size <= width && code >> 6 & 63 < width).then(|| {
        let element =
            (low_mask(ones) >> rotation | low_mask(ones).unbounded_shl(size - rotation)) & low_mask(size);
        low_mask(width) / low_mask(size) * element
    })
}
