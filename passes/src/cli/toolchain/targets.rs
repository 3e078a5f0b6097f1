//! Asks the library's list of targets.

use bitopt::{PLACEMENTS, Placement, PluginStage};
use bittracker::target::Target;

/// The placement of the target that a triple or `-march` names, if it is supported.
pub fn placement(triple: &str) -> Option<&'static Placement> {
    let target = Target::from_triple(triple)?;
    PLACEMENTS.iter().copied().find(|placement| placement.target == target)
}

/// The plugin's stages for all targets.
pub fn stages() -> impl Iterator<Item = &'static PluginStage> {
    PLACEMENTS.iter().flat_map(|placement| placement.stages)
}
