//! Machine functions in SSA form: their instructions, control flow, def-use chains and text.

mod access;
mod attributes;
mod builder;
mod cfg;
mod check;
mod definition;
mod display;
mod edit;
mod error;
mod float_mode;
mod function;
mod ids;
mod layout;
mod operand;
pub mod text;

pub use crate::target::{Extension, MiFlags, Param};
pub use access::Access;
pub use attributes::Attributes;
pub use builder::FunctionBuilder;
pub use cfg::Cfg;
pub use error::BuildError;
pub use float_mode::{Denormals, FloatMode};
pub use function::{Function, InstFlags, Provenance, Use};
pub use ids::{Block, Inst, Text, VReg};
pub use operand::{Operand, RegFlags, Value};
