//! Vectors, merges and unmerges.

mod build;
mod lanes;
mod parts;
mod sources;

use crate::rewrite::Rule;
use bittracker::target::generic::*;

pub(super) const RULES: &[Rule] = &[
    Rule::new("rejoin-pieces", "these are the pieces of one register, in order")
        .canonicalising("the number of joins")
        .on(&[G_MERGE_VALUES, G_CONCAT_VECTORS, G_BUILD_VECTOR, G_BUILD_VECTOR_TRUNC])
        .builds(parts::rejoin),
    Rule::new("joined-piece", "this piece was a register before it was joined to others")
        .on(&[G_TRUNC, G_EXTRACT_VECTOR_ELT])
        .builds(parts::joined),
    Rule::new("lane-source", "the lane is one of another vector's, or is undefined")
        .canonicalising("the depth of the result")
        .on(&[G_EXTRACT_VECTOR_ELT])
        .builds(sources::extracted),
    Rule::new("idle-insert", "the lane is put back where it was, or there is no such lane")
        .on(&[G_INSERT_VECTOR_ELT])
        .builds(sources::inserted),
    Rule::new("shuffle-one-input", "the mask takes nothing from one input")
        .canonicalising("the number of defined inputs")
        .on(&[G_SHUFFLE_VECTOR])
        .builds(sources::shuffled),
    Rule::new("unmerge-known", "each piece is a register, a constant or undefined")
        .canonicalising("the number of unmerges")
        .on(&[G_UNMERGE_VALUES])
        .builds_all(parts::unmerge_known),
    Rule::new("unmerge-lowest", "only the lowest piece is read")
        .canonicalising("the number of unmerges")
        .on(&[G_UNMERGE_VALUES])
        .builds(parts::unmerge_lowest),
    Rule::new("concat-builds", "each part is built from its lanes")
        .on(&[G_CONCAT_VECTORS])
        .builds(build::concat),
    Rule::new("cast-lanes", "the lanes can be cast before the vector is built")
        .canonicalising("the number of casts of vectors")
        .on(&[G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC])
        .builds(lanes::cast_build),
    Rule::new("extend-in-place", "these are the first lanes of one vector, extended")
        .canonicalising("the number of builds")
        .on(&[G_BUILD_VECTOR])
        .builds(lanes::extend_in_place),
    Rule::new("shuffle-whole", "the shuffle moves only whole inputs, or gives one lane")
        .canonicalising("the number of shuffles")
        .on(&[G_SHUFFLE_VECTOR])
        .builds(build::shuffle),
    Rule::new("insert-chain", "every lane is inserted, built or undefined")
        .on(&[G_INSERT_VECTOR_ELT])
        .builds(build::inserts),
];
