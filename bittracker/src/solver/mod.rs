//! Sparse dataflow analysis over SSA form: one value for each register.
//!
//! An [`Analysis`] gives a domain, and a [`Forward`] or [`Backward`] one gives a transfer for each operation of the
//! [algebra](crate::semantics). The solvers know no domain and no opcode. [`Facts`], [`Demand`] and [`Ranges`] are their
//! clients, and `docs/extending.md` shows how to write another.

mod analysis;
mod backward;
mod branches;
mod comparisons;
mod conditions;
mod demand;
mod forward;
mod known;
mod phi;
mod ranges;
mod row;
mod solution;
mod view;
mod work_list;

pub use analysis::{Analysis, Backward, Forward, Phi};
pub use backward::BackwardSolution;
pub use demand::Demand;
pub use known::Facts;
pub use ranges::Ranges;
pub use solution::ForwardSolution;
pub use view::View;
