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
mod marks;
mod operand;
pub mod text;

pub use access::Access;
pub use attributes::{Attributes, Extension, Param};
pub use builder::{BuildError, FunctionBuilder};
pub use cfg::Cfg;
pub use edit::Provenance;
pub use float_mode::{Denormals, FloatMode};
pub use function::{Function, InstFlags, Use};
pub use ids::{Block, Inst, Text, VReg};
pub use marks::Marks;
pub use operand::{Operand, RegFlags, Value};
