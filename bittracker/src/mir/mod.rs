//! Machine functions in SSA form: their instructions, control flow, def-use chains and text.

mod access;
mod attributes;
mod builder;
mod cfg;
mod check;
mod definition;
mod display;
mod edit;
mod float_mode;
mod function;
mod ids;
mod layout;
mod operand;
pub mod text;

pub use crate::target::{Extension, Marks, Param};
pub use access::Access;
pub use attributes::Attributes;
pub use builder::{BuildError, FunctionBuilder};
pub use cfg::Cfg;
pub use edit::Provenance;
pub use float_mode::{Denormals, FloatMode};
pub use function::{Function, InstFlags, Use};
pub use ids::{Block, Inst, Text, VReg};
pub use operand::{Operand, RegFlags, Value};
