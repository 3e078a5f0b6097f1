//! Which registers hold the program's variables, as its debug instructions say.

use super::Source;
use super::cursor::unescape;
use super::ir::field;
use crate::mir::{Function, Inst, Operand, Value};
use crate::target::Role;
use std::fmt;
use std::ops::Range;

/// What one debug instruction says of a variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// The variable's name.
    pub name: String,
    /// The bits of it that are meant, if not all.
    pub fragment: Option<Range<u32>>,
    /// Where their value is.
    pub holder: Holder,
}

/// Where the value of a variable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Holder {
    /// In the low bits of a virtual register, or of a part of one.
    Register(Value),
    /// It is this number.
    Constant(i64),
    /// In memory, in a physical register, or nowhere. Or a debugger would have to work it out from other values.
    Elsewhere,
}

/// `green`, or `pair[63:32]` for a fragment.
impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.fragment.as_ref().map_or(Ok(()), |bits| write!(f, "[{}:{}]", bits.end - 1, bits.start))
    }
}

impl Source<'_> {
    /// What `inst` says of a variable, if it is a debug instruction that names one.
    pub fn binding(&self, function: &Function, inst: Inst) -> Option<Binding> {
        if function.role(inst) != Role::Debug {
            return None;
        }
        let operands = function.operands(inst);
        let mut metadata = operands.iter().filter_map(|operand| match operand {
            Operand::Other(text) => function.text(*text).strip_prefix('!'),
            _ => None,
        });
        let (variable, expression) = (metadata.next()?, metadata.next()?);
        let name = unescape(field(self.ir.node(variable)?, "name")?).into_owned();
        let steps = self.ir.node(expression).unwrap_or(expression).split_once('(')?.1.split_once(')')?.0;
        let (steps, fragment) = steps.split_once("DW_OP_LLVM_fragment,").unwrap_or((steps, ""));
        // A number in the second place makes the first an address.
        let holder = match operands {
            _ if !steps.trim().is_empty() || function.opcode_name(inst) != "DBG_VALUE" => Holder::Elsewhere,
            [Operand::Reg { value, .. }, Operand::Physical { .. }, ..] => Holder::Register(*value),
            [Operand::Imm(number), Operand::Physical { .. }, ..] => Holder::Constant(*number),
            _ => Holder::Elsewhere,
        };
        Some(Binding { name, fragment: fragment_bits(fragment), holder })
    }

    /// The names of the variables and parameters that the function declares, even if its code has no trace of them.
    pub fn declared_variables(&self, function: &Function) -> Vec<String> {
        let retained = self.ir.subprogram(function.name()).and_then(|node| field(node, "retainedNodes"));
        let list = retained.and_then(|number| self.ir.node(number)).unwrap_or_default();
        let nodes = list.split(|c: char| !c.is_ascii_digit()).filter_map(|number| self.ir.node(number));
        let variables = nodes.filter(|node| node.contains("!DILocalVariable("));
        variables.filter_map(|node| Some(unescape(field(node, "name")?).into_owned())).collect()
    }
}

/// The bits that `OFFSET, SIZE` stands for.
fn fragment_bits(text: &str) -> Option<Range<u32>> {
    let (offset, size) = text.split_once(',')?;
    let (offset, size): (u32, u32) = (offset.trim().parse().ok()?, size.trim().parse().ok()?);
    Some(offset..offset.checked_add(size.max(1))?)
}
