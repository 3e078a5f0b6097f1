//! Vectors, merges and unmerges. Facts end at 64 bits, so these patterns go by the shape of the code.

mod build;
mod lanes;
mod pieces;

use super::Pattern;
use crate::Rule;
use bittracker::target::generic::*;

pub(super) const PATTERNS: &[Pattern] = &[
    Pattern::new(
        Rule::new("rejoin-pieces", "these are the pieces of one register, in order").enabling(),
        &[G_MERGE_VALUES, G_CONCAT_VECTORS, G_BUILD_VECTOR, G_BUILD_VECTOR_TRUNC],
        pieces::rejoin,
    ),
    Pattern::new(
        Rule::new("joined-piece", "this piece was a register before it was joined to others"),
        &[G_TRUNC, G_EXTRACT_VECTOR_ELT],
        pieces::joined,
    ),
    Pattern::whole(
        Rule::new("unmerge-known", "each piece is a register, a constant or undefined").enabling(),
        &[G_UNMERGE_VALUES],
        pieces::unmerge_known,
    ),
    Pattern::new(
        Rule::new("unmerge-lowest", "only the lowest piece is read").enabling(),
        &[G_UNMERGE_VALUES],
        pieces::unmerge_lowest,
    ),
    Pattern::new(
        Rule::new("concat-builds", "each part is built from its lanes"),
        &[G_CONCAT_VECTORS],
        build::concat,
    ),
    Pattern::new(
        Rule::new("cast-lanes", "the lanes can be cast before the vector is built").enabling(),
        &[G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC],
        lanes::cast_build,
    ),
    Pattern::new(
        Rule::new("extend-in-place", "these are the first lanes of one vector, extended").enabling(),
        &[G_BUILD_VECTOR],
        lanes::extend_in_place,
    ),
    Pattern::new(
        Rule::new("shuffle-whole", "the shuffle moves only whole inputs, or gives one lane").enabling(),
        &[G_SHUFFLE_VECTOR],
        build::shuffle,
    ),
    Pattern::new(
        Rule::new("insert-chain", "every lane is inserted, built or undefined"),
        &[G_INSERT_VECTOR_ELT],
        build::inserts,
    ),
];
