//! The rule engine. It knows no target.
//!
//! A [`Rule`] says what it would like, as a [`Sequence`] or through a [`Builder`]. The [`Editor`] checks that, prices it,
//! asks the [`Observer`], and keeps def-use chains, flags, debug uses and facts right. The driver offers each
//! instruction to the rules for its opcode, and in later rounds only the neighbours of edits.
//!
//! A pass works in sweeps of two kinds, and the facts are renewed between sweeps.
//!
//! - In an [exact](Editor::walk) sweep every register keeps its value, so every fact stays true.
//! - In a [relaxed](Editor::walk_relaxed) sweep a register may change in bits that nobody demands. All facts then
//!   describe the function as the sweep found it, and a rule may rely only on the bits that [`Editor::trusted`] shows,
//!   because those keep their values whatever else changes.
//!
//! | Job | Files |
//! |---|---|
//! | What a target and a rule supply | `backend`, `placement`, `rule`, `pass`, `sequence`, `builder` |
//! | Which rule sees which instruction | `driver`, `dispatch`, `worklist`, `sweep` |
//! | What a rule may ask | `analyses`, `properties`, `bits`, `fields`, `numbering`, `loops` |
//! | Whether an edit is valid and pays | `legality`, `extension`, `poison`, `preview`, `cost` |
//! | Making it | `replace`, `redirect`, `erase`, `repair`, `recorder` |

mod analyses;
mod backend;
mod bits;
mod builder;
mod cost;
mod dispatch;
mod driver;
mod editor;
mod erase;
mod extension;
pub(crate) mod fields;
mod legality;
mod loops;
mod numbering;
mod observer;
mod pass;
mod placement;
mod poison;
mod preview;
mod properties;
mod recorder;
mod redirect;
mod repair;
mod replace;
mod rule;
mod sequence;
mod sweep;
mod worklist;

pub(crate) use backend::{Backend, Cost};
pub(crate) use builder::Builder;
pub(crate) use driver::Driver;
pub use editor::Editor;
pub use observer::{Observer, Outcome, Quiet, Remark};
pub use pass::Pass;
pub(crate) use pass::{BuiltIn, Group};
pub use placement::{Placement, PluginStage, StageKind};
pub(crate) use preview::{Constraints, Form, Preview};
pub use rule::Rule;
pub use sequence::Sequence;

use bittracker::mir::{Operand, VReg};

/// The virtual registers among `operands` that are read.
fn reads(operands: &[Operand]) -> impl Iterator<Item = VReg> {
    operands.iter().filter_map(|operand| Some(operand.used()?.reg))
}

/// The virtual registers that `operands` start by writing. This takes no longer for a PHI with many inputs.
fn explicit_results(operands: &[Operand]) -> impl Iterator<Item = VReg> {
    operands.iter().map_while(Operand::defined)
}
