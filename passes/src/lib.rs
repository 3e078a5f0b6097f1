//! A bit-level optimiser for LLVM machine IR, built on [`bittracker`].
//!
//! Read a function with [`bittracker::mir::text`], run a [`Pipeline`] on it, and print it back:
//!
//! ```
//! use bitopt::{Pipeline, Quiet};
//! use bittracker::mir::text::{Module, Options};
//!
//! let text = "
//! name: f
//! body: |
//!   bb.0:
//!     %0:intregs = COPY $r0
//!     %1:intregs = S2_lsr_i_r %0, 7
//!     %2:intregs = A2_andir %1, 31
//!     $r0 = COPY %2
//!     PS_jmpret $r31, implicit-def dead $pc, implicit $r0
//! ";
//! let module = Module::read(text, &Options::default())?;
//! let (mut function, source) = module.parse(0)?;
//! Pipeline::for_target(module.target()).run(&mut function, &mut Quiet);
//! assert!(source.print(&function).contains("%2:intregs = S2_extractu %0, 5, 7"));
//! # Ok::<(), bittracker::mir::text::ReadError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Choose the passes | [`Pipeline::parse`] |
//! | Add a pass | [`Pass`] and [`Pipeline::push`]; `examples/own_pass.rs` is a whole one |
//! | Change code in a pass | The [`Editor`], which checks and prices each [`Sequence`] that a [`Rule`] proposes |
//! | Count, log or veto rewrites | An [`Observer`] in the place of [`Quiet`] |
//! | Prove the result | [`verify`] |
//!
//! The default feature `cli` builds the `bitopt` program. Depend on this crate with `default-features = false` to
//! leave out that program's dependencies.

mod common;
mod generic;
mod pipeline;
mod rewrite;
mod targets;
pub mod verify;

pub use pipeline::{PLACEMENTS, Pipeline, UnknownPass};
pub use rewrite::{
    Editor, Observer, Outcome, Pass, Placement, PluginStage, Quiet, Remark, Rule, Sequence, StageKind,
};
