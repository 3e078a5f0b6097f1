//! One folder for each target.

pub(crate) mod aarch64;
pub(crate) mod amdgpu;
pub(crate) mod hexagon;

use crate::rewrite::Group;

/// The groups for generic code. They differ only in name, so each serves any target: what may be emitted follows from each
/// function's target and properties.
const COMBINERS: [Group; 4] = [
    combiner(
        "aarch64-prelegalizer-combiner",
        "the default for generic code: dead-code and generic-combine, repeated",
    ),
    combiner("aarch64-postlegalizer-combiner", "the same; it keeps a legalized function legal"),
    combiner("amdgpu-prelegalizer-combiner", "the same"),
    combiner("amdgpu-postlegalizer-combiner", "the same"),
];

const fn combiner(name: &'static str, summary: &'static str) -> Group {
    Group { name, summary, passes: &["dead-code", "generic-combine"], repeats: true }
}

/// What to do in the place of switching LLVM's combines on and off.
const COMBINER_ADVICE: &str =
    "--stats names the rules that fire, and --opt-bisect-limit stops after any number of rewrites";
