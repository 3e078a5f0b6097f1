//! The vector code of one function, as far as bytes and lanes can be followed through it.

use super::wiring::{Kind, Wiring};
use crate::rewrite::Editor;
use bittracker::mir::{Inst, VReg, Value};
use bittracker::semantics::{Op, VectorDefinition, low_mask};
use bittracker::target::Role;
use bittracker::target::hexagon::{HVX_QR, HVX_VR, HVX_WR, VSUB_HI, VSUB_LO};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

/// A bit of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub reg: VReg,
    pub bit: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum File {
    Vector,
    Predicate,
    Other,
}

/// An instruction whose definition can be followed.
pub(super) struct Operation {
    pub inst: Inst,
    pub wiring: Rc<Wiring>,
    /// The lowest bit of each operand that is a register.
    pub operands: SmallVec<[Option<Place>; 5]>,
}

/// What has been worked out about one register.
pub(super) struct Register {
    pub file: File,
    pub operation: Option<Operation>,
    pub is_undefined: bool,
    /// The constant bits of each word, and their values. It is empty if there are none.
    constants: Vec<(u64, u64)>,
}

/// Where some bits that an instruction only moves come from.
pub(super) enum Step {
    From(Place),
    /// They are moved, but not from one place.
    Apart,
    Computed,
}

#[derive(Default)]
pub(super) struct Code {
    registers: FxHashMap<VReg, Rc<Register>>,
    wirings: FxHashMap<*const VectorDefinition, Option<Rc<Wiring>>>,
}

impl Register {
    /// The value of `width` bits within one word, if it is constant.
    pub fn constant(&self, bit: u32, width: u32) -> Option<u64> {
        let (&(known, ones), mask) = (self.constants.get(bit as usize / 64)?, low_mask(width));
        (known >> (bit % 64) & mask == mask).then_some(ones >> (bit % 64) & mask)
    }
}

pub(super) fn file(editor: &Editor, reg: VReg) -> File {
    match editor.function().class(reg) {
        HVX_VR | HVX_WR => File::Vector,
        HVX_QR => File::Predicate,
        _ => File::Other,
    }
}

/// The vector, predicate or scalar register that holds `place`, and the bit of that.
pub(super) fn single(editor: &Editor, place: Place) -> (Value, u32) {
    let function = editor.function();
    let vector_bits = function.attributes().cpu.vector_bits;
    if function.class(place.reg) != HVX_WR {
        return (place.reg.into(), place.bit);
    }
    let sub = if place.bit < vector_bits { VSUB_LO } else { VSUB_HI };
    (Value { reg: place.reg, sub: Some(sub) }, place.bit % vector_bits)
}

impl Code {
    pub fn register(&mut self, editor: &Editor, reg: VReg) -> Rc<Register> {
        if let Some(known) = self.registers.get(&reg) {
            return known.clone();
        }
        let (function, file) = (editor.function(), file(editor, reg));
        let words = editor.facts().words(function, reg.into());
        let mut constants: Vec<_> = words.map(|cell| (cell.constants(), cell.ones())).collect();
        if constants.iter().all(|word| word.0 == 0) {
            constants.clear();
        }
        let def = function.def(reg);
        let register = Rc::new(Register {
            file,
            operation: def.and_then(|def| self.operation(editor, def)),
            is_undefined: def.is_some_and(|def| function.role(def) == Role::Undefined),
            constants,
        });
        self.registers.insert(reg, register.clone());
        register
    }

    pub fn operation(&mut self, editor: &Editor, inst: Inst) -> Option<Operation> {
        let function = editor.function();
        if file(editor, editor.sole_result(inst)?) == File::Other {
            return None;
        }
        let definition = function.vector_definition(inst).filter(|_| editor.is_pure(inst))?;
        let wiring =
            self.wirings.entry(definition).or_insert_with(|| Wiring::new(definition).map(Rc::new)).clone()?;
        // The definition of a copy is that of the whole register that it reads, whatever part it names.
        let place = |value: Value| Place { reg: value.reg, bit: function.span(value).0 };
        let operands = function.operands(inst).iter().map(|operand| operand.input().map(place)).collect();
        Some(Operation { inst, wiring, operands })
    }

    /// Follows the `width` bits from `bit` up back through `operation`. An `or` with zeros moves them too.
    pub fn step(&mut self, editor: &Editor, operation: &Operation, bit: u32, width: u32) -> Step {
        let wiring = &*operation.wiring;
        let source = |input, bit| operation.source(input, wiring.width, bit);
        match wiring.kind {
            Kind::Move => {
                let Some(first) = source(0, bit) else { return Step::Computed };
                let mut later = (wiring.width - bit % wiring.width..width).step_by(wiring.width as usize);
                let follows =
                    |offset| source(0, bit + offset) == Some(Place { bit: first.bit + offset, ..first });
                if later.all(follows) { Step::From(first) } else { Step::Apart }
            }
            Kind::Logic
                if let [_, _, last] = wiring.definition.lane().nodes()
                    && last.op == Op::Or =>
            {
                let [Some(a), Some(b)] = [source(0, bit), source(1, bit)] else { return Step::Computed };
                let mut is_zero =
                    |place: Place| self.register(editor, place.reg).constant(place.bit, width) == Some(0);
                match (is_zero(a), is_zero(b)) {
                    (true, _) => Step::From(b),
                    (_, true) => Step::From(a),
                    _ => Step::Computed,
                }
            }
            _ => Step::Computed,
        }
    }
}

impl Operation {
    /// Where the lane that computes `bit` finds an input.
    #[inline]
    pub fn source(&self, input: usize, input_width: u32, bit: u32) -> Option<Place> {
        let (operand, low) = self.wiring.source(input, input_width, self.wiring.spot(bit))?;
        self.operands[operand].map(|start| Place { bit: start.bit + low, ..start })
    }
}
