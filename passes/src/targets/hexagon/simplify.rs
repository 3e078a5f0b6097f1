//! Bit simplification: finds cheaper instructions for the demanded bits of each result and each store.

use super::{
    addresses, clamps, compares, fusion, idioms, immediates, loads, predicates, products, saturation, split,
    stores, synthesis,
};
use crate::rewrite::{BuiltIn, Rule};

pub(super) fn pass() -> BuiltIn {
    BuiltIn::new("simplify", "find cheaper instructions for the demanded bits", [RULES])
}

const RULES: &[Rule] = &[
    loads::UNALIGNED,
    products::BY_HALVES,
    products::SIGNED,
    products::HALFWORDS,
    clamps::CLAMP,
    idioms::IDIOM,
    stores::IMMEDIATE,
    stores::SOURCE,
    stores::UPPER_HALF,
    addresses::SCALE,
    compares::DECIDED,
    compares::NARROW,
    fusion::FUSE,
    fusion::NARROW,
    saturation::HALFWORDS,
    synthesis::WORD,
    predicates::SELECT,
    split::SPLIT,
    synthesis::PAIR,
    predicates::TEST_BIT,
    immediates::SHRINK,
    immediates::SHIFT_FIRST,
];
