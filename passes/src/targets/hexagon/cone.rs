//! The pure instructions behind a result, and the values on which they depend.

use crate::rewrite::Editor;
use bittracker::mir::{Inst, Operand, VReg, Value};
use smallvec::{SmallVec, smallvec};

pub(super) struct Cone {
    /// The root first. Each reads only the results of those after it, constants and `inputs`.
    pub insts: SmallVec<[Inst; 16]>,
    pub inputs: SmallVec<[Value; 8]>,
}

impl Cone {
    pub fn new(result: VReg) -> Self {
        Self { insts: SmallVec::new(), inputs: smallvec![result.into()] }
    }

    /// The instruction that a cone could take in for `value`.
    pub fn source(editor: &Editor, value: Value) -> Option<Inst> {
        let function = editor.function();
        function.def(value.reg).filter(|&def| {
            editor.is_pure(def) && editor.sole_result(def).is_some() && function.definition(def).is_some()
        })
    }

    /// Takes in the latest definition of an input that `is_wanted`, and says whether there was one.
    pub fn grow(&mut self, editor: &Editor, is_wanted: impl Fn(Value) -> bool) -> bool {
        let function = editor.function();
        let sources =
            self.inputs.iter().filter(|&&it| is_wanted(it)).filter_map(|&it| Self::source(editor, it));
        let later = |a, b| if editor.cfg().inst_dominates(function, a, b) { b } else { a };
        let Some(def) = sources.reduce(later) else { return false };
        self.inputs.retain(|input| function.def(input.reg) != Some(def));
        self.insts.push(def);
        for input in function.operands(def).iter().filter_map(Operand::input) {
            if !self.inputs.contains(&input) && editor.trusted(input).as_constant().is_none() {
                self.inputs.push(input);
            }
        }
        true
    }
}
